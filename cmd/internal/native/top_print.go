package native

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/rates"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
)

// rateRow is a link in one round of top.
type rateRow struct {
	// Time is spelled once for the whole round.
	Time string `json:"time"`
	namespaces.Label
	Name      string     `json:"name"`
	Index     int        `json:"index"`
	RxBytes   rates.Rate `json:"rx_bytes_per_second"`
	TxBytes   rates.Rate `json:"tx_bytes_per_second"`
	RxPackets rates.Rate `json:"rx_packets_per_second"`
	TxPackets rates.Rate `json:"tx_packets_per_second"`
	RxDropped rates.Rate `json:"rx_dropped_per_second"`
	TxDropped rates.Rate `json:"tx_dropped_per_second"`
	RxErrors  rates.Rate `json:"rx_errors_per_second"`
	TxErrors  rates.Rate `json:"tx_errors_per_second"`

	// all holds the same by position.
	all [rates.Counters]rates.Rate
}

func newRateRow(at string, label namespaces.Label, link *rates.Reading, r *[rates.Counters]rates.Rate) rateRow {
	return rateRow{
		at, label, link.Name, link.Index, r[rates.RxBytes], r[rates.TxBytes], r[rates.RxPackets], r[rates.TxPackets],
		r[rates.RxDropped], r[rates.TxDropped], r[rates.RxErrors], r[rates.TxErrors], *r,
	}
}

// rateColumns names the counters by position, and rateSums each pair of them.
func rateColumns() []string {
	return []string{"rx_bytes", "tx_bytes", "rx_packets", "tx_packets", "rx_dropped", "tx_dropped", "rx_errors", "tx_errors"}
}

func rateSums() []string { return []string{"bytes", "packets", "drops", "errors"} }

func rateKeys() []string { return slices.Concat(rateSums(), rateColumns(), []string{"name"}) }

// countersOf returns the positions of the counters that a key adds up.
func countersOf(key string) (from, to int) {
	if at := slices.Index(rateColumns(), key); at >= 0 {
		return at, at + 1
	}
	if at := slices.Index(rateSums(), key); at >= 0 {
		return 2 * at, 2*at + 2
	}
	return 0, 0
}

// sortRates puts the highest first, and among equals the busiest, then by name.
func sortRates(rows []*rateRow, key string) {
	from, to := countersOf(key)
	weight := func(r *rateRow) (sum rates.Rate) {
		for _, rate := range r.all[from:to] {
			sum += rate
		}
		return sum
	}
	slices.SortFunc(rows, func(a, b *rateRow) int {
		if order := cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(b.RxBytes+b.TxBytes, a.RxBytes+a.TxBytes)); order != 0 && to > 0 {
			return order
		}
		if a.Netns != b.Netns {
			return table.Natural(a.Netns, b.Netns)
		}
		return table.Natural(a.Name, b.Name)
	})
}

func rateView(short bool) view[rateRow] {
	columns := []table.Column[rateRow]{table.Text("name", func(r *rateRow) string { return r.Name }).In(table.Cyan)}
	for i, name := range rateColumns() {
		column := table.Number(name, func(r *rateRow) (uint64, bool) { return uint64(r.all[i]), true })
		column.Append = func(b []byte, r *rateRow) []byte { return r.all[i].Append(b) }
		if short { // "rx_dropped" is wider than any of its numbers
			column.Name = strings.NewReplacer("_bytes", "_b/s", "_packets", "_pkt/s", "_dropped", "_drop", "_errors", "_err").Replace(name)
			column.Append = func(b []byte, r *rateRow) []byte { return r.all[i].AppendShort(b) }
		}
		columns = append(columns, column.Tinted(func(r *rateRow) table.Color {
			switch {
			case r.all[i] == 0:
				return table.Faint
			case i >= rates.RxDropped:
				return table.Red
			}
			return table.Plain
		}))
	}
	shown := table.Names(columns)
	spare := slices.Clone(shown[1+rates.RxPackets:])
	slices.Reverse(spare)
	return view[rateRow]{shown: shown, spare: spare, columns: labelled(func(r *rateRow) *namespaces.Label { return &r.Label }, columns...)}
}

func (t *top) print(rows []*rateRow, total int, now time.Time) error {
	out := t.env.Out
	if t.jsonl {
		return printJSONLines(out, rows)
	}
	v := rateView(out.Terminal)
	style := v.style(t.app)
	if !out.Terminal {
		if t.round > 1 {
			out.Byte('\n')
		}
		return table.Print(out, v.pick(v.usual(t.app)...), rows, style)
	}

	const clearScreen, otherLines = "\x1b[H\x1b[2J", 4 // a title, a header, a note and the cursor's
	if t.count != 1 {
		out.Str(clearScreen)
	}
	if _, lines := t.screen(); lines > 0 && (t.count != 1 || t.limit == 0) {
		rows = rows[:min(len(rows), max(1, lines-otherLines))]
	}
	title := fmt.Sprintf("%s  %d of %s, a second, by %s", now.Format(time.TimeOnly), len(rows), count(total, "link", "links"), t.sortBy)
	if t.unread != nil {
		title += "; some namespaces cannot be read"
	}
	t.paint(table.Faint, title)
	out.Byte('\n')
	from, to := countersOf(t.sortBy) // the columns that decide the order stay
	style.Spare = slices.DeleteFunc(style.Spare, func(name string) bool { return slices.Contains(v.shown[1+from:1+to], name) })
	// Those in which nothing happens go first.
	isBusy := func(name string) bool {
		at := slices.Index(v.shown[1:], name)
		return at < 0 || slices.ContainsFunc(rows, func(r *rateRow) bool { return r.all[at] > 0 })
	}
	style.Spare = appendMissing(slices.DeleteFunc(slices.Clone(style.Spare), isBusy), style.Spare...)
	return printFitted(t.app, v.pick(v.usual(t.app)...), rows, style)
}
