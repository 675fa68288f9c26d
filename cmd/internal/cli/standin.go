package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/output"
)

// A drop-in link promises the result of the tool that it replaces. When ifkit
// cannot give that, there are two safe ways out:
//
//   - While nothing is changed or written, the whole command goes to the tool.
//     Hold keeps that way open to the end of a listing.
//   - After that, the tool is asked for one object, whose row takes the place of
//     ifkit's: see StartRow.

// SystemTool is the tool that a drop-in link replaces.
type SystemTool interface {
	// Output runs it, and returns its standard output if it succeeds.
	Output(ctx context.Context, args ...string) ([]byte, error)
}

// errAbandoned stops a command that will be handed over.
var errAbandoned = errors.New("left to the system's tool")

// standIn lies between a link's writer and its standard output.
type standIn struct {
	tool SystemTool
	to   io.Writer

	holding   bool
	held      []heldWrite
	abandoned bool
	sent      bool
	writes    int
	// rewind puts back the input that was read, for the tool.
	rewind func() error
}

// heldWrite is either output or a warning.
type heldWrite struct {
	output  []byte
	warning string
}

func (s *standIn) Write(p []byte) (int, error) {
	s.writes++
	switch {
	case s.abandoned:
		return 0, errAbandoned
	case s.holding:
		s.held = append(s.held, heldWrite{output: slices.Clone(p)})
		return len(p), nil
	}
	s.sent = true
	return s.to.Write(p)
}

// admitWarning reports whether the warning may be written now.
func (s *standIn) admitWarning(message string) bool {
	if s.holding || s.abandoned {
		s.held = append(s.held, heldWrite{warning: message})
		return false
	}
	s.sent = true
	return true
}

// StandInFor lets the command turn to the system's tool. Call it before any output.
func (e *Env) StandInFor(tool SystemTool) {
	e.standIn = &standIn{tool: tool, to: e.stdout}
	terminal := e.Out.Terminal
	e.Out = output.NewWriter(e.standIn)
	e.Out.Terminal = terminal
}

// CanAsk reports whether the command may turn to the system's tool at all: it
// runs through a link, the tool is installed, and the user has not forbidden it.
func (e *Env) CanAsk() bool { return e.standIn != nil }

// CanHandOver reports whether the whole command can still go to the system's tool.
func (e *Env) CanHandOver() bool { return e.CanAsk() && e.Untouched() }

// Commit gives up the hand-over, for a command that is about to make changes.
func (e *Env) Commit() { e.changed = true }

// Abandoned reports that the command will be handed over, so further work is wasted.
func (e *Env) Abandoned() bool { return e.CanAsk() && e.standIn.abandoned }

// Hold keeps all output in memory until the command ends, so that even its last
// row can lead to a hand-over. It does nothing unless CanHandOver.
func (e *Env) Hold() {
	if e.CanHandOver() {
		e.standIn.holding = true
	}
}

// Release sends what Hold kept, and goes back to streaming.
func (e *Env) Release() {
	s := e.standIn
	if s == nil || s.abandoned || !s.holding {
		return
	}
	last := slices.Clone(e.Out.Buf)
	e.Out.Discard()
	held := s.held
	s.holding, s.held = false, nil
	for _, write := range held {
		if write.output == nil {
			e.Warnf("%s", write.warning)
		} else {
			_, _ = e.Out.Write(write.output) // the error stays in Out
		}
	}
	_, _ = e.Out.Write(last)
}

// WantsHandOver reports whether a command that ended with err should go to the
// system's tool. Only success and the real tool's own failures are final.
func (e *Env) WantsHandOver(err error) bool {
	if !e.CanHandOver() {
		return false
	}
	_, final := errors.AsType[*ExitError](err)
	_, notNative := errors.AsType[*NotNativeError](err)
	_, syntax := errors.AsType[*SyntaxError](err)
	return e.standIn.abandoned || notNative || syntax || err != nil && !final
}

// LeaveFailure gives the system's tool the last word on any failure, if the
// command can still be handed over. The tool may have a word that ifkit took for
// a name, and of two mistakes it may report the other.
func (e *Env) LeaveFailure(err error) error {
	if e.CanHandOver() {
		return Syntax(err)
	}
	return err
}

// Abandon drops the command's output, and puts back the input that it read.
func (e *Env) Abandon() error {
	rewind := e.standIn.rewind
	e.standIn, e.Out = nil, output.NewWriter(e.stdout)
	if rewind == nil {
		return nil
	}
	return rewind()
}

// Ask returns what the system's tool prints for a command line that changes nothing.
func (e *Env) Ask(ctx context.Context, args ...string) ([]byte, error) {
	if !e.CanAsk() {
		return nil, errors.ErrUnsupported
	}
	return e.standIn.tool.Output(ctx, args...)
}

// Row is the place in the output at which a row starts.
type Row struct{ mark, writes, omissions, omitted int }

// StartRow marks the start of a row that may have to be replaced:
//
//	row := env.StartRow()
//	printLink(link) // may call Omit, but not EndRow
//	if env.NeedsAsking(row) {
//		if text, err := env.Ask(ctx, link.Name); err == nil {
//			env.ReplaceRow(row, text)
//		}
//	}
func (e *Env) StartRow() Row {
	if e.standIn == nil {
		return Row{}
	}
	return Row{e.Out.Mark(), e.standIn.writes, e.omissions, len(e.omitted)}
}

// NeedsAsking reports that the row omits something, that it is too late to hand
// the command over, and that the row can be replaced.
func (e *Env) NeedsAsking(row Row) bool {
	return e.standIn != nil && e.omissions > row.omissions && !e.standIn.abandoned && e.standIn.writes == row.writes
}

// RowText is what has been written of a row that NeedsAsking.
func (e *Env) RowText(row Row) []byte { return e.Out.Buf[row.mark:] }

// ReplaceRow puts text in place of a row that NeedsAsking, and forgets its omissions.
func (e *Env) ReplaceRow(row Row, text []byte) {
	e.Out.Buf = append(e.Out.Buf[:row.mark], text...)
	e.omitted = e.omitted[:row.omitted]
}
