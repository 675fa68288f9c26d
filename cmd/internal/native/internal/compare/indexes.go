package compare

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// renumbering holds the indexes that change.
type renumbering map[int]int

func (r renumbering) of(index int) int {
	if to, moves := r[index]; moves {
		return to
	}
	return index
}

// matchIndexes gives equal names equal indexes. A link whose name is gone keeps
// its index, as it may have been renamed, unless another has taken that.
func matchIndexes(before, after []core.Link) renumbering {
	byName, highest := make(map[string]int, len(after)), 0
	for i := range after {
		byName[after[i].Name], highest = after[i].Index, max(highest, after[i].Index)
	}
	moves, matched, claimed := renumbering{}, map[int]bool{}, map[int]bool{}
	for i := range before {
		old := before[i].Index
		highest = max(highest, old)
		now, found := byName[before[i].Name]
		if !found || claimed[now] {
			continue
		}
		matched[old], claimed[now] = true, true
		if now != old {
			moves[old] = now
		}
	}
	for i := range before {
		if old := before[i].Index; !matched[old] && claimed[old] {
			highest++
			moves[old] = highest
		}
	}
	return moves
}

// matchForeignParents renumbers what refers to other namespaces. A snapshot
// knows such a namespace by a number, and a link in it by an index, and a reboot
// changes both. So any new numbers pass, if they keep apart what was apart and
// together what was together.
func (c *Comparison) matchForeignParents(before []core.Link) {
	type foreignLink struct {
		namespace int32
		index     int
	}
	var namespaces oneToOne[int32]
	var parents oneToOne[foreignLink]
	for i := range before {
		old, now := &before[i], c.links[before[i].Index]
		if now == nil || !old.ParentNamespaceID.Valid || !now.ParentNamespaceID.Valid || old.ParentNamespace != now.ParentNamespace {
			continue
		}
		oldID, newID := old.ParentNamespaceID.Value, now.ParentNamespaceID.Value
		if !namespaces.pair(oldID, newID) {
			continue
		}
		sameIndex := func(was, is int) bool {
			return (was == 0) == (is == 0) && parents.pair(foreignLink{oldID, was}, foreignLink{newID, is})
		}
		c.storedLinks[old.Index] = *old
		old.ParentNamespaceID = now.ParentNamespaceID
		if sameIndex(old.Parent.Value, now.Parent.Value) {
			old.Parent.Value = now.Parent.Value
		}
		matchForeignSettings(old, now, sameIndex)
	}
}

// matchForeignSettings is for a tunnel that was moved here from the namespace of its underlay.
func matchForeignSettings(old, now *core.Link, sameIndex func(was, is int) bool) {
	if old.Details == nil || now.Details == nil {
		return
	}
	details := *old.Details
	details.Kind = slices.Clone(details.Kind)
	for i, was := range details.Kind {
		definition := setting.Group{Place: setting.OfKind, Kind: old.Kind}.Find(was.Name)
		is, found := now.Details.Kind.Lookup(was.Name)
		if found && definition != nil && definition.Type == setting.LinkIndex && sameIndex(int(was.Number), int(is.Number)) {
			details.Kind[i] = is
		}
	}
	old.Details = &details
}

// oneToOne pairs each old value with one new value. Its zero value is ready.
type oneToOne[T comparable] struct {
	newOf map[T]T
	taken map[T]bool
}

// pair reports whether the two belong together, which they do if both are free.
func (o *oneToOne[T]) pair(old, now T) bool {
	if partner, paired := o.newOf[old]; paired || o.taken[now] {
		return paired && partner == now
	}
	if o.newOf == nil {
		o.newOf, o.taken = map[T]T{}, map[T]bool{}
	}
	o.newOf[old], o.taken[now] = now, true
	return true
}
