// Package compare is core.Diff as an operator wants it. A link is known by its
// name before its index, which a reboot may change, and a neighbour that has
// only aged is no difference.
package compare

import (
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/routestore"
)

// Comparison is the differences between two snapshots.
type Comparison struct {
	// Events number the links of both sides as the later snapshot does.
	Events []core.Event

	// links holds the later snapshot's links, and those that only the earlier has.
	links map[int]*core.Link
	// storedIndexes and storedLinks undo the renumbering, by a link's new index.
	storedIndexes renumbering
	storedLinks   map[int]core.Link
}

// Compact is Snapshots for two whose routes are in stores. Only the routes that
// differ are ever unpacked; it leaves those in the snapshots.
func Compact(before, after *core.Snapshot, oldRoutes, newRoutes *routestore.Store) *Comparison {
	moves := matchIndexes(before.Links, after.Links)
	if before.Contents.Has(core.RouteObjects) && after.Contents.Has(core.RouteObjects) {
		before.Routes, after.Routes = routestore.Differing(oldRoutes, newRoutes, func(old, now *core.Route) bool {
			kind.Routes.Renumber(old, moves.of)
			return core.Delta[core.Route]{Old: old, New: now}.Fields() == nil
		})
	}
	return Snapshots(before, after)
}

// Snapshots compares two snapshots. It renumbers the rows of before in place.
func Snapshots(before, after *core.Snapshot) *Comparison {
	c := &Comparison{links: map[int]*core.Link{}, storedIndexes: renumbering{}, storedLinks: map[int]core.Link{}}
	if moves := matchIndexes(before.Links, after.Links); len(moves) > 0 {
		for old, now := range moves {
			c.storedIndexes[now] = old
		}
		for _, k := range &kind.All {
			k.RenumberAll(before, moves.of)
		}
	}
	for i := range after.Links {
		c.links[after.Links[i].Index] = &after.Links[i]
	}
	c.matchForeignParents(before.Links)
	oldMACs := make(map[int]core.HardwareAddr, len(before.Links))
	for i := range before.Links {
		link := &before.Links[i]
		oldMACs[link.Index] = link.HardwareAddr
		if c.links[link.Index] == nil {
			c.links[link.Index] = link
		}
	}
	oldMAC := func(index int) core.HardwareAddr { return oldMACs[index] }
	newMAC := func(index int) core.HardwareAddr { return c.Link(index).HardwareAddr }
	c.Events = slices.DeleteFunc(core.Diff(before, after), func(e core.Event) bool {
		d := e.Neighbor
		return e.Object() == core.NeighborObjects && (onlyAged(d) || !stations.IsOne(d.Old, oldMAC) && !stations.IsOne(d.New, newMAC))
	})
	return c
}

// Link returns the link that an index in Events stands for, or an empty one.
func (c *Comparison) Link(index int) *core.Link {
	if link := c.links[index]; link != nil {
		return link
	}
	return new(core.Link)
}

// AsStored returns one of Events with the indexes that its old row was stored with.
func (c *Comparison) AsStored(e core.Event) core.Event {
	if old := e.Link.Old; old != nil {
		if stored, edited := c.storedLinks[old.Index]; edited {
			e.Link.Old = &stored
		}
	}
	if len(c.storedIndexes) > 0 {
		kind.RenumberOld(&e, c.storedIndexes.of)
	}
	return e
}

// onlyAged reports a step in the cycle that timers drive a working entry through.
func onlyAged(d core.Delta[core.Neighbor]) bool {
	const cycle = core.NeighborReachable | core.NeighborStale | core.NeighborDelay | core.NeighborProbe
	if d.Old == nil || d.New == nil {
		return false
	}
	aged := *d.Old
	if aged.State&cycle != 0 && d.New.State&cycle != 0 {
		aged.State = d.New.State
	}
	if aged.Discovery&cycle != 0 && d.New.Discovery&cycle != 0 {
		aged.Discovery = d.New.Discovery
	}
	return core.Delta[core.Neighbor]{Old: &aged, New: d.New}.Fields() == nil
}
