package native

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
)

type summary struct {
	namespaces.Label
	System        core.System  `json:"system"`
	Links         int          `json:"link_count"`
	LinksUp       int          `json:"link_up_count"`
	Addresses     familyCounts `json:"address_count"`
	Neighbors     familyCounts `json:"neighbor_count"`
	Routes        familyCounts `json:"route_count"`
	DefaultRoutes []core.Route `json:"default_routes"`
	// Missing names the tables that the kernel refused to list. Their counts are 0.
	Missing []string `json:"missing,omitzero"`

	refusals  map[core.Objects]error
	mainTable uint32
	// blocked says why the main table's default routes of a family are not taken.
	blocked []string
	kinds   map[string]int
	// busiest is the working links that have an address, those of default routes first.
	busiest []*linkRow
}

type familyCounts struct {
	IPv4 int `json:"ipv4"`
	IPv6 int `json:"ipv6"`
}

func (c *familyCounts) add(isIPv4 bool) {
	if isIPv4 {
		c.IPv4++
	} else {
		c.IPv6++
	}
}

func (c familyCounts) String() string {
	return fmt.Sprintf("%d (%d IPv4, %d IPv6)", c.IPv4+c.IPv6, c.IPv4, c.IPv6)
}

// tally passes a stream through count, and returns the rows that it keeps. A
// stream that starts again starts from no counts.
func tally[R any](p place, counts *familyCounts, stream iter.Seq2[R, error], count func(*R) (keep bool)) ([]*R, error) {
	return collect(p, func(yield func(R, error) bool) {
		*counts = familyCounts{}
		selectRows(stream, func(row R) R { return row }, count)(yield)
	})
}

func readSummary(ctx context.Context, p place) (*summary, error) {
	s := &summary{Label: p.Label, System: p.host.System(), mainTable: p.app.env.MainTable(p.host), kinds: map[string]int{}, refusals: map[core.Objects]error{}}
	defaults, err := tally(p, &s.Routes, p.host.Routes(ctx, core.RouteFilter{Table: core.Some(s.mainTable)}), func(r *core.Route) bool {
		s.Routes.add(r.Destination.Addr().Is4())
		return r.Destination.Bits() == 0
	})
	if !s.survives(core.RouteObjects, p.unlessHeld(core.RouteObjects, err)) {
		return nil, err
	}
	finder := p.finder()
	for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
		s.addDefaults(family, defaults, finder.Default(ctx, family))
	}

	macs := linkMACs(ctx, p.host)
	_, err = tally(p, &s.Neighbors, p.host.Neighbors(ctx, core.NeighborFilter{}), func(n *core.Neighbor) bool {
		if stations.IsOne(n, macs) {
			s.Neighbors.add(n.Addr.Is4())
		}
		return false
	})
	if !s.survives(core.NeighborObjects, p.unlessHeld(core.NeighborObjects, err)) {
		return nil, err
	}

	links, err := collect(p, p.host.LinksWithAddresses(ctx, core.LinkFilter{}, core.AddressFilter{}))
	if !s.survives(core.AddressObjects, p.unlessHeld(core.AddressObjects, err)) {
		return nil, err
	}
	if err != nil {
		alone := selectRows(p.host.Links(ctx, core.LinkFilter{}), func(l core.Link) core.Interface { return core.Interface{Link: l} }, keepAll)
		links, err = collect(p, alone)
	}
	s.addLinks(links)
	return s, err
}

func keepAll[R any](*R) bool { return true }

// survives notes a table that the kernel refuses, and is false for any other error.
func (s *summary) survives(object core.Objects, err error) bool {
	if isRefusal(err) {
		s.refusals[object], s.Missing = err, append(s.Missing, object.String())
		return true
	}
	return err == nil
}

// addDefaults goes by the route that traffic takes. If that is one of the main
// table's default routes, the others follow it as spares.
func (s *summary) addDefaults(family core.Family, all []*core.Route, taken paths.Answer) {
	var listed []core.Route
	for _, r := range all {
		if core.FamilyOf(r.Destination.Addr()) == family {
			listed = append(listed, *r)
		}
	}
	switch r := taken.Route; {
	case r != nil:
		at := slices.IndexFunc(listed, func(l core.Route) bool {
			return l.Table == r.Table && l.Destination == r.Destination && l.Source == r.Source && l.Metric.Value == r.Metric.Value && sharesHop(&l, r)
		})
		if at < 0 {
			listed = []core.Route{*r}
		} else {
			listed = slices.Concat(listed[at:at+1], listed[:at], listed[at+1:])
		}
	case taken.Refusal != "" && len(listed) > 0 && listed[0].Type == core.RouteUnicast:
		s.blocked = append(s.blocked, fmt.Sprintf("%s is not taken: %s", wording.Way(&listed[0]), taken.Refusal))
		listed = nil
	}
	s.DefaultRoutes = append(s.DefaultRoutes, listed...)
}

func sharesHop(a, b *core.Route) bool {
	return anyHop(a, func(x *core.NextHop) bool {
		return anyHop(b, func(y *core.NextHop) bool { return x.Gateway == y.Gateway && x.LinkIndex == y.LinkIndex })
	})
}

func (s *summary) addLinks(links []*core.Interface) {
	uplinks := map[int]bool{}
	for i := range s.DefaultRoutes {
		for hop := range s.DefaultRoutes[i].Hops() {
			uplinks[hop.LinkIndex] = true
		}
	}
	slices.SortFunc(links, func(x, y *core.Interface) int { return table.Natural(x.Name, y.Name) })
	var others []*linkRow
	for _, link := range links {
		s.Links++
		s.kinds[linkKind(&link.Link)]++
		if isWorking(&link.Link) {
			s.LinksUp++
		}
		for i := range link.Addresses {
			s.Addresses.add(link.Addresses[i].Prefix.Addr().Is4())
		}
		if uplinks[link.Index] {
			s.busiest = append(s.busiest, &linkRow{Link: link.Link, Addresses: link.Addresses})
		} else if isWorking(&link.Link) && len(link.Addresses) > 0 && len(others) < mostSummaryLinks {
			others = append(others, &linkRow{Link: link.Link, Addresses: link.Addresses})
		}
	}
	s.busiest = append(s.busiest, others...)
}
