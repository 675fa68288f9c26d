// Package snapshot serves a snapshot as a read-only host.
package snapshot

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/routestore"
)

// Backend implements backend.Backend on a snapshot, which it does not copy.
type Backend struct {
	Snapshot *core.Snapshot
	// Kernel is the behaviour of the system that the snapshot is of.
	Kernel backend.Behavior

	// store, if set, has the routes in place of Snapshot.
	store *routestore.Store
	// sharedIndex is nil in a literal, whose every lookup then builds an index.
	sharedIndex func() *index
}

// New returns a backend whose routes are those of the store, unless that is nil.
func New(s *core.Snapshot, routes *routestore.Store, kernel backend.Behavior) Backend {
	return Backend{s, kernel, routes, sync.OnceValue(func() *index { return newIndex(s, routes) })}
}

// WithRoutes follows ifkit.FromSnapshot among the options of ifkit.Open, and
// gives that snapshot the routes of a store.
func WithRoutes(routes *routestore.Store) func(*backend.Config) {
	return func(c *backend.Config) {
		if b, ok := c.Backend.(Backend); ok {
			c.Backend = New(b.Snapshot, routes, b.Kernel)
		}
	}
}

func (b Backend) indexed() *index {
	if b.sharedIndex == nil {
		return newIndex(b.Snapshot, b.store)
	}
	return b.sharedIndex()
}

func (b Backend) Behavior() *backend.Behavior { return &b.Kernel }

func (b Backend) System() core.System { return b.Snapshot.System }
func (b Backend) MainTable() uint32   { return b.Snapshot.MainTable }
func (Backend) Close() error          { return nil }

func (b Backend) NameSource() core.NameSource {
	return core.NameSource{ByName: b.byAltName, All: func(context.Context) iter.Seq2[core.LinkRef, error] {
		return func(yield func(core.LinkRef, error) bool) {
			for i := range b.Snapshot.Links {
				if !yield(b.Snapshot.Links[i].Ref(), nil) {
					return
				}
			}
		}
	}}
}

// byAltName is asked only for a name that All did not give.
func (b Backend) byAltName(_ context.Context, name string) (core.LinkRef, error) {
	if link := b.indexed().linksByName[name]; link != nil {
		return link.Ref(), nil
	}
	return core.LinkRef{}, fs.ErrNotExist
}

// Links withholds what the live host told only on request, so that a
// listing is the same from either.
func (b Backend) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	all := rows(ctx, b.Snapshot.Links)
	if filter.Index != 0 || filter.Name != "" {
		all = rows[core.Link](ctx, nil)
		if link := cmp.Or(b.indexed().links[filter.Index], b.indexed().linksByName[filter.Name]); link != nil {
			all = rows(ctx, []core.Link{*link})
		}
	}
	if filter.With&b.Kernel.RelativesNeed == b.Kernel.RelativesNeed || filter.Master.Valid || filter.MasterKind != "" {
		return all
	}
	return func(yield func(core.Link, error) bool) {
		for link, err := range all {
			if link.Kind != "vlan" || filter.With&b.Snapshot.Contents.With&core.WithParents == 0 {
				link.Parent, link.ParentName, link.ParentDown = core.Optional[int]{}, "", false
			}
			link.Master, link.MasterName, link.MasterKind = 0, "", ""
			if b.Kernel.DescriptionNeeds != 0 && filter.With&b.Kernel.DescriptionNeeds == 0 {
				link.Alias, link.PermanentAddr = "", ""
			}
			if !yield(link, err) {
				return
			}
		}
	}
}

func (b Backend) Addresses(ctx context.Context, _ core.AddressFilter) iter.Seq2[core.Address, error] {
	return rows(ctx, b.Snapshot.Addresses)
}

func (b Backend) Neighbors(ctx context.Context, _ core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return rows(ctx, b.Snapshot.Neighbors)
}

func (b Backend) Routes(ctx context.Context, _ core.RouteFilter) iter.Seq2[core.Route, error] {
	if b.store == nil {
		return rows(ctx, b.Snapshot.Routes)
	}
	return func(yield func(core.Route, error) bool) {
		for route := range b.store.All() {
			err := ctx.Err()
			if !yield(*route, err) || err != nil {
				return
			}
		}
	}
}

func (b Backend) NeighborTables(context.Context) ([]core.NeighborTable, error) {
	return slices.Clone(b.Snapshot.NeighborTables), nil
}

func (b Backend) Rules(ctx context.Context, _ core.RuleFilter) iter.Seq2[core.Rule, error] {
	return rowsIfHeld(ctx, b.Snapshot, kind.Rules)
}

func (b Backend) NextHopObjects(ctx context.Context, _ core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error] {
	return rowsIfHeld(ctx, b.Snapshot, kind.NextHopObjects)
}

func (b Backend) ForwardingEntries(ctx context.Context, _ core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	return rowsIfHeld(ctx, b.Snapshot, kind.ForwardingEntries)
}

func (b Backend) Stacks(ctx context.Context) iter.Seq2[core.Stack, error] {
	return rowsIfHeld(ctx, b.Snapshot, kind.Stacks)
}

func (Backend) Apply(_ context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	return backend.Refuse(changes, keepGoing, "a snapshot cannot be changed", errors.ErrUnsupported)
}

// rowsIfHeld does not pass off a kind that was never read as an empty table.
func rowsIfHeld[T core.Row](ctx context.Context, s *core.Snapshot, k kind.Of[T]) iter.Seq2[T, error] {
	all := *k.Rows(s)
	if len(all) > 0 || s.Contents.Has(k.Object()) {
		return rows(ctx, all)
	}
	return func(yield func(T, error) bool) {
		yield(*new(T), &core.Error{Op: "list " + k.Plural, Reason: "the snapshot does not hold them", Err: errors.ErrUnsupported})
	}
}

func rows[T core.Row](ctx context.Context, all []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range all {
			err := ctx.Err()
			if !yield(row, err) || err != nil {
				return
			}
		}
	}
}
