package wire

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The names of a route's Settings.
const (
	// SettingGatewayLink is the N of the gateway link#N, if that is not the
	// route's LinkIndex: the link that has the address, on a route through lo0.
	SettingGatewayLink = "gateway_link"
	// SettingZone is the link that a scoped destination is tied to.
	SettingZone = "zone"
	// SettingStaticHops has a bit for each static next hop, if only some are.
	SettingStaticHops = "static_hops"
)

var routeFlags = [...]struct {
	kernel uint32
	model  core.RouteFlags
}{
	{FlagHost, core.RouteHost}, {FlagModified, core.RouteModified}, {FlagPinned, core.RoutePinned},
	{FlagFixedMTU, core.RouteFixedMTU}, {FlagSticky, core.RouteSticky},
	{FlagProto1, core.RouteDaemon1}, {FlagProto2, core.RouteDaemon2}, {FlagProto3, core.RouteDaemon3},
}

// KernelRouteFlags returns the flags that FreeBSD has, and those that it lacks.
func KernelRouteFlags(flags core.RouteFlags) (kernel uint32, lacking core.RouteFlags) {
	for _, flag := range &routeFlags {
		if flags&flag.model != 0 {
			kernel |= flag.kernel
			flags &^= flag.model
		}
	}
	return kernel, flags
}

// Route fills in a route of one next hop, and returns the zone of its
// destination. The destination is not valid if it is not an IP network.
func (l Layout) Route(m *RouteMessage, now bsdkernel.Clock, text *Strings, r *core.Route) (zone int, err error) {
	*r = core.Route{}
	if m.Sockaddrs[SlotDestination] == nil {
		return 0, malformed("a route on link %d has no destination", m.Index)
	}
	addr, zone, err := l.IP(m.Sockaddrs[SlotDestination])
	if err != nil || !addr.IsValid() {
		return 0, err
	}
	length, contiguous := addr.BitLen(), true
	if mask := m.Sockaddrs[SlotNetmask]; mask != nil && m.Flags&FlagHost == 0 {
		length, contiguous = prefixLength(mask, addr)
	}
	if !contiguous {
		r.Omitted = "non-contiguous netmask"
	}
	r.Destination, r.Expires = netip.PrefixFrom(addr, length), remaining(m.Expire, now.Unix)
	gatewayLink, err := l.nextHop(m, text, &r.NextHop)
	if err != nil {
		return 0, err
	}
	r.Type, r.Protocol = RouteType(m.Flags), routeProtocol(m.Flags)
	if r.Type == core.RouteUnicast && !r.Gateway.IsValid() {
		r.Scope = core.ScopeLink
	}
	if gatewayLink != r.LinkIndex {
		r.Settings = append(r.Settings, core.Setting{Name: SettingGatewayLink, Number: uint64(gatewayLink)})
		if r.Type == core.RouteUnicast && m.Flags&FlagHost != 0 {
			r.Type, r.Scope = core.RouteLocal, core.ScopeHost
		}
	}
	if zone != 0 {
		r.Settings = append(r.Settings, core.Setting{Name: SettingZone, Number: uint64(zone)})
	}
	if r.Scope == core.ScopeLink && addr.Is4() {
		r.PreferredSource, _, err = l.IP(m.Sockaddrs[SlotAddress])
	}
	return zone, err
}

func (l Layout) nextHop(m *RouteMessage, text *Strings, hop *core.NextHop) (gatewayLink int, err error) {
	hop.LinkIndex, hop.ID, hop.Weight, hop.MTU = m.Index, m.NextHopID, m.Weight, m.MTU
	for _, flag := range &routeFlags {
		if m.Flags&flag.kernel != 0 {
			hop.Flags |= flag.model
		}
	}
	var link LinkAddr
	if s := m.Sockaddrs[SlotInterface]; s != nil {
		if err := l.LinkAddr(s, &link); err != nil {
			return 0, err
		}
		hop.LinkName = text.Copy(link.Name)
	}
	gateway := m.Sockaddrs[SlotGateway]
	if gateway.Family() != bsdkernel.AFLink {
		hop.Gateway, _, err = l.IP(gateway)
		return m.Index, err
	}
	if err := l.LinkAddr(gateway, &link); err != nil || link.Index == 0 {
		return m.Index, err
	}
	return link.Index, nil
}

// RouteType returns what a route with these flags does.
func RouteType(flags uint32) core.RouteType {
	const externallyResolved = 11
	switch {
	case flags&FlagBlackhole != 0:
		return core.RouteBlackhole
	case flags&FlagReject != 0:
		return core.RouteUnreachable
	case flags&FlagBroadcast != 0:
		return core.RouteBroadcast
	case flags&FlagResolve != 0:
		return externallyResolved
	}
	return core.RouteUnicast
}

func routeProtocol(flags uint32) core.Protocol {
	switch {
	case flags&FlagDynamic != 0:
		return core.ProtocolRedirect
	case flags&FlagStatic != 0:
		return core.ProtocolStatic
	case flags&FlagPinned != 0, flags&FlagGateway == 0:
		return core.ProtocolKernel
	}
	return core.ProtocolBoot
}

// AddNextHop makes next, which the kernel lists as a route of its own, one more
// way out of r.
func AddNextHop(r, next *core.Route) {
	if len(r.Multipath) == 0 {
		r.Multipath = append(make([]core.NextHop, 0, 2), r.NextHop)
		r.NextHop, r.PreferredSource = core.NextHop{Flags: r.Flags & core.RouteHost}, netip.Addr{}
	}
	static, last := next.Protocol == core.ProtocolStatic, len(r.Settings)-1
	mixed := last >= 0 && r.Settings[last].Name == SettingStaticHops
	if !mixed && static != (r.Protocol == core.ProtocolStatic) {
		r.Settings, mixed, last = append(r.Settings, core.Setting{Name: SettingStaticHops}), true, last+1
		if !static {
			r.Settings[last].Number = 1<<len(r.Multipath) - 1
		}
	}
	if mixed && static {
		r.Settings[last].Number |= 1 << len(r.Multipath)
	}
	r.Multipath = append(r.Multipath, next.NextHop)
}
