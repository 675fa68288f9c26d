package nettools

import (
	"cmp"
	"context"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// routeColumns is a layout of what follows an IPv4 route's flags.
type routeColumns struct {
	heading string
	write   func(w *output.Writer, r *core.Route, link string, rejects bool)
}

var (
	metricColumns = routeColumns{"Metric Ref    Use Iface\n", writeMetricColumns}
	tcpColumns    = routeColumns{"  MSS Window  irtt Iface\n", writeTCPColumns}
	allColumns    = routeColumns{"Metric Ref    Use Iface    MSS   Window irtt\n", writeAllColumns}
)

type ipv4Table struct {
	w        *output.Writer
	columns  routeColumns
	numeric  bool
	networks hostNames
}

func printIPv4Routes(ctx context.Context, env *cli.Env, host *ifkit.Host, numeric bool, columns routeColumns) error {
	table := &ipv4Table{w: env.Out, columns: columns, numeric: numeric}
	var lookups func([]netip.Addr, *core.Route) []netip.Addr
	if !numeric {
		table.networks, lookups = readNetworks(env).names, ipv4Lookups
	}
	env.Out.Str("Kernel IP routing table\nDestination     Gateway         Genmask         Flags " + columns.heading)
	routes := host.Routes(ctx, core.RouteFilter{Family: core.IPv4, Table: core.Some(env.MainTable(host))})
	return printRows(ctx, env, routes, lookups, table.write)
}

func ipv4Lookups(addrs []netip.Addr, r *core.Route) []netip.Addr {
	if r.Destination.IsSingleIP() {
		addrs = append(addrs, r.Destination.Addr())
	}
	if gateway := firstHop(r).Gateway; gateway.Is4() {
		addrs = append(addrs, gateway)
	}
	return addrs
}

func (t *ipv4Table) write(r *core.Route, hosts hostNames) {
	w, hop := t.w, firstHop(r)
	if r.Type == core.RouteBroadcast || r.Type == core.RouteMulticast || vanished(hop) {
		return
	}
	rejects := r.Type == core.RouteUnreachable || r.Type == core.RouteProhibit
	t.addrCell(r.Destination.Addr(), t.destinationName(r.Destination, hosts))
	switch {
	case rejects:
		w.Str("-               ")
	case hop.Gateway.Is4():
		t.addrCell(hop.Gateway, hosts[hop.Gateway])
	default:
		w.Str("0.0.0.0         ")
	}
	t.addrCell(netmask(r.Destination), "")
	start := w.Mark()
	strIf(w, rejects, "!")
	strIf(w, !rejects, "U")
	strIf(w, !rejects && hop.Gateway.IsValid(), "G")
	strIf(w, r.Destination.IsSingleIP(), "H")
	endCell(w, start, 5)
	t.columns.write(w, r, cmp.Or(hop.LinkName, anyLink), rejects)
	w.Byte('\n')
}

func (t *ipv4Table) destinationName(destination netip.Prefix, hosts hostNames) string {
	switch {
	case t.numeric:
		return ""
	case destination.Bits() == 0:
		return "default"
	case destination.Addr().IsUnspecified():
		return ""
	case destination.IsSingleIP():
		return hosts[destination.Addr()]
	}
	return t.networks[destination.Addr()]
}

func (t *ipv4Table) addrCell(addr netip.Addr, name string) {
	const width = 15
	start := t.w.Mark()
	if name == "" {
		t.w.Addr(addr)
	} else {
		t.w.Name(clip(name, width))
	}
	endCell(t.w, start, width)
}

// Linux reports 0 for the references and uses of every IPv4 route.

func writeMetricColumns(w *output.Writer, r *core.Route, link string, rejects bool) {
	leftCell(w, int32(r.Metric.Value), 6)
	if rejects {
		w.Str("-        0 -")
		return
	}
	w.Str("0        0 ")
	w.Name(link)
}

// tcpParameters are as in /proc/net/route, whose MSS includes the headers.
func tcpParameters(r *core.Route) (mss, window, rttMillis uint64) {
	const headers, rttPerMilli = 40, 8
	if mss = number(r.Settings, "advmss"); mss != 0 {
		mss += headers
	}
	return mss, number(r.Settings, "window"), number(r.Settings, "rtt") / rttPerMilli
}

func writeTCPColumns(w *output.Writer, r *core.Route, link string, rejects bool) {
	if rejects {
		w.Str("    - -          - -")
		return
	}
	mss, window, rtt := tcpParameters(r)
	rightCell(w, mss, 5)
	leftCell(w, int32(window), 5)
	rightCell(w, rtt, 6)
	w.Name(link)
}

func writeAllColumns(w *output.Writer, r *core.Route, link string, rejects bool) {
	leftCell(w, int32(r.Metric.Value), 6)
	if rejects {
		w.Str("-        0 -        -     -      -")
		return
	}
	mss, window, rtt := tcpParameters(r)
	w.Str("0        0 ")
	textCell(w, clip(link, 6), 8)
	leftCell(w, int32(mss), 5)
	leftCell(w, int32(window), 6)
	w.Uint(rtt)
}
