package mirror

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// eachObject has links first, since the other rows need theirs.
var eachObject = [...]core.Objects{core.LinkObjects, core.AddressObjects, core.NeighborObjects, core.RouteObjects}

// state is a copy of some of a kernel's tables, which notices keep current.
type state struct {
	system  core.System
	objects core.Objects
	with    core.LinkParts
	doubts  doubts
	// announced is the kind of row whose change the kernel is telling of.
	announced core.Objects
	// hinted is the kinds that the kernel has asked to have read again.
	hinted core.Objects

	// The result of a scan has one table, whose rows need no links or names. It
	// has the mirror's state as its origin, and both sides of each replacement.
	origin   *state
	replaced map[key][]*core.Route

	links     *table[core.Link]
	addresses *table[core.Address]
	neighbors *table[core.Neighbor]
	routes    *table[core.Route]
}

func newState(b backend.Backend, objects core.Objects, with core.LinkParts, d doubts) *state {
	_, paged := b.(backend.Pager)
	system := b.System()
	return &state{
		system: system, objects: objects, with: with, doubts: d,
		links:     newTable[core.Link](linkKind{}, paged),
		addresses: newTable[core.Address](addressKind{}, paged),
		neighbors: newTable[core.Neighbor](neighborKind{}, paged),
		routes:    newTable[core.Route](routeKind{system}, paged),
	}
}

func (s *state) linkEntry(index int) *entry[core.Link] {
	if group := s.links.byKey[key{scope: uint32(index)}]; group != nil {
		return group[0]
	}
	return nil
}

func (s *state) link(index int) *core.Link {
	if e := s.linkEntry(index); e != nil {
		return e.row
	}
	return nil
}

func (s *state) apply(n backend.Notice) {
	defer func() { s.announced = 0 }()
	switch {
	case n.Action == backend.Reread:
		s.doubts.add(n.Objects, n.LinkIndex, outdated)
		s.hinted |= n.Objects
	case n.Action == backend.NextHopChanged:
		s.routesAfterNextHopChange()
	case n.Link != nil && n.Action == backend.Delete:
		s.announced = core.LinkObjects
		s.removeLink(n.Link.Index)
	case n.Link != nil:
		s.applyLink(n.Link)
	case n.Address != nil:
		applyRow(s, core.AddressObjects, s.addresses, n.Action, n.Address)
		if s.system == core.Linux && n.Action == backend.Delete {
			s.routesAfterAddressLoss(n.Address)
		} else if s.system == core.Linux {
			s.routesAfterAddressGain(n.Address)
		}
	case n.Neighbor != nil:
		applyRow(s, core.NeighborObjects, s.neighbors, n.Action, n.Neighbor)
	case n.Route != nil:
		if r := admit(s, core.RouteObjects, s.routes, n.Action, n.Route); r != nil {
			s.applyRoute(n.Action, r)
		}
	}
}

func applyRow[T row](s *state, object core.Objects, t *table[T], action backend.Action, r *T) {
	switch r = admit(s, object, t, action, r); {
	case r == nil:
	case action == backend.Delete:
		t.remove(t.find(r, 0))
	default:
		t.put(r)
	}
}

// admit returns the row of a notice with its names, or nil to ignore it.
func admit[T row](s *state, object core.Objects, t *table[T], action backend.Action, r *T) *T {
	if s.objects&object == 0 {
		return nil
	}
	s.announced = object
	if s.origin != nil || action == backend.Delete {
		return r
	}
	named := t.Named(r, s.link)
	if named == nil {
		s.doubtUnknown(object, t.Links(r))
	}
	return named
}

// doubtUnknown is for a row whose link has just gone, or is yet to be announced.
func (s *state) doubtUnknown(object core.Objects, links []int) {
	for _, link := range links {
		if link > 0 && s.link(link) == nil {
			s.doubts.add(core.LinkObjects|object, link, outdated)
		}
	}
}

func (s *state) applyLink(announced *core.Link) {
	if s.objects&core.LinkObjects == 0 {
		s.afterFlagChange(s.origin.link(announced.Index), announced)
		return
	}
	l := *announced
	// A notice has neither the count of functions nor the namespace's name.
	old := s.link(l.Index)
	if old != nil {
		l.VirtualFunctions = old.VirtualFunctions
	}
	if old != nil && old.ParentNamespaceID == l.ParentNamespaceID {
		l.ParentNamespace = old.ParentNamespace
	} else if l.ParentNamespaceID.Valid && s.with&core.WithNamespaceNames != 0 {
		s.doubts.add(core.LinkObjects, l.Index, outdated)
	}
	s.announced = core.LinkObjects
	s.putLink(&l)
	s.announced = 0

	// Linux announces a veth's first end before it has a peer, and not again.
	if peer := s.link(localParent(&l)); l.Kind == "veth" && peer != nil && peer.Kind == "veth" && peer.Parent.Value == 0 {
		paired := *peer
		paired.Parent = core.Some(l.Index)
		s.putLink(&paired)
	} else if l.Kind == "veth" && l.Parent.Value == 0 {
		s.doubts.add(core.LinkObjects, l.Index, outdated)
	}
	for _, relative := range s.links.Links(&l) {
		if s.origin == nil && s.link(relative) == nil {
			s.doubts.add(core.LinkObjects, l.Index, unsure)
		}
	}
}

// putLink stores a link, and brings the rows that depend on it up to date.
func (s *state) putLink(l *core.Link) {
	if s.origin != nil {
		s.links.put(l)
		return
	}
	old := s.link(l.Index)
	s.links.put(s.links.Named(l, s.link))
	defer func(announced core.Objects) { s.announced = announced }(s.announced)
	s.announced = 0
	if old == nil || old.Name != l.Name || (old.Flags^l.Flags)&core.LinkUp != 0 {
		rename(s, s.links, l.Index)
	}
	if old == nil {
		return
	}
	if old.Name != l.Name || old.Type != l.Type {
		rename(s, s.addresses, l.Index)
		rename(s, s.neighbors, l.Index)
		rename(s, s.routes, l.Index)
	}
	s.afterFlagChange(old, l)
}

func rename[T row](s *state, t *table[T], link int) {
	for _, e := range t.on(link) {
		if named := t.Named(e.row, s.link); named != nil && named != e.row {
			t.store(e, named)
		}
	}
}

func (s *state) afterFlagChange(old, l *core.Link) {
	const routed = core.LinkUp | core.LinkLowerUp | core.LinkRunning
	if s.system == core.Linux && (old == nil || (old.Flags^l.Flags)&routed != 0) {
		s.routesAfterLinkChange(l)
	}
}

// removeLink removes the link after the rows that cannot outlive it.
func (s *state) removeLink(index int) {
	for _, e := range s.routes.on(index) {
		// Linux's IPv4 drops the whole route; others keep the other next hops.
		for _, hop := range e.row.Multipath {
			s.doubts.add(core.RouteObjects, hop.LinkIndex, unsure)
		}
		s.removeRoute(e)
	}
	for _, e := range s.neighbors.on(index) {
		s.neighbors.remove(e)
	}
	for _, e := range s.addresses.on(index) {
		s.addresses.remove(e)
	}
	s.links.remove(s.linkEntry(index))
	for _, links := range s.doubts {
		delete(links, index)
	}
	// They follow it, or now lead into the namespace that it moved to.
	for e := range s.links.byLink[index] {
		s.doubts.add(core.LinkObjects, e.row.Index, unsure)
	}
}
