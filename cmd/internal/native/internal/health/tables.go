package health

import (
	"fmt"

	"github.com/ifkit/ifkit/core"
)

// Exempt takes an entry out of the learned ones if the kernel does not count it
// against the limit.
func Exempt(tables []Table, n *core.Neighbor) {
	if n.Flags&core.NeighborProxy != 0 || n.State != core.NeighborPermanent && n.Flags&core.NeighborExternallyLearned == 0 {
		return
	}
	for i := range tables {
		if tables[i].Family == core.FamilyOf(n.Addr) && tables[i].Learned > 0 {
			tables[i].Learned--
		}
	}
}

// Of rates a table.
func (l Limits) Of(t Table) Severity {
	switch percent := t.percent(); {
	case t.Limit.Value <= 0:
		return OK
	case percent >= int64(l.Critical):
		return Critical
	case percent >= int64(l.Warning):
		return Warning
	}
	return OK
}

func (t Table) percent() int64 { return 100 * int64(t.Learned) / max(1, int64(t.Limit.Value)) }

func (l Limits) fullTables(tables []Table) []Problem {
	var problems []Problem
	for _, t := range tables {
		if severity := l.Of(t); severity != OK {
			limit := int64(t.Limit.Value)
			problems = append(problems, Problem{
				Check: checkNeighborTable, Severity: severity, Family: t.Family,
				Message: fmt.Sprintf("the %s neighbour table is %d%% full (%d of %d); a full one drops packets to new neighbours", t.Family, t.percent(), t.Learned, limit),
				Remedy: fmt.Sprintf("in the first network namespace, run: sysctl -w net.%[1]s.neigh.default.gc_thresh2=%d net.%[1]s.neigh.default.gc_thresh3=%d",
					t.Family, 2*limit, 4*limit),
			})
		}
	}
	return problems
}
