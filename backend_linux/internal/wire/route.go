package wire

import (
	"net/netip"
	"strconv"

	"github.com/ifkit/ifkit/core"
)

const routeHeaderLen = 12

// Route attributes.
const (
	routeDestination   = 1
	routeSource        = 2
	routeInLink        = 3
	routeOutLink       = 4
	routeGateway       = 5
	routeMetric        = 6
	routePreferredSrc  = 7
	routeMetrics       = 8
	routeMultipath     = 9
	routeRealms        = 11
	routeCacheInfo     = 12
	routeTable         = 15
	routeMark          = 16
	routeVia           = 18
	routePreference    = 20
	routeEncapsulation = 21
	routeUID           = 25
	routeNextHopID     = 30
)

// Route decodes an IP route.
func (d *Decoder) Route(body []byte, r *core.Route) (bool, error) {
	ok, err := d.AnyRoute(body, r)
	return ok && r.Destination.IsValid(), err
}

// AnyRoute is Route that gives a route of another family, such as MPLS, as a
// row with no destination.
func (d *Decoder) AnyRoute(body []byte, r *core.Route) (bool, error) {
	if len(body) < routeHeaderLen {
		return false, malformed("short route header")
	}
	*r = core.Route{
		TOS: body[3], Table: uint32(body[4]),
		Protocol: core.Protocol(body[5]), Scope: core.Scope(body[6]), Type: core.RouteType(body[7]),
	}
	r.Flags = core.RouteFlags(d.Order.Uint32(body[8:]))
	family := body[0]
	var destination netip.Addr
	switch family {
	case familyIPv4:
		destination = netip.IPv4Unspecified()
	case familyIPv6:
		destination = netip.IPv6Unspecified()
	default:
		r.Omitted = otherFamily(family) + " route"
		return true, nil
	}
	if cacheFlags := r.Flags >> 16; r.Flags&core.RouteCloned != 0 && cacheFlags != 0 {
		r.Flags &= 0xffff
		addNumber(r, "cache_flags", uint32(cacheFlags))
	}
	attrs := d.Order.Attrs(body[routeHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case routeDestination:
			destination = attrs.Addr(family)
		case routeTable:
			r.Table = attrs.Uint32()
		case routeOutLink:
			r.LinkIndex = attrs.Index()
		case routeMetric:
			r.Metric = core.Some(attrs.Uint32())
		case routePreferredSrc:
			r.PreferredSource = attrs.Addr(family)
		case routePreference:
			r.Preference = core.Some(core.RoutePreference(attrs.Uint8()))
		case routeSource:
			r.Source = prefix(&attrs, attrs.Addr(family), body[2])
		case routeNextHopID:
			r.ID = attrs.Uint32()
		case routeMultipath:
			attrs.Fail(d.multipath(attrs.Data, family, r))
		case routeMetrics:
			attrs.Fail(routeMetricSettings(attrs.Nested(), r))
		case routeCacheInfo:
			d.routeCacheInfo(&attrs, r)
		case routeInLink:
			addNumber(r, "in_link_index", attrs.Uint32())
		case routeMark:
			addNumber(r, "mark", attrs.Uint32())
		case routeUID:
			addNumber(r, "uid", attrs.Uint32())
		default:
			d.nextHopAttr(&attrs, family, &r.NextHop, r)
		}
	}
	r.Destination = prefix(&attrs, destination, body[1])
	return true, attrs.Err
}

func otherFamily(family uint8) string {
	const mpls, multicast4, multicast6 = 28, 128, 129
	switch family {
	case mpls:
		return "MPLS"
	case multicast4, multicast6:
		return "multicast forwarding"
	}
	return "family " + strconv.Itoa(int(family))
}

func prefix(attrs *Attrs, addr netip.Addr, bits uint8) netip.Prefix {
	p := netip.PrefixFrom(addr, int(bits))
	if !p.IsValid() {
		attrs.Fail(malformed("route has no valid prefix"))
	}
	return p
}

// nextHopAttr decodes what a route and each of its several next hops may have.
func (d *Decoder) nextHopAttr(attrs *Attrs, family uint8, hop *core.NextHop, r *core.Route) {
	switch attrs.Type {
	case routeGateway:
		hop.Gateway = attrs.Addr(family)
	case routeVia:
		if attrs.Holds(2) {
			family, attrs.Data = uint8(d.Order.Uint16(attrs.Data)), attrs.Data[2:]
			hop.Gateway = attrs.Addr(family)
		}
	case routeRealms:
		hop.Realms = attrs.Uint32()
	case routeEncapsulation:
		kinds := [...]string{"", "MPLS", "IP", "ILA", "IPv6", "seg6", "BPF", "seg6local", "RPL", "IOAM", "XFRM", "unknown"}
		r.Omitted = kinds[min(int(attrs.Uint16()), len(kinds)-1)] + " encapsulation"
	}
}

func (d *Decoder) multipath(b []byte, family uint8, r *core.Route) error {
	const hopHeaderLen = 8
	for len(b) > 0 {
		if len(b) < hopHeaderLen {
			return malformed("short next hop")
		}
		length := int(d.Order.Uint16(b))
		if length < hopHeaderLen || length > len(b) {
			return malformed("next hop length does not fit the message")
		}
		hop := core.NextHop{Flags: core.RouteFlags(b[2]), Weight: uint32(b[3]) + 1, LinkIndex: int(int32(d.Order.Uint32(b[4:])))}
		attrs := d.Order.Attrs(b[hopHeaderLen:length])
		for attrs.Next() {
			d.nextHopAttr(&attrs, family, &hop, r)
		}
		if attrs.Err != nil {
			return attrs.Err
		}
		r.Multipath = append(r.Multipath, hop)
		b = b[min(align(length), len(b)):]
	}
	return nil
}
