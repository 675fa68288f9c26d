package core

import (
	"hash/maphash"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/internal/row"
)

// Diff returns the events that lead from one snapshot to another, in linear
// time. It compares what both hold, by their [Contents], and ignores learned
// forwarding entries and what [Delta.Fields] ignores. A link is known by its
// index, so a new name is a change.
//
// The order of rows counts only where it decides which one the kernel uses:
// among routes with one destination and metric, and rules with one priority. A
// row that has lost its place there is removed and added.
//
// Removals come first, routes before links, and then the rest, links before
// routes: no event refers to a link that is not there. The events point into
// the snapshots, or to copies of their rows without what only one side holds.
func Diff(before, after *Snapshot) []Event {
	var allRemoved, allRest []Event
	for _, k := range &kinds {
		if before.Contents.Has(k.object()) && after.Contents.Has(k.object()) {
			removed, rest := k.diff(before, after)
			allRemoved, allRest = append(removed, allRemoved...), append(allRest, rest...)
		}
	}
	return append(allRemoved, allRest...)
}

// identity is what Diff knows a row by.
type identity struct {
	key  row.Key
	link int
	addr netip.Addr
}

// A position is a row's index in its list, or else one of these.
const (
	unpaired int32 = -1
	ignored  int32 = -2
)

// pairing matches the rows of one kind in two snapshots.
type pairing[T Row] struct {
	*kind[T]
	before, after []T
	// partnerOfBefore and partnerOfAfter hold positions in the other list.
	partnerOfBefore, partnerOfAfter []int32
	// common is set if the snapshots differ in their contents.
	common Optional[Contents]
	// scratch holds the copies that a comparison edits.
	scratch [2]T
	seed    maphash.Seed
}

func (k *kind[T]) diff(before, after *Snapshot) (removed, rest []Event) {
	p := &pairing[T]{kind: k, before: *k.shared.Rows(before), after: *k.shared.Rows(after), seed: maphash.MakeSeed()}
	p.partnerOfBefore, p.partnerOfAfter = p.startPositions(p.before), p.startPositions(p.after)
	if a, b := before.Contents.held(), after.Contents.held(); k.trim != nil && (a.With != b.With || a.Revision != b.Revision) {
		p.common = Some(Contents{With: a.With & b.With, Revision: min(a.Revision, b.Revision)})
	}

	p.pair(k.identities[0], p.equal)
	unchanged := slices.Clone(p.partnerOfAfter)
	for _, identify := range k.identities {
		p.pair(identify, func(a, b *T) bool { return identify(a) == identify(b) })
	}
	if k.competes != nil {
		p.unpairDisplaced()
	}

	for i, partner := range p.partnerOfBefore {
		if partner == unpaired {
			removed = append(removed, k.event(EventRemoved, &p.before[i], nil))
		}
	}
	for j, partner := range p.partnerOfAfter {
		switch {
		case partner == unpaired:
			rest = append(rest, k.event(EventAdded, nil, &p.after[j]))
		case unchanged[j] == unpaired && !p.equal(&p.before[partner], &p.after[j]):
			rest = append(rest, k.event(EventChanged, p.comparedPart(&p.before[partner]), p.comparedPart(&p.after[j])))
		}
	}
	return removed, rest
}

func (k *kind[T]) event(eventType EventType, before, after *T) Event {
	event := Event{Type: eventType}
	old, now := k.shared.Sides(&event)
	*old, *now = before, after
	return event
}

func (p *pairing[T]) startPositions(rows []T) []int32 {
	positions := slices.Repeat([]int32{unpaired}, len(rows))
	for i := range rows {
		if p.transient != nil && p.transient(&rows[i]) {
			positions[i] = ignored
		}
	}
	return positions
}

// pair gives each unpaired row of after the first unpaired row of before that
// has its identity and that accept agrees to. Rows are filed by the hash of
// their identity, which takes a tenth of the memory.
func (p *pairing[T]) pair(identify func(*T) identity, accept func(before, after *T) bool) {
	if !slices.Contains(p.partnerOfAfter, unpaired) {
		return
	}
	// Rows with one hash form a chain. Its links are positions plus one, so that 0 ends it.
	first, next := map[uint64]int32{}, make([]int32, len(p.before))
	for i, partner := range slices.Backward(p.partnerOfBefore) {
		if partner == unpaired {
			hash := maphash.Comparable(p.seed, identify(&p.before[i]))
			first[hash], next[i] = int32(i)+1, first[hash]
		}
	}
	for j, partner := range p.partnerOfAfter {
		if partner != unpaired {
			continue
		}
		hash := maphash.Comparable(p.seed, identify(&p.after[j]))
		previous, i := unpaired, first[hash]-1
		for i != unpaired && !accept(&p.before[i], &p.after[j]) {
			previous, i = i, next[i]-1
		}
		switch {
		case i == unpaired:
			continue
		case previous == unpaired:
			first[hash] = next[i]
		default:
			next[previous] = next[i]
		}
		p.partnerOfBefore[i], p.partnerOfAfter[j] = int32(j), i
	}
}

func (p *pairing[T]) equal(before, after *T) bool {
	p.scratch = [2]T{*before, *after}
	a, b := &p.scratch[0], &p.scratch[1]
	if p.common.Valid {
		p.trim(a, p.common.Value)
		p.trim(b, p.common.Value)
	}
	return p.differingFields(a, b) == nil
}

// comparedPart returns the row, or a copy without what only one snapshot holds.
func (p *pairing[T]) comparedPart(r *T) *T {
	if !p.common.Valid {
		return r
	}
	trimmed := new(*r)
	p.trim(trimmed, p.common.Value)
	return trimmed
}
