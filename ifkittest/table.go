package ifkittest

import (
	"maps"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/row"
)

// table holds one kind of row, and announces each change to it. Rows that share
// a key form a group, in which their order counts. No row changes in place.
type table[T core.Row] struct {
	key      func(*T) row.Key
	announce func(backend.Action, *T)
	groups   map[row.Key][]*T
	// places orders the groups by age.
	places    map[int]row.Key
	placeOf   map[row.Key]int
	lastPlace int
}

func newTable[T core.Row](key func(*T) row.Key, announce func(backend.Action, *T)) *table[T] {
	return &table[T]{key: key, announce: announce, groups: map[row.Key][]*T{}, places: map[int]row.Key{}, placeOf: map[row.Key]int{}}
}

func (t *table[T]) all() []*T {
	var rows []*T
	for _, place := range slices.Sorted(maps.Keys(t.places)) {
		rows = append(rows, t.groups[t.places[place]]...)
	}
	return rows
}

// group returns the rows with the key of like. Later changes leave the list as it is.
func (t *table[T]) group(like *T) []*T { return t.groups[t.key(like)] }

// find returns the first row with the key of like that match accepts, or nil.
func (t *table[T]) find(like *T, match func(*T) bool) *T {
	for _, r := range t.group(like) {
		if match == nil || match(r) {
			return r
		}
	}
	return nil
}

func (t *table[T]) setGroup(key row.Key, rows []*T) {
	place, known := t.placeOf[key]
	switch {
	case len(rows) == 0:
		delete(t.groups, key)
		delete(t.placeOf, key)
		delete(t.places, place)
		return
	case !known:
		t.lastPlace++
		t.placeOf[key], t.places[t.lastPlace] = t.lastPlace, key
	}
	t.groups[key] = rows
}

func (t *table[T]) add(r T) {
	t.setGroup(t.key(&r), append(t.group(&r), &r))
	t.announce(backend.Put, &r)
}

func (t *table[T]) addFirst(r T) {
	t.setGroup(t.key(&r), append([]*T{&r}, t.group(&r)...))
	t.announce(backend.PutFirst, &r)
}

// swap puts a row in the place of one with its key, and announces nothing.
func (t *table[T]) swap(old, now *T) {
	rows := slices.Clone(t.group(old))
	rows[slices.Index(rows, old)] = now
	t.setGroup(t.key(old), rows)
}

// put replaces old, or adds the row if old is nil.
func (t *table[T]) put(old *T, r T) {
	if old == nil {
		t.add(r)
		return
	}
	t.swap(old, &r)
	t.announce(backend.Put, &r)
}

func (t *table[T]) remove(old *T) {
	t.setGroup(t.key(old), slices.DeleteFunc(slices.Clone(t.group(old)), func(r *T) bool { return r == old }))
	t.announce(backend.Delete, old)
}

func (t *table[T]) removeAll(match func(*T) bool) {
	for _, r := range t.all() {
		if match(r) {
			t.remove(r)
		}
	}
}
