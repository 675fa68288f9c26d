package health

import (
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/core"
)

// Table is a neighbour table's figures. Linux shares a table among all
// namespaces and tells only its total, so what counts against the limit is
// known only to lie between two bounds.
type Table struct {
	core.NeighborTable
	// Learned is Entries, less those that are known not to count against Limit.
	Learned int `json:"learned"`
	// seen is the entries that were read and do count.
	seen int
}

// Tables is the tables of both families.
type Tables []Table

// NewTables starts with no entry read.
func NewTables(read []core.NeighborTable) Tables {
	tables := make(Tables, len(read))
	for i, t := range read {
		tables[i] = Table{NeighborTable: t, Learned: t.Entries}
	}
	return tables
}

// Count narrows the bounds by one entry. Give it each entry only once.
func (tables Tables) Count(n *core.Neighbor) {
	exempt := n.State == core.NeighborPermanent || n.Flags&(core.NeighborExternallyLearned|core.NeighborExternallyValid) != 0
	for i := range tables {
		switch t := &tables[i]; {
		case t.Family != core.FamilyOf(n.Addr), n.Flags&core.NeighborProxy != 0:
		case exempt:
			t.Learned = max(0, t.Learned-1)
		default:
			t.seen++
		}
	}
}

// Narrow takes the tighter bounds of another count of the same tables.
func (tables Tables) Narrow(other Tables) {
	for i := range tables {
		tables[i].Learned, tables[i].seen = min(tables[i].Learned, other[i].Learned), max(tables[i].seen, other[i].seen)
	}
}

// Limits says at what percentage of its limit a neighbour table is a problem.
type Limits struct{ Warning, Critical uint }

// NearlyFull is the usual Limits.Critical.
const NearlyFull = 95

// MayBeReached reports whether reading more entries could change the result.
func (l Limits) MayBeReached(tables Tables) bool {
	return slices.ContainsFunc(tables, func(t Table) bool { return l.rate(t, t.Learned) != OK })
}

func (l Limits) rate(t Table, entries int) Severity {
	switch percent := t.percent(entries); {
	case t.Limit.Value <= 0:
		return OK
	case percent >= int64(l.Critical):
		return Critical
	case percent >= int64(l.Warning):
		return Warning
	}
	return OK
}

func (t Table) percent(entries int) int64 { return 100 * int64(entries) / max(1, int64(t.Limit.Value)) }

// AddTables raises an alarm only for the entries that were seen.
func (r *Report) AddTables(tables Tables, l Limits) {
	r.Tables = tables
	for _, t := range tables {
		limit := int64(t.Limit.Value)
		remedy := fmt.Sprintf("in the first network namespace, run: sysctl -w net.%[1]s.neigh.default.gc_thresh2=%[2]d net.%[1]s.neigh.default.gc_thresh3=%[3]d",
			t.Family, 2*limit, 4*limit)
		switch severity := l.rate(t, t.seen); {
		case severity != OK:
			r.Problems = append(r.Problems, Problem{
				Check: checkNeighborTable, Severity: severity, Family: t.Family, Remedy: remedy,
				Message: fmt.Sprintf("the %s neighbour table is %d%% full (%d of %d); a full one drops packets to new neighbours", t.Family, t.percent(t.seen), t.seen, limit),
			})
		case l.rate(t, t.Learned) != OK:
			r.Doubts = append(r.Doubts, Doubt{
				Message: fmt.Sprintf("the %s neighbour table may be up to %d%% full: %d of its entries are in namespaces that could not be read, and do not count if they are permanent",
					t.Family, t.percent(t.Learned), t.Learned-t.seen),
				Remedy: "check as root on the live host; if it is full, " + remedy,
				grave:  t.percent(t.Learned) >= max(NearlyFull, int64(l.Critical)),
			})
		}
	}
}
