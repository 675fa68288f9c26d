package apply

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
)

const settableAddressFlags = core.AddressNoDAD | core.AddressHome | core.AddressManageTemporary | core.AddressNoPrefixRoute |
	core.AddressAutoJoin | core.AddressAnycast | core.AddressPreferSource | core.AddressDeprecated

type addresses struct{}

func (addresses) Links(a *core.Address, visit func(string, *int, *string)) {
	visit("link", &a.LinkIndex, &a.LinkName)
}

// checkAddr refuses what no kernel would take as it is meant. An absent address passes.
func checkAddr(field string, addr netip.Addr, family core.Family) *fieldError {
	switch {
	case !addr.IsValid():
	case addr.Zone() != "":
		return mistake(field, "%.60q has a zone: name the link in its own field", addr)
	case family != core.AnyFamily && core.FamilyOf(addr) != family:
		return mistake(field, "%v is not an %v address", addr, family)
	}
	return nil
}

func (addresses) Complete(_ *resolver, w *wish[core.Address]) *fieldError {
	a := &w.row
	family := core.FamilyOf(a.Prefix.Addr())
	switch {
	case !a.Prefix.IsValid():
		return mistake("prefix", `an address needs one, such as "192.0.2.1/24"`)
	case a.LinkIndex == 0:
		return mistake("link", "an address needs one")
	case a.Prefix.Addr().Is4In6() || a.Prefix.Addr().IsUnspecified():
		return mistake("prefix", "%v cannot be a link's address", a.Prefix.Addr())
	case family == core.IPv6 && a.Broadcast.IsValid():
		return mistake("broadcast", "an IPv6 address has none")
	case family == core.IPv6 && a.Label != "":
		return mistake("label", "an IPv6 address has none")
	}
	if !w.given.has("scope") && a.Prefix.Addr().IsLoopback() {
		a.Scope = core.ScopeHost
	}
	return cmp.Or(checkAddr("peer", a.Peer, family), checkAddr("broadcast", a.Broadcast, family))
}

// OwnerOf must guess where a kernel does not tell the origin. It does so only
// for a row that was read, whose link is known.
func (addresses) OwnerOf(a *core.Address, linkOf func(int) *core.Link) owner {
	addr, link := a.Prefix.Addr(), linkOf(a.LinkIndex)
	bytes := addr.As16()
	switch {
	case a.Origin == core.AddressOriginRouterAdvert || a.Flags&core.AddressAutoconf != 0:
		return advertised
	case a.Origin == core.AddressOriginLoopback || a.Origin == core.AddressOriginLinkLocal,
		addr.Is6() && a.Flags&(core.AddressSecondary|core.AddressStablePrivacy) != 0:
		return kernel
	case a.Origin != 0 || a.ValidFor.Valid:
		return daemon
	case link == nil:
	case link.Type == core.LinkTypeLoopback && (addr == netip.IPv6Loopback() || a.Prefix == netip.PrefixFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), 8)):
		return kernel
	case addr.Is6() && addr.IsLinkLocalUnicast() && a.Prefix.Bits() == 64 && (link.Type != core.LinkTypeEthernet || bytes[11] == 0xff && bytes[12] == 0xfe):
		return kernel
	case link.Type == core.LinkTypeSIT && addr.Is6() && [12]byte(bytes[:12]) == [12]byte{}: // the host's IPv4 addresses
		return kernel
	}
	return operator
}

func (addresses) Slot(a *core.Address) row.Key {
	return row.Key{Scope: uint32(a.LinkIndex), Addr: a.Prefix.Addr()}
}

func (t addresses) Family(a *core.Address) row.Key { return t.Slot(a) }

func (addresses) Succeeds(want, have *core.Address, closely bool) bool {
	return !closely || want.Prefix.Addr().Is6() || want.Prefix == have.Prefix && want.Peer == have.Peer
}

func lastAddress(network netip.Prefix) netip.Addr {
	bytes := network.Addr().As4()
	for bit := network.Bits(); bit < 32; bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	return netip.AddrFrom4(bytes)
}

// Merge lets the usual broadcast address follow a new length.
func (addresses) Merge(have *core.Address, w *wish[core.Address]) core.Address {
	merged := overlay(have, w)
	if !w.given.has("broadcast") && have.Broadcast.Is4() && have.Broadcast == lastAddress(have.Prefix) {
		merged.Broadcast = lastAddress(merged.Prefix)
	}
	if !w.given.isAll() {
		merged.Flags = merged.Flags&^core.AddressSecondary | have.Flags&core.AddressSecondary
	}
	return merged
}

func (addresses) Essence(a *core.Address) core.Address {
	e := *a
	e.Flags, e.ListOrder, e.Stats = e.Flags&settableAddressFlags, 0, nil
	if e.Label == e.LinkName {
		e.Label = ""
	}
	if e.Prefix.Addr().Is6() {
		e.Scope = core.ScopeGlobal // it follows from the address
	}
	switch {
	case e.ValidFor.Valid:
		e.Flags, e.PreferredFor = e.Flags&^core.AddressDeprecated, core.Some(e.PreferredFor.Or(e.ValidFor.Value))
	case e.Flags&core.AddressDeprecated != 0 || e.PreferredFor == core.Some[time.Duration](0):
		e.Flags, e.PreferredFor = e.Flags|core.AddressDeprecated, core.Some[time.Duration](0)
	}
	return e
}

func networkOf(a *core.Address) netip.Prefix {
	return netip.PrefixFrom(cmp.Or(a.Peer, a.Prefix.Addr()), a.Prefix.Bits()).Masked()
}

// Prepare displaces the addresses of a network whose primary address should be
// another: the kernel gives that role to the first.
func (t addresses) Prepare(c *comparison, all *table[core.Address]) map[*core.Address]verdict {
	c.wantedPrefixes = make(map[netip.Prefix]bool, 2*len(all.wishes))
	networkKey := func(a *core.Address) row.Key {
		return row.Key{Scope: uint32(a.LinkIndex), Addr: networkOf(a).Addr(), Bits: uint8(a.Prefix.Bits())}
	}
	primaries, isWished := map[row.Key]netip.Addr{}, map[row.Key]bool{}
	for i := range all.wishes {
		w, a := &all.wishes[i], &all.wishes[i].row
		c.wantedPrefixes[networkOf(a)], c.wantedPrefixes[netip.PrefixFrom(a.Prefix.Addr(), a.Prefix.Addr().BitLen())] = true, true
		if c.ordered && c.kernel.Secondaries && a.Prefix.Addr().Is4() && !w.optional {
			isWished[t.Slot(a)] = true
			if w.given.isAll() && a.Flags&core.AddressSecondary == 0 {
				primaries[networkKey(a)] = a.Prefix.Addr()
			}
		}
	}
	usurped, verdicts := map[row.Key]bool{}, map[*core.Address]verdict{}
	for i := 0; i < len(c.view.Addresses) && len(primaries) > 0; i++ {
		a := &c.view.Addresses[i]
		if primary, isSaid := primaries[networkKey(a)]; isSaid && a.Flags&core.AddressSecondary == 0 && primary != a.Prefix.Addr() {
			usurped[networkKey(a)] = isWished[t.Slot(a)]
		}
	}
	for i := 0; i < len(c.view.Addresses) && len(usurped) > 0; i++ {
		if a := &c.view.Addresses[i]; usurped[networkKey(a)] {
			verdicts[a] = displaced
		}
	}
	return verdicts
}

func (t addresses) AddOps(s *slot[core.Address]) {
	remove := func(at stage, step *Step, h *held[core.Address]) {
		o := s.remove(at, step, h, func(a core.Address) core.Change { return core.DeleteAddress{Address: a} })
		if h.row.Netmask.IsValid() {
			o.step.Loses = "its netmask, which has gaps"
		}
		o.effect.drops = true
		s.add(o)
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		isTwin := func(h held[core.Address]) bool { return t.Succeeds(p.target, h.row, true) }
		if p.target == nil || (!s.kernel.Secondaries || slices.ContainsFunc(s.rows, isTwin)) && s.isTaken(p) {
			continue
		}
		step, mode, at := s.stepOf(p), core.Create, stageAddresses
		if p.partner >= 0 {
			mode = core.Replace
			if h := &s.rows[p.partner]; h.verdict == displaced || !t.changesInPlace(s, h.row, p.target) {
				step.Anew, mode = true, core.Create
				remove(stageAddressesInTheWay, step, h)
			}
		}
		if p.target.Prefix.Addr().Is4() && p.target.Flags&core.AddressSecondary != 0 {
			at = stageSecondaries
		}
		s.add(s.put(at, step, p, func(a core.Address) core.Change { return core.PutAddress{Mode: mode, Address: t.Essence(&a)} }))
	}
	for i := range s.rows {
		h := &s.rows[i]
		switch addr := h.row.Prefix.Addr(); {
		case !h.isSurplus:
		case s.wantedPrefixes[networkOf(h.row)] && addr.Is4() || s.wantedPrefixes[netip.PrefixFrom(addr, addr.BitLen())]:
			remove(stageAddressesInTheWay, nil, h)
		default: // after the new ones, so that the link is never without
			remove(stageOldAddresses, nil, h)
		}
	}
}

// changesInPlace reports whether no more differs than a kernel updates.
func (addresses) changesInPlace(s *slot[core.Address], have, want *core.Address) bool {
	updated := *have
	updated.ValidFor, updated.PreferredFor, updated.Metric = want.ValidFor, want.PreferredFor, cmp.Or(want.Metric, have.Metric)
	return s.table.isAsWished(&updated, want)
}

func (addresses) Describe(a *core.Address) string {
	return fmt.Sprintf("address %v on %q", a.Prefix, a.LinkName)
}
