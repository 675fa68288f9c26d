package behavior

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/nexthop"
)

// routeTags lets each function below find the routes that it is about without
// walking the others.
func routeTags(r *core.Route, visit func(backend.Tag)) {
	if r.ID != 0 {
		visit(usesObject.tag(r.ID))
		visit(usesAnyObject.tag(0))
	}
	// The kernel announces what becomes of the routes that it made for an address.
	byKernel := r.Protocol == core.ProtocolKernel
	if r.PreferredSource.IsValid() && !byKernel {
		visit(sourceTag(r.PreferredSource))
	}
	for hop := range r.Hops() {
		if r.Destination.Addr().Is4() && !byKernel {
			visit(ipv4OnLink.onLink(hop.LinkIndex))
		}
		if hop.Flags&core.RouteDead != 0 {
			visit(deadHopOnLink.onLink(hop.LinkIndex))
		}
	}
}

func sourceTag(source netip.Addr) backend.Tag {
	bytes := source.As16()
	return usesSource.hashed(bytes[:])
}

// routesAfterLink drops a link's IPv4 routes when it goes down. Linux also flags
// routes by the carrier, and announces neither.
func routesAfterLink(t routes, old, now *core.Link) {
	const routed = core.LinkUp | core.LinkLowerUp | core.LinkRunning
	if old == nil || now == nil || (old.Flags^now.Flags)&routed == 0 {
		return
	}
	if now.Flags&core.LinkLowerUp == 0 && t.HasTagged(usesAnyObject.tag(0)) {
		t.Reread(backend.EveryLink, backend.Outdated) // to confirm what was inferred from the objects
	}
	onLink := backend.LinkTag(now.Index)
	if now.Flags&core.LinkUp == 0 {
		for _, id := range t.Tagged(onLink) {
			switch r := t.Row(id); {
			case r.Destination.Addr().Is6():
			case len(r.Multipath) > 0 || r.ID != 0:
				t.Reread(now.Index, backend.Unreliable)
			case r.Scope != core.ScopeHost:
				t.Remove(id)
			}
		}
	}
	if t.HasTagged(onLink) {
		t.Reread(now.Index, backend.Outdated)
	}
}

// routesAfterAddress covers three silent changes. A new address revives a link's dead
// next hops. One that goes takes the routes that have it as their source, and if it
// was the link's last IPv4 address, all of the link's IPv4 routes.
func routesAfterAddress(t routes, action backend.Action, a *core.Address) {
	addr := a.Prefix.Addr()
	if action != backend.Delete {
		if t.HasTagged(deadHopOnLink.onLink(a.LinkIndex)) {
			t.Reread(a.LinkIndex, backend.Outdated)
		}
		return
	}
	for _, id := range t.Tagged(sourceTag(addr)) {
		if r := t.Row(id); r.PreferredSource == addr {
			rereadRoute(t, r)
		}
	}
	onLink := ipv4OnLink.onLink(a.LinkIndex)
	if addr.Is4() && a.Flags&core.AddressSecondary == 0 && !t.HasAddress(onLink) && t.HasTagged(onLink) {
		t.Reread(a.LinkIndex, backend.Unreliable)
	}
}

// routesAfterObject makes the routes behind a next-hop object go with it, or follow
// it. With nexthop_compat_mode=1 the kernel announces each route of a replaced object,
// but never those of a group that has lost a member.
func routesAfterObject(t routes, old, now *core.NextHopObject) {
	switch {
	case old == nil:
		// A route that came before its object is waiting to be read again.
	case now == nil:
		for _, id := range t.Tagged(usesObject.tag(old.ID)) {
			t.Remove(id)
		}
	case (core.Delta[core.NextHopObject]{Old: old, New: now}).Fields() != nil:
		if t.Partial() {
			t.Reread(backend.EveryLink, backend.Unreliable) // routes may have come to the link
		}
		followObject(t, now.ID, len(now.Group) < len(old.Group))
		for _, group := range t.NextHopObjectsTagged(usesObject.tag(now.ID)) {
			followObject(t, group.ID, false)
		}
	}
}

func followObject(t routes, object uint32, evenIfListed bool) {
	for _, id := range t.Tagged(usesObject.tag(object)) {
		r := *t.Row(id)
		implied := r.ImpliedHops
		if !implied && !evenIfListed {
			continue
		}
		if link := t.Link(r.LinkIndex); r.Type == core.RouteBlackhole && link != nil && link.Flags&core.LinkLoopback != 0 {
			r.Type = core.RouteUnicast // it had that type from the object
		}
		r.ImpliedHops = true // so that its old hops make way
		followed := nexthop.Imply(&r, t.NextHopObject)
		r.ImpliedHops = implied
		if followed {
			t.Set(id, &r)
		} else {
			t.Reread(backend.EveryLink, backend.Unreliable)
		}
	}
}
