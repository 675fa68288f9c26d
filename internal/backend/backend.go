// Package backend is the private contract between ifkit's front door and the
// code that talks to a kernel.
package backend

import (
	"context"
	"io"
	"iter"

	"github.com/ifkit/ifkit/core"
)

// Backend reads and changes one host. It is safe for concurrent use.
//
// A filter is a hint: a backend narrows its requests by it where the kernel
// can, and the front door checks every row again. A link that does not exist
// gives an empty stream. A stream ends at its first error; one that has
// delivered all it could ends with core.ErrInterrupted.
//
// The front door fills in the names of the links that a row refers to, where
// the backend left them empty.
type Backend interface {
	System() core.System
	Behavior() *Behavior
	MainTable() uint32
	NameSource() core.NameSource

	Links(context.Context, core.LinkFilter) iter.Seq2[core.Link, error]
	Addresses(context.Context, core.AddressFilter) iter.Seq2[core.Address, error]
	Neighbors(context.Context, core.NeighborFilter) iter.Seq2[core.Neighbor, error]
	Routes(context.Context, core.RouteFilter) iter.Seq2[core.Route, error]
	RouteTo(context.Context, core.RouteQuery) (core.Route, error)
	NeighborTables(context.Context) ([]core.NeighborTable, error)

	// Apply makes validated changes in order, and returns those that failed.
	// Unless keepGoing is set, it makes none after the first that fails. If it is
	// set, every change that was not made has an error.
	Apply(ctx context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError

	Close() error
}

// A backend offers each further kind of row through one of these. Where the
// running kernel lacks the kind, the stream ends with errors.ErrUnsupported.
type (
	Rules interface {
		Rules(context.Context, core.RuleFilter) iter.Seq2[core.Rule, error]
	}
	NextHopObjects interface {
		NextHopObjects(context.Context, core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error]
	}
	ForwardingEntries interface {
		ForwardingEntries(context.Context, core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error]
	}
	Stacks interface {
		Stacks(context.Context) iter.Seq2[core.Stack, error]
	}
)

// Refuse is the outcome of Apply when none of the changes can be made.
func Refuse(changes []core.Change, keepGoing bool, reason string, cause error) []*core.ChangeError {
	if !keepGoing {
		changes = changes[:min(len(changes), 1)]
	}
	failed := make([]*core.ChangeError, len(changes))
	for position, change := range changes {
		failed[position] = &core.ChangeError{Position: position, Err: &core.Error{Op: change.String(), Reason: reason, Err: cause}}
	}
	return failed
}

// Namespaces is a backend of a system with network namespaces.
type Namespaces interface {
	// NamespaceID returns the number by which this host knows the namespace
	// at path, if it has given it one.
	NamespaceID(ctx context.Context, path string) (core.Optional[int32], error)
}

// Of returns the backend of an *ifkit.Host, for ifkit's own commands. The front
// door sets it, and so exports nothing for their sake.
var Of func(host io.Closer) Backend

// Config is what the options of ifkit.Open set.
type Config struct {
	// Namespace is the path of a Linux network namespace.
	Namespace string
	// NamespaceFile is the file that Namespace leads to, if the caller holds it open.
	NamespaceFile io.Closer
	// Backend replaces the running system's.
	Backend Backend
	// Verbatim sends changes as they are, for a classic tool. Otherwise the front
	// door holds them to their documented meaning where a kernel is more lenient.
	Verbatim bool
	// Err is what was wrong with an option.
	Err error
}

// Use is an option for ifkit.Open that opens b, such as a recording.
func Use(b Backend) func(*Config) {
	return func(c *Config) { c.Backend = b }
}

// Verbatim is an option for ifkit.Open that sets Config.Verbatim.
func Verbatim(c *Config) { c.Verbatim = true }
