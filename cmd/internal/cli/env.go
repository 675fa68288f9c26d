// Package cli is what every dialect shares: the world that a command runs in,
// its output, its input files and the ways it can end.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Command runs a tool. The arguments do not include its name.
type Command func(ctx context.Context, env *Env, args []string) error

// Tool is a classic tool that ifkit stands in for.
type Tool struct {
	Name    string
	Summary string
	// Linked is set for a tool that gets a drop-in link.
	Linked bool
	Run    Command
}

// Env is all that a command may touch, so that a test or a replay can run one
// in its own process.
type Env struct {
	Stdin  io.Reader
	Out    *output.Writer
	Stderr io.Writer
	Getenv func(string) string
	Now    func() time.Time
	DNS    resolve.Resolver

	// Options say which host to open.
	Options []ifkit.Option
	// Style overrides the system whose wording a classic tool uses.
	Style core.System
	// IPRoute2 and FreeBSD are the releases that the classic tools imitate.
	IPRoute2, FreeBSD profile.Profile
	// ColorsByDefault, if set, finds out whether the imitated ip colours a
	// terminal unasked. That is chosen when ip is built.
	ColorsByDefault func(context.Context) (bool, error)
	// Table overrides the routing table that a command reads by default.
	Table core.Optional[uint32]

	// Portable opens the host as the library does, for ifkit's own commands.
	// Otherwise changes reach the kernel as they were typed.
	Portable bool

	host    *ifkit.Host
	stdout  io.Writer
	changed bool
	omitted []string
	// omissions counts the calls of Omit, repeated ones too.
	omissions int
	// standIn is nil unless the command may turn to the system's tool.
	standIn *standIn
}

// NewEnv returns the process's environment, with these streams.
func NewEnv(stdin io.Reader, stdout, stderr io.Writer) *Env {
	return &Env{
		Stdin: stdin, Out: output.NewWriter(stdout), Stderr: stderr, Getenv: os.Getenv, Now: time.Now, DNS: resolve.System(),
		IPRoute2: profile.OwnIPRoute2, FreeBSD: profile.OwnFreeBSD, stdout: stdout,
	}
}

// Host opens the host on first use.
func (e *Env) Host() (*ifkit.Host, error) {
	if e.host != nil {
		return e.host, nil
	}
	options := slices.Clip(e.Options)
	if !e.Portable {
		options = append(options, backend.Verbatim)
	}
	var err error
	e.host, err = ifkit.Open(options...)
	return e.host, err
}

// MainTable is the routing table that a command reads unless told otherwise.
func (e *Env) MainTable(host *ifkit.Host) uint32 { return e.Table.Or(host.MainTable()) }

// Apply is Host.Apply. Commands write only through it and ApplyAll, so that
// none is handed over after a change.
func (e *Env) Apply(ctx context.Context, changes ...core.Change) error {
	couldHandOver := e.CanHandOver()
	host, err := e.hostToChange(changes)
	if err != nil {
		return err
	}
	err = host.Apply(ctx, changes...)
	if couldHandOver && len(changes) == 1 && Declined(err) {
		e.changed, e.standIn.abandoned = false, true
	}
	return err
}

// ApplyAll is Host.ApplyAll.
func (e *Env) ApplyAll(ctx context.Context, changes ...core.Change) []*core.ChangeError {
	host, err := e.hostToChange(changes)
	if err != nil {
		return []*core.ChangeError{{Err: err}}
	}
	return host.ApplyAll(ctx, changes...)
}

// hostToChange is the last moment at which a command can be handed over.
func (e *Env) hostToChange(changes []core.Change) (*ifkit.Host, error) {
	if e.CanHandOver() {
		invalid := func(change core.Change) bool { return change.Validate() != nil }
		if e.standIn.abandoned || slices.ContainsFunc(changes, invalid) {
			e.standIn.abandoned = true
			return nil, errAbandoned
		}
	}
	host, err := e.Host()
	if err == nil && !e.changed {
		e.changed = true
	}
	return host, err
}

// Changed reports whether the command has tried to change the host.
func (e *Env) Changed() bool { return e.changed }

// Untouched reports that the command has changed nothing and sent no output.
func (e *Env) Untouched() bool {
	if e.standIn != nil {
		return !e.changed && !e.standIn.sent
	}
	return !e.changed && !e.Out.Sent()
}

// Warnf writes to stderr, after the output so far. It adds no newline.
func (e *Env) Warnf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if e.standIn != nil {
		_ = e.Out.Flush() // the error stays in Out, and ends the command
		if !e.standIn.admitWarning(message) {
			return
		}
	}
	e.Out.Warn(e.Stderr, message)
}

// ListingError is for the error that ended a listing. An interrupted dump is
// only a warning, as a stream cannot start again; any other is returned.
func (e *Env) ListingError(err error) error {
	if errors.Is(err, core.ErrInterrupted) {
		e.Warnf("Dump was interrupted and may be inconsistent.\n")
		return nil
	}
	return err
}

// Omit records something that the real tool would have printed and ifkit
// cannot. If the command can still be handed over it will be, and its output
// fails from here on. Otherwise the listing goes on, and unless the row is
// replaced, the omission is reported at its end and fails it.
func (e *Env) Omit(what string) {
	const mostReported = 20
	if e.CanHandOver() {
		e.standIn.abandoned = true
	}
	e.omissions++
	if len(e.omitted) < mostReported && !slices.Contains(e.omitted, what) {
		e.omitted = append(e.omitted, what)
	}
}

// Omitted returns what Omit recorded.
func (e *Env) Omitted() []string { return e.omitted }

// Close releases the host.
func (e *Env) Close() error {
	if e.host == nil {
		return nil
	}
	host := e.host
	e.host = nil
	return host.Close()
}
