package printer

import (
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
)

// RouteAnswer is what route get has found.
type RouteAnswer struct {
	// Target is what was asked for, on the link TargetZone if it is scoped.
	Target     netip.Addr
	TargetZone string
	// Route has one next hop. Zone names the link of its destination.
	Route   core.Route
	Zone    string
	FIB     uint32
	Numeric bool
}

// RouteAnswer writes the report of route get.
func (p *Printer) RouteAnswer(answer *RouteAnswer) {
	route := &answer.Route
	if route.Omitted != "" {
		p.omit(route.Omitted)
	}
	line := func(label string, addr netip.Addr, zone string) {
		p.Str(label)
		if !answer.Numeric && addr.IsUnspecified() {
			p.Str("default")
		} else {
			p.host(addr, zone)
		}
		p.Byte('\n')
	}

	line("   route to: ", answer.Target, answer.TargetZone)
	line("destination: ", route.Destination.Addr(), p.destinationZone(route, &route.NextHop, answer.Zone))
	if !IsHostRoute(route) {
		line("       mask: ", maskOf(route.Destination), "")
	}
	if route.Gateway.IsValid() {
		line("    gateway: ", route.Gateway, route.LinkName)
	}
	p.number("        fib: ", uint64(answer.FIB))
	if route.LinkName != "" {
		p.text("\n  interface: ", route.LinkName)
	}
	p.Str("\n      flags: ")
	p.flagNames(routeFlagWord(route, &route.NextHop, 0)|flagDone, routeFlagNames)
	p.Str("\n recvpipe  sendpipe  ssthresh  rtt,msec    mtu        weight    expire\n")
	// The kernel no longer keeps the first four.
	p.Str("       0         0         0         0")
	p.right(uint64(route.MTU), 10)
	p.right(uint64(route.Weight), 10)
	p.right(uint64(max(route.Expires.Value, 0)/time.Second), 10)
	p.Str(" \n")
}
