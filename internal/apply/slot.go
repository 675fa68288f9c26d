package apply

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
)

// held is a row of the host.
type held[T core.Row] struct {
	row     *T
	owner   owner
	verdict verdict
	// isPaired is set if a wish stands for it, and isSurplus if it should go.
	isPaired, isSurplus bool
}

// pair is a wish with the row of the host that it stands for, if any.
type pair[T core.Row] struct {
	*wish[T]
	// partner is a position in the slot's rows, or -1.
	partner int
	// target is the row to write, or nil if the partner is as wished.
	target *T
}

// slot is the rows of a host and of a goal that may be versions of each other.
type slot[T core.Row] struct {
	*comparison
	table *table[T]
	pairs []pair[T]
	rows  []held[T]
}

func (t *table[T]) compare(c *comparison) {
	if c.view.asked.Objects&t.kind.Object() == 0 {
		return
	}
	verdicts := t.Prepare(c, t)
	slots := make([]slot[T], 0, len(t.wishes))
	positions := make(map[row.Key]int, len(t.wishes))
	slotOf := func(key row.Key) *slot[T] {
		position, known := positions[key]
		if !known {
			position, positions[key] = len(slots), len(slots)
			slots = append(slots, slot[T]{comparison: c, table: t})
		}
		return &slots[position]
	}
	for i := range t.wishes {
		if w := &t.wishes[i]; !w.optional || c.canHold(t.kind.Object(), func(accept func(int) bool) bool { return t.isOnAny(&w.row, accept) }) {
			s := slotOf(t.Slot(&w.row))
			s.pairs = append(s.pairs, pair[T]{wish: w, partner: -1})
		}
	}
	rows := *t.kind.Rows(c.view.Snapshot)
	all := make([]held[T], len(rows))
	for i := range rows {
		h := &all[i]
		*h = held[T]{row: &rows[i], owner: t.OwnerOf(&rows[i], c.view.link), verdict: verdicts[&rows[i]]}
		h.isSurplus = h.owner != learned && h.verdict != spared && t.removable(h.row, h.owner)
		if h.isSurplus {
			slotOf(t.Slot(h.row))
		}
	}
	t.unplanned = nil
	for _, h := range all {
		// A link that is made anew has lost its rows by the time that they are written.
		isGone := len(c.doomed) > 0 && t.isOnAny(h.row, func(id int) bool { return c.link(id) == nil })
		position, isShared := positions[t.Slot(h.row)]
		switch {
		case h.owner == learned:
		case isShared && !isGone:
			slots[position].rows = append(slots[position].rows, h)
		case !h.isSurplus && (!isShared || len(slots[position].pairs) == 0):
			t.leave(c, &h)
		case h.isSurplus: // a route may lose only one hop with the link, and the rest must still go
			c.effects.add(&effect{object: t.kind.Object(), key: t.Family(h.row), owner: h.owner})
		}
	}
	for i := range slots {
		if slots[i].match() {
			t.AddOps(&slots[i])
		}
	}
}

// canHold reports whether a row can be put back on its links.
func (c *comparison) canHold(object core.Objects, isOnAny func(func(int) bool) bool) bool {
	needsUp := c.kernel.DownDropsRoutes && object&(core.RouteObjects|core.NextHopObjects) != 0
	return !isOnAny(func(id int) bool { return c.link(id) == nil || needsUp && !isUp(c.link(id)) })
}

// leave notes a row that stays as it is, though no wish is for it.
func (t *table[T]) leave(c *comparison, h *held[T]) {
	c.need(h.row)
	if !t.isFixed && h.owner <= daemon {
		t.unplanned = append(t.unplanned, h.row)
	}
}

// need notes the next-hop object that a row refers to.
func (c *comparison) need(r any) {
	switch r := r.(type) {
	case *core.Route:
		c.neededObjects[r.ID] = true
	case *core.ForwardingEntry:
		c.neededObjects[r.NextHopID] = true
	}
}

func (t *table[T]) isAsWished(have, target *T) bool {
	old, now := t.Essence(have), t.Essence(target)
	// Most rows are equal, and this tells so ten times as fast.
	if t.isComparable && any(old) == any(now) {
		return true
	}
	return core.Delta[T]{Old: new(old), New: new(now)}.Fields() == nil
}

// match pairs the wishes with the rows, and reports whether there may be work.
func (s *slot[T]) match() (differs bool) {
	t := s.table
	s.pairUp(func(p *pair[T], h *held[T]) bool {
		t.candidate = t.Merge(h.row, p.wish)
		return t.isAsWished(h.row, &t.candidate)
	})
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.partner < 0 {
			p.target = &p.row
		}
	}
	for _, closely := range [...]bool{true, false} {
		s.pairUp(func(p *pair[T], h *held[T]) bool {
			mayChange := h.owner == operator || h.owner == daemon && (s.managed || p.owner == daemon) || h.isSurplus
			mayRewrite := !p.optional && (t.rewritten == nil || t.rewritten.touches(t.kind.Object(), t.Family(h.row)))
			return mayChange && (closely || mayRewrite) && t.Succeeds(&p.row, h.row, closely)
		})
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.partner >= 0 {
			merged := t.Merge(s.rows[p.partner].row, p.wish)
			if p.target != nil || s.rows[p.partner].verdict == displaced {
				p.target = new(merged)
			}
			// What the file leaves alone must come back too, if the kernel drops the row.
			if !t.isFixed {
				p.row, p.given = merged, given{}
			}
		}
		s.need(&p.row)
		differs = differs || p.target != nil || i > 0
	}
	for i := range s.rows {
		h := &s.rows[i]
		h.isSurplus = h.isSurplus && !h.isPaired
		if !h.isPaired && !h.isSurplus {
			t.leave(s.comparison, h)
		}
		differs = differs || h.isSurplus
	}
	return differs
}

func (s *slot[T]) pairUp(accept func(*pair[T], *held[T]) bool) {
	free := 0
	for i := range s.pairs {
		for free < len(s.rows) && s.rows[free].isPaired {
			free++
		}
		for j := free; j < len(s.rows) && s.pairs[i].partner < 0; j++ {
			if !s.rows[j].isPaired && accept(&s.pairs[i], &s.rows[j]) {
				s.pairs[i].partner, s.rows[j].isPaired = j, true
			}
		}
	}
}

func (s *slot[T]) step(eventType core.EventType, old, now *T) *Step {
	delta, t := core.Delta[T]{Old: old, New: now}, s.table
	return &Step{Event: t.kind.Event(eventType, delta), subject: func() string { return t.Describe(delta.Row()) }}
}

// stepOf shows of a changed row only what can be configured.
func (s *slot[T]) stepOf(p *pair[T]) *Step {
	if p.partner < 0 {
		return s.step(core.EventAdded, nil, p.target)
	}
	return s.step(core.EventChanged, new(s.table.Essence(s.rows[p.partner].row)), new(s.table.Essence(p.target)))
}

// operation returns one that writes or removes the row, which change gets with the kernel's indexes.
func (s *slot[T]) operation(at stage, step *Step, r *T, whose owner, change func(T) core.Change) op {
	inKernel := *r
	s.table.kind.Renumber(&inKernel, s.index)
	o := op{stage: at, step: step, change: change(inKernel), effect: effect{object: s.table.kind.Object(), key: s.table.Family(r), owner: whose}}
	s.table.eachLink(r, func(id int) { o.effect.link = id })
	return o
}

func (s *slot[T]) put(at stage, step *Step, p *pair[T], change func(T) core.Change) op {
	o := s.operation(at, step, p.target, p.owner, change)
	o.optional = p.optional
	return o
}

func (s *slot[T]) remove(at stage, step *Step, h *held[T], change func(T) core.Change) op {
	if step == nil {
		step = s.step(core.EventRemoved, h.row, nil)
	}
	return s.operation(at, step, h.row, h.owner, change)
}

// isTaken reports whether a wish must give way to a row that may not be changed, in a slot that holds only one.
func (s *slot[T]) isTaken(p *pair[T]) bool {
	at := slices.IndexFunc(s.rows, func(h held[T]) bool { return !h.isSurplus && !h.isPaired })
	if p.partner >= 0 || at < 0 {
		return false
	}
	if !p.optional {
		s.spared = append(s.spared, s.table.Describe(s.rows[at].row)+" is not changed, as a daemon or the kernel keeps it, or it expires")
	}
	return true
}

// reorder is for a slot in which the kernel adds each row after the others. It
// gives a target to each wish that must be added again to get its place, and
// reports whether the surplus rows must go first. shadows tells whether the
// deletion of one row would hit another that comes before it.
func (s *slot[T]) reorder(staysInPlace func(*pair[T]) bool, shadows func(deleted, earlier *T) bool) (clearsFirst bool) {
	last, isBroken := -1, false
	for i := range s.pairs {
		p := &s.pairs[i]
		switch {
		case p.optional && p.target == nil:
			continue
		case !isBroken && p.target != nil && staysInPlace(p):
		case p.target != nil:
			isBroken = true
		case s.ordered && (isBroken || p.partner < last):
			isBroken, p.target = true, new(s.table.Merge(s.rows[p.partner].row, p.wish))
		}
		last = max(last, p.partner)
	}
	goes := make([]bool, len(s.rows))
	for j, h := range s.rows {
		goes[j] = h.isSurplus
	}
	for i := range s.pairs {
		if p := &s.pairs[i]; p.partner >= 0 && p.target != nil && !staysInPlace(p) {
			goes[p.partner] = true
		}
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target != nil {
			continue
		}
		for j := p.partner + 1; j < len(s.rows) && !clearsFirst; j++ {
			clearsFirst = goes[j] && shadows(s.rows[j].row, s.rows[p.partner].row)
		}
		if clearsFirst {
			p.target = new(s.table.Merge(s.rows[p.partner].row, p.wish))
		}
	}
	return clearsFirst
}
