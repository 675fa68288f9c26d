package health

import (
	"github.com/ifkit/ifkit/cmd/internal/native/internal/promtext"
	"github.com/ifkit/ifkit/cmd/internal/output"
)

// WriteMetrics writes the report in Prometheus's text format.
func (r *Report) WriteMetrics(out *output.Writer) {
	w := promtext.Writer{Out: out}
	gauge := func(name, help string) { w.Start("ifkit_"+name, promtext.Gauge, help) }
	var none promtext.Labels

	gauge("check_status", "The worst problem found: 0 none, 1 warning, 2 critical.")
	worst := OK
	counts := map[string]int64{}
	for _, p := range r.Problems {
		worst = max(worst, p.Severity)
		counts[p.Check]++
	}
	w.Int(none, int64(worst))

	gauge("check_problems", "The number of problems that each check found.")
	for _, check := range []string{checkNeighborTable, checkDuplicate, checkDAD, checkGateway, checkDeadRoute, checkNoRoute} {
		w.Int(none.With("check", check), counts[check])
	}

	gauge("check_problem_severity", "Each problem found: 1 warning, 2 critical.")
	written := map[string]bool{} // the collector drops a file that has a series twice
	for _, p := range r.Problems {
		labels := none.With("check", p.Check).With("family", p.Family.String()).With("address", string(p.Addr.AppendTo(nil))).With("link", p.Link).With("netns", p.Netns)
		if !written[string(labels)] {
			written[string(labels)] = true
			w.Int(labels, int64(p.Severity))
		}
	}

	gauge("check_undecided", "The number of things that could not be checked.")
	w.Int(none, int64(len(r.Doubts)))
	gauge("check_addresses", "The number of addresses checked.")
	w.Int(none, int64(r.Addresses))
	gauge("check_gateways", "The number of gateways checked.")
	w.Int(none, int64(r.Gateways))

	gauge("neighbor_table_entries", "The entries in the neighbour table.")
	for _, t := range r.Tables {
		w.Int(none.With("family", t.Family.String()), int64(t.Entries))
	}
	gauge("neighbor_table_learned_entries", "The entries that may count against the limit.")
	for _, t := range r.Tables {
		w.Int(none.With("family", t.Family.String()), int64(t.Learned))
	}
	gauge("neighbor_table_limit", "The number of learned entries at which the kernel refuses more.")
	for _, t := range r.Tables {
		if limit, ok := t.Limit.Get(); ok {
			w.Int(none.With("family", t.Family.String()), int64(limit))
		}
	}
}
