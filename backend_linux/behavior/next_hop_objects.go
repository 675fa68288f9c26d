package behavior

import "github.com/ifkit/ifkit/core"

const loopbackIndex = 1

// FollowObject gives a route that has an ID the ways out of that next-hop
// object, as the kernel lists them with nexthop_compat_mode=1. It leaves the
// route alone, and returns false, if find gives nil for an object that it needs.
func FollowObject(r *core.Route, find func(id uint32) *core.NextHopObject) bool {
	object := find(r.ID)
	if object == nil {
		return false
	}
	var hops []core.NextHop
	for _, member := range object.Group {
		way := find(member.ID)
		if way == nil {
			return false
		}
		hop := hopOf(way)
		hop.Weight = member.Weight
		hops = append(hops, hop)
		if len(object.Group) == 1 {
			object = way
			break
		}
	}
	var own core.NextHop
	// IPv4 lists a group of one as a plain next hop.
	if len(hops) == 0 || len(hops) == 1 && r.Destination.Addr().Is4() {
		own, hops = hopOf(object), nil
	}
	own.ID, own.MTU = r.ID, r.MTU
	own.Flags |= r.Flags &^ hopFlags
	r.NextHop, r.Multipath = own, hops
	if object.Blackhole {
		r.Type = core.RouteBlackhole
	}
	return true
}

// hopFlags are those that a route has from its next hop.
const hopFlags core.RouteFlags = 0xff

func hopOf(o *core.NextHopObject) core.NextHop {
	hop := core.NextHop{Gateway: o.Gateway, LinkIndex: o.LinkIndex, LinkName: o.LinkName, Flags: o.Flags & hopFlags, Encapsulation: o.Encapsulation}
	if o.Blackhole {
		hop.LinkIndex = loopbackIndex
	}
	return hop
}
