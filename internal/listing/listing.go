// Package listing turns a backend's rows into the library's: it checks the
// filter again, since old kernels ignore one silently, and names the links
// that each row refers to.
package listing

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/inplace"
)

// namer names links for one listing, so that it is never stale.
type namer struct {
	names *core.Names
	// Rows come in runs on one link, and a comparison is cheaper than a lookup.
	last core.LinkRef
}

func newNamer(b backend.Backend) *namer { return &namer{names: core.NewNames(b.NameSource())} }

// ref gives a link that has vanished no name, which is not an error.
func (n *namer) ref(ctx context.Context, index int) (*core.LinkRef, error) {
	if index != n.last.Index {
		ref, err := n.names.ByIndex(ctx, index)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			ref = core.LinkRef{Index: index, Type: core.LinkTypeVoid}
		}
		n.last = ref
	}
	return &n.last, nil
}

func (n *namer) name(ctx context.Context, index int, name *string) error {
	if index == 0 || *name != "" {
		return nil
	}
	ref, err := n.ref(ctx, index)
	if err == nil {
		*name = ref.Name
	}
	return err
}

func (n *namer) nameRoute(ctx context.Context, r *core.Route) error {
	if len(r.Multipath) > 0 {
		r.Multipath = slices.Clone(r.Multipath) // a snapshot's is shared
	}
	for i := range r.Multipath {
		if err := n.name(ctx, r.Multipath[i].LinkIndex, &r.Multipath[i].LinkName); err != nil {
			return err
		}
	}
	return n.name(ctx, r.LinkIndex, &r.LinkName)
}

// refine yields the rows that keep accepts, as keep left them.
func refine[T core.Row](b backend.Backend, rows inplace.Stream[T], keep func(*namer, *T) (bool, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		names := newNamer(b)
		var keepErr error
		err := rows(func(row *T) bool {
			var kept bool
			kept, keepErr = keep(names, row)
			return keepErr == nil && (!kept || yield(*row, nil))
		})
		if err := cmp.Or(keepErr, err); err != nil {
			yield(*new(T), err)
		}
	}
}

// Addresses lists addresses.
func Addresses(ctx context.Context, b backend.Backend, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return refine(b, scannerOf(b).ScanAddresses(ctx, filter), func(names *namer, a *core.Address) (bool, error) {
		if !filter.Match(a) {
			return false, nil
		}
		return true, names.name(ctx, a.LinkIndex, &a.LinkName)
	})
}

// Neighbors lists neighbours.
func Neighbors(ctx context.Context, b backend.Backend, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return refine(b, scannerOf(b).ScanNeighbors(ctx, filter), func(names *namer, n *core.Neighbor) (bool, error) {
		if !filter.Match(n) {
			return false, nil
		}
		if n.LinkIndex == 0 || n.LinkName != "" {
			return true, nil
		}
		ref, err := names.ref(ctx, n.LinkIndex)
		if err == nil {
			n.LinkName, n.LinkType = ref.Name, ref.Type
		}
		return true, err
	})
}

// Routes lists routes.
func Routes(ctx context.Context, b backend.Backend, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return refine(b, scannerOf(b).ScanRoutes(ctx, filter), func(names *namer, r *core.Route) (bool, error) {
		if !filter.Match(r) {
			return false, nil
		}
		return true, names.nameRoute(ctx, r)
	})
}

// RouteTo returns the route that a packet would take.
func RouteTo(ctx context.Context, b backend.Backend, query core.RouteQuery) (core.Route, error) {
	if !query.Destination.IsValid() {
		return core.Route{}, &core.Error{Op: "find route", Reason: "no destination", Err: fs.ErrInvalid}
	}
	route, err := b.RouteTo(ctx, query)
	if err == nil {
		err = newNamer(b).nameRoute(ctx, &route)
	}
	return route, err
}
