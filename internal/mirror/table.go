package mirror

import (
	"cmp"
	"iter"
	"maps"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/core"
)

type row interface {
	core.Link | core.Address | core.Neighbor | core.Route
}

// key is what the kernel files a row under. Only routes share one.
type key struct {
	addr, other     netip.Addr
	scope, metric   uint32 // scope is a link or a routing table
	bits, otherBits uint8
	variant         uint8 // a route's TOS, or 1 for a proxy neighbour
}

// entry is a row's place in a table. The row is never modified, as events and
// other tables share it.
type entry[T row] struct {
	row *T
	// order sorts the rows of one section as the kernel does.
	order int64
	// slot is the position among the entries with the same key.
	slot int32
	// page is where a scan last saw the row; 0 once a notice has touched it.
	page int32
}

// table holds one kind of row, by key and by the links that a row refers to.
type table[T row] struct {
	kind[T]
	byKey  map[key][]*entry[T]
	byLink map[int]map[*entry[T]]struct{}
	// paged is set if the backend is a backend.Pager.
	paged       bool
	size        int
	first, last int64
	// report is told of every change, if set.
	report func(core.Delta[T])
}

func newTable[T row](k kind[T], paged bool) *table[T] {
	return &table[T]{kind: k, paged: paged, byKey: map[key][]*entry[T]{}, byLink: map[int]map[*entry[T]]struct{}{}}
}

// find returns the entry of which r is a version, passing over those on a page.
func (t *table[T]) find(r *T, notOnPage int32) *entry[T] {
	k := t.Key(r)
	matches := func(e *entry[T]) bool { return (notOnPage == 0 || e.page != notOnPage) && t.Same(e.row, r) }
	candidates := t.byKey[k]
	// Every link has a route to fe80::/64, and a link has fewer routes than that.
	if link := t.SoleLink(r); len(candidates) > 8 && link != 0 && len(t.byLink[link]) < len(candidates) {
		for e := range t.byLink[link] {
			if t.Key(e.row) == k && matches(e) {
				return e
			}
		}
		return nil
	}
	if at := slices.IndexFunc(candidates, matches); at >= 0 {
		return candidates[at]
	}
	return nil
}

// put adds r last, or updates the row of which it is a version.
func (t *table[T]) put(r *T) *entry[T] { return t.store(t.find(r, 0), r) }

// store makes r the row of e, or of a new entry if e is nil.
func (t *table[T]) store(e *entry[T], r *T) *entry[T] {
	var old *T
	if e == nil {
		k := t.Key(r)
		t.last++
		t.size++
		e = &entry[T]{order: t.last, slot: int32(len(t.byKey[k]))}
		t.byKey[k] = append(t.byKey[k], e)
	} else {
		old = e.row
	}
	e.row, e.page = r, 0
	t.index(e, old, r)
	if change := (core.Delta[T]{Old: old, New: r}); t.report != nil && (old == nil || change.Fields() != nil) {
		t.report(change)
	}
	return e
}

// remove does nothing if e is nil.
func (t *table[T]) remove(e *entry[T]) {
	if e == nil {
		return
	}
	k := t.Key(e.row)
	if group := t.byKey[k]; len(group) == 1 {
		delete(t.byKey, k)
	} else {
		moved := group[len(group)-1]
		group[e.slot], moved.slot = moved, e.slot
		group[len(group)-1] = nil
		t.byKey[k] = group[:len(group)-1]
	}
	t.size--
	e.page = 0
	t.index(e, e.row, nil)
	if t.report != nil {
		t.report(core.Delta[T]{Old: e.row})
	}
}

func (t *table[T]) index(e *entry[T], old, current *T) {
	var before, after []int
	if old != nil {
		before = t.Links(old)
	}
	if current != nil {
		after = t.Links(current)
	}
	if slices.Equal(before, after) {
		return
	}
	for _, link := range before {
		if delete(t.byLink[link], e); len(t.byLink[link]) == 0 {
			delete(t.byLink, link)
		}
	}
	for _, link := range after {
		if t.byLink[link] == nil {
			t.byLink[link] = map[*entry[T]]struct{}{}
		}
		t.byLink[link][e] = struct{}{}
	}
}

func (t *table[T]) all() iter.Seq[*entry[T]] {
	return func(yield func(*entry[T]) bool) {
		for _, group := range t.byKey {
			for _, e := range group {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// on returns the entries that refer to the link, in order.
func (t *table[T]) on(link int) []*entry[T] { return t.sorted(maps.Keys(t.byLink[link])) }

// inSection reports whether a dump of the section lists the row.
func (t *table[T]) inSection(r *T, section int) bool {
	return section == everySection || t.Section(r) == section
}

func (t *table[T]) sorted(entries iter.Seq[*entry[T]]) []*entry[T] {
	var sections [maxSections][]*entry[T]
	for e := range entries {
		section := 0
		if t.paged {
			section = t.Section(e.row)
		}
		sections[section] = append(sections[section], e)
	}
	for _, section := range sections {
		slices.SortFunc(section, func(a, b *entry[T]) int { return cmp.Compare(a.order, b.order) })
	}
	return slices.Concat(sections[:]...)
}

func (t *table[T]) rows() []T {
	rows := make([]T, 0, t.size)
	for _, e := range t.sorted(t.all()) {
		rows = append(rows, *e.row)
	}
	return rows
}
