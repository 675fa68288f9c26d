package wire

import (
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
)

// The attributes of a neighbour.
const (
	neighborAddress      = 1  // NDA_DST
	neighborHardwareAddr = 2  // NDA_LLADDR
	neighborProbes       = 4  // NDA_PROBES
	neighborFreeBSD      = 18 // NDA_FREEBSD
	neighborExpiry       = 1  // NDAF_NEXT_STATE_TS, in Unix time
)

var neighborFlags = [...]struct {
	kernel uint8
	model  core.NeighborFlags
}{
	{0x02, core.NeighborOwn},    // NTF_SELF
	{0x08, core.NeighborProxy},  // NTF_PROXY
	{0x40, core.NeighborStatic}, // NTF_STICKY
	{0x80, core.NeighborRouter}, // NTF_ROUTER
}

// NetlinkNeighbor decodes a neighbour into the row that the sysctl gives, less what it says of the link.
func (l Layout) NetlinkNeighbor(body []byte, now bsdkernel.Clock, text *blocks.Strings) (n core.Neighbor, err error) {
	var probes, expiry uint32
	attrs := l.attrs(body, neighborHeader)
	for attrs.Next() {
		switch attrs.Type {
		case neighborAddress:
			n.Addr = attrs.IP()
		case neighborHardwareAddr:
			n.HardwareAddr = core.HardwareAddr(text.Copy(attrs.Data))
		case neighborProbes:
			probes = attrs.Uint32()
		case neighborFreeBSD:
			inner := attrs.Nested()
			for inner.Next() {
				if inner.Type == neighborExpiry {
					expiry = inner.Uint32()
				}
			}
			attrs.Fail(inner.Err)
		}
	}
	if !n.Addr.IsValid() {
		attrs.Fail(netlink.Malformed("a neighbour without an address"))
	}
	if attrs.Err != nil {
		return core.Neighbor{}, attrs.Err
	}
	n.LinkIndex = int(l.Uint32(body[4:]))
	for _, flag := range &neighborFlags {
		if body[10]&flag.kernel != 0 {
			n.Flags |= flag.model
		}
	}
	expires := remaining(int64(expiry), now.Unix)
	switch {
	case n.Flags&core.NeighborStatic != 0:
		expires = core.Optional[time.Duration]{}
	case !expires.Valid: // the kernel announces an entry before it starts its timer
		expires = core.Some(time.Second)
	}
	if n.Addr.Is6() {
		setDiscovery(&n, core.NeighborState(l.Uint16(body[8:])), probes, expires) // the NUD_ bits are Linux's
	} else {
		setARPState(&n, expires)
	}
	return n, nil
}

// The attributes of a route.
const (
	routeDestination = 1  // NL_RTA_DST
	routeLink        = 4  // NL_RTA_OIF
	routeGateway     = 5  // NL_RTA_GATEWAY
	routeMultipath   = 9  // NL_RTA_MULTIPATH
	routeHopID       = 10 // NL_RTA_KNH_ID
	routeWeight      = 13 // NL_RTA_WEIGHT
	routeKernelFlags = 14 // NL_RTA_RTFLAGS
	routeTable       = 15 // NL_RTA_TABLE
	routeVia         = 18 // NL_RTA_VIA
)

// AnnouncedHop is what netlink tells of a next hop. The kernel shares one among
// all the routes that agree in it, so it stands for what netlink leaves out too.
type AnnouncedHop struct {
	Table, ID, Flags uint32
	IPv6             bool
	Link             int
	Gateway          netip.Addr
}

// AnnouncedRoute is netlink's notice of a route.
type AnnouncedRoute struct {
	Destination netip.Prefix
	Hop         AnnouncedHop
	Weight      uint32
	Multipath   bool
}

// AnnouncedRoute decodes the body of an RTM_NEWROUTE or RTM_DELROUTE.
func (l Layout) AnnouncedRoute(body []byte) (AnnouncedRoute, error) {
	var addr netip.Addr
	r, attrs := AnnouncedRoute{Weight: 1}, l.attrs(body, routeHeader)
	for attrs.Next() {
		switch attrs.Type {
		case routeDestination:
			addr = attrs.IP()
		case routeLink:
			r.Hop.Link = attrs.Index()
		case routeGateway:
			r.Hop.Gateway = attrs.IP()
		case routeVia: // a family of one byte, and an IPv6 address
			if attrs.Holds(17) {
				r.Hop.Gateway = netip.AddrFrom16([16]byte(attrs.Data[1:]))
			}
		case routeMultipath:
			r.Multipath = true
		case routeHopID:
			r.Hop.ID = attrs.Uint32()
		case routeWeight:
			r.Weight = attrs.Uint32()
		case routeKernelFlags:
			r.Hop.Flags = attrs.Uint32()
		case routeTable:
			r.Hop.Table = attrs.Uint32()
		}
	}
	if attrs.Err != nil {
		return r, attrs.Err
	}
	r.Destination, r.Hop.IPv6 = netip.PrefixFrom(addr, int(body[1])), addr.Is6()
	if !r.Destination.IsValid() {
		return r, netlink.Malformed("a route without a destination")
	}
	return r, nil
}

// Route returns the route as far as the notice tells it. It lacks the MTU and the source address.
func (r *AnnouncedRoute) Route() core.Route {
	route := core.Route{
		Destination: r.Destination, Table: r.Hop.Table, Type: RouteType(r.Hop.Flags), Protocol: routeProtocol(r.Hop.Flags),
		NextHop: core.NextHop{Gateway: r.Hop.Gateway, LinkIndex: r.Hop.Link, Flags: modelRouteFlags(r.Hop.Flags), ID: r.Hop.ID, Weight: r.Weight},
	}
	if route.Type == core.RouteUnicast && !route.Gateway.IsValid() {
		route.Scope = core.ScopeLink
	}
	return route
}
