package mirror

import (
	"iter"
	"reflect"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// rows lists the copy in order. A row lasts until the next.
func (c *copyOf[T]) rows(yield func(*T) bool) {
	spare := new(T)
	for _, id := range c.kept.inOrder() {
		if !yield(c.kept.get(id, spare)) {
			return
		}
	}
}

func (c *copyOf[T]) values() iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) {
		c.rows(func(r *T) bool { return yield(reflect.ValueOf(r).Elem()) })
	}
}

func (c *copyOf[T]) fill(s *core.Snapshot) {
	rows := make([]T, 0, c.kept.size)
	for r := range c.rows {
		rows = append(rows, *r)
	}
	*c.Rows(s) = rows
}

func (c *copyOf[T]) present(emit func(core.Event)) {
	for _, id := range c.kept.inOrder() {
		emit(c.Event(core.EventPresent, core.Delta[T]{New: c.kept.row(id)}))
	}
}

// overhear returns the event that a notice stands for by itself, or nil. The event
// is made later, as the links may not have been read yet.
func (c *copyOf[T]) overhear(n *backend.Notice) func() core.Event {
	r := c.inNotice(n)
	if r == nil || !c.holds(r) {
		return nil
	}
	r, deleted, named := c.namer.named(r, c.m.links), n.Action == backend.Delete, c.m.copies[0].status().loaded
	return func() core.Event {
		if !named {
			r = c.namer.named(r, c.m.links)
		}
		if deleted {
			return c.Event(core.EventRemoved, core.Delta[T]{Old: r})
		}
		return c.Event(core.EventAdded, core.Delta[T]{New: r})
	}
}
