package mirror

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func (c *copyOf[T]) refresh(ctx context.Context, links []int) error {
	adopted, err := c.adoptEarlyScan(ctx)
	if adopted || err != nil {
		return err
	}
	s, hinted := c.newScan(links), c.hinted
	c.scan, c.hinted = s, false
	complete, err := s.run(ctx)
	c.scan = nil
	if !complete {
		for _, link := range links {
			c.stale.add(link, backend.Unreliable)
		}
	}
	if err != nil {
		return err
	}
	if ofLinks, ok := any(s).(*scan[core.Link]); ok {
		nameLinks(ofLinks)
	} else if s.unnamed {
		s.nameLateRows()
	}
	if !c.loaded {
		c.kept.table, c.loaded = s.fresh.table, true
		return nil
	}
	c.merging = hinted
	s.merge(complete)
	c.merging = false
	return nil
}

// nameLinks gives links the names of their relatives, which may come later in a dump.
// The result of a first scan becomes the mirror's links.
func nameLinks(s *scan[core.Link]) {
	read := make(linkFinder, s.fresh.size)
	for id := range s.fresh.all() {
		l := s.fresh.row(id)
		if s.page(id) == noPage { // the copy may have the same row
			l = new(*l)
			s.fresh.set(id, l)
		}
		read[l.Index] = l
	}
	for id := range s.fresh.all() {
		s.namer.name(s.fresh.row(id), read)
	}
	if !s.loaded {
		s.m.links = read
	}
}

// nameLateRows names the rows whose links were not known while they were read.
func (s *scan[T]) nameLateRows() {
	for id := range s.fresh.all() {
		r := s.fresh.row(id)
		if s.page(id) == noPage {
			r = new(*r) // the copy may have the same row
		}
		s.name(r)
		if missing := s.namer.missing; missing != 0 {
			s.m.markStale(core.LinkObjects|s.Object(), missing, backend.Outdated)
			s.fresh.remove(id)
		} else {
			s.fresh.set(id, r)
		}
	}
}

// merge makes the copy's rows those that were found. Only a complete scan shows that
// a row is gone, and only one of a whole table where each row stands.
func (s *scan[T]) merge(complete bool) {
	whole := s.links[0] == everyLink
	// Notices have brought in rows on other links too.
	found := slices.DeleteFunc(s.fresh.inOrder(), func(id rowID) bool { return !whole && !s.isOn(s.fresh.peek(id), s.links...) })
	p := pair(s.kept.table, s.fresh.table, found)
	if complete && whole {
		p.unpairDisplaced()
	}
	if complete {
		for _, id := range p.unpaired(s.keptOnLinks()) {
			r := s.kept.peek(id)
			if s.replaced[s.Key(r)] != nil { // see replacing
				s.stale.add(s.firstLink(r), backend.Unreliable)
			} else {
				s.kept.Remove(id)
			}
		}
	}
	if complete && whole {
		for i, partner := range p.partners {
			if partner != noRow {
				s.kept.setOrder(partner, s.fresh.order(found[i]))
			}
		}
		s.kept.first, s.kept.last = min(s.kept.first, s.fresh.first), max(s.kept.last, s.fresh.last)
		s.kept.resort()
	}
	for i, id := range found {
		switch partner := p.partners[i]; {
		case partner != noRow && p.isUnchanged(i):
		case partner != noRow:
			s.kept.Set(partner, s.fresh.row(id))
		case complete && whole:
			s.kept.put(noRow, s.fresh.row(id), s.fresh.order(id))
		default:
			r := s.fresh.row(id)
			if s.Same != nil && len(s.kept.withKeyOf(r)) > 0 {
				s.stale.add(everyLink, backend.Unreliable) // to learn its place among them
			}
			s.kept.Add(r)
		}
	}
}

// keptOnLinks returns the copy's rows among those that were read, in order.
func (s *scan[T]) keptOnLinks() []rowID {
	if s.links[0] == everyLink {
		return s.kept.inOrder()
	}
	on := idSet{}
	for _, link := range s.links {
		candidates := s.kept.tagged(backend.LinkTag(link))
		if self, isLink := any(&core.Link{Index: link}).(*T); isLink {
			candidates = s.kept.withKeyOf(self)
		}
		for _, id := range candidates {
			if s.isOn(s.kept.peek(id), link) {
				on.add(id)
			}
		}
	}
	return s.kept.sort(slices.Collect(on.all()))
}
