package ifkittest

import (
	"slices"

	"github.com/ifkit/ifkit/core"
)

func (ns *namespace) nextHop(id uint32) *core.NextHopObject {
	return ns.nextHops.find(&core.NextHopObject{ID: id}, nil)
}

func (ns *namespace) putNextHop(c *core.PutNextHopObject) error {
	o := copyOf(&c.Object)
	for id := uint32(1); o.ID == 0; id++ {
		if ns.nextHop(id) == nil {
			o.ID = id
		}
	}
	old := ns.nextHop(o.ID)
	if err := checkMode(c.Mode, old != nil); err != nil {
		return err
	}
	if old != nil && (len(old.Group) == 0) != (len(o.Group) == 0) {
		return errInvalid.because("a group and a single next hop cannot replace each other")
	}
	if err := ns.completeNextHop(&o); err != nil {
		return err
	}
	ns.nextHops.put(old, o)
	ns.followNextHops()
	return nil
}

func (ns *namespace) completeNextHop(o *core.NextHopObject) error {
	o.Group = slices.Clone(o.Group)
	for i, member := range o.Group {
		if m := ns.nextHop(member.ID); m == nil || len(m.Group) > 0 {
			return errInvalid.because("Invalid nexthop id")
		}
		o.Group[i].Weight = max(member.Weight, 1)
	}
	if err := unname(ns, o); err != nil || len(o.Group) > 0 {
		return err
	}
	if o.Gateway.IsValid() {
		o.Family = core.FamilyOf(o.Gateway)
	} else if o.Family == core.AnyFamily {
		o.Family = core.IPv4
	}
	switch {
	case o.Blackhole || o.ForForwarding:
		return nil
	case o.LinkIndex == 0:
		return errInvalid.because("the next hop needs a link")
	case !hasCarrier(ns.link(o.LinkIndex)):
		return errLinkDown
	}
	o.Scope = core.ScopeLink
	return ns.completeHop(&core.NextHop{Gateway: o.Gateway, LinkIndex: o.LinkIndex, Flags: o.Flags}, mainTable)
}

// followNextHop shows in a route the way that its object leads.
func (ns *namespace) followNextHop(r *core.Route) {
	o := ns.nextHop(r.ID)
	if o == nil { // a snapshot may hold the route alone
		return
	}
	r.Gateway, r.LinkIndex, r.Multipath, r.Type = o.Gateway, o.LinkIndex, nil, core.RouteUnicast
	if o.Blackhole {
		r.Type = core.RouteBlackhole
	}
	for _, member := range o.Group {
		if m := ns.nextHop(member.ID); m != nil {
			r.Multipath = append(r.Multipath, core.NextHop{Gateway: m.Gateway, LinkIndex: m.LinkIndex, Weight: member.Weight})
		}
	}
}

func (ns *namespace) followNextHops() {
	ns.editRoutes(func(r *core.Route) bool { return r.ID != 0 }, ns.followNextHop)
}

// deleteNextHop takes along the object's routes, and a group that it leaves empty.
func (ns *namespace) deleteNextHop(id uint32) error {
	old := ns.nextHop(id)
	if old == nil {
		return errNoEntry
	}
	ns.routes.removeAll(func(r *core.Route) bool { return r.ID == id })
	for _, group := range ns.nextHops.all() {
		smaller := *group
		smaller.Group = slices.DeleteFunc(slices.Clone(group.Group), func(m core.NextHopMember) bool { return m.ID == id })
		switch len(smaller.Group) {
		case len(group.Group):
		case 0:
			_ = ns.deleteNextHop(group.ID) // it is there
		default:
			ns.nextHops.put(group, smaller)
		}
	}
	ns.nextHops.remove(old)
	ns.followNextHops()
	return nil
}

func (ns *namespace) dropNextHopsOn(index int) {
	for _, o := range ns.nextHops.all() {
		if o.LinkIndex == index {
			_ = ns.deleteNextHop(o.ID) // it is there
		}
	}
}
