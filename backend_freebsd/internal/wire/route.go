package wire

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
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

func modelRouteFlags(kernel uint32) (flags core.RouteFlags) {
	for _, flag := range &routeFlags {
		if kernel&flag.kernel != 0 {
			flags |= flag.model
		}
	}
	return flags
}

// Route fills in a route of one next hop, and returns the zone of its
// destination. The destination is not valid if it is not an IP network.
func (l Layout) Route(m *RouteMessage, now bsdkernel.Clock, text *blocks.Strings, r *core.Route) (zone int, err error) {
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
		r.Settings = append(r.Settings, core.Setting{Name: setting.RouteGatewayLink.Name, Number: uint64(gatewayLink)})
		if r.Type == core.RouteUnicast && m.Flags&FlagHost != 0 {
			r.Type, r.Scope = core.RouteLocal, core.ScopeHost
		}
	}
	if zone != 0 {
		r.Settings = append(r.Settings, core.Setting{Name: setting.RouteZone.Name, Number: uint64(zone)})
	}
	if r.Scope == core.ScopeLink && addr.Is4() {
		r.PreferredSource, _, err = l.IP(m.Sockaddrs[SlotAddress])
	}
	return zone, err
}

func (l Layout) nextHop(m *RouteMessage, text *blocks.Strings, hop *core.NextHop) (gatewayLink int, err error) {
	hop.LinkIndex, hop.ID, hop.Weight, hop.MTU = m.Index, m.NextHopID, m.Weight, m.MTU
	hop.Flags = modelRouteFlags(m.Flags)
	var link LinkAddr
	if s := m.Sockaddrs[SlotInterface]; s != nil {
		if err := l.LinkAddr(s, &link); err != nil {
			return 0, err
		}
		hop.LinkName = text.Copy(link.Name)
	}
	gateway := m.Sockaddrs[SlotGateway]
	// Since 14 a route that drops packets keeps the gateway that it was given, and does not use it.
	if gateway.Family() != bsdkernel.AFLink && m.Flags&(FlagBlackhole|FlagReject) != 0 && m.Flags&FlagGateway == 0 {
		return m.Index, nil
	}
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
	mixed := last >= 0 && r.Settings[last].Name == setting.RouteStaticHops.Name
	if !mixed && static != (r.Protocol == core.ProtocolStatic) {
		r.Settings, mixed, last = append(r.Settings, core.Setting{Name: setting.RouteStaticHops.Name}), true, last+1
		if !static {
			r.Settings[last].Number = 1<<len(r.Multipath) - 1
		}
	}
	if mixed && static {
		r.Settings[last].Number |= 1 << len(r.Multipath)
	}
	r.Multipath = append(r.Multipath, next.NextHop)
}

// HopGroup decodes a message of NET_RT_NHGRP: the group's number, and the key of its next hops.
func (l Layout) HopGroup(m Message) (number uint32, key string, err error) {
	const countAt, hopsAt, hopSize = 12, 16, 8
	if err := needHeader(m, l.RouteHeaderSize()+hopsAt); err != nil {
		return 0, "", err
	}
	body := m[l.RouteHeaderSize():]
	end := hopsAt + hopSize*int(l.Uint16(body[countAt:]))
	if end > len(body) {
		return 0, "", malformed("a next-hop group of %d bytes holds %d", len(body), end)
	}
	return l.Uint32(body), string(body[hopsAt:end]), nil
}

// HopGroupKey is the key that HopGroup gives the group of these next hops.
func (l Layout) HopGroupKey(hops []core.NextHop) string {
	key := make([]byte, 8*len(hops))
	for i := range hops {
		l.PutUint32(key[8*i:], hops[i].ID)
		l.PutUint32(key[8*i+4:], hops[i].Weight)
	}
	return string(key)
}
