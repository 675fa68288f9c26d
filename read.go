package ifkit

import (
	"context"
	"errors"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/listing"
)

// Links lists the links that the filter selects, in the kernel's order.
func (h *Host) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return listing.Links(ctx, h.backend, filter)
}

// Addresses lists the addresses that the filter selects.
func (h *Host) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return listing.Addresses(ctx, h.backend, filter)
}

// LinksWithAddresses lists the links that one filter selects, each with those
// of its addresses that the other selects.
func (h *Host) LinksWithAddresses(ctx context.Context, links core.LinkFilter, addresses core.AddressFilter) iter.Seq2[core.Interface, error] {
	return func(yield func(core.Interface, error) bool) {
		for link, err := range h.JoinedLinks(ctx, links, addresses) {
			if !yield(link.Interface(), err) {
				return
			}
		}
	}
}

// JoinedLinks is [Host.LinksWithAddresses] for a caller that keeps no rows. It
// is faster, as it makes no slice of addresses.
func (h *Host) JoinedLinks(ctx context.Context, links core.LinkFilter, addresses core.AddressFilter) iter.Seq2[core.JoinedLink, error] {
	return listing.JoinedLinks(ctx, h.backend, links, addresses)
}

// Neighbors lists the ARP and IPv6 neighbour entries that the filter selects.
func (h *Host) Neighbors(ctx context.Context, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return listing.Neighbors(ctx, h.backend, filter)
}

// Routes lists the routes that the filter selects.
func (h *Host) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return listing.Routes(ctx, h.backend, filter)
}

// RouteTo returns the route that a packet would take. It sends none.
func (h *Host) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	return listing.RouteTo(ctx, h.backend, query)
}

// NeighborTables returns how full the neighbour tables are.
func (h *Host) NeighborTables(ctx context.Context) ([]core.NeighborTable, error) {
	return h.backend.NeighborTables(ctx)
}

// NewNames returns an empty name-index cache that fills itself from the host.
func (h *Host) NewNames() *core.Names { return core.NewNames(h.backend.NameSource()) }

// NamespaceID returns the number by which the host knows the Linux network
// namespace at path, as in [core.Link.ParentNamespaceID]. It is absent if no
// link of the host has ever led there.
func (h *Host) NamespaceID(ctx context.Context, path string) (core.Optional[int32], error) {
	if b, ok := h.backend.(backend.Namespaces); ok {
		return b.NamespaceID(ctx, path)
	}
	return core.Optional[int32]{}, &core.Error{Op: "identify namespace", Object: path, Err: errors.ErrUnsupported}
}
