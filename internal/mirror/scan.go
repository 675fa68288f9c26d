package mirror

import (
	"context"
	"errors"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// maxPasses bounds the dumps of one section in one scan.
const maxPasses = 8

// scan reads some rows of one table afresh.
//
// Replaying notices over a dump repairs the rows that changed. It does not
// bring back a row that never changed and was skipped: Linux resumes a dump at
// a position in a list, and removing an earlier row shifts the rest. So a scan
// repeats a disturbed dump with other page breaks and keeps the rows of all.
// Each page is an unbroken stretch of the table, and two pages that share a row
// make a longer one. The scan is complete when one reaches from end to end.
type scan[T row] struct {
	*mirror
	object core.Objects
	// links are those whose rows are read, or just everyLink.
	links []int
	// found holds what was read, with every notice since applied to it.
	found       *state
	fresh, kept *table[T]
	// stretches is a union-find forest over the pages, of which 0 is none.
	stretches []int32
}

// sighting is a row that was on two pages.
type sighting[T row] struct {
	*entry[T]
	before, now int32
}

// pass is what one dump of a section showed.
type pass[T row] struct {
	firstPage, lastPage int32
	sightings           []sighting[T]
	rows, discovered    int
	disturbed           bool
}

func (s *scan[T]) newPage() int32 {
	s.stretches = append(s.stretches, int32(len(s.stretches)))
	return int32(len(s.stretches) - 1)
}

func (s *scan[T]) stretch(page int32) int32 {
	for s.stretches[page] != page {
		s.stretches[page] = s.stretches[s.stretches[page]]
		page = s.stretches[page]
	}
	return page
}

func (s *scan[T]) join(a, b int32) { s.stretches[s.stretch(a)] = s.stretch(b) }

// run reports whether no row can have been skipped.
func (s *scan[T]) run(ctx context.Context) (complete bool, err error) {
	s.newPage()
	sections := []int{everySection}
	if s.fresh.paged {
		sections = []int{0, 1, 2, 3}[:s.fresh.Sections()]
	}
	complete = true
	for _, link := range s.links {
		for _, section := range sections {
			whole, err := s.readSection(ctx, section, link)
			if err != nil {
				return false, err
			}
			complete = complete && whole
		}
	}
	return complete, nil
}

func (s *scan[T]) readSection(ctx context.Context, section, link int) (complete bool, err error) {
	paged := s.fresh.paged
	start, repeats := s.newPage(), 0
	for attempt := range maxPasses {
		p, err := s.readPass(ctx, section, link, attempt)
		if err == nil {
			err = s.inbox.settle(ctx)
		}
		if err != nil {
			return false, err
		}
		notices, err := s.catchUp(s.found)
		if err != nil {
			return false, err
		}
		// All namespaces share the lists of neighbours, so those shift unannounced.
		quiet := !p.disturbed && (!paged || notices == 0 && s.object != core.NeighborObjects)
		if quiet || paged && attempt == 0 && s.fitsOnePage(&p, link) {
			return true, nil
		}
		if s.polling && s.confirmsKept(section) {
			return true, nil
		}
		s.join(p.firstPage, start)
		for _, row := range p.sightings {
			if row.page != 0 { // or else it may have moved
				s.join(row.before, row.now)
			}
		}
		// The breaks may be where they were, but nothing moves either.
		if repeats++; p.disturbed || notices > 0 || p.discovered > 0 {
			repeats = 0
		}
		// When a hash table grows, its order changes and much is skipped.
		reordered := p.discovered > 16+p.rows/16
		if repeats == 2 || paged && p.rows == 0 || paged && attempt > 0 && !reordered && s.stretch(p.lastPage) == s.stretch(start) {
			return true, nil
		}
	}
	return false, nil
}

// fitsOnePage reports whether the first page ended because the rows did. Only a
// link can be large enough to fill it with a few.
func (s *scan[T]) fitsOnePage(p *pass[T], link int) bool {
	const few = 16
	return p.rows <= few && p.firstPage == p.lastPage && (s.object != core.LinkObjects || link != everyLink)
}

func (s *scan[T]) readPass(ctx context.Context, section, link, attempt int) (pass[T], error) {
	page := s.newPage()
	p := pass[T]{firstPage: page, lastPage: page}
	source := s.backend
	if pager, ok := source.(backend.Pager); ok {
		source = pager.Paged(attempt, func() {
			if p.rows > 0 {
				page = s.newPage()
			}
		})
	}
	for row, err := range s.fresh.Dump(ctx, source, section, link, s.state.with) {
		if errors.Is(err, core.ErrInterrupted) {
			p.disturbed = true
			break
		}
		if err != nil {
			return p, err
		}
		if !s.fresh.inSection(&row, section) || !s.covers(&row, link) {
			continue
		}
		// Two routes that look the same on one page are two routes.
		var twinsOn int32
		if s.object == core.RouteObjects {
			twinsOn = page
		}
		e := s.fresh.find(&row, twinsOn)
		if e == nil {
			p.discovered++
		} else if e.page != 0 {
			p.sightings = append(p.sightings, sighting[T]{e, e.page, page})
			p.disturbed = p.disturbed || e.page >= p.firstPage && e.page != page
		}
		e = s.fresh.store(e, &row)
		p.rows++
		e.page, e.order, p.lastPage = page, int64(p.rows), page
		s.fresh.last = max(s.fresh.last, e.order)
	}
	return p, nil
}

func (s *scan[T]) covers(r *T, link int) bool {
	if link == everyLink {
		return true
	}
	if s.object == core.LinkObjects {
		return s.fresh.Key(r).scope == uint32(link)
	}
	return slices.Contains(s.fresh.Links(r), link)
}

// confirmsKept reports whether every row of the section that the mirror has was
// found. A poll may stop then: the next finds what this one skipped.
func (s *scan[T]) confirmsKept(section int) bool {
	for e := range s.kept.all() {
		if s.kept.inSection(e.row, section) && s.fresh.find(e.row, 0) == nil {
			return false
		}
	}
	return true
}
