package iproute2

import (
	"errors"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// mostGathered bounds the memory of the changes that wait to be applied.
const mostGathered = 4096

// batch runs the lines of a file, and applies consecutive writes together.
type batch struct {
	*session
	file    string
	changes []core.Change
	numbers []int // the line of each change
	failed  bool
}

func (s *session) runBatch(file string) error {
	lines, err := s.readBatch(file)
	if err != nil {
		return err
	}
	s.env.Commit() // the failures that follow are those of single lines
	b := batch{session: s, file: file}
	for line := range lines.All() {
		if err := b.runLine(line); err != nil {
			return err
		}
	}
	if err := b.applyGathered(); err != nil || !b.failed {
		return err
	}
	return cli.Exit(statusFailed)
}

func (b *batch) runLine(line *batchLine) error {
	if line.run != nil || line.warning != "" {
		if err := b.applyGathered(); err != nil {
			return err
		}
		return b.report(line.number, b.runPlan(line.plan))
	}
	change, err := line.change(b.session)
	if err == nil {
		err = b.validate(change) // one invalid change would void those gathered with it
	}
	if err != nil {
		if err := b.applyGathered(); err != nil {
			return err
		}
		return b.report(line.number, err)
	}
	b.changes, b.numbers = append(b.changes, change), append(b.numbers, line.number)
	if changesNames(change) {
		b.forgetNames()
	} else if len(b.changes) < mostGathered {
		return nil
	}
	return b.applyGathered()
}

// validate lets -force go on after an invalid change, where ip would have the
// kernel refuse it.
func (b *batch) validate(change core.Change) error {
	err := change.Validate()
	if err != nil && b.env.IPRoute2.Faithful {
		return failf(statusRefused, "Error: %v.\n", err)
	}
	return err
}

// changesNames reports whether later lines may find other links by their names.
func changesNames(change core.Change) bool {
	switch c := change.(type) {
	case core.AddLink, core.DeleteLink:
		return true
	case core.SetLink:
		return c.Name != "" || c.Namespace != "" || c.NamespacePID != 0
	}
	return false
}

func (b *batch) applyGathered() error {
	if len(b.changes) == 0 {
		return nil
	}
	changes, numbers := b.changes, b.numbers
	b.changes, b.numbers = changes[:0], numbers[:0]
	if !b.force {
		err := b.env.Apply(b.ctx, changes...)
		if failure, ok := errors.AsType[*core.ChangeError](err); ok {
			return b.report(numbers[failure.Position], kernelError(failure.Err))
		}
		return err
	}
	for _, failure := range b.env.ApplyAll(b.ctx, changes...) {
		if err := b.report(numbers[failure.Position], kernelError(failure.Err)); err != nil {
			return err
		}
	}
	return nil
}

// report tells how a line ended, and returns an error if the batch must stop.
func (b *batch) report(number int, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*commandFailure](err); ok {
		b.env.Warnf("%sCommand failed %s:%d\n", failure.exit.Message, b.file, number)
		b.failed = true
		if b.force {
			return nil
		}
		return cli.Exit(statusFailed)
	}
	if _, worded := errors.AsType[*cli.ExitError](err); worded {
		return err
	}
	return badLine(b.file, number, err)
}
