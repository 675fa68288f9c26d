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
	// Table overrides the routing table that a command reads by default.
	Table core.Optional[uint32]

	host *ifkit.Host
	// Drained lists the pipes that ReadLines has emptied.
	Drained []Drained
	changed bool
	omitted []string
}

// NewEnv returns the process's environment, with these streams.
func NewEnv(stdin io.Reader, stdout, stderr io.Writer) *Env {
	return &Env{
		Stdin: stdin, Out: output.NewWriter(stdout), Stderr: stderr, Getenv: os.Getenv, Now: time.Now, DNS: resolve.System(),
		IPRoute2: profile.OwnIPRoute2, FreeBSD: profile.OwnFreeBSD,
	}
}

// Host opens the host on first use. Changes reach its kernel as they were typed.
func (e *Env) Host() (*ifkit.Host, error) {
	var err error
	if e.host == nil {
		e.host, err = ifkit.Open(append(slices.Clip(e.Options), backend.Verbatim)...)
	}
	return e.host, err
}

// MainTable is the routing table that a command reads unless told otherwise.
func (e *Env) MainTable(host *ifkit.Host) uint32 { return e.Table.Or(host.MainTable()) }

// Apply is Host.Apply. Commands write only through it and ApplyAll, so that
// none is handed over after a change.
func (e *Env) Apply(ctx context.Context, changes ...core.Change) error {
	host, err := e.Host()
	if err != nil {
		return err
	}
	e.changed = true
	return host.Apply(ctx, changes...)
}

// ApplyAll is Host.ApplyAll.
func (e *Env) ApplyAll(ctx context.Context, changes ...core.Change) []*core.ChangeError {
	host, err := e.Host()
	if err != nil {
		return []*core.ChangeError{{Err: err}}
	}
	e.changed = true
	return host.ApplyAll(ctx, changes...)
}

// Untouched reports that the command has changed nothing and sent no output.
func (e *Env) Untouched() bool { return !e.changed && !e.Out.Sent() }

// Warnf writes to stderr, after the output so far. It adds no newline.
func (e *Env) Warnf(format string, args ...any) {
	e.Out.Warn(e.Stderr, fmt.Sprintf(format, args...))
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
// cannot. The listing goes on; at its end that is reported, and fails it.
func (e *Env) Omit(what string) {
	const mostReported = 20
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
