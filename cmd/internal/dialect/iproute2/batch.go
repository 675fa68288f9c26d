package iproute2

import (
	"errors"
	"io/fs"
	"os/exec"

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
	lines   []batchLine // the line of each change
	failed  bool
}

func (s *session) runBatch(file string) error {
	checked, err := s.checkBatch(file)
	if err != nil {
		return err
	}
	s.env.Commit() // the failures that follow are those of single lines
	b := batch{session: s, file: file}
	if err := checked.each(s, b.runLine); err != nil {
		return err
	}
	if err := b.applyGathered(); err != nil || !b.failed {
		return err
	}
	return cli.Exit(statusFailed)
}

func (b *batch) runLine(c *command) error {
	line, p := c.batchLine, c.plan
	if p.run != nil || p.warning != "" {
		if err := b.applyGathered(); err != nil {
			return err
		}
		return b.report(line, b.runPlan(p))
	}
	change, err := p.change(b.session)
	if err == nil {
		err = validate(change) // one invalid change would void those gathered with it
	}
	if err != nil {
		if err := b.applyGathered(); err != nil {
			return err
		}
		return b.report(line, err)
	}
	b.changes, b.lines = append(b.changes, change), append(b.lines, line)
	if changesNames(change) {
		b.forgetNames()
	} else if len(b.changes) < mostGathered {
		return nil
	}
	return b.applyGathered()
}

func validate(change core.Change) error {
	if err := change.Validate(); err != nil {
		return invalidChange{err}
	}
	return nil
}

// invalidChange matches fs.ErrInvalid, as it would had the host validated it.
type invalidChange struct{ error }

func (invalidChange) Is(target error) bool { return target == fs.ErrInvalid }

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
	changes, lines := b.changes, b.lines
	b.changes, b.lines = changes[:0], lines[:0]
	if b.force && len(changes) > 0 {
		for _, failure := range b.env.ApplyAll(b.ctx, changes...) {
			if err := b.report(lines[failure.Position], kernelError(failure.Err)); err != nil {
				return err
			}
		}
		return nil
	}
	for len(changes) > 0 {
		err := b.env.Apply(b.ctx, changes...)
		failure, ok := errors.AsType[*core.ChangeError](err)
		if !ok {
			return err
		}
		if err := b.report(lines[failure.Position], kernelError(failure.Err)); err != nil {
			return err
		}
		// The system's ip has made that change.
		changes, lines = changes[failure.Position+1:], lines[failure.Position+1:]
	}
	return nil
}

// delegate has the system's ip run one line, which ifkit found that it cannot
// only when the batch was under way.
func (b *batch) delegate(line batchLine) error {
	words, err := splitWords(nil, line.text)
	if err != nil {
		return err
	}
	b.forgetNames()
	printed, err := b.env.Ask(b.ctx, append(b.words(b.colored()), words...)...)
	b.out.Buf = append(b.out.Buf, printed...)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return failf(statusFailed, "%s", exit.Stderr)
	}
	return err
}

// report tells how a line ended, and returns an error if the batch must stop.
func (b *batch) report(line batchLine, err error) error {
	if err != nil && b.env.CanAsk() && cli.Declined(err) {
		err = b.delegate(line)
	}
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*commandFailure](err); ok {
		b.env.Warnf("%sCommand failed %s:%d\n", failure.exit.Message, b.file, line.number)
		b.failed = true
		if b.force {
			return nil
		}
		return cli.Exit(statusFailed)
	}
	if _, worded := errors.AsType[*cli.ExitError](err); worded {
		return err
	}
	return badLine(b.file, line.number, err)
}
