package native

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/vendors"
)

// listing is a command that prints rows of one type.
type listing[R any] struct {
	view[R]
	// read lists the rows that the filters select. It may run in several places at once.
	read func(context.Context, place, *linkChoice) ([]*R, error)
	// complete adds what can be found only for all rows at once.
	complete func(context.Context, []visit[[]*R]) error

	chosen, sortBy []string
	noHeader       bool
	vrf            vrfFlag
	// vendors is loaded if its column is used, and must be there if it was asked for by name.
	vendors    vendors.List
	vendorFlag *bool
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

const onlyInVRF = "only the rows on ports of the VRF with this `NAME`"

func (l *listing[R]) addVendorFlag(command *cobra.Command) {
	l.vendorFlag = l.showIf(command, "vendor", "", "add the vendor of each MAC", "vendor")
}

func (l *listing[R]) allColumns() bool { return slices.Equal(l.chosen, []string{"all"}) }

// usualColumns reports whether the columns are the usual ones, perhaps with more.
func (l *listing[R]) usualColumns() bool {
	return len(l.chosen) == 0 || strings.HasPrefix(l.chosen[0], "+")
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

func (l *listing[R]) pickColumns(a *app) ([]table.Column[R], error) {
	names := l.usual(a)
	switch {
	case len(l.chosen) == 0:
	case a.json || a.jsonl:
		return nil, usagef("--columns is for tables and CSV; JSON has every field")
	case l.allColumns():
		names = table.Names(l.columns)
	case l.usualColumns():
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
	if l.wants("vendor") {
		var err error
		l.vendors, err = a.loadVendors()
		if err != nil && (*l.vendorFlag || !l.allColumns()) {
			return err
		}
	}
	read := func(ctx context.Context, p place) (rows []*R, err error) {
		links, err := chooseLinks(ctx, p.host, patterns, !a.allNetns)
		if err == nil {
			err = l.vrf.narrow(ctx, p, links)
		}
		if err == nil {
			rows, err = l.read(ctx, p, links)
		}
		if errors.Is(err, errNotHere) {
			return nil, nil
		}
		return rows, err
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
		return l.print(a, columns, rows)
	})
}

func (l *listing[R]) print(a *app, columns []table.Column[R], rows []*R) error {
	if a.json || a.jsonl {
		return printJSONRows(a, rows)
	}
	style := l.style(a)
	style.Header = !l.noHeader
	// A column that was asked for by name stays, however narrow the terminal.
	style.Spare = slices.DeleteFunc(style.Spare, func(name string) bool {
		return l.allColumns() || slices.Contains(l.chosen, name) || slices.Contains(l.chosen, "+"+name)
	})
	if l.usualColumns() {
		names := table.Names(columns)
		more := appendMissing(names, l.whenFilled...)[len(names):]
		columns = append(columns, table.Filled(l.pick(more...), rows)...)
	}
	if a.csv {
		return table.PrintCSV(a.env.Out, columns, rows, style.Header)
	}
	return printFitted(a, columns, rows, style)
}
