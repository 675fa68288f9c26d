package mirror

import (
	"slices"

	"github.com/ifkit/ifkit/core"
)

// pairing matches rows of a newer table with their versions in an older one. It
// does the work of core.Diff on tables that are too large to unpack.
type pairing[T core.Row] struct {
	older, newer *table[T]
	// partners has a row of older, or noRow, for each of found, which are newer's.
	found, partners []rowID
	paired          idSet
}

func pair[T core.Row](older, newer *table[T], found []rowID) *pairing[T] {
	p := &pairing[T]{older, newer, found, make([]rowID, len(found)), idSet{}}
	isPaired := p.paired.has
	for i, id := range found {
		p.partners[i] = older.find(newer.peek(id), isPaired)
		if p.partners[i] != noRow {
			p.paired.add(p.partners[i])
		}
	}
	return p
}

// unpaired returns those of older's rows that have no partner.
func (p *pairing[T]) unpaired(ids []rowID) []rowID { return slices.DeleteFunc(ids, p.paired.has) }

// isUnchanged is a quick test, which may be false of rows that do not differ.
func (p *pairing[T]) isUnchanged(i int) bool {
	return p.older.identical != nil && p.older.identical(p.older.peek(p.partners[i]), p.newer.peek(p.found[i]))
}

// pairSuccessors pairs each new row with the only old one of its key, if that has gone.
func (p *pairing[T]) pairSuccessors() {
	for i, id := range p.found {
		if p.partners[i] != noRow {
			continue
		}
		r := p.newer.peek(id)
		if old := p.older.withKeyOf(r); len(old) == 1 && !p.paired.has(old[0]) && p.older.succeeds(p.older.peek(old[0]), r) {
			p.partners[i] = old[0]
			p.paired.add(old[0])
		}
	}
}

// unpairDisplaced parts the pairs that have lost their place among the rows with
// their key, so that they are removed and added. core.Diff decides which those are.
func (p *pairing[T]) unpairDisplaced() {
	if p.older.Same == nil || p.older.keys == nil {
		return // no two rows have one key, or none was paired
	}
	positions := map[rowID]int{}
	for _, ids := range p.older.keys.shared {
		for _, id := range ids {
			positions[id] = -1
		}
	}
	for i, partner := range p.partners {
		if _, shares := positions[partner]; shares {
			positions[partner] = i
		}
	}
	for _, ids := range p.older.keys.shared {
		var inOldOrder []int
		for _, id := range ids {
			if positions[id] >= 0 {
				inOldOrder = append(inOldOrder, positions[id])
			}
		}
		if !slices.IsSorted(inOldOrder) {
			p.unpairAmong(inOldOrder)
		}
	}
}

// unpairAmong compares the rows at some positions of found with the same rows in
// their new order.
func (p *pairing[T]) unpairAmong(inOldOrder []int) {
	snapshotOf := func(positions []int) *core.Snapshot {
		s := &core.Snapshot{Contents: core.Contents{Objects: p.newer.Object()}}
		for _, i := range positions {
			*p.newer.Rows(s) = append(*p.newer.Rows(s), *p.newer.peek(p.found[i]))
		}
		return s
	}
	before, after := snapshotOf(inOldOrder), snapshotOf(slices.Sorted(slices.Values(inOldOrder)))
	displaced := map[*T]bool{}
	for _, event := range core.Diff(before, after) {
		displaced[p.newer.Delta(&event).Old] = true
	}
	for at, i := range inOldOrder {
		if displaced[&(*p.newer.Rows(before))[at]] {
			p.paired.remove(p.partners[i])
			p.partners[i] = noRow
		}
	}
}

// difference emits the net effect of changes that were lost, in two parts.
type difference struct{ removals, rest func(emit func(core.Event)) }

func (c *copyOf[T]) differenceFrom(before *table[T]) difference {
	now := c.kept.table
	p := pair(before, now, now.inOrder())
	if c.succeeds != nil {
		p.pairSuccessors()
	}
	p.unpairDisplaced()
	return difference{
		removals: func(emit func(core.Event)) {
			for _, id := range p.unpaired(before.inOrder()) {
				c.emitChange(emit, before.row(id), nil, true)
			}
		},
		rest: func(emit func(core.Event)) {
			for i, id := range p.found {
				if p.partners[i] == noRow {
					c.emitChange(emit, nil, now.row(id), true)
				} else if !p.isUnchanged(i) {
					c.emitChange(emit, before.row(p.partners[i]), now.row(id), true)
				}
			}
		},
	}
}
