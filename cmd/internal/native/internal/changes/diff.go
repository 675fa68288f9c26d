package changes

import (
	"slices"

	"github.com/ifkit/ifkit/core"
)

// Diff is core.Diff as an operator wants it. A link is known by its name before
// its index, which a reboot may change, and a neighbour that has only aged is
// no difference. It changes before while it runs.
func Diff(before, after *core.Snapshot) []core.Event {
	forth := matchIndexes(before.Links, after.Links)
	back := make(map[int]int, len(forth))
	for old, now := range forth {
		back[now] = old
	}
	renumber(before, forth)
	events := core.Diff(before, after)
	renumber(before, back) // the events point into it
	return slices.DeleteFunc(events, func(e core.Event) bool {
		return e.Object() == core.NeighborObjects && (OnlyBookkeeping(e.Neighbor) || onlyAged(e.Neighbor))
	})
}

// matchIndexes maps the indexes that must change for equal names to have equal indexes.
func matchIndexes(before, after []core.Link) map[int]int {
	byName := make(map[string]int, len(after))
	for i := range after {
		byName[after[i].Name] = after[i].Index
	}
	moves, matched, claimed := map[int]int{}, map[int]bool{}, map[int]bool{}
	for i := range before {
		if index, ok := byName[before[i].Name]; ok && !claimed[index] {
			if matched[before[i].Index], claimed[index] = true, true; index != before[i].Index {
				moves[before[i].Index] = index
			}
		}
	}
	for i := range before {
		if index := before[i].Index; !matched[index] && claimed[index] {
			moves[index] = -index
		}
	}
	return moves
}

func renumber(s *core.Snapshot, moves map[int]int) {
	if len(moves) == 0 {
		return
	}
	move := func(index *int) {
		if to, ok := moves[*index]; ok {
			*index = to
		}
	}
	for i := range s.Links {
		link := &s.Links[i]
		move(&link.Index)
		move(&link.Master)
		if !link.ParentNamespaceID.Valid {
			move(&link.Parent.Value)
		}
	}
	for i := range s.Addresses {
		move(&s.Addresses[i].LinkIndex)
	}
	for i := range s.Neighbors {
		move(&s.Neighbors[i].LinkIndex)
	}
	for i := range s.Routes {
		move(&s.Routes[i].LinkIndex)
		for j := range s.Routes[i].Multipath {
			move(&s.Routes[i].Multipath[j].LinkIndex)
		}
	}
}

// OnlyBookkeeping reports whether neither side of a change stands for another host.
func OnlyBookkeeping(d core.Delta[core.Neighbor]) bool {
	return (d.Old == nil || IsBookkeeping(d.Old)) && (d.New == nil || IsBookkeeping(d.New))
}

// onlyAged reports a step in the cycle that timers drive a working entry through.
func onlyAged(d core.Delta[core.Neighbor]) bool {
	const cycle = core.NeighborReachable | core.NeighborStale | core.NeighborDelay | core.NeighborProbe
	if d.Old == nil || d.New == nil {
		return false
	}
	aged := *d.Old
	aged.LinkIndex = d.New.LinkIndex
	if aged.State&cycle != 0 && d.New.State&cycle != 0 {
		aged.State = d.New.State
	}
	if aged.Discovery&cycle != 0 && d.New.Discovery&cycle != 0 {
		aged.Discovery = d.New.Discovery
	}
	return core.Delta[core.Neighbor]{Old: &aged, New: d.New}.Fields() == nil
}
