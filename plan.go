package ifkit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/apply"
)

// PlanOptions says what a plan may remove. Its zero value removes no row.
// docs/apply.md has the whole rules.
type PlanOptions struct {
	// Links holds patterns of [path.Match]. Of a snapshot, only these links and
	// their rows are applied and pruned. Beside a partial file, they are pruned too.
	Links []string
	// Prune removes the rows that the file lacks, of the kinds that it has, and
	// allows a link to be made anew.
	Prune bool
	// PruneRules extends Prune to rules, for a partial file.
	PruneRules bool
	// Managed includes the rows that expire, and those with a daemon's protocol.
	Managed bool
}

// Step is one row's change. A link that is still to be made has the index 0.
type Step struct {
	core.Event
	// Anew is set if the row is removed and made again.
	Anew bool `json:"anew,omitzero"`
	// Loses says what the step destroys for good. It is empty if the step is reversible.
	Loses string `json:"loses,omitzero"`
}

// Plan is the steps that make a host match a file, in their order. It is not
// safe for concurrent use, and does not keep other programs from changing the host.
type Plan struct {
	// Steps is for reading: changing it does not change what Apply does.
	Steps []Step `json:"steps"`
	// Warnings says what the plan leaves out. Apply may add to them.
	Warnings []string `json:"warnings,omitzero"`

	// replan plans afresh, as the host may change before Apply.
	replan           func(context.Context) (*apply.Plan, error)
	planned, applied *apply.Plan
}

// UndoError says that a plan could not be undone wholly.
type UndoError struct {
	// Left describes each thing that is not as it was.
	Left []string
}

func (e *UndoError) Error() string { return "not undone: " + strings.Join(e.Left, "; ") }

// Plan compares the host with a snapshot, which must not change while the plan
// is in use. Links are known by name. It changes nothing.
func (h *Host) Plan(ctx context.Context, want *core.Snapshot, options PlanOptions) (*Plan, error) {
	if want == nil {
		return nil, &core.Error{Op: "plan changes", Reason: "the snapshot is nil", Err: fs.ErrInvalid}
	}
	return h.plan(ctx, apply.Whole(want), options)
}

// PlanFile is Plan for a file: a stored snapshot, or a JSON object with some
// rows, in which an absent field is left alone. A mistake in it matches fs.ErrInvalid.
func (h *Host) PlanFile(ctx context.Context, file io.Reader, options PlanOptions) (*Plan, error) {
	want, err := apply.Read("", file)
	if err != nil {
		return nil, err
	}
	return h.plan(ctx, want, options)
}

func (h *Host) plan(ctx context.Context, want *apply.File, options PlanOptions) (*Plan, error) {
	options.Links = slices.Clone(options.Links)
	replan := func(ctx context.Context) (*apply.Plan, error) {
		return apply.Make(ctx, h, h.source().Behavior(), want, apply.Options(options))
	}
	planned, err := replan(ctx)
	if err != nil {
		return nil, err
	}
	p := &Plan{Steps: make([]Step, len(planned.Steps)), Warnings: planned.Warnings, replan: replan, planned: planned}
	for i, step := range planned.Steps {
		p.Steps[i] = Step{step.Event, step.Anew, step.Loses}
	}
	return p, nil
}

// Apply takes the steps. It changes nothing if the host has changed so that
// they would be others. If one fails or ctx ends, it undoes what it did; its
// error then also holds an [*UndoError] if anything is not as it was.
func (p *Plan) Apply(ctx context.Context) error {
	if p.replan == nil || p.applied != nil {
		return &core.Error{Op: "apply a plan", Reason: "it is applied already, or no host made it", Err: fs.ErrInvalid}
	}
	current, err := p.replan(ctx)
	if err != nil {
		return err
	}
	if !current.HasStepsOf(p.planned) {
		return &core.Error{Op: "apply a plan", Err: errors.New("the host has changed since it was made")}
	}
	p.applied = current
	err = current.Start(ctx)
	if err == nil {
		err = current.Finish(ctx)
	}
	p.Warnings = current.Warnings
	if err != nil {
		return errors.Join(err, p.Reverse(context.WithoutCancel(ctx)))
	}
	return nil
}

// Reverse puts back what Apply changed, and what the kernel changed in
// consequence. It does all that it can, and returns the rest as an [*UndoError].
// A plan that is not applied has nothing to reverse.
func (p *Plan) Reverse(ctx context.Context) error {
	if err := ctx.Err(); err != nil || p.applied == nil {
		return err
	}
	left := p.applied.Undo(ctx)
	if ctx.Err() == nil { // otherwise another call can go on
		p.applied = nil
	}
	if len(left) > 0 {
		return &UndoError{left}
	}
	return nil
}
