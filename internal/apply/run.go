package apply

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/ifkit/ifkit/core"
)

const (
	// patience is how long an operation awaits a carrier or duplicate detection.
	patience = 5 * time.Second
	pause    = 50 * time.Millisecond
	// mostAttempts is how often one change is made before it counts as ignored.
	mostAttempts = 4
)

var (
	errIgnored = errors.New("the kernel takes the change, but then shows another value")
	errBlocked = errors.New("a link that it needs is not there")
)

// run takes a host to a goal.
type run struct {
	*goal
	reading core.SnapshotOptions
	// next is the comparison to go on from, or nil if the host must be read again.
	next *comparison
	// onlyLinks is set if the next round is sure to be about links.
	onlyLinks bool
	done      effects
	// persists is set for an undoing, which does all that it can.
	persists bool
	// abandoned has, by their text, the changes that are not tried again.
	abandoned map[string]error
	attempts  map[string]int
	// reached has the stages that have run. Only in those can a change be a repetition.
	reached      [stageLast + 1]bool
	waitingSince time.Time
	written      int
}

func newRun(g *goal, first *comparison) *run {
	return &run{goal: g, reading: first.view.asked, next: first, done: newEffects(), abandoned: map[string]error{}, attempts: map[string]int{}}
}

// text tells an operation from the others, from round to round.
func (o *op) text() string { return fmt.Sprintf("%v: %+v", o.step, o.change) }

func (o *op) failure(err error) error {
	failed := &core.Error{Op: o.step.String(), Err: err}
	if inner, ok := errors.AsType[*core.Error](err); ok {
		failed.Reason, failed.Err = inner.Reason, inner.Err // its words have indexes for names
	}
	return failed
}

// converge makes rounds until no operation before that stage is left.
func (r *run) converge(ctx context.Context, end stage) error {
	for {
		if r.next == nil {
			reading := r.reading
			if r.onlyLinks {
				reading.Objects &= core.LinkObjects | core.StackObjects
			}
			v, err := r.read(ctx, reading)
			if err != nil {
				return err
			}
			r.next = r.compare(v)
		}
		ops := slices.DeleteFunc(slices.Clone(r.next.ops), func(o op) bool {
			return o.stage >= end || len(r.abandoned) > 0 && r.abandoned[o.text()] != nil
		})
		isWhole := r.next.view.asked == r.reading
		if len(ops) == 0 && isWhole {
			return nil
		}
		r.next, r.onlyLinks = nil, false
		if len(ops) == 0 || !isWhole && ops[0].stage > stagePort {
			continue
		}
		written := r.written
		if err := r.round(ctx, ops); err != nil {
			return err
		}
		// A kernel keeps a new address as it is given, so these need no further reading.
		isOther := func(o op) bool { return o.stage != stageAddresses || o.step.Type != core.EventAdded }
		if !r.persists && r.written-written == len(ops) && !slices.ContainsFunc(ops, isOther) {
			return nil
		}
	}
}

// round makes the operations that can be made on one reading.
func (r *run) round(ctx context.Context, ops []op) error {
	var batch []*op
	last, isPatient := ops[0].lastOfRound(), r.waitingSince.IsZero() || time.Since(r.waitingSince) < patience
	for i := 0; i < len(ops) && ops[i].stage <= last; i++ {
		o := &ops[i]
		if o.awaits && isPatient {
			if len(batch) == 0 {
				return r.wait(ctx)
			}
			break
		}
		last = min(last, o.lastOfRound())
		if o.blocked {
			r.onlyLinks = r.onlyLinks || o.stage <= stagePort
		} else {
			batch = append(batch, o)
		}
	}
	if len(batch) == 0 {
		return r.giveUp(&ops[0], errBlocked)
	}
	total, repeated := r.written+len(ops), r.reached
	for len(batch) > 0 {
		size := chunkSize(batch)
		if err := context.Cause(ctx); err != nil {
			return err
		}
		r.reached[batch[0].stage] = true
		if err := r.write(ctx, batch[:size], repeated[batch[0].stage]); err != nil {
			return err
		}
		batch, r.written = batch[size:], r.written+size
		if r.Progress != nil {
			r.Progress(r.written, total)
		}
	}
	return nil
}

// chunkSize bounds how much is still written after a failure or a signal.
func chunkSize(batch []*op) int {
	most := 512
	if batch[0].effect.deletes {
		most = 16 // the kernel takes a long time over each
	}
	size := 1
	for size < min(most, len(batch)) && batch[size].stage == batch[0].stage {
		size++
	}
	return size
}

func (r *run) wait(ctx context.Context) error {
	if r.waitingSince.IsZero() {
		r.waitingSince = time.Now()
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(pause):
		return nil
	}
}

// giveUp returns the error that ends the run, unless it can go on without the operation.
func (r *run) giveUp(o *op, cause error) error {
	if !o.optional && !r.persists {
		return o.failure(cause)
	}
	r.abandoned[o.text()] = o.failure(cause)
	if !r.persists {
		r.warn("the kernel dropped a row that cannot be put back: %v", o.failure(cause))
	}
	return nil
}

func (r *run) write(ctx context.Context, chunk []*op, mayRepeat bool) (first error) {
	var sent []*op
	var changes []core.Change
	for _, o := range chunk {
		err := o.validate()
		if mayRepeat {
			r.attempts[o.text()]++
			if r.attempts[o.text()] > mostAttempts {
				err = errIgnored
			}
		}
		if err != nil {
			if err := r.giveUp(o, err); err != nil {
				return err
			}
		} else if o.change != nil {
			sent, changes = append(sent, o), append(changes, o.change)
		}
	}
	// A cancelled write would leave it unknown what was made.
	failures := make([]error, len(sent))
	for _, failed := range r.host.ApplyAll(context.WithoutCancel(ctx), changes...) {
		failures[failed.Position] = failed.Err
	}
	for i, o := range sent {
		err := failures[i]
		if isRemoval(o.change) && errors.Is(err, fs.ErrNotExist) {
			err = nil // it went with an earlier one
		}
		r.record(o, err)
		if err != nil && first == nil {
			first = r.giveUp(o, err)
		}
	}
	return first
}

// record notes what an operation may have changed. One that failed may be half made.
func (r *run) record(o *op, err error) {
	if errors.Is(err, fs.ErrExist) && o.effect.creates {
		return // the link is another's
	}
	made := o.effect
	made.deletes = made.deletes && err == nil
	r.done.add(&made)
	if made.deletes {
		delete(r.doomed, made.link)
		delete(r.doomed, made.peer)
	}
}
