package mirror

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/row"
)

// page numbers the pages of all dumps of a scan, from 1.
type page int32

const noPage page = 0

// overlaps is a union-find forest. Pages are in one tree if shared rows connect them.
type overlaps []page

func (o *overlaps) add() page {
	if len(*o) == 0 {
		*o = append(*o, noPage)
	}
	added := page(len(*o))
	*o = append(*o, added)
	return added
}

func (o overlaps) root(p page) page {
	for o[p] != p {
		o[p] = o[o[p]]
		p = o[p]
	}
	return p
}

func (o overlaps) join(a, b page)        { o[o.root(a)] = o.root(b) }
func (o overlaps) joined(a, b page) bool { return o.root(a) == o.root(b) }

func (s *scan[T]) page(id rowID) page { return *s.pageOf.At(int(id) - 1) }

func (s *scan[T]) setPage(id rowID, on page) {
	if int(id) > s.pageOf.Len() {
		s.pageOf.Add(&on)
	} else {
		*s.pageOf.At(int(id) - 1) = on
	}
}

func (s *scan[T]) forgetPage(id rowID) { s.setPage(id, noPage) }

// dropRepeats removes the earlier of two sightings of one row in a first dump. They
// can only come from a table that changed, so a quiet host never needs this.
func (s *scan[T]) dropRepeats() {
	if !s.mayRepeat {
		return
	}
	s.mayRepeat = false
	var sharing []rowID
	for _, ids := range s.fresh.byKey().shared {
		sharing = append(sharing, ids...)
	}
	for _, id := range s.fresh.sort(sharing) {
		notOnLaterPage := func(other rowID) bool { return s.page(other) <= s.page(id) }
		if s.page(id) != noPage && s.fresh.find(s.fresh.row(id), notOnLaterPage) != noRow {
			s.forgetPage(id)
			s.fresh.remove(id)
		}
	}
}

// placeSkippedRows keeps the order among rows with one key. A pass gives new places
// to the rows that it sees, so one that it skipped must move with its neighbours.
func (s *scan[T]) placeSkippedRows(firstPage page) {
	if s.fresh.keys == nil {
		return
	}
	seen := func(id rowID) bool { return s.page(id) >= firstPage }
	for _, ids := range s.fresh.keys.shared {
		firstSeen := slices.IndexFunc(ids, seen)
		if firstSeen < 0 {
			continue
		}
		for at, id := range ids {
			if at < firstSeen {
				s.fresh.setOrder(id, s.fresh.order(ids[firstSeen])-int64(firstSeen-at))
			} else if !seen(id) {
				s.fresh.setOrder(id, s.fresh.order(ids[at-1])+1)
			}
		}
	}
	s.fresh.resort()
}

// replacing notes a notice that puts r in the place of a row with its key.
//
// The dump may be newer than the notice. If r has gone again by then, replaying the
// notice puts it in the place of an innocent row. That shows when r is removed in
// turn, or when the copy has a row with the key that the scan lacks. Both cases
// read the links again.
func (s *scan[T]) replacing(r *T) {
	if s.replaced == nil {
		s.replaced = map[row.Key][]int{}
	}
	key := s.Key(r)
	links := append(s.replaced[key], s.firstLink(r))
	for _, id := range s.fresh.withKeyOf(r) {
		links = append(links, s.firstLink(s.fresh.peek(id)))
	}
	slices.Sort(links)
	s.replaced[key] = slices.Compact(links)
}

func (s *scan[T]) removing(id rowID) {
	s.forgetPage(id)
	if link, isLink := any(s.fresh.peek(id)).(*core.Link); isLink {
		s.fresh.dropLink(link.Index)
	}
	if len(s.replaced) > 0 {
		for _, link := range s.replaced[s.Key(s.fresh.peek(id))] {
			s.stale.add(link, backend.Unreliable)
		}
	}
}
