package mirror

import (
	"context"
	"errors"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/row"
)

// maxPasses bounds the dumps of one section in one scan.
const maxPasses = 8

// scan reads some rows of one table afresh.
//
// Replaying notices over a dump repairs the rows that changed. It does not
// bring back a row that never changed and was skipped: Linux resumes a dump at
// a position in a list, and removing an earlier row shifts the rest. So a scan
// repeats a disturbed dump with other page breaks and keeps the rows of all.
// Nothing is skipped within a page, and so nothing within two pages that share a
// row. The scan is complete when pages overlap in this way from end to end.
type scan[T core.Row] struct {
	*copyOf[T]
	// links are those whose rows are read, or just everyLink.
	links []int
	// fresh holds what was read, with every notice since applied to it.
	fresh *view[T]
	// pageOf has the page on which each row was last seen, by its rowID. It is noPage
	// once a notice has touched the row, which may have moved.
	pageOf blocks.Queue[page]
	pages  overlaps
	// mayRepeat is set if rows were added without a look for earlier versions, and
	// unnamed if any refers to a link that was not known then.
	mayRepeat, unnamed bool
	// isEarly is set if it runs beside another; see scanEarly.
	isEarly bool
	// replaced has, for each key that a notice replaced a row of, the links involved.
	replaced map[row.Key][]int
}

// sighting is a row that was on two pages.
type sighting struct {
	id          rowID
	before, now page
}

// pass is what one dump of a section showed.
type pass struct {
	// firstPage and lastPage are the first page, and the last that had a row.
	firstPage, lastPage page
	// pagesRead counts the kernel's pages, up to the last with a row.
	pagesRead int
	sightings []sighting
	// listed counts the kernel's rows, rows those that are held, and discovered those
	// of them that were not known before.
	listed, rows, discovered int
	// disturbed is set if the dump itself shows that the table changed, and sparse if
	// the kernel's pages had rows that are not held.
	disturbed, sparse bool
}

func (c *copyOf[T]) newScan(links []int) *scan[T] {
	s := &scan[T]{copyOf: c, links: links}
	s.fresh = &view[T]{table: newTable(c.source), copy: c, scan: s}
	return s
}

// run reports whether no row can have been skipped.
func (s *scan[T]) run(ctx context.Context) (complete bool, err error) {
	complete = true
	for _, link := range s.links {
		for index, section := range s.sections {
			if !selectsFamily(&s.m.options, section.family) {
				continue
			}
			whole, err := s.readSection(ctx, index, request{section, link, &s.m.options})
			if err != nil {
				return false, err
			}
			complete = complete && whole
		}
	}
	return complete, nil
}

func (s *scan[T]) readSection(ctx context.Context, section int, r request) (complete bool, err error) {
	_, paged := s.m.backend.(backend.Pager)
	shiftsSilently := s.m.behavior.ShiftsSilently&s.Object() != 0
	start, stillPasses := s.pages.add(), 0
	for attempt := range maxPasses {
		p, err := s.readPass(ctx, section, r, attempt)
		var about core.Objects
		if err == nil && !s.isEarly {
			about, err = s.m.catchUpWithKernel(ctx)
		}
		if err != nil {
			return false, err
		}
		changed := p.disturbed || about&s.causes() != 0
		if !p.disturbed && !paged || !changed && (!shiftsSilently || p.listed == 0) || paged && attempt == 0 && s.fitsOnePage(&p, r.link) {
			return true, nil
		}
		s.dropRepeats()
		if s.polling && s.foundAllKept(section) {
			return true, nil // the next poll finds what this one skipped
		}
		s.pages.join(p.firstPage, start)
		for _, seen := range p.sightings {
			if s.page(seen.id) != noPage {
				s.pages.join(seen.before, seen.now)
			}
		}
		// Pages do not overlap if their breaks stay where they were, but then nothing moves either.
		stillPasses++
		if changed || p.discovered > 0 {
			stillPasses = 0
		}
		if stillPasses == 2 || paged && attempt > 0 && s.skippedNothing(&p, start) {
			return true, nil
		}
	}
	return false, nil
}

// fitsOnePage reports whether the first page ended because the rows did. Only a
// link can be large enough to fill it with a few.
func (s *scan[T]) fitsOnePage(p *pass, link int) bool {
	const few = 16
	return p.listed <= few && p.pagesRead <= 1 && (s.Object() != core.LinkObjects || link != everyLink || p.listed == 0)
}

// skippedNothing judges a pass that was not the first, together with those before it.
func (s *scan[T]) skippedNothing(p *pass, start page) bool {
	if p.sparse || p.rows == 0 {
		// Rows that are not held cannot show an overlap. Two dumps with different breaks must agree.
		return p.discovered == 0
	}
	// When a hash table grows, its order changes and much is skipped.
	reordered := p.discovered > 16+p.rows/16
	return !reordered && s.pages.joined(p.lastPage, start)
}

func (s *scan[T]) readPass(ctx context.Context, section int, r request, attempt int) (pass, error) {
	current := s.pages.add()
	p := pass{firstPage: current, lastPage: current}
	from, turns := s.m.backend, 0
	if pager, ok := from.(backend.Pager); ok {
		from = pager.Paged(attempt, func() {
			turns++
			if p.rows > 0 {
				current = s.pages.add()
			}
		})
	}
	// A first dump needs no search for rows that are known already, unless another link's may have had them.
	blind := attempt == 0 && len(s.links) == 1 && s.fresh.keys == nil
	// Two rows that look the same on one page are two rows.
	onThisPage := func(id rowID) bool { return s.Same != nil && s.page(id) == current }
	var listed T // outside the loop, as it escapes
	var err error
	for listed, err = range s.dump(ctx, from, r) {
		if err != nil {
			break
		}
		if s.sectionOf != nil && s.sectionOf(&listed) != section || !s.isOn(&listed, r.link) {
			continue // an old kernel ignores filters
		}
		p.sparse = p.sparse || p.listed > 0 && turns > p.pagesRead+1 // a page had only rows of other things
		p.listed, p.pagesRead = p.listed+1, turns
		if !s.holds(&listed) {
			p.sparse = true
			continue
		}
		if !s.isEarly && s.Object() != core.LinkObjects { // those are named afterwards
			s.name(&listed)
		}
		id := noRow
		if !blind {
			id = s.fresh.find(&listed, onThisPage)
		}
		s.record(&p, id, &listed, current)
	}
	s.mayRepeat = s.mayRepeat || blind && p.lastPage != p.firstPage
	s.placeSkippedRows(p.firstPage)
	if errors.Is(err, core.ErrInterrupted) {
		p.disturbed, err = true, nil
	}
	return p, err
}

func (s *scan[T]) name(r *T) {
	s.namer.name(r, s.m.links)
	s.unnamed = s.unnamed || s.namer.missing != 0
	if link := s.namer.contradicted; link != 0 {
		// The link was renamed, or its index is now another's.
		s.m.markStale(core.LinkObjects|s.Object(), link, backend.Unreliable)
	}
}

// record stores a row of the dump, as a new version of id unless that is noRow.
func (s *scan[T]) record(p *pass, id rowID, r *T, on page) {
	p.rows++
	order := s.fresh.orderAt(r, int64(p.rows)*placeStep)
	if id == noRow {
		p.discovered++
		id = s.fresh.add(s.fresh.store.Detach(r), order)
	} else {
		before := s.page(id)
		if before != noPage {
			p.sightings = append(p.sightings, sighting{id, before, on})
			p.disturbed = p.disturbed || before >= p.firstPage && before != on
		}
		if before != noPage && s.fresh.tags == nil {
			// A row from an earlier dump is nobody else's, so its memory is used again.
			held := s.fresh.peek(id)
			*held = *r
			s.fresh.set(id, held)
		} else {
			s.fresh.set(id, s.fresh.store.Detach(r))
		}
		s.fresh.setOrder(id, order)
	}
	s.setPage(id, on)
	p.lastPage = on
}

// foundAllKept reports whether the scan has every row of the section that the copy has.
func (s *scan[T]) foundAllKept(section int) bool {
	for id := range s.kept.all() {
		r := s.kept.peek(id)
		if (s.sectionOf == nil || s.sectionOf(r) == section) && s.fresh.find(r, nil) == noRow {
			return false
		}
	}
	return true
}
