package mirror

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// view is the backend.Table through which a table is changed. It names each row,
// keeps out those that are not selected, and tells the copy or the scan.
type view[T core.Row] struct {
	*table[T]
	copy *copyOf[T]
	// scan is set if the table is the result of one, and not the copy's own.
	scan *scan[T]
}

func (v *view[T]) Find(r *T) rowID                { return v.find(r, nil) }
func (v *view[T]) WithKeyOf(r *T) []rowID         { return v.withKeyOf(r) }
func (v *view[T]) Tagged(tag backend.Tag) []rowID { return v.tagged(tag) }
func (v *view[T]) HasTagged(tag backend.Tag) bool { return len(v.byTag(tag)) > 0 }
func (v *view[T]) Row(id rowID) *T                { return v.row(id) }

func (v *view[T]) Add(r *T)           { v.put(noRow, r, v.orderAt(r, v.last+1)) }
func (v *view[T]) AddFirst(r *T)      { v.put(noRow, r, v.orderAt(r, v.first-1)) }
func (v *view[T]) Set(id rowID, r *T) { v.put(id, r, 0) }

// put replaces a row, or for noRow adds one at order.
func (v *view[T]) put(id rowID, r *T, order int64) {
	c := v.copy
	r = c.namer.named(r, c.m.links)
	if missing := c.namer.missing; missing != 0 {
		// The link has just gone, or is yet to be announced.
		c.m.markStale(core.LinkObjects|c.Object(), missing, backend.Outdated)
	}
	if c.namer.missing != 0 || !c.holds(r) {
		v.Remove(id)
		return
	}
	var old *T
	if id == noRow {
		id = v.add(r, order)
	} else {
		old = v.row(id)
		v.set(id, r)
	}
	if v.scan != nil {
		v.scan.forgetPage(id)
	} else {
		c.stored(old, r)
	}
}

func (v *view[T]) Remove(id rowID) {
	switch {
	case id == noRow:
	case v.scan != nil:
		v.scan.removing(id)
		v.remove(id)
	default:
		old := v.row(id)
		v.copy.m.beforeRemoval(old)
		v.remove(id)
		v.copy.tell(old, nil)
	}
}

func (v *view[T]) Reread(link int, why backend.Staleness) { v.copy.stale.add(link, why) }

func (v *view[T]) AwaitsReread(id rowID) bool {
	c := v.copy
	if c.scan != nil || c.stale[everyLink] != 0 {
		return true
	}
	return slices.ContainsFunc(v.copy.linksOf(v.peek(id)), func(link int) bool { return c.stale[link] != 0 })
}

func (v *view[T]) IsDump() bool         { return v.scan != nil }
func (v *view[T]) Partial() bool        { return v.copy.isPartial() }
func (v *view[T]) With() core.LinkParts { return v.copy.m.options.With }

func (v *view[T]) Link(index int) *core.Link { return v.copy.m.links[index] }

func (v *view[T]) NextHopObject(id uint32) *core.NextHopObject {
	if objects := copyIn[core.NextHopObject](v.copy.m); objects != nil {
		if found := objects.kept.Find(&core.NextHopObject{ID: id}); found != noRow {
			return objects.kept.row(found)
		}
	}
	return nil
}

func (v *view[T]) NextHopObjectsTagged(tag backend.Tag) (tagged []*core.NextHopObject) {
	if objects := copyIn[core.NextHopObject](v.copy.m); objects != nil {
		for _, id := range objects.kept.Tagged(tag) {
			tagged = append(tagged, objects.kept.row(id))
		}
	}
	return tagged
}

func (v *view[T]) HasAddress(tag backend.Tag) bool {
	addresses := copyIn[core.Address](v.copy.m)
	return addresses != nil && addresses.kept.HasTagged(tag)
}

// rename brings the rows that refer to a link up to date with it.
func (v *view[T]) rename(link int) {
	for _, id := range v.Tagged(backend.LinkTag(link)) {
		if r := v.row(id); !v.copy.namer.isRight(r, v.copy.m.links) {
			v.Set(id, r)
		}
	}
}

// dropLink removes the rows that cannot outlive a link.
func (v *view[T]) dropLink(link int) {
	for _, id := range v.Tagged(backend.LinkTag(link)) {
		r := v.peek(id)
		if v.outlives != nil && v.outlives(r, link) {
			// A link may follow its parent, or now lead into the namespace that it moved to.
			v.Reread(v.ownLink(r), backend.Unreliable)
			continue
		}
		// A kernel may keep a route's other next hops.
		for _, other := range v.copy.linksOf(r) {
			if other != link && v.ownLink == nil {
				v.Reread(other, backend.Unreliable)
			}
		}
		v.Remove(id)
	}
}

// linksOf returns a list that lasts until its next call.
func (c *copyOf[T]) linksOf(r *T) []int {
	c.foundLinks = c.foundLinks[:0]
	c.Links(r, c.collectLink)
	return c.foundLinks
}

// firstLink is a link whose dump lists the row, or everyLink.
func (c *copyOf[T]) firstLink(r *T) int { return append(c.linksOf(r), everyLink)[0] }

// isOn reports whether a dump of any of the links lists the row.
func (c *copyOf[T]) isOn(r *T, links ...int) bool {
	switch {
	case links[0] == everyLink:
		return true
	case c.ownLink != nil:
		return slices.Contains(links, c.ownLink(r))
	}
	return slices.ContainsFunc(c.linksOf(r), func(link int) bool { return slices.Contains(links, link) })
}
