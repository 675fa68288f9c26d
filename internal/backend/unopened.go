package backend

import (
	"context"
	"io/fs"
	"iter"

	"github.com/ifkit/ifkit/core"
)

// Unopened stands behind a host that ifkit.Open did not return. Every call fails.
type Unopened struct{}

const unopenedReason = "a host must come from ifkit.Open"

func errUnopened() error {
	return &core.Error{Op: "use a host", Reason: unopenedReason, Err: fs.ErrInvalid}
}

func failing[T core.Row | core.LinkRef](yield func(T, error) bool) { yield(*new(T), errUnopened()) }

func (Unopened) System() core.System { return "" }
func (Unopened) Behavior() *Behavior { return new(Behavior) }
func (Unopened) MainTable() uint32   { return 0 }
func (Unopened) Close() error        { return errUnopened() }

func (Unopened) NameSource() core.NameSource {
	return core.NameSource{All: func(context.Context) iter.Seq2[core.LinkRef, error] { return failing }}
}

func (Unopened) Links(context.Context, core.LinkFilter) iter.Seq2[core.Link, error] { return failing }

func (Unopened) Addresses(context.Context, core.AddressFilter) iter.Seq2[core.Address, error] {
	return failing
}

func (Unopened) Neighbors(context.Context, core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return failing
}

func (Unopened) Routes(context.Context, core.RouteFilter) iter.Seq2[core.Route, error] {
	return failing
}

func (Unopened) RouteTo(context.Context, core.RouteQuery) (core.Route, error) {
	return core.Route{}, errUnopened()
}

func (Unopened) NeighborTables(context.Context) ([]core.NeighborTable, error) {
	return nil, errUnopened()
}

func (Unopened) Apply(_ context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	return Refuse(changes, keepGoing, unopenedReason, fs.ErrInvalid)
}
