package compare

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// boot is one host, whose links and namespaces are numbered from first by step.
func boot(first, step int) *core.Snapshot {
	at := func(n int) int { return first + n*step }
	eth0, br0, vx0 := at(0), at(1), at(2)
	underlay := func(index int) *core.LinkDetails {
		return &core.LinkDetails{Kind: core.Settings{{Name: "underlay_index", Number: uint64(index)}}}
	}
	foreign := func(n int, name, kind string, namespace, parent int) core.Link {
		return core.Link{Index: at(n), Name: name, Kind: kind, Parent: core.Some(at(parent)), ParentNamespaceID: core.Some(int32(at(namespace)))}
	}
	moved := foreign(6, "moved", "vxlan", 0, 9)
	moved.Details = underlay(at(9))
	addr := netip.MustParseAddr("192.0.2.1")
	return &core.Snapshot{
		Contents: core.Contents{Objects: core.AllObjects, With: core.WithDetails, Revision: setting.Revision},
		Links: []core.Link{
			{Index: eth0, Name: "eth0", Master: br0, MasterName: "br0"},
			{Index: br0, Name: "br0", Kind: "bridge", Details: &core.LinkDetails{Kind: core.Settings{
				{Name: "gc_timer", Number: uint64(first)}, {Name: "fdb_n_learned", Number: uint64(first)},
			}}},
			{Index: vx0, Name: "vx0", Kind: "vxlan", Details: underlay(eth0)},
			foreign(3, "a", "veth", 0, 7), foreign(4, "b", "veth", 0, 8), foreign(5, "c", "veth", 1, 7), moved,
		},
		Addresses: []core.Address{{LinkIndex: br0, LinkName: "br0", Prefix: netip.MustParsePrefix("192.0.2.2/24")}},
		Neighbors: []core.Neighbor{{Addr: addr, LinkIndex: eth0, LinkName: "eth0", HardwareAddr: "\x02\x00", State: core.NeighborReachable}},
		Routes: []core.Route{
			{Multipath: []core.NextHop{{LinkIndex: eth0}, {LinkIndex: br0}}},
			{Table: 1, Settings: core.Settings{{Name: "zone", Number: uint64(eth0)}, {Name: "gateway_link", Number: uint64(eth0)}}},
		},
		NextHopObjects:    []core.NextHopObject{{ID: 1, LinkIndex: eth0}},
		ForwardingEntries: []core.ForwardingEntry{{LinkIndex: vx0, Master: br0, Underlay: eth0, State: core.ForwardingStateStatic}},
	}
}

func lines(c *Comparison) []string {
	describer := wording.Describer{LinkName: func(index int) string { return c.Link(index).Name }}
	var all []string
	for _, event := range c.Events {
		word, text := describer.Describe(&event)
		all = append(all, event.Type.String()+" "+word+" "+text)
	}
	return all
}

func TestOnlyRealChangesShowAcrossAReboot(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*core.Snapshot)
		want   []string
	}{
		"nothing":           {func(*core.Snapshot) {}, nil},
		"an aged neighbour": {func(s *core.Snapshot) { s.Neighbors[0].State = core.NeighborStale }, nil},
		"a failed neighbour": {func(s *core.Snapshot) { s.Neighbors[0].State = core.NeighborFailed },
			[]string{"changed neighbor 192.0.2.1 on eth0: state reachable -> failed"}},
		"a setting beside counters": {func(s *core.Snapshot) {
			s.Links[1].Details.Kind = append(s.Links[1].Details.Kind, core.Setting{Name: "stp_state", Number: 1})
		}, []string{"changed link br0: details.kind.stp_state none -> 1"}},
		"another underlay": {func(s *core.Snapshot) { s.Links[2].Details.Kind[0].Number = uint64(s.Links[1].Index) },
			[]string{"changed link vx0: details.kind.underlay_index eth0 -> br0"}},
		"a peer that left its sibling": {func(s *core.Snapshot) { s.Links[4].ParentNamespaceID.Value = 99 },
			[]string{"changed link b: parent_index 10 -> 4, parent_netns_id 2 -> 99"}},
		"a link whose index was taken": {func(s *core.Snapshot) { s.Links = slices.Delete(s.Links, 5, 6) },
			[]string{"removed link c: veth unknown mtu 0"}},
	} {
		after := boot(12, -1)
		c.change(after)
		if got := lines(Snapshots(boot(2, 1), after)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestALinkWhoseNameIsGoneIsKnownByItsIndex(t *testing.T) {
	after := boot(2, 1)
	after.Links[2].Name = "new\xff"
	want := []string{"changed link new\xff: name vx0 -> new\xff"}
	if got := lines(Snapshots(boot(2, 1), after)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnOldRowCanBeHadAsItWasStored(t *testing.T) {
	after := boot(12, -1)
	for i := range after.Links {
		after.Links[i].MTU = 1400
	}
	c, stored := Snapshots(boot(2, 1), after), boot(2, 1).Links
	if len(c.Events) != len(stored) {
		t.Fatalf("got %q, want a line for each link", lines(c))
	}
	for i, event := range c.Events {
		if fields := (core.Delta[core.Link]{Old: c.AsStored(event).Link.Old, New: &stored[i]}).Fields(); fields != nil {
			t.Errorf("%s: got other %v, want it as stored", stored[i].Name, fields)
		}
	}
}

func TestWhatAStoredSnapshotOmittedIsNoChange(t *testing.T) {
	host := func(mtu uint32, details core.LinkDetails) *core.Snapshot {
		return &core.Snapshot{Links: []core.Link{{Index: 2, Name: "gre1", Kind: "gre", MTU: mtu, Details: &details}}}
	}
	read := core.LinkDetails{Kind: core.Settings{{Name: "ttl", Number: 64}}}
	for mtu, want := range map[uint32][]string{1400: nil, 1300: {"changed link gre1: mtu 1400 -> 1300"}} {
		got := lines(Snapshots(host(1400, core.LinkDetails{Omitted: "the settings of gre"}), host(mtu, read)))
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
