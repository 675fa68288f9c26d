package health

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/internal/escape"
)

// Metrics returns the report in Prometheus's text format.
func (r *Report) Metrics() []byte {
	m := metrics{written: map[string]bool{}}
	m.gauge("check_status", "The worst problem found: 0 none, 1 warning, 2 critical.")
	m.sample(int(r.Status))

	m.gauge("check_problems", "The number of problems that each check found.")
	counts := map[string]int{}
	for _, p := range r.Problems {
		counts[p.Check]++
	}
	for _, check := range []string{checkNeighborTable, checkDuplicate, checkDAD, checkGateway} {
		m.sample(counts[check], "check", check)
	}

	m.gauge("check_problem_severity", "Each problem found: 1 warning, 2 critical.")
	for _, p := range r.Problems {
		m.sample(int(p.Severity), "check", p.Check, "family", p.Family.String(), "address", string(p.Addr.AppendTo(nil)), "link", p.Link)
	}

	m.gauge("check_addresses", "The number of addresses checked.")
	m.sample(r.Addresses)
	m.gauge("check_gateways", "The number of gateways checked.")
	m.sample(r.Gateways)

	m.gauge("neighbor_table_entries", "The entries in the neighbour table.")
	for _, t := range r.Tables {
		m.sample(t.Entries, "family", t.Family.String())
	}
	m.gauge("neighbor_table_learned_entries", "The entries that may count against the limit.")
	for _, t := range r.Tables {
		m.sample(t.Learned, "family", t.Family.String())
	}
	m.gauge("neighbor_table_limit", "The number of learned entries at which the kernel refuses more.")
	for _, t := range r.Tables {
		if limit, ok := t.Limit.Get(); ok {
			m.sample(limit, "family", t.Family.String())
		}
	}
	return m.text
}

type metrics struct {
	text []byte
	// heading waits for the first sample of the metric.
	name, heading string
	// written keeps a series from appearing twice, for which the collector drops the file.
	written map[string]bool
}

func (m *metrics) gauge(name, help string) {
	m.name = "ifkit_" + name
	m.heading = fmt.Sprintf("# HELP %[1]s %s\n# TYPE %[1]s gauge\n", m.name, help)
}

// sample takes labels as pairs of a name and a value.
func (m *metrics) sample(value int, labels ...string) {
	var pairs []string
	for i := 0; i < len(labels); i += 2 {
		if text := escape.Text(labels[i+1]); text != "" {
			pairs = append(pairs, labels[i]+`="`+strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)+`"`)
		}
	}
	series := m.name
	if len(pairs) > 0 {
		series += "{" + strings.Join(pairs, ",") + "}"
	}
	if !m.written[series] {
		m.written[series] = true
		m.text, m.heading = fmt.Appendf(m.text, "%s%s %d\n", m.heading, series, value), ""
	}
}
