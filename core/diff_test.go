package core_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

func diffHost() *core.Snapshot {
	prefix, addr := netip.MustParsePrefix, netip.MustParseAddr
	return &core.Snapshot{
		Links: []core.Link{
			{Index: 1, Name: "a", Stats: &core.LinkStats{}, Details: &core.LinkDetails{Kind: core.Settings{{Name: "gc_timer"}, {Name: "priority"}}}},
			{Index: 2, Name: "b"},
		},
		Addresses: []core.Address{{LinkIndex: 2, Prefix: prefix("10.0.0.1/24"), ValidFor: core.Some(time.Hour)}},
		Neighbors: []core.Neighbor{{LinkIndex: 1, Addr: addr("10.0.0.2"), Expires: core.Some(time.Hour)}},
		Routes: []core.Route{
			{Destination: prefix("0.0.0.0/0"), NextHop: core.NextHop{LinkIndex: 1, Gateway: addr("10.0.0.2")}, Expires: core.Some(time.Hour)},
			{Destination: prefix("fe80::/64"), Protocol: core.ProtocolKernel, NextHop: core.NextHop{LinkIndex: 2}},
		},
	}
}

func TestDiff(t *testing.T) {
	kinds := map[core.Objects]string{core.LinkObjects: "link", core.AddressObjects: "address", core.NeighborObjects: "neighbor", core.RouteObjects: "route"}
	for name, c := range map[string]struct {
		edit func(*core.Snapshot)
		want []string
	}{
		"counters, timers and order": {func(s *core.Snapshot) {
			s.Links[0].Stats.RxBytes, s.Links[0].Details.Kind[0].Number, s.Links[1].Details = 9, 9, &core.LinkDetails{Status: "only here"}
			s.Links[1].AltNames, s.Links[1].IPv6Stats = []string{}, &core.LinkStats{}
			s.Addresses[0].ValidFor.Value, s.Neighbors[0].Expires.Value, s.Routes[0].Expires.Value = 1, 1, 1
			s.Neighbors[0].Used, s.Neighbors[0].References = core.Some(time.Second), 3
			slices.Reverse(s.Links)
			slices.Reverse(s.Routes)
		}, nil},
		"fields": {func(s *core.Snapshot) {
			s.Links[0].Name, s.Links[0].Details.Kind[1].Number = "c", 1
			s.Addresses[0].Prefix, s.Addresses[0].ValidFor = netip.MustParsePrefix("10.0.0.1/25"), core.Optional[time.Duration]{}
			s.Neighbors[0].HardwareAddr, s.Routes[0].Gateway = "\x02", netip.MustParseAddr("10.0.0.3")
		}, []string{"changed link [name details]", "changed address [prefix valid_for]", "changed neighbor [mac]", "changed route [gateway]"}},
		"a link gives way to another": {func(s *core.Snapshot) {
			s.Links[1].Index, s.Addresses[0].LinkIndex, s.Routes[1].LinkIndex = 3, 3, 3
		}, []string{"removed route []", "removed address []", "removed link []", "added link []", "added address []", "added route []"}},
		"a twin": {func(s *core.Snapshot) { s.Routes = append(s.Routes, s.Routes[0]) }, []string{"added route []"}},
	} {
		after := diffHost()
		c.edit(after)
		var got []string
		for _, e := range core.Diff(diffHost(), after) {
			got = append(got, fmt.Sprint(e.Type, " ", kinds[e.Object()], " ", slices.Concat(e.Link.Fields(), e.Address.Fields(), e.Neighbor.Fields(), e.Route.Fields())))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDiffLeadsFromOneSnapshotToTheOther(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		host := func() (s core.Snapshot) {
			for range random.IntN(12) {
				link, addr, small := random.IntN(3), netip.AddrFrom4([4]byte{10, 3: byte(random.IntN(2))}), uint32(random.IntN(2))
				prefix := netip.PrefixFrom(addr, 31+random.IntN(2))
				s.Links = append(s.Links, core.Link{Index: link, MTU: small})
				s.Addresses = append(s.Addresses, core.Address{LinkIndex: link, Prefix: prefix, Metric: small})
				s.Neighbors = append(s.Neighbors, core.Neighbor{LinkIndex: link, Addr: addr, State: core.NeighborState(small)})
				s.Routes = append(s.Routes, core.Route{Destination: prefix, NextHop: core.NextHop{LinkIndex: link, MTU: small}})
			}
			return s
		}
		before, after := host(), host()
		state := tally.New(tally.Of(&before))
		for _, event := range core.Diff(&before, &after) {
			if err := state.Apply(event); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if difference := tally.Difference(tally.Of(&after), state.Rows()); difference != "" {
			t.Fatalf("seed %d:\n%s", seed, difference)
		}
	}
}

func TestEventAsJSON(t *testing.T) {
	event := core.Event{Type: core.EventRemoved, Inferred: true, Address: core.Delta[core.Address]{Old: &diffHost().Addresses[0]}}
	const want = `{"type":"removed","inferred":true,"address":{"old":{"link_index":2,"link":"","prefix":"10.0.0.1/24","flags":[],"scope":"global","valid_for":3600}}}`
	encoded, err := json.Marshal(event)
	if err != nil || string(encoded) != want {
		t.Fatalf("got %s, %v", encoded, err)
	}
	var decoded core.Event
	if err := json.Unmarshal(encoded, &decoded); err != nil || !reflect.DeepEqual(decoded, event) {
		t.Errorf("got back %+v, %v", decoded, err)
	}
}
