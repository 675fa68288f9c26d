package stations

import (
	"net/netip"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func neighbor(mac string, state core.NeighborState) *core.Neighbor {
	return &core.Neighbor{Addr: netip.MustParseAddr("192.0.2.1"), LinkIndex: 2, LinkName: "eth0", HardwareAddr: core.HardwareAddr(mac), State: state}
}

func TestLookout(t *testing.T) {
	var lookout Lookout
	var last *core.Neighbor
	step := func(next *core.Neighbor, want Sighting, wantMAC core.HardwareAddr) {
		t.Helper()
		got, mac := lookout.See(&core.Event{Type: core.EventChanged, Neighbor: core.Delta[core.Neighbor]{Old: last, New: next}})
		last = next
		if got != want || mac != wantMAC {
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

func TestWhichEntriesInStateNoARPAreHosts(t *testing.T) {
	const own, other = "\x02\x00\x00\x00\x00\x01", "\x02\x00\x00\x00\x00\x02"
	for _, c := range []struct {
		addr     string
		mac      core.HardwareAddr
		linkType core.LinkType
		want     bool
	}{
		{"192.0.2.11", other, core.LinkTypeEthernet, true},
		{"2001:db8::11", other, core.LinkTypeEthernet, true},
		{"192.0.2.11", own, core.LinkTypeEthernet, false},
		{"192.0.2.255", "\xff\xff\xff\xff\xff\xff", core.LinkTypeEthernet, false},
		{"ff02::1", "\x33\x33\x00\x00\x00\x01", core.LinkTypeEthernet, false},
		{"::1", "\x00\x00\x00\x00\x00\x00", core.LinkTypeLoopback, false},
		{"2001:db8::11", "\xc0\x00\x02\x01", core.LinkTypeGRE, false},
		{"0.0.0.0", "", core.LinkTypeNone, false},
	} {
		n := &core.Neighbor{Addr: netip.MustParseAddr(c.addr), HardwareAddr: c.mac, LinkType: c.linkType, State: core.NeighborNoARP}
		if got := IsOne(n, func(int) core.HardwareAddr { return own }); got != c.want {
			t.Errorf("%s at %s: got %v, want %v", c.addr, c.mac, got, c.want)
		}
	}
}
