package printer

import (
	"cmp"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// RouteTable writes the table of netstat -r.
type RouteTable struct {
	*Printer
	options NetstatOptions
	fib     uint32
	titled  bool

	section                                   core.Family
	destinationWidth, gatewayWidth, linkWidth int
}

const flagsWidth = 6

// RouteTable writes nothing yet, so that a command can still fail in silence.
func (p *Printer) RouteTable(fib uint32, options NetstatOptions) *RouteTable {
	return &RouteTable{Printer: p, options: options, fib: fib}
}

func (t *RouteTable) title() {
	if t.titled {
		return
	}
	t.titled = true
	t.openDocument("statistics", false)
	t.openContainer("route-information")
	t.literal("Routing tables")
	if t.fib != 0 {
		t.literal(" (fib: ")
		t.numberField("fib", int64(t.fib))
		t.literal(")")
	}
	t.literal("\n")
	t.openContainer("route-table")
	t.openList("rt-family")
}

// End ends the table, which may be empty.
func (t *RouteTable) End() {
	t.title()
	t.Finish()
}

func (t *RouteTable) beginSection(family core.Family) {
	if t.section != core.AnyFamily {
		t.closeLevel()
		t.closeLevel()
	}
	t.section = family
	name := "Internet"
	t.destinationWidth, t.gatewayWidth, t.linkWidth = 18, 18, 8
	if family == core.IPv6 {
		name = "Internet6"
	}
	if family == core.IPv6 && t.options.Numeric {
		t.destinationWidth, t.gatewayWidth = 33, 29
	}
	switch {
	case t.Since(Release14) && t.options.Wide:
		t.linkWidth = 16
	case t.Since(Release14):
		t.linkWidth = 12
	case family == core.IPv4 && t.options.Wide:
		t.linkWidth = 10
	}
	t.openInstance()
	t.literal("\n")
	t.wordField("address-family", name)
	t.literal(":\n")
	t.openList("rt-entry")
	if t.style != styleText {
		return
	}
	t.leftText("Destination", t.destinationWidth+1)
	t.leftText("Gateway", t.gatewayWidth+1)
	t.leftText("Flags", flagsWidth+1)
	if t.options.Wide {
		t.Str(" Nhop#    Mtu ")
	}
	t.rightText("Netif", t.linkWidth)
	t.Str(" Expire\n")
}

// Route writes a row for each next hop. Zone names the link of a scoped destination.
func (t *RouteTable) Route(route *core.Route, zone string) error {
	t.title()
	if family := core.FamilyOf(route.Destination.Addr()); family != t.section {
		t.beginSection(family)
	}
	if route.Omitted != "" {
		t.omit(route.Omitted)
	}
	position := 0
	for hop := range route.Hops() {
		t.openInstance()
		excess := t.ends(route, &hop, zone)
		t.flagsColumn(routeFlagWord(route, &hop, position), flagsWidth-excess)
		t.hopColumns(route, &hop)
		t.closeRow()
		position++
	}
	return t.EndRow()
}

// ends takes what one column sticks out by from the next, and returns what the gateway does.
func (t *RouteTable) ends(route *core.Route, hop *core.NextHop, zone string) (excess int) {
	cut := !t.options.Wide && !t.options.Numeric
	zone = t.destinationZone(route, hop, zone)
	start := t.Mark()
	if IsHostRoute(route) {
		t.host(route.Destination.Addr(), zone)
	} else {
		t.network(route.Destination, zone)
	}
	width := t.gatewayWidth - t.endColumn("destination", start, t.destinationWidth, cut)

	start = t.Mark()
	switch owner := numberOf(route.Settings, setting.RouteGatewayLink); {
	case hop.Gateway.IsValid():
		t.host(hop.Gateway, hop.LinkName)
	case owner != 0 && !t.Since(Release14): // an own address, which is reached through the loopback
		t.number("link#", owner)
	default:
		t.number("link#", uint64(hop.LinkIndex))
	}
	excess = t.endColumn("gateway", start, width, cut)
	if width < 0 {
		return 0
	}
	return excess
}

func (t *RouteTable) flagsColumn(flags uint64, width int) {
	start := t.Mark()
	for _, flag := range &routeFlagLetters {
		if flags&flag.bit != 0 {
			t.Byte(flag.letter)
		}
	}
	t.endColumn("flags", start, width, false)
	if t.style == styleText {
		return
	}
	t.openList("flags_pretty")
	for _, flag := range &routeFlagLetters {
		if flags&flag.bit != 0 {
			t.wordField("flags_pretty", flag.word)
		}
	}
	t.closeLevel()
}

func (t *RouteTable) hopColumns(route *core.Route, hop *core.NextHop) {
	id, weight := uint64(hop.ID), uint64(hop.Weight)
	switch {
	case !t.Since(Release14):
		t.hiddenField("weight", weight)
	case len(route.Multipath) > 0:
		t.hiddenField("weight", weight)
		t.hiddenField("nhg-kidx", numberOf(route.Settings, setting.RouteHopGroup))
		id = 0
	default:
		t.hiddenField("weight", max(weight, 1))
		t.hiddenField("nhop-kidx", id)
	}
	name := cmp.Or(hop.LinkName, "---")
	if t.options.Wide {
		t.rightField("nhop", id, 6)
		t.literal(" ")
		if hop.MTU != 0 {
			t.rightField("mtu", uint64(hop.MTU), 6)
		} else {
			t.literal("      ")
		}
		t.literal(" ")
	} else {
		name = name[:min(len(name), t.linkWidth)]
	}
	if t.style == styleText {
		t.rightText(name, t.linkWidth)
	} else {
		t.nameField("interface-name", name)
	}
	if seconds := route.Expires.Value / time.Second; seconds > 0 {
		t.literal(" ")
		t.rightField("expire-time", uint64(seconds), 6)
	}
}
