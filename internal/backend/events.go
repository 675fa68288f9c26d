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
	// announced. A kernel may announce a change before it has made all of it.
	Settle(context.Context) error
	Close() error
}

// Notice is one announcement. It has one row, without the names of links,
// unless its Action is Reread or NextHopChanged.
type Notice struct {
	Action   Action
	Link     *core.Link
	Address  *core.Address
	Neighbor *core.Neighbor
	Route    *core.Route

	Rule            *core.Rule
	NextHopObject   *core.NextHopObject
	ForwardingEntry *core.ForwardingEntry
	Stack           *core.Stack

	// Objects and LinkIndex say what to Reread. An index of 0 is every link.
	Objects   core.Objects
	LinkIndex int
}

// Action is what a notice asks of those who keep a copy of the tables.
type Action uint8

// The actions.
const (
	Put            Action = iota // adds or updates a row; a route follows others to its destination
	PutFirst                     // adds a route before the others to its destination
	Replace                      // puts a route in the place of another to its destination
	Delete                       // removes a row, or some next hops of an IPv6 route
	Reread                       // rows changed, and the kernel did not say how
	NextHopChanged               // routes that use next-hop objects may have changed
)

// Pager is a backend whose kernel sends a table in pages, and lets it change
// between them. No row is skipped within a page, but one may be between two.
type Pager interface {
	// Paged returns a view for one listing of one family. It calls turn before
	// the rows of each page. Each attempt breaks the pages in other places.
	Paged(attempt int, turn func()) Backend
}
