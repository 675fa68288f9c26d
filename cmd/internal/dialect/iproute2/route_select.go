package iproute2

import (
	"math"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/nexthop"
)

// routeSelector is the words of "ip route show". A field that it fixes is left
// out of the rows.
type routeSelector struct {
	filter core.RouteFilter

	table                core.Optional[uint32] // as typed: 0 is every table
	vrf, inLink, outLink core.Optional[string]
	// inMainTable is set when the table is the one that ip calls main.
	inMainTable bool
	// byAnyHop lets outLink select a route that has several hops.
	byAnyHop bool

	scope        core.Optional[core.Scope]
	tos          core.Optional[uint8]
	metric, mark core.Optional[uint32]

	realms, realmsMask  uint32
	via, source         netip.Prefix
	destination, origin prefixRange
}

// prefixRange selects prefixes inside root and around match. A wildcard with
// no family is the /0 of each.
type prefixRange struct {
	root, match prefix
	given       bool
}

func (r *prefixRange) take(a *args) {
	r.given = true
	switch {
	case a.like("root"):
		r.root = a.prefix(a.family)
	case a.like("match"):
		r.match = a.prefix(a.family)
	default:
		a.like("exact")
		r.match = a.prefix(a.family)
		r.root = r.match
	}
}

func (r *prefixRange) holds(p netip.Prefix) bool {
	if r.root.IsValid() && (p.Bits() < r.root.Bits() || !r.root.Contains(p.Addr())) {
		return false
	}
	if r.match.IsValid() {
		return p.Bits() <= r.match.Bits() && p.Contains(r.match.Addr())
	}
	return !r.match.hasLength || p.Bits() == 0
}

func parseRouteSelector(a *args) *routeSelector {
	sel := &routeSelector{filter: core.RouteFilter{Family: a.family, Verbatim: true}, byAnyHop: a.since(610)}
	if a.linkFamily {
		a.fail(cli.NotNative("-0"))
	}
	for a.more() {
		switch {
		case a.like("table"):
			a.overrideName(sel.vrf.Valid)
			sel.vrf.Valid = false
			switch {
			case a.is("cache", "help"):
				a.notNative()
			case a.is("all"):
				sel.table = core.Some[uint32](0)
			default:
				sel.table = core.Some(a.named(&a.files.Tables, "table id value is invalid\n"))
			}
		case a.like("vrf"):
			a.overrideName(sel.vrf.Valid)
			sel.vrf = core.Some(a.next())
		case a.like("cached", "cloned"):
			a.notNative()
		case a.is("tos"), a.like("dsfield"):
			sel.tos = core.Some(uint8(a.named(&a.files.DSFields, "TOS value is invalid\n")))
		case a.like("protocol"):
			sel.filter.Protocol = core.Optional[core.Protocol]{}
			if !a.is("all") {
				sel.filter.Protocol = core.Some(core.Protocol(a.named(&a.files.Protocols, "invalid \"protocol\"\n")))
			}
		case a.like("scope"):
			sel.scope = core.Optional[core.Scope]{}
			if !a.is("all") {
				sel.scope = core.Some(core.Scope(a.named(&a.files.Scopes, "invalid \"scope\"\n")))
			}
		case a.like("type"):
			routeType, worded := a.routeType()
			if !worded {
				routeType = core.RouteType(a.number(8, "node type value is invalid\n"))
			}
			sel.filter.Type = core.Some(routeType)
		case a.is("dev", "oif"):
			sel.outLink = core.Some(a.next())
		case a.is("iif"):
			sel.inLink = core.Some(a.next())
		case a.is("mark"):
			sel.mark = core.Some(uint32(a.number(32, "invalid mark value")))
		case a.like("metric", "priority"), a.is("preference"):
			sel.metric = core.Some(uint32(a.number(32, "\"metric\" value is invalid\n")))
		case a.is("via"):
			sel.via = a.prefix(a.gatewayFamily(a.family)).Prefix
		case a.is("src"):
			sel.source = a.prefix(a.family).Prefix
		case a.like("realms"):
			sel.takeRealms(a)
		case a.like("from"):
			sel.origin.take(a)
		default:
			a.like("to")
			sel.destination.take(a)
		}
	}
	return sel
}

// takeRealms reads TO, FROM/ or FROM/TO.
func (sel *routeSelector) takeRealms(a *args) {
	from, to, paired := strings.Cut(a.next(), "/")
	if !paired {
		from, to = "", from
	}
	sel.realms, sel.realmsMask = 0, 0
	for i, word := range [...]string{to, from} {
		number, ok := a.files.Realms.Number(word)
		if ok {
			sel.realms |= number << (16 * i)
			sel.realmsMask |= 0xffff << (16 * i)
		} else if word != "" || i == 0 && from == "" || i == 1 && paired {
			a.notNative() // ip also takes both as one raw number
		}
	}
}

// resolve looks up the links and the table that the selector names.
func (sel *routeSelector) resolve(s *session, host *ifkit.Host) (err error) {
	switch {
	case sel.vrf.Valid:
		sel.filter.Table.Valid = true
		sel.filter.Table.Value, err = s.vrfTable(sel.vrf.Value)
	case !sel.table.Valid:
		sel.filter.Table = core.Some(s.env.MainTable(host))
	case sel.table.Value == printer.MainTableNumber:
		sel.filter.Table = core.Some(host.MainTable())
	case sel.table.Value != 0:
		sel.filter.Table = sel.table
	}
	sel.inMainTable = sel.filter.Table == core.Some(host.MainTable())
	if sel.filter.Family == core.AnyFamily && sel.filter.Table.Valid {
		sel.filter.Family = core.IPv4
	}
	sel.filter.OtherFamilies = sel.filter.Family == core.AnyFamily
	if err == nil && sel.inLink.Valid {
		_, err = s.linkIndex(sel.inLink.Value)
	}
	if err == nil && sel.outLink.Valid {
		sel.filter.LinkIndex, err = s.linkIndex(sel.outLink.Value)
	}
	return err
}

// match checks what the filter cannot, on the route as the kernel listed it.
func (sel *routeSelector) match(r *core.Route) bool {
	nexthop.AsListed(r)
	switch {
	case sel.inLink.Valid, sel.mark.Value != 0: // no entry of a table has either
	case sel.outLink.Valid && !sel.byAnyHop && r.LinkIndex != sel.filter.LinkIndex:
	case sel.vrf.Valid && !sel.filter.Type.Valid && (r.Type == core.RouteLocal || r.Type == core.RouteBroadcast):
	case sel.inMainTable && r.Type == core.RouteLocal && r.Destination.Addr().Is6():
	case sel.scope.Valid && sel.scope.Value != r.Scope:
	case sel.tos.Valid && sel.tos.Value != r.TOS:
	case sel.metric.Valid && sel.metric.Value != r.Metric.Value:
	case r.Realms&sel.realmsMask != sel.realms:
	case sel.via.IsValid() && !sel.via.Contains(orUnspecified(r.Gateway, r)):
	case sel.source.IsValid() && !sel.source.Contains(orUnspecified(r.PreferredSource, r)):
	case sel.destination.given && !sel.destination.holds(r.Destination):
	case sel.origin.given && !sel.origin.holds(netip.PrefixFrom(orUnspecified(r.Source.Addr(), r), max(r.Source.Bits(), 0))):
	default:
		return true
	}
	return false
}

// orUnspecified stands in for an address that the route lacks.
func orUnspecified(addr netip.Addr, r *core.Route) netip.Addr {
	switch {
	case addr.IsValid():
		return addr
	case r.Destination.Addr().Is4():
		return netip.IPv4Unspecified()
	}
	return netip.IPv6Unspecified()
}

// style leaves out of each row the fields that the selector fixes.
func (sel *routeSelector) style(mainTable uint32) printer.RouteStyle {
	return printer.RouteStyle{
		Table: sel.filter.Table.Valid, Protocol: sel.filter.Protocol.Valid, Scope: sel.scope.Valid, TOS: sel.tos.Valid,
		Link: sel.outLink.Valid, Source: sel.source.IsSingleIP(), Metric: sel.metric.Valid, Realms: sel.realmsMask == math.MaxUint32,
		ViaBits: sel.via.Bits(), MainTable: mainTable,
	}
}
