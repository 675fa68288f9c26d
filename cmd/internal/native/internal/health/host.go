package health

import (
	"context"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
)

// Host is what the checks look at.
type Host struct {
	Links     []*core.Link
	Addresses []*core.Address
	Neighbors []*core.Neighbor
	// Paths asks the host itself. Its FIB, if set, is the only table to check.
	Paths *paths.Finder
	// PolicyRouting is set if rules choose among the tables.
	PolicyRouting bool
	// Verdicts is nil at first. If the report lists gateways as Resolving, the host
	// can be checked again with what Resolutions found out about them.
	Verdicts map[Gateway]Verdict
}

// examination is one run of the checks.
type examination struct {
	*Host
	report    Report
	links     map[int]*core.Link
	neighbors map[Gateway]*core.Neighbor
	networks  networks
	hops      map[Gateway]*hop
	traffic   traffic
}

// Examine runs every check but that of the neighbour tables, which are shared
// among namespaces. It streams the routes, so a full table is never held.
func Examine(ctx context.Context, h *Host) (*Report, error) {
	e := &examination{Host: h, links: make(map[int]*core.Link, len(h.Links)), neighbors: make(map[Gateway]*core.Neighbor, len(h.Neighbors))}
	for _, link := range h.Links {
		e.links[link.Index] = link
	}
	for _, n := range h.Neighbors {
		if n.Flags&(core.NeighborProxy|core.NeighborOwn) == 0 {
			e.neighbors[Gateway{n.Addr, n.LinkIndex}] = n
		}
	}
	if err := e.readRoutes(ctx); err != nil {
		return nil, err
	}
	e.report.Addresses = len(h.Addresses)
	e.report.Problems = slices.Concat(e.failedDetections(), e.repeatedAddresses(), e.claimedAddresses(), e.deadHops(ctx), e.missingRoutes(ctx))
	return &e.report, ctx.Err()
}

// Gateway is an address on a link. For a route without a gateway it is only the link.
type Gateway struct {
	Addr netip.Addr
	Link int
}
