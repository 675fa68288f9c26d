package printer

import (
	"cmp"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// RouteColumns is a layout of what follows an IPv4 route's flags.
type RouteColumns struct {
	heading string
	write   func(w *output.Writer, r *core.Route, link string, rejects bool)
}

// The layouts of route, of netstat -r, and of either with -ee.
var (
	MetricColumns = RouteColumns{"Metric Ref    Use Iface\n", writeMetricColumns}
	TCPColumns    = RouteColumns{"  MSS Window  irtt Iface\n", writeTCPColumns}
	AllColumns    = RouteColumns{"Metric Ref    Use Iface    MSS   Window irtt\n", writeAllColumns}
)

// IPv4Table writes what /proc/net/route holds.
type IPv4Table struct {
	w        *output.Writer
	columns  RouteColumns
	numeric  bool
	networks HostNames
}

// StartIPv4Table writes the heading. The networks are those of /etc/networks.
func StartIPv4Table(w *output.Writer, columns RouteColumns, numeric bool, networks HostNames) *IPv4Table {
	w.Str("Kernel IP routing table\nDestination     Gateway         Genmask         Flags " + columns.heading)
	return &IPv4Table{w, columns, numeric, networks}
}

// IPv4Lookups appends the addresses whose names a route's row shows.
func IPv4Lookups(addrs []netip.Addr, r *core.Route) []netip.Addr {
	if r.Destination.IsSingleIP() {
		addrs = append(addrs, r.Destination.Addr())
	}
	if gateway := FirstHop(r).Gateway; gateway.Is4() {
		addrs = append(addrs, gateway)
	}
	return addrs
}

// Route writes a row.
func (t *IPv4Table) Route(r *core.Route, hosts HostNames) {
	w, hop := t.w, FirstHop(r)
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
	t.columns.write(w, r, cmp.Or(hop.LinkName, AnyLink), rejects)
	w.Byte('\n')
}

func (t *IPv4Table) destinationName(destination netip.Prefix, hosts HostNames) string {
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

func (t *IPv4Table) addrCell(addr netip.Addr, name string) {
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
	mss = number(r.Settings, "advmss")
	if mss != 0 {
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

// FirstHop is the only next hop of a route that the IPv4 tables show.
func FirstHop(r *core.Route) *core.NextHop {
	if len(r.Multipath) > 0 {
		return &r.Multipath[0]
	}
	return &r.NextHop
}

// vanished reports a next hop that has gone with its link.
func vanished(hop *core.NextHop) bool { return hop.LinkIndex != 0 && hop.LinkName == "" }
