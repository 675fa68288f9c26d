// Package apply makes a host match a file, and puts it back.
//
// A file becomes a goal: the rows that should be there, and which others may be
// removed. Comparing the goal with a reading of the host gives operations. They
// run in rounds, each followed by a new reading, until none is left. So the
// engine need not predict what a kernel does by itself, such as dropping the
// routes of a link that went down: the next round sees it. Undoing is the same
// loop, with the first reading as its goal.
package apply

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Host is what a plan needs of an ifkit.Host.
type Host interface {
	System() core.System
	MainTable() uint32
	Snapshot(context.Context, core.SnapshotOptions) (*core.Snapshot, error)
	ApplyAll(context.Context, ...core.Change) []*core.ChangeError
}

// Options has the fields of ifkit.PlanOptions.
type Options struct {
	Links                      []string
	Prune, PruneRules, Managed bool
}

// Step is one row's change. A link that is still to be made has the index 0.
type Step struct {
	core.Event
	// Anew is set if the row is removed and made again.
	Anew bool
	// Loses says what the step destroys for good, if anything.
	Loses string
	// Last is set if the step waits for Finish.
	Last bool
	// subject names the row in errors.
	subject func() string
}

func (s *Step) String() string {
	verb := map[core.EventType]string{core.EventAdded: "add ", core.EventChanged: "change ", core.EventRemoved: "remove "}[s.Type]
	return verb + s.subject()
}

// Plan is the way from one reading of a host to a file. It is not safe for concurrent use.
type Plan struct {
	Steps []Step
	// Warnings says what the plan leaves out. Running it may add to them.
	Warnings []string
	// Progress, if set, is called as changes are made.
	Progress func(done, total int)

	host    Host
	kernel  *backend.Writes
	ids     *ids
	before  *view
	forward *run
}

// Make reads the host, and checks the whole file. It changes nothing.
func Make(ctx context.Context, host Host, behavior *backend.Behavior, file *File, options Options) (*Plan, error) {
	switch {
	case behavior.Writes == nil:
		return nil, &core.Error{Op: "plan changes", Reason: "ifkit cannot change this system", Err: errors.ErrUnsupported}
	case file.whole && file.rows.System != host.System():
		return nil, file.errorf("the snapshot is of %.20q, and the host runs %s", file.rows.System, host.System())
	case file.whole && !file.rows.Consistent && options.Prune:
		return nil, file.errorf("the snapshot is not consistent, so it may lack rows that would be pruned")
	}
	// Most plans need little of the host. One that may make the kernel drop rows
	// needs all of them, to put them back.
	reading := file.needs(options)
	reading.With |= behavior.RelativesNeed | behavior.DescriptionNeeds
	for {
		p := &Plan{host: host, kernel: behavior.Writes(), Warnings: slices.Clone(file.warnings)}
		var err error
		p.before, err = p.read(ctx, reading)
		if err != nil {
			return nil, err
		}
		g, err := p.resolve(file, behavior, options)
		if err != nil {
			return nil, err
		}
		first := g.compare(p.before)
		more := reading
		if len(first.effects.changed) > 0 {
			more.With |= everything.With
		}
		if first.effects.dropsRows() {
			more.Objects = everything.Objects
		}
		if more == reading {
			return p, p.adopt(g, first, file)
		}
		reading = more
	}
}

var everything = core.SnapshotOptions{Objects: core.AllObjects, With: core.WithDetails | core.WithBridgeVLANs}

func (f *File) needs(options Options) core.SnapshotOptions {
	needs := core.SnapshotOptions{Objects: f.has | core.LinkObjects}
	if options.Prune || f.has&core.ForwardingObjects != 0 {
		needs.With = core.WithDetails
	}
	for i := range f.rows.Links {
		if details := f.rows.Links[i].Details; details != nil {
			needs.With |= core.WithDetails
			if f.statesVLANs(i) {
				needs.With |= core.WithBridgeVLANs
			}
		}
	}
	for i := range f.rows.Routes {
		if f.rows.Routes[i].PreferredSource.Is6() {
			needs.Objects |= core.AddressObjects
		}
		if f.rows.Routes[i].ID != 0 {
			needs.Objects |= core.NextHopObjects
		}
	}
	return needs
}

// adopt makes the first comparison the plan.
func (p *Plan) adopt(g *goal, first *comparison, file *File) error {
	listed := map[*Step]bool{}
	for i := range first.ops {
		o := &first.ops[i]
		if err := o.validate(); err != nil {
			return file.errorf("cannot %v: %v", o.step, err)
		}
		if !listed[o.step] {
			listed[o.step] = true
			o.step.Last = o.stage == stageLast
			step := *o.step
			for _, t := range g.tables {
				t.withoutNewIDs(&step.Event)
			}
			p.Steps = append(p.Steps, step)
		}
	}
	g.fix(first)
	p.forward = newRun(g, first)
	return nil
}

func (p *Plan) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

// LinkName names the link with an index in the steps, or returns "".
func (p *Plan) LinkName(index int) string { return p.ids.names[index] }

// Start takes the steps that are not Last. After an error the caller should Undo.
func (p *Plan) Start(ctx context.Context) error { return p.forward.converge(ctx, stageLast) }

// Finish takes the other steps, after Start. After an error the caller should Undo.
func (p *Plan) Finish(ctx context.Context) error {
	if !slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Last }) {
		return nil
	}
	p.forward.next = nil // much time may have passed
	return p.forward.converge(ctx, stageLast+1)
}

// HasStepsOf reports whether two plans would make the same writes.
func (p *Plan) HasStepsOf(other *Plan) bool {
	return slices.EqualFunc(p.forward.next.ops, other.forward.next.ops, func(a, b op) bool {
		if isRemoval(a.change) { // which holds the row's timers
			return isRemoval(b.change) && a.effect == b.effect
		}
		return reflect.DeepEqual(a.change, b.change)
	})
}
