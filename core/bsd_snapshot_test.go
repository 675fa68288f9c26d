package core

import "testing"

// Every FreeBSD host has such routes, which its boot scripts add.
func TestTheUnusedGatewayInAFirstSnapshotIsNoDifference(t *testing.T) {
	for kind, want := range map[RouteType]int{RouteBlackhole: 0, RouteUnreachable: 0, RouteUnicast: 1} {
		listed := defaultVia("127.0.0.1")
		listed.Type = kind
		corrected := listed
		corrected.NextHop = NextHop{LinkIndex: listed.LinkIndex}
		first := &Snapshot{System: FreeBSD, Routes: []Route{listed}}
		if got := Diff(first, &Snapshot{System: FreeBSD, Contents: everything, Routes: []Route{corrected}}); len(got) != want {
			t.Errorf("%v: got %q, want %d events", kind, wordEvents(got), want)
		}
	}
}
