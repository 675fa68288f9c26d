package printer

import (
	"net/netip"
	"strings"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/nexthop"
	"github.com/ifkit/ifkit/internal/setting"
)

// MainTableNumber is what ip calls "main", whichever table that is on the host.
const MainTableNumber = 254

// RouteStyle is how the command that prints a route changes its row.
type RouteStyle struct {
	// These are set for the fields that a selector fixes, which are left out.
	Table, Protocol, Scope, TOS, Link, Source, Metric, Realms bool
	// ViaBits is the length of the selector's gateway, which is left out if that is whole.
	ViaBits int

	MainTable uint32
	// InLink is where the packet of a query comes in.
	InLink core.LinkRef
	// Objects has the next-hop object of each route that NeedsObject, or nil for
	// one that has gone.
	Objects map[uint32]*core.NextHopObject
}

// routePrinter writes one route.
type routePrinter struct {
	*Printer
	style *RouteStyle
}

// Route writes a route.
func (p *Printer) Route(r *core.Route, style *RouteStyle) {
	if r.ImpliedHops {
		listed := *r
		nexthop.AsListed(&listed)
		routePrinter{p, style}.print(&listed)
		return
	}
	routePrinter{p, style}.print(r)
}

// NeedsObject reports whether the route's row describes its next-hop object.
func (p *Printer) NeedsObject(r *core.Route) bool {
	return p.Details > 0 && usesObject(r) && p.profile.Has(profile.Span{Since: 516})
}

// usesObject is false on FreeBSD, which numbers and weighs the hop of every route.
func usesObject(r *core.Route) bool { return r.ID != 0 && r.Weight == 0 }

// omitRouting reports a row's Omitted. No release that ifkit knows prints an
// attribute that ifkit does not, but a newer one may.
func (p *Printer) omitRouting(omitted string) {
	if omitted != "" && (p.profile.Newer || !strings.HasPrefix(omitted, setting.Unknown)) {
		p.omit(omitted)
	}
}

var routeFlagWords = [...]struct {
	flag core.RouteFlags
	word string
}{
	{core.RouteDead, "dead"}, {core.RouteOnLink, "onlink"}, {core.RoutePervasive, "pervasive"},
	{core.RouteHopOffloaded, "offload"}, {core.RouteHopTrapped, "trap"}, {core.RouteNotify, "notify"},
	{core.RouteLinkDown, "linkdown"}, {core.RouteUnresolved, "unresolved"}, {core.RouteOffloaded, "rt_offload"},
	{core.RouteTrapped, "rt_trap"}, {core.RouteOffloadFailed, "rt_offload_failed"},
}

func (p routePrinter) print(r *core.Route) {
	p.omitRouting(r.Omitted)
	if !r.Destination.IsValid() {
		return
	}
	e, fixed := &p.out, p.style
	e.openObject("")
	if r.Type != core.RouteUnicast || p.Details > 0 {
		e.word("type", "", r.Type.String(), " ")
	}
	if r.Destination.Bits() == 0 {
		e.word("dst", "", "default", " ")
	} else {
		e.routePrefix("dst", "", r.Destination)
	}
	if r.Source.IsValid() {
		e.routePrefix("from", "from ", r.Source)
	}
	if usesObject(r) {
		e.uint("nhid", "nhid ", uint64(r.ID), " ")
	}
	if r.Encapsulation != (core.Encapsulation{}) {
		p.encapsulation(r.Encapsulation)
	}
	if r.TOS != 0 && !fixed.TOS {
		e.name("tos", "tos ", p.names.DSFields.Name(uint32(r.TOS)), " ")
	}
	if r.Gateway.IsValid() && (fixed.ViaBits != r.Destination.Addr().BitLen() || crossesFamilies(r, r.Gateway)) {
		e.gateway(r, r.Gateway)
	}
	if r.LinkIndex != 0 && !fixed.Link {
		e.deviceField("dev", r.LinkName, r.LinkIndex)
	}
	p.printOwner(r)
	if r.PreferredSource.IsValid() && !fixed.Source {
		e.addr("prefsrc", "src ", r.PreferredSource, " ")
	}
	if r.Metric.Valid && !fixed.Metric {
		e.uint("metric", "metric ", uint64(r.Metric.Value), " ")
	}
	flags := r.Flags
	if len(r.Settings) > 0 { // ip reads the bit of a multicast answer as rt_offload_failed too
		cacheFlags, _ := r.Settings.Lookup(setting.RouteCacheFlags.Name)
		flags |= core.RouteFlags(cacheFlags.Number<<16) & core.RouteOffloadFailed
	}
	e.routeFlags(flags)
	if len(r.Settings) > 0 || r.Realms != 0 || r.MTU != 0 || r.Expires.Valid || r.Flags&core.RouteCloned != 0 {
		p.printExtras(r)
	}
	if r.Preference.Valid {
		e.word("pref", "pref ", r.Preference.Value.String(), "")
	}
	if p.NeedsObject(r) {
		p.printObject(r.ID)
	}
	if len(r.Multipath) > 0 {
		p.printMultipath(r)
	}
	e.text("\n")
	e.closeObject()
}

func (p routePrinter) printObject(id uint32) {
	object, known := p.style.Objects[id]
	if !known {
		p.omit("details of next-hop objects")
	} else if object != nil {
		p.out.text("\n\tnh_info ") // even under -oneline
		p.nextHopObject("nh_info", object)
	}
}

// printOwner writes the table, the protocol and the scope, where they are not
// the usual ones.
func (p routePrinter) printOwner(r *core.Route) {
	e, fixed, all := &p.out, p.style, p.Details > 0
	answered := r.Flags&core.RouteCloned != 0
	if !fixed.Table && (r.Table != p.style.MainTable || all) && (r.Table != 0 || !answered) {
		table := r.Table
		if table == p.style.MainTable {
			table = MainTableNumber
		}
		e.name("table", "table ", p.names.Tables.Name(table), " ")
	}
	if answered {
		return
	}
	if (r.Protocol != core.ProtocolBoot || all) && !fixed.Protocol {
		e.name("protocol", "proto ", p.names.Protocols.Name(uint32(r.Protocol)), " ")
	}
	if (r.Scope != core.ScopeGlobal || all) && !fixed.Scope {
		e.name("scope", "scope ", p.names.Scopes.Name(uint32(r.Scope)), " ")
	}
}

func (p routePrinter) printExtras(r *core.Route) {
	e := &p.out
	if mark, _ := r.Settings.Lookup(setting.RouteMark.Name); mark.Number >= 16 && !e.json {
		e.Str("mark 0x")
		e.Hex(mark.Number, 0)
		e.Byte(' ')
	} else if mark.Number != 0 {
		e.uint("mark", "mark ", mark.Number, " ")
	}
	if !p.style.Realms {
		p.printRealms(r.Realms)
	}
	if uid, ok := r.Settings.Lookup(setting.RouteUID.Name); ok {
		e.uint("uid", "uid ", uid.Number, " ")
	}
	if r.Flags&core.RouteCloned != 0 && r.Destination.Addr().Is4() {
		flags, _ := r.Settings.Lookup(setting.RouteCacheFlags.Name)
		e.cacheFlags(flags.Number)
	}
	if r.Expires.Valid {
		e.int("expires", "expires ", int64(r.Expires.Value/time.Second), "sec ")
	}
	if code, ok := r.Settings.Lookup(setting.RouteError.Name); ok {
		e.uint("error", "error ", uint64(-uint32(code.Number)), " ")
	}
	if p.Stats > 0 {
		e.cacheCounters(r.Settings)
	}
	p.routeMetrics(r)
	if p.style.InLink.Index != 0 {
		e.deviceField("iif", p.style.InLink.Name, p.style.InLink.Index)
	}
}

func (p routePrinter) printRealms(realms uint32) {
	if realms == 0 {
		return
	}
	e, before := &p.out, "realm "
	e.openObject("flow")
	if from := realms >> 16; from != 0 {
		e.name("from", "realms ", p.names.Realms.Name(from), "/")
		before = ""
	}
	e.name("to", before, p.names.Realms.Name(realms&0xffff), " ")
	e.closeObject()
}

func (p routePrinter) printMultipath(r *core.Route) {
	if r.Type == core.RouteMulticast && r.Flags&core.RouteCloned != 0 {
		p.omit("links of a multicast forwarding route")
		return
	}
	e := &p.out
	e.openArray("nexthops")
	for i := range r.Multipath {
		hop := &r.Multipath[i]
		e.openObject("")
		e.breakLine()
		e.text("\tnexthop ")
		if hop.Encapsulation != (core.Encapsulation{}) {
			p.encapsulation(hop.Encapsulation)
		}
		if hop.Gateway.IsValid() {
			e.gateway(r, hop.Gateway)
		}
		p.printRealms(hop.Realms)
		if hop.LinkIndex == 0 {
			e.word("dev", "dev ", "*", " ")
		} else {
			e.linkName("dev", "dev ", hop.LinkName, hop.LinkIndex, " ")
		}
		e.uint("weight", "weight ", uint64(hop.Weight), " ")
		e.routeFlags(hop.Flags)
		e.closeObject()
	}
	e.closeArray()
}

func (e *emitter) routePrefix(key, before string, p netip.Prefix) {
	c := familyColor(p.Addr())
	e.paint(c)
	e.begin(key, before)
	e.Addr(p.Addr())
	if !p.IsSingleIP() {
		e.Byte('/')
		e.Int(int64(p.Bits()))
	}
	e.end(" ")
	e.unpaint(c)
}

func crossesFamilies(r *core.Route, gateway netip.Addr) bool {
	return gateway.Is4() != r.Destination.Addr().Is4()
}

func (e *emitter) gateway(r *core.Route, gateway netip.Addr) {
	if !crossesFamilies(r, gateway) {
		e.addr("gateway", "via ", gateway, " ")
		return
	}
	e.openObject("via")
	e.word("family", "via ", FamilyName(core.FamilyOf(gateway)), " ")
	e.addr("host", "", gateway, " ")
	e.closeObject()
}

func (e *emitter) routeFlags(flags core.RouteFlags) {
	e.openArray("flags")
	for i := 0; flags != 0 && i < len(routeFlagWords); i++ {
		if flags&routeFlagWords[i].flag != 0 {
			e.word("", "", routeFlagWords[i].word, " ")
		}
	}
	e.closeArray()
}
