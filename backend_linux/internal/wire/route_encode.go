package wire

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

const (
	mainTable = 254 // RT_TABLE_MAIN
	// settableHopFlags leaves out what the kernel only reports, and would refuse.
	settableHopFlags = core.RouteOnLink | core.RoutePervasive
	// maxHopWeight is what the 8 bits of rtnh_hops can say.
	maxHopWeight = 256
)

// AddNewRoute writes the body of an RTM_NEWROUTE.
func AddNewRoute(b *netlink.Builder, r *core.Route) error {
	if err := checkNewRoute(r); err != nil {
		return err
	}
	err := addRoute(b, r, cmp.Or(r.Protocol, core.ProtocolBoot), r.Scope, cmp.Or(r.Type, core.RouteUnicast))
	if r.Preference.Valid {
		b.Uint8(routePreference, uint8(r.Preference.Value))
	}
	if r.Expires.Valid {
		b.Uint32(routeExpires, uint32(min(max(r.Expires.Value/time.Second, 0), math.MaxUint32)))
	}
	return err
}

// AddDeletedRoute writes the body of an RTM_DELROUTE.
func AddDeletedRoute(b *netlink.Builder, r *core.Route) error {
	routeType := r.Type
	if r.ID != 0 && routeType == core.RouteBlackhole {
		routeType = 0 // a route is listed as a blackhole if its object is one, whatever its own type
	}
	return addRoute(b, r, r.Protocol, cmp.Or(r.Scope, core.ScopeNowhere), routeType) // that scope matches any
}

// checkNewRoute refuses the fields that Linux would pass over without a word.
func checkNewRoute(r *core.Route) error {
	isIPv4 := r.Destination.Addr().Is4()
	switch {
	case isIPv4 && r.Expires.Valid:
		return unwritable("an IPv4 route cannot expire")
	case isIPv4 && r.Preference.Valid:
		return unwritable("an IPv4 route has no Preference")
	}
	for hop := range r.Hops() {
		switch {
		case !isIPv4 && hop.Realms|r.Realms != 0:
			return unwritable("an IPv6 route has no Realms")
		case r.ID != 0 || len(r.Multipath) == 0: // an object's hops are not sent
		case hop.Weight > maxHopWeight:
			return unwritable("a Weight of %d is over %d", hop.Weight, maxHopWeight)
		case hop.ID != 0 || hop.MTU != 0:
			return unwritable("a hop in Multipath has no ID or MTU of its own")
		}
	}
	return nil
}

func addRoute(b *netlink.Builder, r *core.Route, protocol core.Protocol, scope core.Scope, routeType core.RouteType) error {
	family := core.FamilyOf(r.Destination.Addr())
	if family == core.IPv4 && r.Source.Bits() > 0 {
		return unwritable("an IPv4 route has no Source: use a rule")
	}
	*b = append(*b, familyNumber(family), uint8(r.Destination.Bits()), uint8(max(r.Source.Bits(), 0)), r.TOS, 0, uint8(protocol), uint8(scope), uint8(routeType))
	*b = binary.NativeEndian.AppendUint32(*b, uint32(r.Flags&settableHopFlags))
	b.Uint32(routeTable, cmp.Or(r.Table, mainTable))
	b.Addr(routeDestination, r.Destination.Addr())
	b.Addr(routeSource, r.Source.Addr())
	b.Addr(routePreferredSrc, r.PreferredSource)
	if r.Metric.Valid {
		b.Uint32(routeMetric, r.Metric.Value)
	}
	if r.ID != 0 { // the kernel lists the object's hops too, but refuses both
		b.Uint32(routeNextHopID, r.ID)
		return addRouteMetrics(b, r)
	}
	b.NonZero(routeOutLink, uint32(r.LinkIndex))
	if err := addHop(b, family, &r.NextHop); err != nil {
		return err
	}
	if err := addMultipath(b, family, r.Multipath); err != nil {
		return err
	}
	return addRouteMetrics(b, r)
}

func addHop(b *netlink.Builder, family core.Family, hop *core.NextHop) error {
	if other := core.FamilyOf(hop.Gateway); other == core.AnyFamily || other == family {
		b.Addr(routeGateway, hop.Gateway)
	} else {
		start := b.Begin(routeVia)
		*b = append(binary.NativeEndian.AppendUint16(*b, uint16(familyNumber(other))), hop.Gateway.AsSlice()...)
		b.End(start)
	}
	b.NonZero(routeRealms, hop.Realms)
	if err := needIndexOfName(hop.LinkIndex, hop.LinkName); err != nil {
		return err
	}
	return addEncapsulation(b, routeEncapsulationType, routeEncapsulation, hop.Encapsulation)
}

func addMultipath(b *netlink.Builder, family core.Family, hops []core.NextHop) error {
	if len(hops) == 0 {
		return nil
	}
	list := b.Begin(routeMultipath)
	for i := range hops {
		hop, start := &hops[i], len(*b)
		*b = append(*b, 0, 0, uint8(hop.Flags&settableHopFlags), uint8(max(hop.Weight, 1)-1))
		*b = binary.NativeEndian.AppendUint32(*b, uint32(hop.LinkIndex))
		if err := addHop(b, family, hop); err != nil {
			return err
		}
		b.End(start) // a struct rtnexthop starts with its length, as an attribute does
	}
	b.End(list)
	return nil
}

// AddRouteFilter writes the body of a dump's RTM_GETROUTE.
func AddRouteFilter(b *netlink.Builder, filter *core.RouteFilter) {
	header := [routeHeaderLen]byte{0: familyNumber(filter.Family), 5: uint8(filter.Protocol.Or(0))}
	*b = append(*b, header[:]...)
	// In a dump of every family, MPLS refuses any table but the main one.
	if filter.Family != core.AnyFamily {
		b.NonZero(routeTable, filter.Table.Or(0))
	}
	if filter.LinkIndex > 0 && filter.LinkIndex <= math.MaxInt32 {
		b.Uint32(routeOutLink, uint32(filter.LinkIndex))
	}
}

// AddRouteQuery writes the body of an RTM_GETROUTE that asks about one packet.
func AddRouteQuery(b *netlink.Builder, q *core.RouteQuery) error {
	const nameTable, wantEntry = 0x1000, 0x2000 // RTM_F_LOOKUP_TABLE, RTM_F_FIB_MATCH
	var flags uint32
	if q.Destination.Is4() { // IPv6 always names the table, and refuses the flag
		flags |= nameTable
	}
	if q.Entry {
		flags |= wantEntry
	}
	*b = append(*b, familyNumber(core.FamilyOf(q.Destination)), uint8(q.Destination.BitLen()), uint8(q.Source.BitLen()), q.TOS, 0, 0, 0, 0)
	*b = binary.NativeEndian.AppendUint32(*b, flags)
	b.Addr(routeDestination, q.Destination)
	b.Addr(routeSource, q.Source)
	b.NonZero(routeInLink, uint32(q.InLink))
	b.NonZero(routeOutLink, uint32(q.OutLink))
	b.NonZero(routeMark, q.Mark)
	if q.UID.Valid {
		b.Uint32(routeUID, q.UID.Value)
	}
	if q.IPProtocol != 0 {
		b.Uint8(routeIPProtocol, q.IPProtocol)
	}
	if q.SourcePort != 0 {
		addNetworkNumber(b, routeSourcePort, 2, uint64(q.SourcePort))
	}
	if q.DestinationPort != 0 {
		addNetworkNumber(b, routeDestinationPort, 2, uint64(q.DestinationPort))
	}
	return cmp.Or(needIndexOfName(q.InLink, ""), needIndexOfName(q.OutLink, ""))
}
