package wire

import (
	"net/netip"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

const (
	routeHeaderLen = 12 // struct rtmsg
	hopHeaderLen   = 8  // struct rtnexthop
)

// Route attributes.
const (
	routeDestination       = 1  // RTA_DST
	routeSource            = 2  // RTA_SRC
	routeInLink            = 3  // RTA_IIF
	routeOutLink           = 4  // RTA_OIF
	routeGateway           = 5  // RTA_GATEWAY
	routeMetric            = 6  // RTA_PRIORITY
	routePreferredSrc      = 7  // RTA_PREFSRC
	routeMetrics           = 8  // RTA_METRICS
	routeMultipath         = 9  // RTA_MULTIPATH
	routeRealms            = 11 // RTA_FLOW
	routeCacheInfo         = 12 // RTA_CACHEINFO
	routeTable             = 15 // RTA_TABLE
	routeMark              = 16 // RTA_MARK
	routeVia               = 18 // RTA_VIA
	routePreference        = 20 // RTA_PREF
	routeEncapsulationType = 21 // RTA_ENCAP_TYPE
	routeEncapsulation     = 22 // RTA_ENCAP
	routeExpires           = 23 // RTA_EXPIRES
	routePadding           = 24 // RTA_PAD
	routeUID               = 25 // RTA_UID
	routeIPProtocol        = 27 // RTA_IP_PROTO
	routeSourcePort        = 28 // RTA_SPORT
	routeDestinationPort   = 29 // RTA_DPORT
	routeNextHopID         = 30 // RTA_NH_ID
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
	*r = core.Route{} // a literal with fields would be built aside, and then copied
	r.TOS, r.Table, r.Flags = body[3], uint32(body[4]), core.RouteFlags(d.Order.Uint32(body[8:]))
	r.Protocol, r.Scope, r.Type = core.Protocol(body[5]), core.Scope(body[6]), core.RouteType(body[7])
	family := body[0]
	var destination netip.Addr
	switch family {
	case familyIPv4:
		destination = netip.IPv4Unspecified()
	case familyIPv6:
		destination = netip.IPv6Unspecified()
	default:
		r.Omitted = otherFamily(family) + " route"
		return true, d.foreignRoute(body[routeHeaderLen:], r)
	}
	if cacheFlags := r.Flags >> 16; r.Flags&core.RouteCloned != 0 && cacheFlags != 0 {
		r.Flags &= 0xffff
		r.Settings = withNumber(r.Settings, setting.RouteCacheFlags, uint64(cacheFlags))
	}
	var encapsulation rawEncapsulation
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
			r.Settings = withNumber(r.Settings, setting.RouteInLink, uint64(attrs.Uint32()))
		case routeMark:
			r.Settings = withNumber(r.Settings, setting.RouteMark, uint64(attrs.Uint32()))
		case routeUID:
			r.Settings = withNumber(r.Settings, setting.RouteUID, uint64(attrs.Uint32()))
		case routeGateway:
			r.Gateway = attrs.Addr(family)
		default:
			d.nextHopAttr(&attrs, family, &r.NextHop, &encapsulation, &r.Omitted)
		}
	}
	if encapsulation.kind != 0 {
		attrs.Fail(d.encapsulation(encapsulation, &r.Encapsulation, &r.Omitted))
	}
	r.Destination = prefix(&attrs, destination, body[1])
	return true, attrs.Err
}

// foreignRoute reads only what a filter selects by, so that no filter hides the row.
func (d *Decoder) foreignRoute(b []byte, r *core.Route) error {
	attrs := d.Order.Attrs(b)
	for attrs.Next() {
		switch attrs.Type {
		case routeTable:
			r.Table = attrs.Uint32()
		case routeOutLink:
			r.LinkIndex = attrs.Index()
		case routeMultipath:
			attrs.Fail(d.multipath(attrs.Data, familyUnspecified, r))
		}
	}
	return attrs.Err
}

func otherFamily(family uint8) string {
	const mpls, multicast4, multicast6 = 28, 128, 129 // AF_MPLS, RTNL_FAMILY_IPMR, RTNL_FAMILY_IP6MR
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
		attrs.Fail(malformed("no valid prefix"))
	}
	return p
}

// nextHopAttr decodes what a route and each of its several next hops may have.
func (d *Decoder) nextHopAttr(attrs *Attrs, family uint8, hop *core.NextHop, encapsulation *rawEncapsulation, omitted *string) {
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
	case routeEncapsulationType:
		encapsulation.kind = attrs.Uint16()
	case routeEncapsulation:
		encapsulation.attrs = attrs.Data
	case routePadding:
	default:
		omitUnknownRouting(omitted, "route attribute", attrs.Type)
	}
}

func (d *Decoder) multipath(b []byte, family uint8, r *core.Route) error {
	var room [16]core.NextHop // so that the usual route costs one allocation
	hops := room[:0]
	for len(b) > 0 {
		if len(b) < hopHeaderLen {
			return malformed("short next hop")
		}
		length := int(d.Order.Uint16(b))
		if length < hopHeaderLen || length > len(b) {
			return malformed("next hop length does not fit the message")
		}
		hop := core.NextHop{Flags: core.RouteFlags(b[2]), Weight: uint32(b[3]) + 1, LinkIndex: int(int32(d.Order.Uint32(b[4:])))}
		var encapsulation rawEncapsulation
		attrs := d.Order.Attrs(b[hopHeaderLen:length])
		for isIP(family) && attrs.Next() {
			d.nextHopAttr(&attrs, family, &hop, &encapsulation, &r.Omitted)
		}
		if encapsulation.kind != 0 {
			attrs.Fail(d.encapsulation(encapsulation, &hop.Encapsulation, &r.Omitted))
		}
		if attrs.Err != nil {
			return attrs.Err
		}
		hops = append(hops, hop)
		b = b[min(align(length), len(b)):]
	}
	r.Multipath = append(r.Multipath, hops...)
	return nil
}
