package native

import (
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
)

// differenceCount is a line of diff --summary.
type differenceCount struct {
	Kind    string `json:"kind"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Changed int    `json:"changed"`
}

func (a *app) printCounts(events []core.Event) error {
	counts := map[core.Objects]*differenceCount{}
	for _, k := range wording.Kinds() {
		counts[k.Object] = &differenceCount{Kind: k.Spellings[0]}
	}
	for i := range events {
		switch c := counts[events[i].Object()]; events[i].Type {
		case core.EventAdded:
			c.Added++
		case core.EventRemoved:
			c.Removed++
		default:
			c.Changed++
		}
	}
	var rows []*differenceCount
	for _, k := range wording.Kinds() {
		if c := counts[k.Object]; c.Added+c.Removed+c.Changed > 0 {
			rows = append(rows, c)
		}
	}
	if a.json || a.jsonl {
		return printJSONRows(a, rows)
	}
	type row = differenceCount
	return table.Print(a.env.Out, []table.Column[row]{
		table.Text("kind", func(r *row) string { return r.Kind }),
		table.Number("added", func(r *row) (int, bool) { return r.Added, true }).In(table.Green),
		table.Number("removed", func(r *row) (int, bool) { return r.Removed, true }).In(table.Red),
		table.Number("changed", func(r *row) (int, bool) { return r.Changed, true }).In(table.Yellow),
	}, rows, table.Style{Header: len(rows) > 0, Color: a.colored()})
}
