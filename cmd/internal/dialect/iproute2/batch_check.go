package iproute2

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"sync"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/tuning"
)

// batchLine is a command of a batch file, with the number of its last line.
type batchLine struct {
	number int
	text   string
}

// command is a line with its plan.
type command struct {
	batchLine
	plan
}

// mostPlansKept bounds the memory of a batch, as a plan takes ten times the room
// of its text. Later lines are parsed twice: to check them, and to run them.
const mostPlansKept = 1 << 17

// checkedBatch is a file with no wrong line.
type checkedBatch struct {
	lines iter.Seq2[int, string]
	first blocks.Queue[command]
}

// each visits the commands in order.
func (c *checkedBatch) each(s *session, visit func(*command) error) error {
	visited := 0
	for kept := range c.first.All() {
		if err := visit(kept); err != nil {
			return err
		}
		visited = kept.number
	}
	if c.first.Len() < mostPlansKept {
		return nil
	}
	reader := batchReader{session: s}
	for number, line := range c.lines {
		if number <= visited {
			continue
		}
		whole, err := reader.add(number, line)
		if whole {
			err = visit(&reader.command)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mostWords is how many words of a line ip takes.
const mostWords = 511

// checkBatch parses a whole file, and fails at the first line that is wrong.
func (s *session) checkBatch(file string) (*checkedBatch, error) {
	lines, err := s.env.Lines(file)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return nil, cli.Exitf(statusFailed, "Cannot open file \"%s\" for reading: %s\n", file, cli.Strerror(err))
	} else if err != nil {
		return nil, nothingChanged(err)
	}
	resumeCollector := sync.OnceFunc(tuning.PauseCollector()) // the plans that are kept are no garbage
	defer resumeCollector()
	checked, reader := &checkedBatch{lines: lines}, batchReader{session: s}
	for number, line := range lines {
		whole, err := reader.add(number, line)
		// In a batch, ip's listings depend on those before them. And one that came
		// after a write could no longer be handed over.
		if whole && s.env.CanHandOver() && (reader.command.run != nil && isListing(reader.words) || len(reader.words) > mostWords) {
			err = cli.NotNative(reader.words[0])
		}
		if err != nil {
			return nil, nothingChanged(badLine(file, number, err))
		}
		if checked.first.Len() == mostPlansKept {
			resumeCollector()
		} else if whole {
			checked.first.Add(&reader.command)
		}
	}
	if reader.continuedAt != 0 {
		return nil, nothingChanged(badLine(file, reader.continuedAt, failf(statusFailed, "Missing continuation line\n")))
	}
	return checked, nil
}

// nothingChanged adds what a user of ip does not expect: that the lines before
// the wrong one were not run.
func nothingChanged(err error) error {
	if exit, ok := errors.AsType[*cli.ExitError](err); ok {
		return cli.Exitf(exit.Status, "%sNothing was changed.\n", exit.Message)
	}
	return fmt.Errorf("%w; nothing was changed", err)
}
