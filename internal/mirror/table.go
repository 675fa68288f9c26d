package mirror

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
)

// rowID is a row's position in its store, plus one.
type rowID = backend.RowID

const noRow = backend.NoRow

// A row's order is a number that sorts it as the kernel does: its section in the
// top bits, and below that its place, which may be negative.
const (
	sectionShift = 56
	placeZero    = 1 << (sectionShift - 1)
	// placeStep leaves room between the rows of a dump for those that it skipped.
	placeStep = 1 << 16
)

// table holds rows of one kind. It is a plain list until someone looks for a row
// by its key or a tag, which on a quiet host a snapshot never does.
type table[T core.Row] struct {
	*source[T]
	store store[T]
	// orders is 0 where the store has no row.
	orders blocks.Queue[int64]
	free   []rowID
	size   int
	// first and last are the lowest and highest place given so far.
	first, last int64

	keys  *keyIndex
	tags  *tagIndex
	seed  maphash.Seed
	spare T
	// visits counts the rows that were looked at, for tests of linear time.
	visits int
}

func newTable[T core.Row](s *source[T]) *table[T] {
	t := &table[T]{source: s, store: new(plainRows[T]), seed: maphash.MakeSeed()}
	if s.newStore != nil {
		t.store = s.newStore()
	}
	return t
}

// row returns a row that may be kept, and peek one that lasts until the table's next call.
func (t *table[T]) row(id rowID) *T  { return t.get(id, nil) }
func (t *table[T]) peek(id rowID) *T { return t.get(id, &t.spare) }

func (t *table[T]) get(id rowID, spare *T) *T {
	t.visits++
	return t.store.Get(int(id)-1, spare)
}

func (t *table[T]) order(id rowID) int64 { return *t.orders.At(int(id) - 1) }

func (t *table[T]) setOrder(id rowID, order int64) { *t.orders.At(int(id) - 1) = order }

func (t *table[T]) orderAt(r *T, place int64) int64 {
	t.first, t.last = min(t.first, place), max(t.last, place)
	if t.sectionOf == nil {
		return placeZero + place
	}
	return int64(t.sectionOf(r))<<sectionShift + placeZero + place
}

func (t *table[T]) add(r *T, order int64) rowID {
	id := rowID(t.orders.Len() + 1)
	if last := len(t.free) - 1; last >= 0 {
		id, t.free = t.free[last], t.free[:last]
		t.setOrder(id, order)
	} else {
		t.orders.Add(&order)
	}
	t.size++
	t.store.Set(int(id)-1, r)
	if t.keys != nil {
		t.keys.add(t.hash(r), id)
	}
	t.fileTags(id, r, false)
	return id
}

// set replaces a row with another that has its key.
func (t *table[T]) set(id rowID, r *T) {
	if t.tags != nil {
		t.fileTags(id, t.peek(id), true)
		t.fileTags(id, r, false)
	}
	t.store.Set(int(id)-1, r)
}

func (t *table[T]) remove(id rowID) {
	r := t.peek(id)
	if t.keys != nil {
		t.keys.remove(t.hash(r), id)
	}
	t.fileTags(id, r, true)
	t.store.Set(int(id)-1, nil)
	t.setOrder(id, 0)
	t.free = append(t.free, id)
	t.size--
}

func (t *table[T]) hash(r *T) uint32 { return uint32(maphash.Comparable(t.seed, t.Key(r))) }

func (t *table[T]) byKey() *keyIndex {
	if t.keys == nil {
		t.keys = &keyIndex{alone: make(map[uint32]rowID, t.size), shared: map[uint32][]rowID{}, order: t.order}
		for id := range t.all() {
			t.keys.add(t.hash(t.peek(id)), id)
		}
	}
	return t.keys
}

func (t *table[T]) byTag(tag backend.Tag) idSet {
	if t.tags == nil {
		t.tags = newTagIndex()
		for id := range t.all() {
			t.fileTags(id, t.peek(id), false)
		}
	}
	return t.tags.sets[tag]
}

func (t *table[T]) fileTags(id rowID, r *T, leaving bool) {
	if t.tags == nil {
		return
	}
	t.tags.current, t.tags.leaving = id, leaving
	t.Links(r, t.tags.visitLink)
	if t.Tags != nil {
		t.Tags(r, t.tags.visitTag)
	}
}

// find returns the first row of which r is a version, and that skip, if set, does
// not refuse. r must not come from this table's peek.
func (t *table[T]) find(r *T, skip func(rowID) bool) rowID {
	const few = 8
	var spare [1]rowID
	key, candidates := t.Key(r), t.byKey().under(t.hash(r), &spare)
	// Every link has a route to fe80::/64, and most have fewer routes than that.
	if len(candidates) > few && t.LastingTag != nil {
		if tag := t.LastingTag(r); tag != 0 && t.byTag(tag).fewerThan(len(candidates)) {
			candidates = t.tagged(tag)
		}
	}
	for _, id := range candidates {
		if skip != nil && skip(id) {
			continue
		}
		if held := t.peek(id); t.Key(held) == key && (t.Same == nil || t.Same(held, r)) {
			return id
		}
	}
	return noRow
}

func (t *table[T]) withKeyOf(r *T) []rowID {
	var spare [1]rowID
	key, candidates := t.Key(r), t.byKey().under(t.hash(r), &spare)
	return slices.DeleteFunc(slices.Clone(candidates), func(id rowID) bool { return t.Key(t.peek(id)) != key })
}

func (t *table[T]) tagged(tag backend.Tag) []rowID {
	return t.sort(slices.Collect(t.byTag(tag).all()))
}

// all lists the rows in no particular order. The current one may be removed.
func (t *table[T]) all() iter.Seq[rowID] {
	return func(yield func(rowID) bool) {
		for id := rowID(1); int(id) <= t.orders.Len(); id++ {
			if t.order(id) != 0 && !yield(id) {
				return
			}
		}
	}
}

func (t *table[T]) inOrder() []rowID {
	return t.sort(slices.AppendSeq(make([]rowID, 0, t.size), t.all()))
}

func (t *table[T]) sort(ids []rowID) []rowID {
	slices.SortFunc(ids, func(a, b rowID) int {
		if t.compare != nil {
			if order := t.compare(t.row(a), t.row(b)); order != 0 {
				return order
			}
		}
		return cmp.Or(cmp.Compare(t.order(a), t.order(b)), cmp.Compare(a, b))
	})
	return ids
}

// resort repairs the key index after calls of setOrder.
func (t *table[T]) resort() {
	if t.keys != nil {
		for _, ids := range t.keys.shared {
			slices.SortStableFunc(ids, t.keys.compare)
		}
	}
}
