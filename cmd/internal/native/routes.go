package native

import (
	"context"
	"iter"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
)

type routeRow struct {
	namespaces.Label
	core.Route
}

func routeView() view[routeRow] {
	type row = routeRow
	return view[row]{
		shown:      []string{"destination", "gateway", "link", "type", "protocol", "metric", "state"},
		whenFilled: []string{"source"},
		order:      []string{"table", "destination"},
		spare:      []string{"protocol", "metric", "state", "type", "table"},
		columns: labelled(func(r *row) *namespaces.Label { return &r.Label },
			table.Number("table", func(r *row) (uint32, bool) { return r.Table, true }),
			table.Prefix("destination", func(r *row) netip.Prefix { return r.Destination }),
			table.Text("family", func(r *row) string { return core.FamilyOf(r.Destination.Addr()).String() }),
			hopColumn("gateway", func(b []byte, hop *core.NextHop) []byte { return hop.Gateway.AppendTo(b) }).
				Tinted(func(r *row) table.Color { return table.FamilyColor(r.Destination.Addr()) }),
			hopColumn("link", func(b []byte, hop *core.NextHop) []byte { return append(b, hop.LinkName...) }).In(table.Cyan),
			table.Text("type", func(r *row) string { return r.Type.String() }),
			table.Text("protocol", func(r *row) string { return r.Protocol.String() }),
			table.Text("scope", func(r *row) string { return r.Scope.String() }),
			table.Number("metric", func(r *row) (uint32, bool) { return r.Metric.Get() }),
			table.Text("state", func(r *row) string { return routeState(&r.Route) }).Tinted(routeColor),
			table.Prefix("source", func(r *row) netip.Prefix { return r.Source }),
			table.Addr("preferred_source", func(r *row) netip.Addr { return r.PreferredSource }),
			table.Number("mtu", func(r *row) (uint32, bool) { return r.MTU, r.MTU != 0 }),
			table.Duration("expires", func(r *row) core.Optional[time.Duration] { return r.Expires }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }),
			table.Number("nexthop", func(r *row) (uint32, bool) { return r.ID, r.ID != 0 }),
			hopColumn("encapsulation", func(b []byte, hop *core.NextHop) []byte {
				return append(b, wording.Encapsulation(hop.Encapsulation)...)
			}),
		),
	}
}

// hopColumn shows several next hops between commas, in the same order in every column.
func hopColumn(name string, appendHop func([]byte, *core.NextHop) []byte) table.Column[routeRow] {
	return table.Formatted(name, func(b []byte, r *routeRow) []byte {
		if len(r.Multipath) == 0 {
			return appendHop(b, &r.NextHop)
		}
		for i := range r.Multipath {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendHop(b, &r.Multipath[i])
		}
		return b
	})
}

func anyHop(r *core.Route, match func(*core.NextHop) bool) bool {
	for i := range r.Multipath {
		if match(&r.Multipath[i]) {
			return true
		}
	}
	return len(r.Multipath) == 0 && match(&r.NextHop)
}

// routeState is that of the best next hop.
func routeState(r *core.Route) string {
	switch {
	case anyHop(r, func(hop *core.NextHop) bool { return hop.Flags&(core.RouteDead|core.RouteLinkDown) == 0 }):
		return "up"
	case anyHop(r, func(hop *core.NextHop) bool { return hop.Flags&core.RouteDead == 0 }):
		return "linkdown"
	}
	return "dead"
}

func routeColor(r *routeRow) table.Color {
	if routeState(&r.Route) == "up" {
		return table.Green
	}
	return table.Red
}

func (a *app) routesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "routes [PATTERN...]",
		Short: "List routes",
		Long: `List the routes of the main table, or of the FIB in use. A route with several
next hops has their gateways and links between commas. For the route that one
packet would take, use "ifkit find".`,
		Example: `  ifkit routes -4
  ifkit routes --prefix 10.0.0.0/8 --protocol bgp
  ifkit routes eth0 --table all
  ifkit routes --gateway 192.0.2.1 --jsonl`,
	}
	var f, via filter
	var tables tableFlags
	l := &listing[routeRow]{view: routeView()}
	command.PreRun = func(*cobra.Command, []string) {
		if tables.word == "all" {
			l.shown = append([]string{"table"}, l.shown...)
		}
	}
	l.read = func(ctx context.Context, p place, links *linkChoice) ([]*routeRow, error) {
		number, err := tables.number(ctx, p, "main")
		if err != nil {
			return nil, err
		}
		request := core.RouteFilter{Family: f.family(), LinkIndex: links.only(), Table: number}
		return routeRows(ctx, p, request, func(r *routeRow) bool {
			return links.hasRoute(&r.Route) && f.hasPrefix(r.Destination) && admits(f.protocols, r.Protocol) &&
				f.hasState(routeState(&r.Route)) && anyHop(&r.Route, func(hop *core.NextHop) bool { return via.hasAddr(hop.Gateway) })
		})
	}
	f.addFamilyFlags(command)
	f.addPrefixFlag(command, "only destinations inside `PREFIX`")
	f.addStateFlag(command, "up", "linkdown", "dead")
	command.Flags().Func("gateway", "only routes through a gateway inside `PREFIX`", listFlag(&via.prefixes, parsePrefix))
	f.addProtocolFlag(command, "routes")
	tables.add(a, command, "read this `TABLE`")
	return l.bind(a, command)
}

func routeRows(ctx context.Context, p place, request core.RouteFilter, keep func(*routeRow) bool) ([]*routeRow, error) {
	return steadily(ctx, p, core.SnapshotOptions{Objects: core.RouteObjects}, func(host *ifkit.Host) iter.Seq2[routeRow, error] {
		return selectRows(host.Routes(ctx, request), func(r core.Route) routeRow { return routeRow{p.Label, r} }, keep)
	})
}
