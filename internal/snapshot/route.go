package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/ifkit/ifkit/core"
)

const (
	linuxDefaultTable = 253
	linuxLocalTable   = 255
)

// RouteTo returns the entry with the longest prefix. A snapshot has no policy
// rules, so on Linux it searches the tables that the default rules name.
func (b Backend) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	if err := ctx.Err(); err != nil {
		return core.Route{}, err
	}
	query.Destination = query.Destination.WithZone("")
	tables := []uint32{query.Table.Or(b.Snapshot.MainTable)}
	if b.Kernel.PolicyRouting && !query.Table.Valid {
		tables = []uint32{linuxLocalTable, b.Snapshot.MainTable, linuxDefaultTable}
	}
	for _, table := range tables {
		filter := core.RouteFilter{Table: core.Some(table), LinkIndex: query.OutLink}
		var best *core.Route
		for i := range b.Snapshot.Routes {
			if r := &b.Snapshot.Routes[i]; filter.Match(r) && carries(r, &query) && (best == nil || better(r, best)) {
				best = r
			}
		}
		if best != nil && best.Type != core.RouteThrow {
			return *best, nil
		}
	}
	return core.Route{}, &core.Error{Op: "find route to", Object: query.Destination.String(), Reason: "the snapshot has none", Err: fs.ErrNotExist}
}

func carries(r *core.Route, query *core.RouteQuery) bool {
	alive := func(hop core.NextHop) bool { return hop.Flags&core.RouteDead == 0 }
	return r.Destination.Contains(query.Destination) &&
		(r.Source.Bits() <= 0 || r.Source.Contains(query.Source)) &&
		(r.TOS == 0 || r.TOS == query.TOS) &&
		(len(r.Multipath) == 0 && alive(r.NextHop) || slices.ContainsFunc(r.Multipath, alive))
}

// better is false for equals, of which the kernel takes the first.
func better(a, b *core.Route) bool {
	return cmp.Or(
		a.Destination.Bits()-b.Destination.Bits(),
		max(a.Source.Bits(), 0)-max(b.Source.Bits(), 0),
		cmp.Compare(a.TOS, b.TOS),
		cmp.Compare(b.Metric.Value, a.Metric.Value),
		preferenceRank(a)-preferenceRank(b),
	) > 0
}

func preferenceRank(r *core.Route) int {
	switch r.Preference.Value {
	case core.PreferenceHigh:
		return 1
	case core.PreferenceLow:
		return -1
	}
	return 0
}
