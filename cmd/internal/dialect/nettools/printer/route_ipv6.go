package printer

import (
	"math"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// IPv6Tables prints what /proc/net/ipv6_route holds: every table, each ended by
// a route that rejects everything unless it has a default route. Netlink leaves
// those routes out.
type IPv6Tables struct {
	w       *output.Writer
	numeric bool
	// allTables is false for one table that the user chose, or a FreeBSD FIB.
	allTables bool
	// sit has the index of each tunnel of that kind, and whether it is point-to-point.
	sit map[int]bool

	current  uint32
	needsEnd bool
	sawMain  bool
}

// Linux's fixed tables.
const (
	mainTable  = 254 // RT_TABLE_MAIN
	localTable = 255 // RT_TABLE_LOCAL
)

// StartIPv6Tables writes the heading.
func StartIPv6Tables(w *output.Writer, numeric, allTables bool, sit map[int]bool) *IPv6Tables {
	w.Str("Kernel IPv6 routing table\nDestination                    Next Hop                   Flag Met Ref  Use If\n")
	return &IPv6Tables{w: w, numeric: numeric, allTables: allTables, sit: sit}
}

// Finish ends the last table.
func (t *IPv6Tables) Finish() {
	if t.allTables {
		t.enter(localTable)
		t.end()
	}
}

// IPv6Lookups appends the addresses whose names a route's rows show.
func IPv6Lookups(addrs []netip.Addr, r *core.Route) []netip.Addr {
	add := func(addr netip.Addr) {
		if addr.IsValid() && !addr.IsUnspecified() {
			addrs = append(addrs, addr)
		}
	}
	add(r.Destination.Addr())
	add(r.Gateway)
	for i := range r.Multipath {
		add(r.Multipath[i].Gateway)
	}
	return addrs
}

// enter moves on to a table. The main and local ones exist even when empty, and come last.
func (t *IPv6Tables) enter(table uint32) {
	if table == t.current {
		return
	}
	if table == localTable && !t.sawMain {
		t.enter(mainTable)
	}
	t.end()
	t.current, t.needsEnd, t.sawMain = table, true, t.sawMain || table == mainTable
}

func (t *IPv6Tables) end() {
	if t.needsEnd {
		everything := core.Route{
			Destination: netip.PrefixFrom(netip.IPv6Unspecified(), 0),
			Type:        core.RouteUnreachable,
			Metric:      core.Some[uint32](math.MaxUint32),
		}
		t.writeHop(&everything, &core.NextHop{LinkName: "lo"}, nil)
	}
}

// Route writes a row for each next hop.
func (t *IPv6Tables) Route(r *core.Route, hosts HostNames) {
	if t.allTables {
		t.enter(r.Table)
		t.needsEnd = t.needsEnd && (r.Destination.Bits() > 0 || r.Source.IsValid())
	}
	// A group of next-hop objects is one route to the kernel.
	if len(r.Multipath) == 0 || r.ID != 0 {
		t.writeHop(r, FirstHop(r), hosts)
		return
	}
	for i := range r.Multipath {
		t.writeHop(r, &r.Multipath[i], hosts)
	}
}

func (t *IPv6Tables) writeHop(r *core.Route, hop *core.NextHop, hosts HostNames) {
	if vanished(hop) {
		return
	}
	w := t.w
	start := w.Mark()
	t.writeAddr(r.Destination.Addr(), hosts)
	labelled(w, "/", uint64(r.Destination.Bits()))
	endCell(w, start, 30)
	start = w.Mark()
	t.writeAddr(addrOr(hop.Gateway, netip.IPv6Unspecified()), hosts)
	endCell(w, start, 26)

	rejects := r.Type >= core.RouteBlackhole && r.Type <= core.RouteThrow && r.ID == 0
	ownAddr := (r.Type == core.RouteLocal || r.Type == core.RouteAnycast) && r.Protocol == core.ProtocolKernel
	start = w.Mark()
	strIf(w, !rejects, "U")
	strIf(w, rejects, "!")
	strIf(w, hop.Gateway.IsValid(), "G")
	strIf(w, r.Expires.Valid, "e")
	strIf(w, rejects || ownAddr || t.isTunnelPrefix(r, hop), "n")
	endCell(w, start, 4)
	leftCell(w, int32(r.Metric.Value), 3)
	w.Str("0      0 ") // Netlink has no count of references, and Linux counts no uses.
	w.Name(hop.LinkName)
	w.Byte('\n')
}

// isTunnelPrefix reports whether Linux gave the route RTF_NONEXTHOP, which netlink
// does not carry. It does so for the prefix of any address on a point-to-point
// sit tunnel, and for ::/96 on any other.
func (t *IPv6Tables) isTunnelPrefix(r *core.Route, hop *core.NextHop) bool {
	pointToPoint, isSIT := t.sit[hop.LinkIndex]
	if !isSIT || r.Protocol != core.ProtocolKernel || hop.Gateway.IsValid() || r.Destination.Addr().IsMulticast() {
		return false
	}
	return pointToPoint || r.Destination == netip.PrefixFrom(netip.IPv6Unspecified(), 96)
}

func (t *IPv6Tables) writeAddr(addr netip.Addr, hosts HostNames) {
	if name := hosts[addr]; name != "" {
		t.w.Name(name)
	} else if !t.numeric && addr.IsUnspecified() {
		t.w.Str("[::]")
	} else {
		t.w.Addr(addr.Unmap())
	}
}
