package backend

import (
	"context"
	"errors"

	"github.com/ifkit/ifkit/core"
)

// Subscriber is a backend whose kernel announces changes.
type Subscriber interface {
	// Subscribe starts to collect the notices about links, and those that bear
	// on the objects. It returns errors.ErrUnsupported if there can be none.
	Subscribe(ctx context.Context, objects core.Objects, with core.LinkParts) (Subscription, error)
}

// ErrOverflow says that notices were lost. The subscription goes on.
var ErrOverflow = errors.New("notices were lost")

// Subscription is a queue of notices in the kernel's order. Wait and Settle
// may run beside Read.
type Subscription interface {
	// Wait blocks until there may be something to read. Close ends it.
	Wait() error
	// Read appends the notices of the next message without blocking, and
	// reports whether there was one. A message that cannot be understood counts
	// as ErrOverflow.
	Read(notices []Notice) ([]Notice, bool, error)
	// Settle returns once a change that the kernel has begun is complete and
	// announced, or ctx ends. A kernel may announce a change before it has made
	// all of it.
	Settle(context.Context) error
	Close() error
}

// Notice is one announcement. It has one row, without the names of links,
// unless its Action is Reread or Amend. Nobody modifies the row afterwards.
type Notice struct {
	Action Action
	// Created is set if the kernel says that it had no such row before. A copy
	// that still has one has missed its removal.
	Created bool
	// Objects and LinkIndex say what to Reread, and LinkIndex also what to Amend.
	Objects   core.Objects
	LinkIndex int
	// Edit is the change of an Amend. It gets a shallow copy of the link: it may
	// replace what the fields point to, but not modify that.
	Edit func(*core.Link)

	Link            *core.Link
	Stack           *core.Stack
	Address         *core.Address
	Neighbor        *core.Neighbor
	NextHopObject   *core.NextHopObject
	Route           *core.Route
	Rule            *core.Rule
	ForwardingEntry *core.ForwardingEntry
}

// Action is what a notice asks of those who keep a copy of the tables.
type Action uint8

// The actions.
const (
	Put      Action = iota // adds or updates a row; a route or a rule follows the others with its key
	PutFirst               // adds a route before the others with its key
	Replace                // puts a whole route in the place of one with its key
	Delete                 // removes a row, or some next hops of a route
	Reread                 // rows changed, and the kernel did not say how
	Amend                  // changes a part of a link
)

// Pager is a backend whose kernel sends a table in pages, and lets it change
// between them. No row is skipped within a page, but one may be between two.
type Pager interface {
	// Paged returns a view for one listing of one family. It calls turn before
	// the rows of each page. Each attempt breaks the pages in other places.
	Paged(attempt int, turn func()) Backend
}
