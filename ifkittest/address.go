package ifkittest

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
)

func (ns *namespace) addressesOf(index int) []*core.Address {
	return ns.addresses.group(&core.Address{LinkIndex: index})
}

func (ns *namespace) sortedAddresses() []*core.Address {
	all := ns.addresses.all()
	slices.SortStableFunc(all, func(a, b *core.Address) int {
		return cmp.Or(a.Prefix.Addr().BitLen()-b.Prefix.Addr().BitLen(), a.LinkIndex-b.LinkIndex)
	})
	return all
}

// networkOf is the destination of the route that an address brings.
func networkOf(a *core.Address) netip.Prefix {
	return netip.PrefixFrom(cmp.Or(a.Peer, a.Prefix.Addr()), a.Prefix.Bits()).Masked()
}

func (ns *namespace) putAddress(c *core.PutAddress) error {
	a, link := c.Address, ns.link(c.Address.LinkIndex)
	if link == nil {
		return errNoDevice
	}
	addr := a.Prefix.Addr()
	old := ns.addresses.find(&a, func(old *core.Address) bool {
		return old.Prefix.Addr() == addr && (addr.Is6() || networkOf(old) == networkOf(&a))
	})
	if err := checkMode(c.Mode, old != nil); err != nil {
		return err
	}
	a.LinkName, a.Flags = "", a.Flags&^(core.AddressSecondary|core.AddressTentative|core.AddressPermanent)
	if !a.ValidFor.Valid {
		a.Flags |= core.AddressPermanent
	}
	switch {
	case addr.IsLoopback() && (addr.Is6() || c.InferScope && a.Scope == core.ScopeGlobal):
		a.Scope = core.ScopeHost
	case addr.Is6() && addr.IsLinkLocalUnicast():
		a.Scope = core.ScopeLink
	}
	if addr.Is4() {
		a.Label = cmp.Or(a.Label, link.Name)
	}
	if old != nil {
		kept := *old
		kept.ValidFor, kept.PreferredFor, kept.Metric = a.ValidFor, a.PreferredFor, a.Metric
		kept.Flags = kept.Flags&^core.AddressPermanent | a.Flags&core.AddressPermanent
		a.Flags |= old.Flags & core.AddressSecondary
		if !c.Exact || same(&kept, &a) {
			ns.dropKernelRoutes(old, &kept)
			ns.addresses.put(old, kept)
			ns.addKernelRoutes(a.LinkIndex)
			return nil
		}
		ns.removeAddress(old)
		a.Flags &^= core.AddressSecondary
	}
	if primary := ns.addresses.find(&a, func(other *core.Address) bool { return networkOf(other) == networkOf(&a) }); primary != nil && addr.Is4() {
		if primary.Scope != a.Scope {
			return errInvalid.because("Invalid scope value")
		}
		a.Flags |= core.AddressSecondary
	}
	ns.addAddress(a)
	return nil
}

func (ns *namespace) addAddress(a core.Address) {
	ns.addresses.add(a)
	ns.addRoutesOf(&a)
}

func (ns *namespace) deleteAddress(c *core.DeleteAddress) error {
	if ns.link(c.Address.LinkIndex) == nil {
		return errNoDevice
	}
	old := ns.addresses.find(&c.Address, func(old *core.Address) bool {
		return old.Prefix == c.Address.Prefix || c.AnyLength && old.Prefix.Addr() == c.Address.Prefix.Addr()
	})
	if old == nil {
		return errNoAddress
	}
	ns.removeAddress(old)
	return nil
}

// removeAddress takes along the secondary addresses, as Linux does unless
// promote_secondaries is set, and the routes that depend on the address.
func (ns *namespace) removeAddress(a *core.Address) {
	if !slices.Contains(ns.addressesOf(a.LinkIndex), a) {
		return
	}
	addr := a.Prefix.Addr()
	for _, other := range ns.addressesOf(a.LinkIndex) {
		if addr.Is4() && a.Flags&core.AddressSecondary == 0 && other.Flags&core.AddressSecondary != 0 && networkOf(other) == networkOf(a) {
			ns.removeAddress(other)
		}
	}
	ns.addresses.remove(a)
	ns.dropKernelRoutes(a, nil)
	if addr.Is6() {
		return
	}
	wasLast := !slices.ContainsFunc(ns.addressesOf(a.LinkIndex), func(other *core.Address) bool { return other.Prefix.Addr().Is4() })
	stillLocal := ns.isLocal(addr)
	ns.routes.removeAll(func(r *core.Route) bool {
		return r.PreferredSource == addr && !stillLocal || wasLast && r.Destination.Addr().Is4() && r.ID == 0 && ns.hasNoOtherWay(r, a.LinkIndex)
	})
	if wasLast {
		ns.neighbors.removeAll(func(n *core.Neighbor) bool { return n.LinkIndex == a.LinkIndex && n.Addr.Is4() })
	}
}

func (ns *namespace) isLocal(addr netip.Addr) bool {
	return slices.ContainsFunc(ns.addresses.all(), func(a *core.Address) bool { return a.Prefix.Addr() == addr })
}

func (ns *namespace) addLoopbackAddresses(index int) {
	for _, text := range []string{"127.0.0.1/8", "::1/128"} {
		a := core.Address{LinkIndex: index, Prefix: netip.MustParsePrefix(text), Scope: core.ScopeHost}
		if a.Prefix.Addr().Is6() {
			a.Origin = core.AddressOriginLoopback
		}
		_ = ns.putAddress(&core.PutAddress{Address: a}) // it may be there already
	}
}

// addLinkLocalAddress derives one from the hardware address, as in RFC 4291.
func (ns *namespace) addLinkLocalAddress(link *core.Link) {
	isLinkLocal := func(a *core.Address) bool { return a.Prefix.Addr().Is6() && a.Prefix.Addr().IsLinkLocalUnicast() }
	mac := link.HardwareAddr
	if link.Type != core.LinkTypeEthernet || len(mac) != 6 || slices.ContainsFunc(ns.addressesOf(link.Index), isLinkLocal) {
		return
	}
	addr := netip.AddrFrom16([16]byte{0xfe, 0x80, 8: mac[0] ^ 2, mac[1], mac[2], 0xff, 0xfe, mac[3], mac[4], mac[5]})
	ns.addAddress(core.Address{
		LinkIndex: link.Index, Prefix: netip.PrefixFrom(addr, 64), Scope: core.ScopeLink, Flags: core.AddressPermanent, Origin: core.AddressOriginLinkLocal,
	})
}

// routesOf returns the routes that the kernel keeps for an address.
func (ns *namespace) routesOf(a *core.Address) []core.Route {
	const ipv6NetworkMetric = 256
	addr, link := a.Prefix.Addr(), ns.link(a.LinkIndex)
	local := core.Route{
		Destination: netip.PrefixFrom(addr, addr.BitLen()), Table: localTable, Type: core.RouteLocal,
		Protocol: core.ProtocolKernel, NextHop: core.NextHop{LinkIndex: a.LinkIndex},
	}
	network := local
	network.Destination, network.Table, network.Type = networkOf(a), mainTable, core.RouteUnicast
	if addr.Is4() {
		local.Scope, local.PreferredSource, network.Scope, network.PreferredSource = core.ScopeHost, addr, core.ScopeLink, addr
		network.Metric = core.Optional[uint32]{Value: a.Metric, Valid: a.Metric != 0}
	} else {
		local.Metric, network.Metric = core.Some[uint32](0), core.Some(cmp.Or(a.Metric, ipv6NetworkMetric))
		local.Preference, network.Preference = core.Some(core.PreferenceMedium), core.Some(core.PreferenceMedium)
	}
	if link.Type == core.LinkTypeLoopback && addr.Is4() {
		network.Table, network.Type, network.Scope = localTable, core.RouteLocal, core.ScopeHost
	}
	ns.flagHops(&network)
	switch {
	case !isUp(link) && addr.Is6():
		return nil
	case !isUp(link), a.Flags&(core.AddressSecondary|core.AddressNoPrefixRoute) != 0, network.Destination == local.Destination && (addr.Is4() || addr.IsLoopback()):
		return []core.Route{local}
	}
	return []core.Route{local, network}
}

// findKernelRoute goes by less than every field, as a snapshot's routes may hold more.
func (ns *namespace) findKernelRoute(r *core.Route) *core.Route {
	return ns.routes.find(r, func(other *core.Route) bool { return isSameKernelRoute(r, other) })
}

func isSameKernelRoute(a, b *core.Route) bool {
	return a.Destination == b.Destination && a.Protocol == b.Protocol && a.Type == b.Type && a.LinkIndex == b.LinkIndex && a.Metric.Value == b.Metric.Value
}

func (ns *namespace) addRoutesOf(a *core.Address) {
	for _, r := range ns.routesOf(a) {
		if ns.findKernelRoute(&r) == nil {
			ns.routes.add(r)
		}
	}
}

func (ns *namespace) addKernelRoutes(index int) {
	for _, a := range ns.addressesOf(index) {
		ns.addRoutesOf(a)
	}
}

// dropKernelRoutes removes the routes of old that neither its successor, which
// may be nil, nor the link's other addresses need.
func (ns *namespace) dropKernelRoutes(old, successor *core.Address) {
	for _, r := range ns.routesOf(old) {
		needs := func(a *core.Address) bool {
			return a != nil && a != old && slices.ContainsFunc(ns.routesOf(a), func(kept core.Route) bool { return isSameKernelRoute(&r, &kept) })
		}
		if stored := ns.findKernelRoute(&r); stored != nil && !needs(successor) && !slices.ContainsFunc(ns.addressesOf(old.LinkIndex), needs) {
			ns.routes.remove(stored)
		}
	}
}
