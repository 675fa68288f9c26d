package mirror

import (
	"slices"

	"github.com/ifkit/ifkit/core"
)

// keptEntries returns the mirror's rows among those that were read.
func (s *scan[T]) keptEntries(yield func(*entry[T]) bool) {
	if s.links[0] == everyLink {
		s.kept.all()(yield)
		return
	}
	seen := map[*entry[T]]bool{}
	for _, link := range s.links {
		entries := s.kept.byKey[key{scope: uint32(link)}]
		if s.object != core.LinkObjects {
			entries = s.kept.on(link)
		}
		for _, e := range entries {
			if !seen[e] && !yield(e) {
				return
			}
			seen[e] = true
		}
	}
}

// adopt is merge into an empty table that reports to nobody, at half the cost.
func (s *scan[T]) adopt(put func(*entry[T], *T) *entry[T]) {
	*s.kept = *s.fresh
	for _, e := range slices.Collect(s.kept.all()) {
		if put(e, e.row) == nil {
			s.kept.remove(e)
		}
	}
}

// merge makes the mirror's rows those that were found. Only a complete scan
// shows that a row is gone.
func (s *scan[T]) merge(complete bool, put func(*entry[T], *T) *entry[T], remove func(*entry[T])) {
	if s.kept.size == 0 && s.kept.report == nil && s.links[0] == everyLink {
		s.adopt(put)
		return
	}
	const matched = -1
	s.state.announced = s.found.hinted & s.object
	defer func() { s.state.announced = 0 }()
	found := s.fresh.sorted(func(yield func(*entry[T]) bool) {
		for e := range s.fresh.all() {
			// Notices have brought in rows on other links too.
			if slices.ContainsFunc(s.links, func(link int) bool { return s.covers(e.row, link) }) && !yield(e) {
				return
			}
		}
	})
	partners := make([]*entry[T], len(found))
	for i, e := range found {
		if partners[i] = s.kept.find(e.row, matched); partners[i] != nil {
			partners[i].page = matched
		}
	}
	gone := s.kept.sorted(func(yield func(*entry[T]) bool) {
		s.keptEntries(func(e *entry[T]) bool { return !complete || e.page == matched || yield(e) })
	})
	for _, partner := range partners {
		if partner != nil {
			partner.page = 0
		}
	}
	for _, e := range gone {
		remove(e)
	}
	for i, e := range found {
		if stored := put(partners[i], e.row); stored != nil && s.links[0] == everyLink {
			stored.order = e.order
		}
	}
	s.kept.first, s.kept.last = min(s.kept.first, s.fresh.first), max(s.kept.last, s.fresh.last)
}
