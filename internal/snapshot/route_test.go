package snapshot

import (
	"errors"
	"io/fs"
	"net/netip"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func TestRouteTo(t *testing.T) {
	route := func(link int, table uint32, destination string, edit func(*core.Route)) core.Route {
		r := core.Route{Destination: netip.MustParsePrefix(destination), Table: table, NextHop: core.NextHop{LinkIndex: link}}
		if edit != nil {
			edit(&r)
		}
		return r
	}
	b := Backend{Kernel: backend.Behavior{PolicyRouting: true}, Snapshot: &core.Snapshot{System: core.Linux, MainTable: 254, Routes: []core.Route{
		route(1, 254, "10.0.0.0/8", func(r *core.Route) { r.Metric = core.Some[uint32](9) }),
		route(2, 254, "10.0.0.0/8", nil),
		route(3, 254, "10.0.0.0/8", nil),
		route(4, 254, "10.1.0.0/16", nil),
		route(5, 254, "10.1.1.0/24", func(r *core.Route) { r.Flags = core.RouteDead }),
		route(6, 254, "10.2.0.0/16", func(r *core.Route) { r.Type = core.RouteThrow }),
		route(7, 253, "10.0.0.0/7", nil),
		route(8, 255, "10.1.0.1/32", nil),
		route(9, 100, "0.0.0.0/0", nil),
		route(10, 254, "fd00::/16", nil),
		route(11, 254, "fd00::/16", func(r *core.Route) { r.Source = netip.MustParsePrefix("fd01::/16") }),
	}}}
	for _, c := range []struct {
		to    string
		query core.RouteQuery
		link  int
	}{
		{to: "10.9.9.9", link: 2}, {to: "10.1.1.1", link: 4}, {to: "10.2.0.1", link: 7}, {to: "10.1.0.1", link: 8},
		{"10.1.1.1", core.RouteQuery{OutLink: 3}, 3}, {"10.1.0.1", core.RouteQuery{Table: core.Some[uint32](100)}, 9},
		{to: "fd00::1%x", link: 10}, {"fd00::1", core.RouteQuery{Source: netip.MustParseAddr("fd01::1")}, 11},
		{to: "192.0.2.1"},
	} {
		c.query.Destination = netip.MustParseAddr(c.to)
		got, err := b.RouteTo(t.Context(), c.query)
		if got.LinkIndex != c.link || errors.Is(err, fs.ErrNotExist) != (c.link == 0) {
			t.Errorf("%+v: link %d, %v; want link %d", c.query, got.LinkIndex, err, c.link)
		}
	}
}
