// Package mirror keeps a copy of a kernel's tables that stays right while they
// change. A snapshot is that copy once; a watch reports each change to it.
//
// It subscribes, dumps, and replays the notices that came meanwhile. What a
// kernel changes in silence it infers where it can, and reads again otherwise.
package mirror

import (
	"context"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

const allObjects = core.LinkObjects | core.AddressObjects | core.NeighborObjects | core.RouteObjects

type mirror struct {
	backend backend.Backend
	inbox   *inbox
	state   *state
	// polling is set while a table is read with no reason to doubt it.
	polling bool
}

func orAll(objects core.Objects) core.Objects {
	if objects&allObjects == 0 {
		return allObjects
	}
	return objects & allObjects
}

func open(ctx context.Context, b backend.Backend, objects core.Objects, with core.LinkParts) (*mirror, error) {
	objects = orAll(objects) | core.LinkObjects
	in, err := openInbox(ctx, b, objects, with)
	if err != nil {
		return nil, err
	}
	m := &mirror{backend: b, inbox: in}
	m.reset(objects, with)
	return m, nil
}

// reset empties the mirror, and doubts everything.
func (m *mirror) reset(objects core.Objects, with core.LinkParts) {
	d := doubts{}
	for _, object := range eachObject {
		if objects&object != 0 {
			d[object] = map[int]doubt{everyLink: unsure}
		}
	}
	m.state = newState(m.backend, objects, with, d)
}

// catchUp applies the waiting notices, also to the result of a scan if there is
// one, and counts them. After backend.ErrOverflow everything is in doubt.
func (m *mirror) catchUp(found *state) (int, error) {
	notices, err := m.inbox.take()
	if err != nil {
		m.state.doubts.add(allObjects, everyLink, unsure)
		return 0, err
	}
	for _, notice := range notices {
		if found != nil {
			found.apply(notice)
		}
		m.state.apply(notice)
	}
	return len(notices), nil
}

// resolve reads the rows of one kind that are in doubt.
func (m *mirror) resolve(ctx context.Context, object core.Objects) error {
	if len(m.state.doubts[object]) == 0 {
		return nil
	}
	if _, err := m.catchUp(nil); err != nil {
		return err
	}
	links := m.state.doubts.take(object)
	// The change that raised the doubt may still be under way.
	if err := m.inbox.settle(ctx); err != nil || len(links) == 0 {
		return err
	}
	s := m.state
	if s.system == core.FreeBSD && object&(core.NeighborObjects|core.RouteObjects) != 0 {
		links = []int{everyLink} // it cannot filter these
	}
	found := newState(m.backend, object, s.with, s.doubts)
	found.origin, found.hinted, found.replaced = s, s.hinted&object, map[key][]*core.Route{}
	s.hinted &^= object
	switch object {
	case core.LinkObjects:
		return m.refreshLinks(ctx, &scan[core.Link]{mirror: m, object: object, links: links, found: found, fresh: found.links, kept: s.links})
	case core.AddressObjects:
		return refresh(ctx, &scan[core.Address]{mirror: m, object: object, links: links, found: found, fresh: found.addresses, kept: s.addresses})
	case core.NeighborObjects:
		return refresh(ctx, &scan[core.Neighbor]{mirror: m, object: object, links: links, found: found, fresh: found.neighbors, kept: s.neighbors})
	default:
		return refresh(ctx, &scan[core.Route]{mirror: m, object: object, links: links, found: found, fresh: found.routes, kept: s.routes})
	}
}

// read runs a scan, and doubts its rows again unless it is complete.
func (s *scan[T]) read(ctx context.Context) (complete bool, err error) {
	if complete, err = s.run(ctx); !complete {
		for _, link := range s.links {
			s.state.doubts.add(s.object, link, unsure)
		}
	}
	return complete, err
}

func refresh[T row](ctx context.Context, s *scan[T]) error {
	complete, err := s.read(ctx)
	if err != nil {
		return err
	}
	s.merge(complete, func(e *entry[T], r *T) *entry[T] {
		named := s.kept.Named(r, s.state.link)
		if named == nil {
			s.state.doubtUnknown(s.object, s.kept.Links(r))
			return nil
		}
		if link := s.kept.SoleLink(r); link != 0 && s.kept.LinkName(r) != "" && s.kept.LinkName(r) != s.kept.LinkName(named) {
			// The link was renamed, or its index is now another's.
			s.state.doubts.add(core.LinkObjects|s.object, link, unsure)
		}
		return s.kept.store(e, named)
	}, func(e *entry[T]) {
		if s.found.replaced[s.kept.Key(e.row)] != nil { // perhaps by mistake
			s.state.doubts.add(s.object, s.kept.SoleLink(e.row), unsure)
		} else {
			s.kept.remove(e)
		}
	})
	return nil
}

func (m *mirror) refreshLinks(ctx context.Context, s *scan[core.Link]) error {
	complete, err := s.read(ctx)
	if err != nil {
		return err
	}
	s.merge(complete, func(_ *entry[core.Link], l *core.Link) *entry[core.Link] {
		// A relative may come later in the dump.
		m.state.putLink(s.kept.Named(l, s.found.link))
		return m.state.linkEntry(l.Index)
	}, func(e *entry[core.Link]) { m.state.removeLink(e.row.Index) })
	return nil
}

// maxRounds bounds the readings of what changed during the last one.
const maxRounds = 6

// sync reads what is in doubt, and reports whether the rows now agree.
func (m *mirror) sync(ctx context.Context) (bool, error) {
	for round := range maxRounds {
		for _, object := range eachObject {
			if round > 1 { // the shorter a round, the less happens during it
				defer m.state.doubts.setAsideOutdated(object)()
			}
			if err := m.resolve(ctx, object); err != nil {
				return false, err
			}
		}
		// On a busy host something is always outdated.
		if worst := m.state.doubts.worst(); worst == 0 || worst == outdated && round > 0 {
			return true, nil
		}
	}
	return false, nil
}
