package native

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

// netnsColumn leads the default columns and the order under --all-netns.
const netnsColumn = "netns"

// view is how rows of one type are shown.
type view[R any] struct {
	columns []table.Column[R]
	shown   []string // by default
	order   []string // by default
}

// listing is a command that prints rows of one type.
type listing[R any] struct {
	view[R]
	// prepare runs before the host is entered, when the columns are known.
	prepare func() error
	// read lists the rows that the filters select. It may run in several places at once.
	read func(context.Context, place, *linkChoice) iter.Seq2[R, error]
	// complete adds what can be found only for all rows at once.
	complete func(context.Context, []visit[[]*R]) error

	chosen, sortBy []string
	noHeader       bool
	// used holds the columns that are printed or sorted by.
	used []string
}

// wants reports whether any of the columns needs its data.
func (l *listing[R]) wants(columns ...string) bool {
	return slices.ContainsFunc(columns, func(name string) bool { return slices.Contains(l.used, name) })
}

// showIf adds a flag that appends columns to the default ones, and their data to JSON.
func (l *listing[R]) showIf(command *cobra.Command, flag, shorthand, usage string, columns ...string) *bool {
	on := command.Flags().BoolP(flag, shorthand, false, usage)
	before := command.PreRun
	command.PreRun = func(command *cobra.Command, args []string) {
		if before != nil {
			before(command, args)
		}
		if *on {
			l.shown, l.used = appendMissing(l.shown, columns...), append(l.used, columns...)
		}
	}
	return on
}

func appendMissing(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// bind makes the command run the listing.
func (l *listing[R]) bind(a *app, command *cobra.Command) *cobra.Command {
	names := table.Names(l.columns)
	command.GroupID = groupRead
	command.Long += "\n\n" + wrap(`A PATTERN is the name of a link, or a shell pattern such as 'vlan*'. A filter
		may be repeated or take several values between commas; a row must match one value of each filter.`) +
		"\n\n" + wrap("Columns: "+strings.Join(names, ", ")+".")
	command.ValidArgsFunction = a.completeLinks
	command.RunE = func(command *cobra.Command, args []string) error { return l.run(command.Context(), a, args) }
	allowAllNamespaces(command)

	flags := command.Flags()
	flags.SortFlags = false
	flags.FuncP("columns", "o", "print these `COLUMNS`; +COLUMNS adds to the usual ones, and \"all\" is all", listFlag(&l.chosen, parseWord))
	flags.Func("sort", "sort by these `COLUMNS`; -COLUMN descends, and \"none\" keeps the kernel's order", listFlag(&l.sortBy, parseWord))
	flags.BoolVarP(&l.noHeader, "no-header", "H", false, "print no header line")
	a.addFormatFlags(command, formatJSON, formatJSONLines, formatCSV)
	completeFlag(command, "columns", completeList(names))
	completeFlag(command, "sort", completeList(names))
	return command
}

func (v *view[R]) defaults(names []string, allNetns bool) []string {
	if allNetns {
		return append([]string{netnsColumn}, names...)
	}
	return names
}

func (l *listing[R]) pickColumns(a *app) ([]table.Column[R], error) {
	names := l.defaults(l.shown, a.allNetns)
	switch {
	case len(l.chosen) == 0:
	case a.json || a.jsonl:
		return nil, usagef("--columns is for tables and CSV; JSON has every field")
	case slices.Equal(l.chosen, []string{"all"}):
		names = table.Names(l.columns)
	case strings.HasPrefix(l.chosen[0], "+"):
		for _, name := range l.chosen {
			names = appendMissing(names, strings.TrimPrefix(name, "+"))
		}
	default:
		names = l.chosen
	}
	l.used = append(l.used, names...)
	return table.Pick(l.columns, names)
}

// pickOrder leaves namespaces in the order in which they were read, unless told otherwise.
func (l *listing[R]) pickOrder() (chosen, usual []table.Column[R], err error) {
	if slices.Equal(l.sortBy, []string{"none"}) {
		return nil, nil, nil
	}
	for _, key := range l.sortBy {
		name, descending := strings.CutPrefix(key, "-")
		column, err := table.Pick(l.columns, []string{name})
		if err != nil {
			return nil, nil, err
		}
		if descending {
			column[0] = column[0].Descending()
		}
		chosen, l.used = append(chosen, column[0]), append(l.used, name)
	}
	usual, err = table.Pick(l.columns, l.order)
	return chosen, usual, err
}

func (l *listing[R]) run(ctx context.Context, a *app, patterns []string) error {
	columns, columnsErr := l.pickColumns(a)
	chosenOrder, usualOrder, orderErr := l.pickOrder()
	if err := errors.Join(columnsErr, orderErr); err != nil {
		return usageError{err}
	}
	if l.prepare != nil {
		if err := l.prepare(); err != nil {
			return err
		}
	}
	var interrupted atomic.Bool
	read := func(ctx context.Context, p place) ([]*R, error) {
		links, err := chooseLinks(ctx, p.host, patterns, !a.allNetns)
		if err != nil {
			return nil, err
		}
		return collect(l.read(ctx, p, links), &interrupted)
	}
	return visitPlaces(ctx, a, read, func(visits []visit[[]*R]) error {
		if l.complete != nil {
			if err := l.complete(ctx, visits); err != nil {
				return err
			}
		}
		var rows []*R
		for _, v := range visits {
			table.Sort(v.result, usualOrder)
			rows = append(rows, v.result...)
		}
		table.Sort(rows, chosenOrder)
		defer a.warnIf(&interrupted)
		switch out := a.env.Out; {
		case a.json:
			return printJSONArray(out, rows)
		case a.jsonl:
			return printJSONLines(out, rows)
		case a.csv:
			return table.PrintCSV(out, columns, rows, !l.noHeader)
		default:
			return table.Print(out, columns, rows, table.Style{Header: !l.noHeader, Color: a.colored()})
		}
	})
}

func (a *app) warnIf(interrupted *atomic.Bool) {
	if interrupted.Load() {
		a.env.Warnf("ifkit: the host kept changing, so a row may be missing or repeated; a snapshot is exact\n")
	}
}

// collect reads a whole listing. Nothing is printed yet, so one that a change
// interrupted can start again; on a busy host that would never end.
func collect[R any](stream iter.Seq2[R, error], interrupted *atomic.Bool) ([]*R, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		rows, err := collectOnce(stream)
		if !errors.Is(err, core.ErrInterrupted) {
			return rows, err
		}
		if attempt == attempts {
			interrupted.Store(true)
			return rows, nil
		}
	}
}

// collectOnce stores rows in blocks, as one growing slice would double the peak memory.
func collectOnce[R any](stream iter.Seq2[R, error]) ([]*R, error) {
	const smallestBlock, largestBlock = 4, 1024
	var rows []*R
	var block []R
	for row, err := range stream {
		if err != nil {
			return rows, err
		}
		if len(block) == cap(block) {
			block = make([]R, 0, min(max(smallestBlock, len(rows)), largestBlock))
		}
		block = append(block, row)
		rows = append(rows, &block[len(block)-1])
	}
	return rows, nil
}

// selectRows turns a stream of the model into rows, and drops those that keep refuses.
func selectRows[T, R any](stream iter.Seq2[T, error], toRow func(T) R, keep func(*R) bool) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		var row R // outside the loop, as it escapes through keep
		for item, err := range stream {
			if row = toRow(item); (err != nil || keep(&row)) && !yield(row, err) {
				return
			}
		}
	}
}
