// Package nexthop joins routes to the next-hop objects that they use. With
// nexthop_compat_mode=0, Linux lists such a route with only the object's ID.
package nexthop

import "github.com/ifkit/ifkit/core"

// loopbackIndex is the link of a blackhole object, in every namespace.
const loopbackIndex = 1

// IsBare reports whether a route has the ID of an object and no way out.
func IsBare(r *core.Route) bool {
	return r.ID != 0 && r.LinkIndex == 0 && len(r.Multipath) == 0 && !r.Gateway.IsValid()
}

// Imply gives a route the hops that the kernel lists with nexthop_compat_mode=1,
// in place of any that it was given before. It leaves the route alone, and
// reports false, if find returns nil for an object that it needs.
func Imply(r *core.Route, find func(id uint32) *core.NextHopObject) bool {
	object := find(r.ID)
	if object == nil {
		return false
	}
	var hops []core.NextHop
	omitted := object.Omitted
	for _, member := range object.Group {
		way := find(member.ID)
		if way == nil {
			return false
		}
		if hops == nil {
			hops = make([]core.NextHop, 0, len(object.Group))
		}
		hop := hopOf(way)
		hop.Weight = member.Weight
		hops = append(hops, hop)
		if way.Omitted != "" {
			omitted = way.Omitted
		}
	}
	AsListed(r)
	if object.Blackhole || len(hops) == 1 && find(object.Group[0].ID).Blackhole {
		r.Type = core.RouteBlackhole
	}
	switch {
	case len(hops) == 0:
		setOnlyHop(r, hopOf(object))
	case len(hops) == 1 && r.Destination.Addr().Is4(): // IPv6 lists a group of one as several
		setOnlyHop(r, hops[0])
	default:
		r.Multipath = hops
	}
	if r.Omitted == "" {
		r.Omitted = omitted
	}
	r.ImpliedHops = true
	return true
}

func hopOf(o *core.NextHopObject) core.NextHop {
	hop := core.NextHop{Gateway: o.Gateway, LinkIndex: o.LinkIndex, LinkName: o.LinkName, Flags: o.Flags & hopFlags, Encapsulation: o.Encapsulation}
	if o.Blackhole {
		hop.LinkIndex = loopbackIndex
	}
	return hop
}

// hopFlags are those of a route's flags that come from its only hop.
const hopFlags = core.RouteDead | core.RouteOnLink | core.RouteLinkDown

func setOnlyHop(r *core.Route, hop core.NextHop) {
	r.Gateway, r.LinkIndex, r.LinkName, r.Encapsulation = hop.Gateway, hop.LinkIndex, hop.LinkName, hop.Encapsulation
	r.Flags |= hop.Flags
}

// AsListed takes from a route what Imply gave it.
func AsListed(r *core.Route) {
	if r.ImpliedHops {
		r.NextHop = core.NextHop{ID: r.ID, MTU: r.MTU, Flags: r.Flags &^ hopFlags}
		r.Multipath, r.Omitted, r.ImpliedHops = nil, "", false
	}
}
