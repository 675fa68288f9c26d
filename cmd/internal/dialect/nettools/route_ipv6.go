package nettools

import (
	"context"
	"math"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// ipv6Tables prints what /proc/net/ipv6_route holds: every table, each ended by
// a route that rejects everything unless it has a default route. Netlink leaves
// those routes out.
type ipv6Tables struct {
	w       *output.Writer
	numeric bool
	// allTables is false for one table that the user chose, or a FreeBSD FIB.
	allTables bool

	current  uint32
	needsEnd bool
	sawMain  bool
}

func printIPv6Routes(ctx context.Context, env *cli.Env, host *ifkit.Host, numeric bool) error {
	tables := &ipv6Tables{w: env.Out, numeric: numeric, allTables: !env.Table.Valid && host.MainTable() == mainTable}
	filter := core.RouteFilter{Family: core.IPv6}
	if !tables.allTables {
		filter.Table = core.Some(env.MainTable(host))
	}
	lookups := ipv6Lookups
	if numeric {
		lookups = nil
	}
	env.Out.Str("Kernel IPv6 routing table\nDestination                    Next Hop                   Flag Met Ref  Use If\n")
	if err := printRows(ctx, env, host.Routes(ctx, filter), lookups, tables.write); err != nil {
		return err
	}
	if tables.allTables {
		tables.enter(localTable)
		tables.end()
	}
	return nil
}

func ipv6Lookups(addrs []netip.Addr, r *core.Route) []netip.Addr {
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
func (t *ipv6Tables) enter(table uint32) {
	if table == t.current {
		return
	}
	if table == localTable && !t.sawMain {
		t.enter(mainTable)
	}
	t.end()
	t.current, t.needsEnd, t.sawMain = table, true, t.sawMain || table == mainTable
}

func (t *ipv6Tables) end() {
	if t.needsEnd {
		everything := core.Route{
			Destination: netip.PrefixFrom(netip.IPv6Unspecified(), 0),
			Type:        core.RouteUnreachable,
			Metric:      core.Some[uint32](math.MaxUint32),
		}
		t.writeHop(&everything, &core.NextHop{LinkName: "lo"}, nil)
	}
}

func (t *ipv6Tables) write(r *core.Route, hosts hostNames) {
	if t.allTables {
		t.enter(r.Table)
		t.needsEnd = t.needsEnd && (r.Destination.Bits() > 0 || r.Source.IsValid())
	}
	// A group of next-hop objects is one route to the kernel.
	if len(r.Multipath) == 0 || r.ID != 0 {
		t.writeHop(r, firstHop(r), hosts)
		return
	}
	for i := range r.Multipath {
		t.writeHop(r, &r.Multipath[i], hosts)
	}
}

func (t *ipv6Tables) writeHop(r *core.Route, hop *core.NextHop, hosts hostNames) {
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
	strIf(w, rejects || ownAddr, "n")
	endCell(w, start, 4)
	leftCell(w, int32(r.Metric.Value), 3)
	w.Str("0      0 ") // Netlink has no count of references, and Linux counts no uses.
	w.Name(hop.LinkName)
	w.Byte('\n')
}

func (t *ipv6Tables) writeAddr(addr netip.Addr, hosts hostNames) {
	if name := hosts[addr]; name != "" {
		t.w.Name(name)
	} else if !t.numeric && addr.IsUnspecified() {
		t.w.Str("[::]")
	} else {
		t.w.Addr(addr.Unmap())
	}
}
