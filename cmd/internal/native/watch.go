package native

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/changes"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
	"github.com/ifkit/ifkit/internal/modeljson"
)

// watcher is the watch command's flags.
type watcher struct {
	*app
	objects                   core.Objects
	initial, notices, details bool
	// The links are matched by name alone, as they need not exist yet.
	names []string
	globs linkChoice
}

func (a *app) watchCommand() *cobra.Command {
	w := &watcher{app: a}
	command := &cobra.Command{
		Use:   "watch [PATTERN...]",
		Short: "Print each change as it happens",
		Long: `Print each link, address, neighbour and route that is added (+), removed (-) or
changed (~), until interrupted. A new neighbour is pointed out, and so is an
address that has moved to another MAC. A PATTERN is the name of a link, which
need not exist yet, or a shell pattern.

"synced" means that the host's state has been read, and no later change will be
missed. If changes come too fast, "overflow" is printed, then their net effect,
then "synced" again.`,
		Example: `  ifkit watch
  ifkit watch 'vlan*' --only links,addrs
  ifkit watch --notices
  ifkit watch --initial --jsonl`,
		GroupID:           groupFollow,
		ValidArgsFunction: a.completeLinks,
		RunE:              func(command *cobra.Command, args []string) error { return w.run(command.Context(), args) },
	}
	addOnlyFlag(command, &w.objects)
	command.Flags().BoolVar(&w.initial, "initial", false, "first print the rows that are there already (=)")
	command.Flags().BoolVar(&w.notices, "notices", false, "only new neighbours, and addresses that move to another MAC")
	command.Flags().BoolVarP(&w.details, "details", "d", false, "follow the drivers' settings too")
	a.addFormatFlags(command, formatJSONLines)
	return command
}

func (w *watcher) run(ctx context.Context, patterns []string) error {
	if w.from != "" {
		return usagef(`a snapshot does not change; compare it with "ifkit diff"`)
	}
	for _, pattern := range patterns {
		glob, err := parseGlob(pattern)
		if err != nil {
			return err
		}
		w.names, w.globs.globs = append(w.names, pattern, escape.Decode(pattern)), append(w.globs.globs, glob)
	}
	host, err := w.host()
	if err != nil {
		return err
	}
	if w.notices {
		w.objects = core.NeighborObjects
	}
	var options core.WatchOptions
	if w.objects != 0 {
		options.Objects = w.objects | core.LinkObjects // the lookout needs them
	}
	if w.details {
		options.With = core.WithDetails
	}
	out, encoder := w.env.Out, modeljson.NewEncoder[eventRow]()
	describer := &changes.Describer{MainTable: w.env.MainTable(host)}
	var lookout changes.Lookout
	var row eventRow
	for row.Event, err = range host.Watch(ctx, options) {
		if err != nil {
			return err
		}
		if row.Notice, row.PreviousMAC = lookout.See(&row.Event); !w.selects(&row) {
			continue
		}
		if w.jsonl {
			out.Buf = append(encoder.Append(out.Buf, &row), '\n')
		} else if err := w.printLine(describer, &row); err != nil {
			return err
		}
		send := out.Flush
		if row.Type == core.EventPresent { // a marker follows soon
			send = out.EndRow
		}
		if err := send(); err != nil {
			return err
		}
	}
	return nil
}

func (w *watcher) selects(row *eventRow) bool {
	switch {
	case row.Object() == 0:
		return true
	case !isAbout(&row.Event, w.objects), row.Type == core.EventPresent && !w.initial, w.notices && row.Notice == "",
		row.Object() == core.NeighborObjects && changes.OnlyBookkeeping(row.Neighbor):
		return false
	}
	return len(w.names) == 0 ||
		eitherSide(row.Link, func(l *core.Link) bool { return w.follows(l.Name) }) ||
		eitherSide(row.Address, func(a *core.Address) bool { return w.follows(a.LinkName) }) ||
		eitherSide(row.Neighbor, func(n *core.Neighbor) bool { return w.follows(n.LinkName) }) ||
		eitherSide(row.Route, func(r *core.Route) bool {
			return anyHop(r, func(hop *core.NextHop) bool { return w.follows(hop.LinkName) })
		})
}

func (w *watcher) follows(name string) bool {
	return slices.Contains(w.names, name) || w.globs.has(0, name)
}

func eitherSide[T core.Link | core.Address | core.Neighbor | core.Route](d core.Delta[T], match func(*T) bool) bool {
	return d.Old != nil && match(d.Old) || d.New != nil && match(d.New)
}

func (w *watcher) printLine(describer *changes.Describer, row *eventRow) error {
	out, layout := w.env.Out, "2006-01-02T15:04:05.000Z07:00"
	if out.Terminal {
		layout = time.TimeOnly + ".000"
	}
	w.paint(table.Faint, row.Time.Local().Format(layout))
	out.Byte(' ')
	switch row.Type {
	case core.EventSynced:
		w.paint(table.Faint, "* synced")
	case core.EventOverflow:
		w.paint(table.Red, "! overflow: changes were lost; their net effect follows")
	default:
		return w.printEvent(describer, row)
	}
	out.Byte('\n')
	return nil
}
