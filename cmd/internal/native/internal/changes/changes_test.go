package changes

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func neighbor(mac string, state core.NeighborState) *core.Neighbor {
	return &core.Neighbor{Addr: netip.MustParseAddr("192.0.2.1"), LinkIndex: 2, LinkName: "eth0", HardwareAddr: core.HardwareAddr(mac), State: state}
}

func TestLookout(t *testing.T) {
	var lookout Lookout
	var last *core.Neighbor
	step := func(next *core.Neighbor, want Notice, wantMAC core.HardwareAddr) {
		t.Helper()
		got, mac := lookout.See(&core.Event{Type: core.EventChanged, Neighbor: core.Delta[core.Neighbor]{Old: last, New: next}})
		if last = next; got != want || mac != wantMAC {
			t.Errorf("got %q, %q; want %q, %q", got, mac, want, wantMAC)
		}
	}
	step(neighbor("", core.NeighborIncomplete), "", "")
	step(neighbor("a", core.NeighborReachable), NewNeighbor, "")
	step(neighbor("a", core.NeighborStale), "", "")
	step(neighbor("b", core.NeighborStale), MovedMAC, "a")
	step(neighbor("", core.NeighborFailed), "", "")
	step(nil, "", "")
	step(neighbor("c", core.NeighborStale), MovedMAC, "b")
	step(nil, "", "")
	step(neighbor("c", core.NeighborStale), "", "")
	step(nil, "", "")
	lookout.See(&core.Event{Type: core.EventRemoved, Link: core.Delta[core.Link]{Old: &core.Link{Index: 2}}})
	step(neighbor("d", core.NeighborStale), NewNeighbor, "")

	for i := range 5 * remembered {
		gone := neighbor("a", core.NeighborStale)
		gone.Addr = netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)})
		lookout.See(&core.Event{Type: core.EventRemoved, Neighbor: core.Delta[core.Neighbor]{Old: gone}})
	}
	if held := len(lookout.recent) + len(lookout.older); held < remembered || held > 2*remembered {
		t.Errorf("it remembers %d neighbours", held)
	}
}

func TestDiffAcrossAReboot(t *testing.T) {
	host := func(eth0, br0 int, state core.NeighborState, more ...core.Link) *core.Snapshot {
		n := neighbor("\x02\x00", state)
		n.LinkIndex = eth0
		return &core.Snapshot{
			Links:     append(more, core.Link{Index: eth0, Name: "eth0", Master: br0, MasterName: "br0"}, core.Link{Index: br0, Name: "br0"}),
			Addresses: []core.Address{{LinkIndex: br0, LinkName: "br0", Prefix: netip.MustParsePrefix("192.0.2.2/24")}},
			Neighbors: []core.Neighbor{*n},
			Routes:    []core.Route{{Multipath: []core.NextHop{{LinkIndex: eth0}, {LinkIndex: br0}}}},
		}
	}
	details := func(id uint64) *core.LinkDetails {
		return &core.LinkDetails{Kind: core.Settings{{Name: "id", Number: id}, {Name: "gc_timer", Number: id}}}
	}
	before := host(2, 3, core.NeighborReachable, core.Link{Index: 4, Name: "gone", Kind: "tun"}, core.Link{Index: 9, Name: "old\xff", Flags: core.LinkUp, Details: details(0)})
	after := host(3, 4, core.NeighborStale, core.Link{Index: 9, Name: "new", Flags: core.LinkNoARP, Details: details(7)})
	var got []string
	events := Diff(before, after)
	for _, event := range events {
		kind, text := new(Describer).Describe(&event)
		got = append(got, event.Type.String()+" "+kind+" "+text)
	}
	want := []string{"removed link gone: tun unknown mtu 0", "changed link new: name old\xff -> new, flags +noarp -up, details.kind.id 0 -> 7"}
	if !slices.Equal(got, want) || events[0].Link.Old.Index != 4 {
		t.Errorf("got %q, want %q", got, want)
	}
	if events := Diff(host(2, 3, core.NeighborStale), host(2, 3, core.NeighborFailed)); len(events) != 1 {
		t.Errorf("a neighbour that failed gives %v", events)
	}
}
