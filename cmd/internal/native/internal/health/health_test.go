package health

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

type healthCase struct {
	name   string
	change func(*testHost)
	want   string
}

func runCases(t *testing.T, cases []healthCase) {
	t.Helper()
	for _, c := range cases {
		h := soundHost()
		c.change(h)
		report := h.examine(t, nil)
		got := report.Status.String()
		for _, p := range report.Problems {
			got += " " + p.Check
			if p.Remedy == "" {
				t.Errorf("%s: got no remedy, want one", c.name)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q: %+v", c.name, got, c.want, report.Problems)
		}
	}
}

func TestAddresses(t *testing.T) {
	repeat := func(h *testHost) { h.Addresses[3].Prefix = h.Addresses[0].Prefix }
	claim := func(h *testHost) { h.Neighbors[0].Addr = h.Addresses[0].Prefix.Addr() }
	runCases(t, []healthCase{
		{"sound", func(*testHost) {}, "ok"},
		{"on two links", repeat, "warning duplicate_address"},
		{"in two VRFs", func(h *testHost) { repeat(h); h.Links[1].Master, h.Links[1].MasterKind = 7, "vrf" }, "ok"},
		{"on a link that is off", func(h *testHost) { repeat(h); h.Links[1].Flags = 0 }, "ok"},
		{"once claimed", claim, "warning duplicate_address"},
		{"just taken over", func(h *testHost) { claim(h); h.Neighbors[0].State = core.NeighborReachable }, "warning duplicate_address"},
		{"claimed by an own link", func(h *testHost) { claim(h); h.Neighbors[0].HardwareAddr = h.Links[1].HardwareAddr }, "ok"},
		{"failed detection", func(h *testHost) { repeat(h); h.Addresses[1].Flags = core.AddressDADFailed }, "critical dad_failed duplicate_address"},
	})
}

func TestADeadRouteIsCriticalOnlyIfTrafficTakesIt(t *testing.T) {
	const critical, warning = "critical unreachable_gateway", "warning unreachable_gateway"
	dead := func(h *testHost, destination string, table uint32) *core.Route {
		h.unplug(2)
		r := h.route(destination, "10.0.2.1", 2)
		r.Table = table
		return r
	}
	vpn := func(h *testHost) { h.unplug(1); h.route("0.0.0.0/0", "", 2).Table = 7 }
	runCases(t, []healthCase{
		{"silent", func(h *testHost) { h.Neighbors[0].State = core.NeighborFailed }, critical},
		{"silent long ago", func(h *testHost) {
			h.Neighbors[0].State, h.Neighbors[0].Updated = core.NeighborFailed, core.Some(time.Hour)
		}, warning},
		{"being asked, in a snapshot", func(h *testHost) { h.Neighbors[0].State = core.NeighborIncomplete }, warning},
		{"never asked", func(h *testHost) { h.Neighbors = nil }, "ok"},
		{"no carrier", func(h *testHost) { h.unplug(1) }, critical},
		{"a carrier that has just come", func(h *testHost) { h.unplug(1); h.Links[0].Flags |= core.LinkLowerUp }, "ok"},
		{"avoided, with nothing in its place", func(h *testHost) { h.unplug(1); h.Routes[4].Flags = core.RouteDead | core.RouteLinkDown }, critical},
		{"an idle bridge", func(h *testHost) { h.unplug(2); h.route("169.254.0.0/16", "", 2) }, "ok"},
		{"a spare default", func(h *testHost) { dead(h, "0.0.0.0/0", mainTable).Metric = core.Some[uint32](200) }, warning},
		{"a narrow route", func(h *testHost) { dead(h, "172.16.0.0/12", mainTable) }, critical},
		{"half of a VPN", func(h *testHost) { dead(h, "0.0.0.0/1", mainTable) }, critical},
		{"partly covered", func(h *testHost) { dead(h, "172.16.0.0/12", mainTable); h.route("172.16.0.0/13", "10.0.1.1", 1) }, critical},
		{"wholly covered", func(h *testHost) { h.unplug(1); h.route("0.0.0.0/1", "", 2); h.route("128.0.0.0/1", "", 2) }, warning},
		{"in a table without a rule", func(h *testHost) { dead(h, "0.0.0.0/0", 7) }, warning},
		{"in a table for all", func(h *testHost) { dead(h, "0.0.0.0/0", 7); h.rule(core.Rule{Table: 7}, 9) }, critical},
		{"in a table for a mark", func(h *testHost) { dead(h, "0.0.0.0/0", 7); h.rule(core.Rule{Table: 7, Mark: core.Some[uint32](1)}, 9) }, critical},
		{"in a table for a source", func(h *testHost) {
			dead(h, "0.0.0.0/0", 7)
			h.rule(core.Rule{Table: 7, Source: netip.MustParsePrefix("10.0.2.0/24")}, 9)
		}, critical},
		{"in a table for a destination", func(h *testHost) {
			dead(h, "0.0.0.0/0", 7)
			h.rule(core.Rule{Table: 7, Destination: netip.MustParsePrefix("172.20.0.0/16")}, 9)
		}, critical},
		{"behind a table for all", func(h *testHost) { vpn(h); h.rule(core.Rule{Table: 7}, 9) }, warning},
		{"under a VPN's own packets", func(h *testHost) { vpn(h); h.rule(core.Rule{Table: 7, Invert: true, Mark: core.Some[uint32](7)}, 9) }, critical},
		{"one of two hops", func(h *testHost) {
			r := dead(h, "172.16.0.0/12", mainTable)
			r.Multipath, r.NextHop = []core.NextHop{h.Routes[4].NextHop, r.NextHop}, core.NextHop{}
		}, critical},
		{"a default without a gateway", func(h *testHost) { h.unplug(1); h.Routes[4].Gateway = netip.Addr{} }, "critical dead_route"},
		{"a guest that is off", func(h *testHost) { h.unplug(2); h.route("172.16.0.9/32", "", 2) }, "warning dead_route"},
		{"a network that another link has too", func(h *testHost) { h.unplug(2); h.route("10.0.2.0/24", "", 1).Metric = core.Some[uint32](9) }, "critical dead_route"},
		{"a default, with the rules unknown", func(h *testHost) { h.unplug(1); h.Rules, h.Contents = nil, core.Contents{} }, critical},
		{"a narrow route, with the rules unknown", func(h *testHost) { dead(h, "172.16.0.0/12", mainTable); h.Rules, h.Contents = nil, core.Contents{} }, warning},
	})
}

func TestTrafficThatFindsNoWay(t *testing.T) {
	dropRule := func(table uint32) func(*testHost) {
		return func(h *testHost) {
			h.Rules = slices.DeleteFunc(h.Rules, func(r core.Rule) bool { return r.Family == core.IPv4 && r.Table == table })
		}
	}
	runCases(t, []healthCase{
		{"no route at all", func(h *testHost) { h.dropRoute("10.0.2.0/24"); h.dropRoute("0.0.0.0/0") }, "critical no_route"},
		{"by another link", func(h *testHost) { h.dropRoute("10.0.2.0/24") }, "warning no_route"},
		{"through a gateway that has no route", func(h *testHost) { h.dropRoute("10.0.1.0/24") }, "warning no_route"},
		{"through a gateway with a route of its own", func(h *testHost) { h.dropRoute("10.0.1.0/24"); h.route("10.0.1.1/32", "", 1) }, "ok"},
		{"meant to have none", func(h *testHost) { h.dropRoute("10.0.2.0/24"); h.Addresses[3].Flags = core.AddressNoPrefixRoute }, "ok"},
		{"in a table of its own", func(h *testHost) { h.Routes[2].Table = 7; h.rule(core.Rule{Table: 7, InLink: "eth0"}, 9) }, "ok"},
		{"no default route", func(h *testHost) { h.dropRoute("0.0.0.0/0") }, "ok"},
		{"the main rule is lost", dropRule(mainTable), "critical no_route"},
		{"the local rule is lost", dropRule(paths.LocalTable), "critical no_route"},
		{"a blackhole for all", func(h *testHost) { h.rule(core.Rule{Action: core.RuleActionBlackhole}, 1) }, "critical no_route"},
		{"a blackhole for a mark", func(h *testHost) { h.rule(core.Rule{Action: core.RuleActionBlackhole, Mark: core.Some[uint32](1)}, 1) }, "ok"},
		{"a rule against one network", func(h *testHost) {
			h.rule(core.Rule{Action: core.RuleActionProhibit, Destination: netip.MustParsePrefix("10.0.2.0/24")}, 1)
		}, "warning no_route"},
		{"a blackhole for part of a network", func(h *testHost) {
			h.route("10.0.1.0/26", "", 1).Type = core.RouteBlackhole
			h.rule(core.Rule{Table: 7}, 9)
		}, "ok"},
		{"a rule against a far network", func(h *testHost) {
			h.rule(core.Rule{Action: core.RuleActionProhibit, Destination: netip.MustParsePrefix("203.0.113.0/24")}, 1)
		}, "ok"},
		{"IPv6 shut off", func(h *testHost) {
			h.route("::/0", "fe80::9", 1)
			h.rule(core.Rule{Family: core.IPv6, Action: core.RuleActionUnreachable}, 1)
		}, "warning no_route"},
	})
}

func TestATrunkWithoutCarrierIsOneProblem(t *testing.T) {
	h := soundHost()
	h.unplug(1)
	for n := range 299 {
		bridge := h.link(fmt.Sprint("br", n)).Index
		vlan := h.link(fmt.Sprint("vlan", n))
		vlan.Parent, vlan.Master = core.Some(1), bridge
		h.unplug(bridge)
		h.unplug(bridge + 1)
		h.route(fmt.Sprintf("172.%d.%d.0/24", 16+n/256, n%256), fmt.Sprintf("10.%d.%d.1", bridge/256, bridge%256), bridge)
	}
	var got []string
	for _, p := range h.examine(t, nil).Problems {
		got = append(got, fmt.Sprint(p.Severity, " ", p.Link, " ", p.Affected, " ", p.Message))
	}
	want := []string{"critical eth0 300 eth0 has no carrier, which cuts off 300 next hops: " +
		"default gateway 10.0.1.1 on eth0, gateway 10.0.3.1 on br0, gateway 10.0.5.1 on br1 and 297 more"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGatewayThatIsBeingAskedIsJudgedByItsVerdict(t *testing.T) {
	h := soundHost()
	h.Neighbors[0].State = core.NeighborIncomplete
	gateway := Gateway{h.Neighbors[0].Addr, 1}
	if got := h.examine(t, nil).Resolving; !slices.Equal(got, []Gateway{gateway}) {
		t.Errorf("got %v resolving, want %v", got, gateway)
	}
	forgotten := soundHost()
	forgotten.Neighbors = nil
	for verdict, want := range map[Verdict]Severity{Alive: OK, Undecided: Warning, Dead: Critical} {
		if got := h.examine(t, map[Gateway]Verdict{gateway: verdict}).Status; got != want {
			t.Errorf("verdict %d: got %v, want %v", verdict, got, want)
		}
		if got := forgotten.examine(t, map[Gateway]Verdict{gateway: verdict}).Status; got != want {
			t.Errorf("verdict %d, with the entry gone: got %v, want %v", verdict, got, want)
		}
	}
}

func TestTwoReadingsOfAnEntry(t *testing.T) {
	const asking = core.NeighborIncomplete
	linux := func(state core.NeighborState, updated, confirmed int) core.Neighbor {
		return core.Neighbor{State: state, Updated: core.Some(time.Duration(updated) * time.Second), Confirmed: core.Some(time.Duration(confirmed) * time.Second)}
	}
	for name, c := range map[string]struct {
		before, now core.Neighbor
		elapsed     time.Duration
		want        Verdict
	}{
		"first reading":            {core.Neighbor{}, linux(asking, 1, 60), 0, Undecided},
		"still asking":             {linux(asking, 1, 60), linux(asking, 8, 67), 8 * time.Second, Undecided},
		"answered":                 {linux(asking, 1, 60), linux(core.NeighborReachable, 0, 0), 0, Alive},
		"failed":                   {linux(asking, 2, 60), linux(core.NeighborFailed, 0, 61), 0, Dead},
		"failed and started again": {linux(asking, 2, 60), linux(asking, 0, 61), 0, Dead},
		"answered in between":      {linux(asking, 2, 60), linux(asking, 0, 1), 0, Alive},
		"from probing to asking":   {linux(core.NeighborProbe, 2, 60), linux(asking, 0, 61), 0, Undecided},
		"FreeBSD, early":           {core.Neighbor{State: asking}, core.Neighbor{State: asking}, time.Second, Undecided},
		"FreeBSD, late":            {core.Neighbor{State: asking}, core.Neighbor{State: asking}, 6 * time.Second, Dead},
	} {
		if got := judgeReadings(&c.before, &c.now, c.elapsed); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func tableReport(entries, learned, permanent int) *Report {
	tables := NewTables([]core.NeighborTable{{Family: core.IPv4, Entries: entries, Limit: core.Some(100)}, {Family: core.IPv6, Entries: 999}})
	for state, count := range map[core.NeighborState]int{core.NeighborStale: learned, core.NeighborPermanent: permanent} {
		for range count {
			tables.Count(&core.Neighbor{Addr: netip.IPv4Unspecified(), State: state})
		}
	}
	report := new(Report)
	report.AddTables(tables, Limits{80, NearlyFull})
	report.Conclude()
	return report
}

func TestOnlyEntriesThatWereSeenRaiseAnAlarm(t *testing.T) {
	for _, c := range []struct {
		entries, learned, permanent int
		want                        string
	}{
		{79, 79, 0, "ok, 0 doubts"}, {80, 80, 0, "warning, 0 doubts"}, {95, 95, 0, "critical, 0 doubts"},
		{500, 1, 499, "ok, 0 doubts"}, {80, 1, 0, "ok, 1 doubts"}, {500, 1, 0, "unknown, 1 doubts"},
	} {
		report := tableReport(c.entries, c.learned, c.permanent)
		if got := fmt.Sprintf("%v, %d doubts", report.Status, len(report.Doubts)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	const want = "gc_thresh2=200 net.ipv4.neigh.default.gc_thresh3=400"
	if got := tableReport(99, 99, 0).Problems[0].Remedy; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestMetrics(t *testing.T) {
	h := soundHost()
	h.Addresses[4].Flags = core.AddressDADFailed
	report := tableReport(79, 79, 0)
	report.Tables = report.Tables[:1]
	report.Add(namespaces.Label{}, h.examine(t, nil))
	out := output.NewWriter(nil)
	report.WriteMetrics(out)
	var got string
	for line := range strings.Lines(string(out.Buf)) {
		if line[0] != '#' {
			got += line
		}
	}
	const want = `ifkit_check_status 2
ifkit_check_problems{check="neighbor_table"} 0
ifkit_check_problems{check="duplicate_address"} 0
ifkit_check_problems{check="dad_failed"} 1
ifkit_check_problems{check="unreachable_gateway"} 0
ifkit_check_problems{check="dead_route"} 0
ifkit_check_problems{check="no_route"} 0
ifkit_check_problem_severity{check="dad_failed",family="ipv6",address="fe80::1",link="q\"\\\\xff"} 2
ifkit_check_undecided 0
ifkit_check_addresses 6
ifkit_check_gateways 1
ifkit_neighbor_table_entries{family="ipv4"} 79
ifkit_neighbor_table_learned_entries{family="ipv4"} 79
ifkit_neighbor_table_limit{family="ipv4"} 100
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
