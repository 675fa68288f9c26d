package mirror

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/ifkit/ifkit/internal/backend"
)

// keyIndex files rows under a hash of their key, which is a twentieth of its size.
// Those who look a row up must compare the keys.
type keyIndex struct {
	// alone has the hashes with one row, and shared the others, in the table's order.
	alone  map[uint32]rowID
	shared map[uint32][]rowID
	order  func(rowID) int64
}

func (x *keyIndex) compare(a, b rowID) int { return cmp.Compare(x.order(a), x.order(b)) }

// under may use spare for the list that it returns.
func (x *keyIndex) under(hash uint32, spare *[1]rowID) []rowID {
	if id, ok := x.alone[hash]; ok {
		spare[0] = id
		return spare[:]
	}
	return x.shared[hash]
}

func (x *keyIndex) add(hash uint32, id rowID) {
	ids := x.shared[hash]
	if ids == nil {
		other, taken := x.alone[hash]
		if !taken {
			x.alone[hash] = id
			return
		}
		delete(x.alone, hash)
		ids = []rowID{other}
	}
	at, _ := slices.BinarySearchFunc(ids, id, x.compare)
	x.shared[hash] = slices.Insert(ids, at, id)
}

func (x *keyIndex) remove(hash uint32, id rowID) {
	ids := x.shared[hash]
	if ids == nil {
		delete(x.alone, hash)
		return
	}
	at, found := slices.BinarySearchFunc(ids, id, x.compare)
	if !found || ids[at] != id { // two rows may have one place while a table is read
		at = slices.Index(ids, id)
	}
	ids = slices.Delete(ids, at, at+1)
	if len(ids) > 1 {
		x.shared[hash] = ids
		return
	}
	delete(x.shared, hash)
	x.alone[hash] = ids[0]
}

// idSet is a bitmap without its empty words. It is small for a link with one
// route, and for one with a million.
type idSet map[rowID]uint64

func (s idSet) add(id rowID)      { s[id/64] |= 1 << (id % 64) }
func (s idSet) has(id rowID) bool { return s[id/64]&(1<<(id%64)) != 0 }

func (s idSet) remove(id rowID) {
	s[id/64] &^= 1 << (id % 64)
	if s[id/64] == 0 {
		delete(s, id/64)
	}
}

// all lists the members in no particular order.
func (s idSet) all() iter.Seq[rowID] {
	return func(yield func(rowID) bool) {
		for word, members := range s {
			for ; members != 0; members &= members - 1 {
				if !yield(word*64 + rowID(bits.TrailingZeros64(members))) {
					return
				}
			}
		}
	}
}

// fewerThan reports whether the set has fewer than n members, in at most n steps.
func (s idSet) fewerThan(n int) bool {
	if len(s) >= n {
		return false
	}
	for _, members := range s {
		n -= bits.OnesCount64(members)
	}
	return n > 0
}

// tagIndex files rows under each of their tags. It has no empty set.
type tagIndex struct {
	sets map[backend.Tag]idSet
	// The visitors are made once, as a closure for each row would be garbage. They
	// file the current row under a tag, or take it out if it is leaving.
	visitTag  func(backend.Tag)
	visitLink func(*int, *string)
	current   rowID
	leaving   bool
}

func newTagIndex() *tagIndex {
	x := &tagIndex{sets: map[backend.Tag]idSet{}}
	x.visitTag = x.file
	x.visitLink = func(index *int, _ *string) { x.file(backend.LinkTag(*index)) }
	return x
}

func (x *tagIndex) file(tag backend.Tag) {
	set := x.sets[tag]
	switch {
	case !x.leaving && set == nil:
		set = idSet{}
		x.sets[tag] = set
		set.add(x.current)
	case !x.leaving:
		set.add(x.current)
	case set != nil:
		set.remove(x.current)
		if len(set) == 0 {
			delete(x.sets, tag)
		}
	}
}
