package ifkit

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"strconv"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/listing"
)

// Links lists the links that the filter selects, in the kernel's order.
func (h *Host) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return listing.Links(ctx, h.source(), filter)
}

// LinkByName returns the link with that name or alternative name, or an error
// that matches fs.ErrNotExist. Unlike [core.LinkFilter.Name], an empty name
// finds no link.
func (h *Host) LinkByName(ctx context.Context, name string, with core.LinkParts) (core.Link, error) {
	if name != "" {
		for link, err := range h.Links(ctx, core.LinkFilter{Name: name, With: with}) {
			return link, err
		}
	}
	return core.Link{}, &core.Error{Op: "find link", Object: strconv.Quote(name), Err: fs.ErrNotExist}
}

// Addresses lists the addresses that the filter selects.
func (h *Host) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return listing.Addresses(ctx, h.source(), filter)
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
	return listing.JoinedLinks(ctx, h.source(), links, addresses)
}

// Neighbors lists the ARP and IPv6 neighbour entries that the filter selects.
func (h *Host) Neighbors(ctx context.Context, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return listing.Neighbors(ctx, h.source(), filter)
}

// Routes lists the routes that the filter selects.
func (h *Host) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return listing.Routes(ctx, h.source(), filter)
}

// Rules lists the policy rules that the filter selects, each family's in the
// order in which the kernel tries them. Like the next three, it ends with
// errors.ErrUnsupported on a host or a snapshot that lacks the kind.
func (h *Host) Rules(ctx context.Context, filter core.RuleFilter) iter.Seq2[core.Rule, error] {
	return listing.Rules(ctx, h.source(), filter)
}

// NextHopObjects lists the next-hop objects that the filter selects.
func (h *Host) NextHopObjects(ctx context.Context, filter core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error] {
	return listing.NextHopObjects(ctx, h.source(), filter)
}

// ForwardingEntries lists the entries of bridges and VXLAN links that the filter selects.
func (h *Host) ForwardingEntries(ctx context.Context, filter core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	return listing.ForwardingEntries(ctx, h.source(), filter)
}

// Stacks lists what the host sets for each IP version that it has.
func (h *Host) Stacks(ctx context.Context) iter.Seq2[core.Stack, error] {
	return listing.Stacks(ctx, h.source())
}

// RouteTo returns the route that a packet would take. It sends none.
func (h *Host) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	return listing.RouteTo(ctx, h.source(), query)
}

// NeighborTables returns how full the neighbour tables are.
func (h *Host) NeighborTables(ctx context.Context) ([]core.NeighborTable, error) {
	return h.source().NeighborTables(ctx)
}

// NewNames returns an empty name-index cache that fills itself from the host.
func (h *Host) NewNames() *core.Names { return core.NewNames(h.source().NameSource()) }

// NamespaceID returns the number by which the host knows the Linux network
// namespace at path, as in [core.Link.ParentNamespaceID]. It is absent if no
// link of the host has ever led there.
func (h *Host) NamespaceID(ctx context.Context, path string) (core.Optional[int32], error) {
	if b, ok := h.source().(backend.Namespaces); ok {
		return b.NamespaceID(ctx, path)
	}
	return core.Optional[int32]{}, &core.Error{Op: "identify namespace", Object: path, Err: errors.ErrUnsupported}
}
