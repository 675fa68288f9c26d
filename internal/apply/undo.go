package apply

import (
	"context"
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// HasWritten reports whether the plan may have changed the host.
func (p *Plan) HasWritten() bool {
	done := &p.forward.done
	return len(done.rows)+len(done.changed)+len(done.created) > 0
}

// Undo puts back what Start and Finish changed, with what the kernel changed in
// consequence, and leaves what others did elsewhere meanwhile. It does all that
// it can, and then reads the host again and returns what is still not as it was.
func (p *Plan) Undo(ctx context.Context) (left []string) {
	if !p.HasWritten() {
		return nil
	}
	done := p.forward.done.reach(p.before)
	now, err := p.read(ctx, core.SnapshotOptions{Objects: everything.Objects, With: everything.With | p.before.asked.With})
	if err != nil {
		return []string{"nothing was undone: " + err.Error()}
	}
	g := p.newGoal()
	g.ordered = true
	for id := range done.created {
		if now.links[id] != nil {
			g.doomed[id] = &doom{index: now.indexes[id], inTheWay: true}
		}
	}
	for _, t := range g.tables {
		t.restore(p.before, done)
	}
	first := g.compare(now)
	first.spared = nil
	g.fix(first)
	back := newRun(g, first)
	back.persists = true
	err = back.converge(ctx, stageLast+1)
	if err == nil && len(back.abandoned) > 0 { // a later change may have made one possible
		clear(back.abandoned)
		err = back.converge(ctx, stageLast+1)
	}
	if err != nil {
		return []string{"the undoing stopped before its end: " + err.Error()}
	}
	for i := range back.next.ops {
		if err := back.abandoned[back.next.ops[i].text()]; err != nil {
			left = append(left, "cannot "+err.Error())
		}
	}
	left = append(left, back.next.spared...)
	for _, t := range g.tables {
		left = append(left, t.unlearned(p.before, back.next.view, done)...)
	}
	for i := range p.before.Links {
		if link := &p.before.Links[i]; done.deleted[link.Index] {
			left = append(left, fmt.Sprintf("link %q was deleted, which lost %s", link.Name, lossOf(link)))
		}
	}
	return slices.Compact(left)
}
