package native

import (
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
)

// The columns that say where a row is from, under --all-netns.
const (
	netnsColumn   = "netns"
	processColumn = "process"
)

// view is how rows of one type are shown.
type view[R any] struct {
	columns []table.Column[R]
	// shown is the usual columns, and whenFilled those that follow them if any
	// row has a value there.
	shown, whenFilled []string
	order             []string
	// spare is the columns that a narrow terminal goes without, the least needed first.
	spare []string
}

// labelled puts the columns of a row's namespace around its own.
func labelled[R any](label func(*R) *namespaces.Label, own ...table.Column[R]) []table.Column[R] {
	columns := append([]table.Column[R]{table.Text(netnsColumn, func(r *R) string { return label(r).Netns })}, own...)
	return append(columns, table.Text(processColumn, func(r *R) string { return label(r).Process }))
}

// usual returns the columns that are shown unless others are chosen.
func (v *view[R]) usual(a *app) []string {
	switch {
	case !a.allNetns:
		return slices.Clone(v.shown)
	case a.env.Out.Terminal && !a.csv: // scripts count on the places of the columns
		return append([]string{netnsColumn, processColumn}, v.shown...)
	}
	return append([]string{netnsColumn}, v.shown...)
}

func (v *view[R]) style(a *app) table.Style {
	return a.tableStyle(append(slices.Clone(v.spare), processColumn))
}

// pick is for names that are the view's own.
func (v *view[R]) pick(names ...string) []table.Column[R] {
	columns, err := table.Pick(v.columns, names)
	if err != nil {
		panic(err)
	}
	return columns
}

func (v view[R]) sortAsUsual(rows []*R) { table.Sort(rows, v.pick(v.order...)) }

func appendMissing(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
