package snapshot

import (
	"errors"
	"io/fs"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
)

// The live suite compares thousands of random lookups with the kernel's. These
// are the rules that a reader should know, and what needs no kernel.

func route(link int, table uint32, destination string, edits ...func(*core.Route)) core.Route {
	r := core.Route{Destination: netip.MustParsePrefix(destination), Table: table, Type: core.RouteUnicast, NextHop: core.NextHop{LinkIndex: link}}
	for _, edit := range edits {
		edit(&r)
	}
	return r
}

func ofType(t core.RouteType) func(*core.Route) { return func(r *core.Route) { r.Type = t } }

func via(gateway string) func(*core.Route) {
	return func(r *core.Route) { r.Gateway = netip.MustParseAddr(gateway) }
}

func linuxHost(routes ...core.Route) *core.Snapshot {
	s := &core.Snapshot{System: core.Linux, MainTable: mainTable, Routes: routes}
	for index := 1; index <= 20; index++ {
		s.Links = append(s.Links, core.Link{Index: index, Name: "e" + string(rune('a'+index)), Flags: core.LinkUp})
	}
	return s
}

type lookupCase struct {
	to    string
	query core.RouteQuery
	link  int
	err   error
}

func checkLookups(t *testing.T, s *core.Snapshot, cases ...lookupCase) {
	t.Helper()
	b := New(s, nil, backend.Behavior{PolicyRouting: s.System == core.Linux})
	for _, c := range cases {
		c.query.Destination = netip.MustParseAddr(c.to)
		got, err := b.RouteTo(t.Context(), c.query)
		if got.LinkIndex != c.link || !errors.Is(err, c.err) {
			t.Errorf("%+v: got link %d and %v, want link %d and %v", c.query, got.LinkIndex, err, c.link, c.err)
		}
	}
}

func TestLookupWithTheInitialRules(t *testing.T) {
	checkLookups(t, linuxHost(
		route(1, mainTable, "10.0.0.0/8", func(r *core.Route) { r.Metric = core.Some[uint32](9) }),
		route(2, mainTable, "10.0.0.0/8"), route(3, mainTable, "10.0.0.0/8"), route(4, mainTable, "10.1.0.0/16"),
		route(5, mainTable, "10.1.1.0/24", func(r *core.Route) { r.Flags = core.RouteDead }),
		route(0, mainTable, "10.2.0.0/16", ofType(core.RouteThrow)), route(7, defaultTable, "10.0.0.0/7"),
		route(8, localTable, "10.1.0.1/32"), route(9, 100, "0.0.0.0/0"),
		route(12, localTable, "10.3.0.0/16", ofType(core.RouteLocal)), route(13, mainTable, "10.3.0.0/17"),
		route(0, mainTable, "10.4.0.0/16", ofType(core.RouteUnreachable)),
		route(10, mainTable, "fd00::/16"), route(11, mainTable, "fd00::/15", func(r *core.Route) { r.Source = netip.MustParsePrefix("fd01::/16") }),
		route(14, mainTable, "fd00::/32", func(r *core.Route) { r.Expires = core.Some(-time.Second) }),
		route(15, mainTable, "fe80::/64"), route(16, mainTable, "fe80::/64"),
	),
		lookupCase{to: "10.9.9.9", link: 2}, lookupCase{to: "10.1.1.1", link: 4}, lookupCase{to: "10.2.0.1", link: 7},
		lookupCase{to: "10.1.0.1", link: 8}, lookupCase{to: "10.3.0.1", link: 13}, lookupCase{to: "10.3.200.1", link: 12},
		lookupCase{to: "10.1.1.1", query: core.RouteQuery{OutLink: 3}, link: 3},
		lookupCase{to: "10.1.0.1", query: core.RouteQuery{Table: core.Some[uint32](100)}, link: 9},
		lookupCase{to: "10.4.0.1", err: syscall.EHOSTUNREACH}, lookupCase{to: "192.0.2.1", err: fs.ErrNotExist},
		lookupCase{to: "fd00::1", link: 10}, lookupCase{to: "fd01::1", err: fs.ErrNotExist},
		lookupCase{to: "fd01::1", query: core.RouteQuery{Source: netip.MustParseAddr("fd01::1")}, link: 11},
		lookupCase{to: "fe80::1%eq", link: 16}, lookupCase{to: "fe80::1%16", link: 16}, lookupCase{to: "fe80::1%gone", err: syscall.ENODEV},
	)
}

func TestLookupFollowsRules(t *testing.T) {
	s := linuxHost(route(2, mainTable, "0.0.0.0/0"), route(3, mainTable, "10.0.0.0/8"), route(4, 52, "0.0.0.0/0"), route(5, 10, "0.0.0.0/0"))
	s.Links[4].Master, s.Links[4].MasterKind, s.Links[5].Kind = 6, "vrf", "vrf"
	s.Links[5].Details = &core.LinkDetails{Kind: core.Settings{{Name: setting.VRFTable.Name, Number: 10}}}
	s.Links[6].Kind = "vrf"
	s.Rules = []core.Rule{
		{Action: core.RuleActionLookup, VRFTable: true},
		{Action: core.RuleActionProhibit, Destination: netip.MustParsePrefix("198.51.100.0/24")},
		{Action: core.RuleActionBlackhole, Destination: netip.MustParsePrefix("203.0.113.0/24"), Omitted: "unknown condition"},
		{Action: core.RuleActionLookup, Table: mainTable, SuppressPrefixLength: core.Some[uint32](0)},
		{Action: core.RuleActionLookup, Table: 52, Invert: true, Mark: core.Some[uint32](7)},
		{Action: core.RuleActionLookup, Table: mainTable},
	}
	for i := range s.Rules {
		s.Rules[i].Family = core.IPv4
	}
	checkLookups(t, s,
		lookupCase{to: "10.0.0.1", link: 3}, lookupCase{to: "192.0.2.1", link: 4}, lookupCase{to: "192.0.2.1", query: core.RouteQuery{Mark: 7}, link: 2},
		lookupCase{to: "198.51.100.1", err: syscall.EACCES}, lookupCase{to: "192.0.2.1", query: core.RouteQuery{OutLink: 6}, link: 5},
		lookupCase{to: "2001:db8::1", err: errors.ErrUnsupported},
		lookupCase{to: "203.0.113.1", err: errors.ErrUnsupported}, lookupCase{to: "192.0.2.1", query: core.RouteQuery{OutLink: 7}, err: errors.ErrUnsupported},
	)
}

func TestLookupPassesOverAGatewayThatFailed(t *testing.T) {
	s := linuxHost(
		route(2, mainTable, "0.0.0.0/0", via("10.0.0.1")), route(3, mainTable, "0.0.0.0/0", via("10.0.1.1")),
		route(2, mainTable, "::/0", via("fe80::1")), route(3, mainTable, "::/0", via("fe80::1")))
	checkLookups(t, s, lookupCase{to: "192.0.2.1", link: 2}, lookupCase{to: "2001:db8::1", link: 2})
	for _, gateway := range []string{"10.0.0.1", "fe80::1"} {
		s.Neighbors = append(s.Neighbors, core.Neighbor{Addr: netip.MustParseAddr(gateway), LinkIndex: 2, State: core.NeighborFailed})
	}
	checkLookups(t, s, lookupCase{to: "192.0.2.1", link: 3}, lookupCase{to: "2001:db8::1", link: 3})
	s.Stacks = []core.Stack{{Family: core.IPv6, Forwarding: true}}
	checkLookups(t, s, lookupCase{to: "2001:db8::1", link: 2})
}

func TestLookupOnFreeBSDGoesByTheZone(t *testing.T) {
	s := linuxHost(route(2, 0, "10.0.0.0/8", ofType(core.RouteBlackhole)), route(3, 1, "10.0.0.0/8"))
	s.System, s.MainTable = core.FreeBSD, 0
	for zone := range 100 {
		s.Routes = append(s.Routes, route(1+zone, 0, "fe80::/64", func(r *core.Route) {
			r.Settings = core.Settings{{Name: setting.RouteZone.Name, Number: uint64(1 + zone)}}
		}))
	}
	checkLookups(t, s, lookupCase{to: "10.0.0.1", link: 2}, lookupCase{to: "10.0.0.1", query: core.RouteQuery{Table: core.Some[uint32](1)}, link: 3},
		lookupCase{to: "fe80::1", query: core.RouteQuery{OutLink: 77}, link: 77})
	if got := newIndex(s, nil).routesTo(netip.MustParsePrefix("fe80::/64"), 77, 0); len(got) != 1 {
		t.Errorf("a lookup on one link looks at %d routes, want 1", len(got))
	}
}
