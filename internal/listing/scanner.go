package listing

import (
	"context"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/inplace"
)

// Scanner is a backend that can give the rows of its listings in place.
type Scanner interface {
	ScanLinks(context.Context, core.LinkFilter) inplace.Stream[core.Link]
	ScanAddresses(context.Context, core.AddressFilter) inplace.Stream[core.Address]
	ScanNeighbors(context.Context, core.NeighborFilter) inplace.Stream[core.Neighbor]
	ScanRoutes(context.Context, core.RouteFilter) inplace.Stream[core.Route]
}

func scannerOf(b backend.Backend) Scanner {
	if scanner, ok := b.(Scanner); ok {
		return scanner
	}
	return copier{b}
}

// copier is the Scanner of any other backend.
type copier struct{ backend.Backend }

func (c copier) ScanLinks(ctx context.Context, filter core.LinkFilter) inplace.Stream[core.Link] {
	return inplace.Of(c.Links(ctx, filter))
}

func (c copier) ScanAddresses(ctx context.Context, filter core.AddressFilter) inplace.Stream[core.Address] {
	return inplace.Of(c.Addresses(ctx, filter))
}

func (c copier) ScanNeighbors(ctx context.Context, filter core.NeighborFilter) inplace.Stream[core.Neighbor] {
	return inplace.Of(c.Neighbors(ctx, filter))
}

func (c copier) ScanRoutes(ctx context.Context, filter core.RouteFilter) inplace.Stream[core.Route] {
	return inplace.Of(c.Routes(ctx, filter))
}
