package health

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

const mainTable = 254

// testHost is a snapshot that a test builds step by step.
type testHost struct{ core.Snapshot }

// soundHost has a default gateway on eth0, and a second link with an odd name.
func soundHost() *testHost {
	h := &testHost{core.Snapshot{System: core.Linux, MainTable: mainTable, Contents: core.Contents{Objects: core.AllObjects, With: core.WithDetails, Revision: setting.Revision}}}
	for _, family := range []core.Family{core.IPv4, core.IPv6} {
		h.rule(core.Rule{Family: family, Table: paths.LocalTable}, 0)
		h.rule(core.Rule{Family: family, Table: mainTable}, 32766)
	}
	h.link("eth0")
	h.link("q\"\\\xff")
	h.route("0.0.0.0/0", "10.0.1.1", 1)
	h.Neighbors = []core.Neighbor{{Addr: netip.MustParseAddr("10.0.1.1"), LinkIndex: 1, HardwareAddr: "other", State: core.NeighborStale}}
	return h
}

// link adds one with the network 10.0.INDEX.0/24, and two addresses that links may share.
func (h *testHost) link(name string) *core.Link {
	index := len(h.Links) + 1
	h.Links = append(h.Links, core.Link{Index: index, Name: name, Flags: core.LinkUp, State: core.LinkStateUp, HardwareAddr: core.HardwareAddr(name)})
	network := fmt.Sprintf("10.%d.%d.", index/256, index%256)
	for _, prefix := range []string{network + "2/24", "fe80::1/64", "192.0.2.1/32"} {
		h.Addresses = append(h.Addresses, core.Address{LinkIndex: index, LinkName: name, Prefix: netip.MustParsePrefix(prefix)})
	}
	h.route(network+"0/24", "", index).Protocol = core.ProtocolKernel
	local := h.route(network+"2/32", "", index)
	local.Type, local.Table, local.Scope = core.RouteLocal, paths.LocalTable, core.ScopeHost
	return &h.Links[index-1]
}

func (h *testHost) route(destination, gateway string, link int) *core.Route {
	via, _ := netip.ParseAddr(gateway)
	h.Routes = append(h.Routes, core.Route{
		Destination: netip.MustParsePrefix(destination), Table: mainTable, Type: core.RouteUnicast,
		NextHop: core.NextHop{Gateway: via, LinkIndex: link, LinkName: h.Links[link-1].Name},
	})
	return &h.Routes[len(h.Routes)-1]
}

func (h *testHost) rule(r core.Rule, priority uint32) {
	r.Family, r.Action, r.Priority = cmp.Or(r.Family, core.IPv4), cmp.Or(r.Action, core.RuleActionLookup), core.Some(priority)
	h.Rules = append(h.Rules, r)
	slices.SortStableFunc(h.Rules, func(a, b core.Rule) int { return int(a.Priority.Value) - int(b.Priority.Value) })
}

func (h *testHost) unplug(link int) { h.Links[link-1].State = core.LinkStateLowerLayerDown }

func (h *testHost) dropRoute(destination string) {
	h.Routes = slices.DeleteFunc(h.Routes, func(r core.Route) bool { return r.Destination.String() == destination })
}

func pointers[T any](rows []T) (all []*T) {
	for i := range rows {
		all = append(all, &rows[i])
	}
	return all
}

func (h *testHost) examine(t *testing.T, verdicts map[Gateway]Verdict) *Report {
	t.Helper()
	host, err := ifkit.Open(ifkit.FromSnapshot(&h.Snapshot))
	if err != nil {
		t.Fatal(err)
	}
	report, err := Examine(t.Context(), &Host{pointers(h.Links), pointers(h.Addresses), pointers(h.Neighbors), &paths.Finder{Host: host}, true, verdicts})
	if err != nil {
		t.Fatal(err)
	}
	report.Conclude()
	return report
}
