// Package frozen serves a snapshot as a read-only host.
package frozen

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// Backend implements backend.Backend on a snapshot, which it does not copy.
type Backend struct{ Snapshot *core.Snapshot }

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
	for i := range b.Snapshot.Links {
		if link := &b.Snapshot.Links[i]; slices.Contains(link.AltNames, name) {
			return link.Ref(), nil
		}
	}
	return core.LinkRef{}, fs.ErrNotExist
}

// Links withholds what a live FreeBSD host tells only on request, so that a
// listing is the same from either.
func (b Backend) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	all := rows(ctx, b.Snapshot.Links)
	if b.Snapshot.System != core.FreeBSD || filter.With&core.WithDetails != 0 || filter.Master.Valid || filter.MasterKind != "" {
		return all
	}
	return func(yield func(core.Link, error) bool) {
		for link, err := range all {
			link.Parent, link.ParentName, link.ParentDown = core.Optional[int]{}, "", false
			link.Master, link.MasterName, link.MasterKind = 0, "", ""
			if filter.With&core.WithBriefDetails == 0 {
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
	return rows(ctx, b.Snapshot.Routes)
}

func (b Backend) NeighborTables(context.Context) ([]core.NeighborTable, error) {
	return slices.Clone(b.Snapshot.NeighborTables), nil
}

func (Backend) Apply(_ context.Context, changes []core.Change, _ bool) []*core.ChangeError {
	err := &core.Error{Op: changes[0].String(), Reason: "a snapshot cannot be changed", Err: errors.ErrUnsupported}
	return []*core.ChangeError{{Err: err}}
}

func rows[T core.Link | core.Address | core.Neighbor | core.Route](ctx context.Context, all []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range all {
			if err := ctx.Err(); !yield(row, err) || err != nil {
				return
			}
		}
	}
}
