package mirror

import (
	"context"
	"iter"
	"reflect"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/mirror/follow"
)

// anyCopy is a copyOf whose type of row does not matter.
type anyCopy interface {
	Object() core.Objects
	Names() (singular, plural string)
	status() *copyStatus
	count() int
	buildIndexes()
	needsNextHopObjects() bool

	// refresh reads the rows on the links, and merges them into the copy.
	refresh(ctx context.Context, links []int) error
	isAbout(*backend.Notice) bool
	beforeNotices(about core.Objects)
	applyNotice(*backend.Notice)
	afterLink(old, now *core.Link)
	afterNextHopObject(old, now *core.NextHopObject)
	afterAddress(backend.Action, *core.Address)

	fill(*core.Snapshot)
	values() iter.Seq[reflect.Value]
	present(emit func(core.Event))
	overhear(*backend.Notice) func() core.Event
	// startAfresh empties the copy. What it returns compares the rows that the copy
	// had with those that it has when that is called.
	startAfresh() func() difference
}

// copyStatus is the part of a copy that does not depend on its type of row.
type copyStatus struct {
	stale staleLinks
	// loaded is set once the table has been read.
	loaded bool
	// hinted is set if the kernel asked for the next reading, so that what this finds
	// counts as announced.
	hinted bool
	// polling is set while the table is read although nothing is known to be stale.
	polling bool
}

// copyOf is the mirror's copy of one kind of row.
type copyOf[T core.Row] struct {
	*source[T]
	copyStatus
	m     *mirror
	namer *namer[T]
	kept  *view[T]
	// scan is the reading that is under way, if any.
	scan *scan[T]
	// early gives the result of an early scan, if one was started and is complete.
	early <-chan *scan[T]
	// notice is the one being applied, and merging is set while a hinted reading is.
	notice  *backend.Notice
	merging bool
	// collectLink appends to foundLinks. It is made once, as a closure for each row would be garbage.
	collectLink func(*int, *string)
	foundLinks  []int
}

func copyFrom[T core.Row](m *mirror, k kind.Of[T], treatment backend.Treatment[T], s source[T]) *copyOf[T] {
	s.Of, s.Treatment = k, treatment
	if s.Apply == nil {
		s.Apply = follow.Whole[T]
	}
	if _, paged := m.backend.(backend.Pager); !paged || s.sections == nil {
		s.sections, s.sectionOf = []section{{}}, nil
	}
	c := &copyOf[T]{source: &s, m: m, namer: newNamer(&s)}
	c.collectLink = func(index *int, _ *string) { c.foundLinks = append(c.foundLinks, *index) }
	c.startAfresh()
	return c
}

// copyIn returns nil if the mirror does not hold the kind.
func copyIn[T core.Row](m *mirror) *copyOf[T] {
	for _, candidate := range m.copies {
		if c, ok := candidate.(*copyOf[T]); ok {
			return c
		}
	}
	return nil
}

func (c *copyOf[T]) startAfresh() func() difference {
	before := c.kept
	c.kept = &view[T]{table: newTable(c.source), copy: c}
	c.copyStatus = copyStatus{stale: staleLinks{everyLink: backend.Unreliable}}
	if before != nil {
		before.tags = nil
	}
	return func() difference { return c.differenceFrom(before.table) }
}

func (c *copyOf[T]) status() *copyStatus            { return &c.copyStatus }
func (c *copyOf[T]) count() int                     { return c.kept.size }
func (c *copyOf[T]) needsNextHopObjects() bool      { return c.AfterNextHopObject != nil }
func (c *copyOf[T]) isAbout(n *backend.Notice) bool { return c.inNotice(n) != nil }

func (c *copyOf[T]) buildIndexes() {
	c.kept.byKey()
	c.kept.byTag(0)
}

// heldWhole are the kinds that other rows depend on, whatever a watch selects.
const heldWhole = core.LinkObjects | core.NextHopObjects

func (c *copyOf[T]) holds(r *T) bool { return c.Object()&heldWhole != 0 || c.selects(&c.m.options, r) }

func (c *copyOf[T]) isPartial() bool { return c.Object()&heldWhole == 0 && c.m.options.LinkIndex != 0 }

// causes returns the kinds whose changes can add or remove rows of this one.
func (c *copyOf[T]) causes() core.Objects {
	causes := c.Object() | core.LinkObjects
	if c.AfterAddress != nil {
		causes |= core.AddressObjects
	}
	if c.AfterNextHopObject != nil {
		causes |= core.NextHopObjects
	}
	return causes
}

// eachView makes a change to the result of a scan as well as to the copy.
func (c *copyOf[T]) eachView(change func(*view[T])) {
	if c.scan != nil {
		change(c.scan.fresh)
	}
	if c.loaded {
		change(c.kept)
	}
}

func (c *copyOf[T]) beforeNotices(about core.Objects) {
	if c.scan != nil && about&c.causes() != 0 {
		c.scan.dropRepeats()
	}
}

func (c *copyOf[T]) applyNotice(n *backend.Notice) {
	r := c.inNotice(n)
	if r == nil {
		return
	}
	r = c.namer.named(r, c.m.links)
	if c.scan != nil && n.Action == backend.Replace {
		c.scan.replacing(r)
	}
	c.notice = n
	c.eachView(func(v *view[T]) { c.Apply(v, n, r) })
	c.notice = nil
}

func (c *copyOf[T]) afterLink(old, now *core.Link) {
	c.eachView(func(v *view[T]) {
		if now != nil && c.showsChange(old, now) {
			v.rename(now.Index)
		}
		if c.AfterLink != nil {
			c.AfterLink(v, old, now)
		}
		if now == nil {
			v.dropLink(old.Index)
		}
	})
}

// showsChange reports whether rows that refer to the link may read differently now.
func (c *copyOf[T]) showsChange(old, now *core.Link) bool {
	if old == nil {
		return c.outlives != nil // no other row is held before its link
	}
	return old.Name != now.Name || c.describe != nil && (old.Type != now.Type || (old.Flags^now.Flags)&core.LinkUp != 0)
}

func (c *copyOf[T]) afterNextHopObject(old, now *core.NextHopObject) {
	if c.AfterNextHopObject != nil {
		c.eachView(func(v *view[T]) { c.AfterNextHopObject(v, old, now) })
	}
}

func (c *copyOf[T]) afterAddress(action backend.Action, a *core.Address) {
	if c.AfterAddress != nil {
		c.eachView(func(v *view[T]) { c.AfterAddress(v, action, a) })
	}
}

// stored reports a row that was added or replaced, and then its consequences.
func (c *copyOf[T]) stored(old, now *T) {
	c.tell(old, now)
	c.m.afterStoring(old, now)
}

// tell reports a change to the watch, if there is one.
func (c *copyOf[T]) tell(old, now *T) {
	if c.m.report == nil {
		return
	}
	announced := c.merging
	if n := c.notice; n != nil {
		r := core.Delta[T]{Old: old, New: now}.Row()
		announced = c.Key(r) == c.Key(c.inNotice(n)) && (now != nil || !n.Created)
	}
	c.emitChange(c.m.report, old, now, !announced)
}

// emitChange does nothing if the rows differ only in counters and timers.
func (c *copyOf[T]) emitChange(emit func(core.Event), old, now *T, inferred bool) {
	delta, eventType := core.Delta[T]{Old: old, New: now}, core.EventChanged
	switch {
	case old == nil:
		eventType = core.EventAdded
	case now == nil:
		eventType = core.EventRemoved
	case delta.Fields() == nil:
		return
	}
	event := c.Event(eventType, delta)
	event.Inferred = inferred
	emit(event)
}
