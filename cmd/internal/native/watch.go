package native

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/modeljson"
)

// watcher is the watch command's flags, and what it knows of the links.
type watcher struct {
	*app
	filter
	table                              tableFlags
	within                             netip.Prefix
	objects                            core.Objects
	initial, notices, details, learned bool
	// The links are matched by name alone, as they need not exist yet.
	patterns *namePatterns
	links    map[int]watchedLink
}

type watchedLink struct {
	name     string
	altNames []string
	mac      core.HardwareAddr
}

func (a *app) watchCommand() *cobra.Command {
	w := &watcher{app: a, links: map[int]watchedLink{}}
	command := &cobra.Command{
		Use:   "watch [PATTERN...]",
		Short: "Print each change as it happens",
		Long: `Print each link, address, neighbour, route, rule, next-hop object, forwarding
entry and forwarding switch that is added (+), removed (-) or changed (~), until
interrupted. A new neighbour is pointed out, and so is an address that has moved
to another MAC. A PATTERN is the name of a link, which need not exist yet, or a
shell pattern. With --only, -4, -6, --table or --prefix the watch holds only
those rows in memory.

"synced" means that the host's state has been read, and no later change will be
missed. If changes come too fast, "overflow" is printed, then their net effect,
then "synced" again.`,
		Example: `  ifkit watch
  ifkit watch 'vlan*' --only links,addrs
  ifkit watch --only routes -4 --table main --prefix 10.0.0.0/8
  ifkit watch --notices
  ifkit watch --initial --jsonl`,
		GroupID:           groupFollow,
		ValidArgsFunction: a.completeLinks,
		RunE:              func(command *cobra.Command, args []string) error { return w.run(command.Context(), args) },
	}
	addOnlyFlag(command, &w.objects)
	w.addFamilyFlags(command)
	w.table.add(a, command, "only the routes and rules of this `TABLE`")
	flags := command.Flags()
	flags.Func("prefix", "only the addresses, neighbours and routes inside `PREFIX`", func(text string) (err error) {
		if w.within.IsValid() {
			return errors.New("a watch takes one prefix")
		}
		w.within, err = parsePrefix(text)
		return err
	})
	flags.BoolVar(&w.learned, "learned", false, "follow the forwarding entries that traffic makes, too")
	flags.BoolVar(&w.initial, "initial", false, "first print the rows that are there already (=)")
	flags.BoolVar(&w.notices, "notices", false, "only new neighbours, and addresses that move to another MAC")
	flags.BoolVarP(&w.details, "details", "d", false, "follow the drivers' settings on FreeBSD too, where they cost extra")
	a.addFormatFlags(command, formatJSONLines)
	return command
}

func (w *watcher) run(ctx context.Context, patterns []string) (err error) {
	if w.from != "" {
		return usagef(`a snapshot does not change; compare it with "ifkit diff"`)
	}
	w.patterns, err = parseNamePatterns(patterns)
	if err != nil {
		return err
	}
	host, err := w.host()
	if err != nil {
		return err
	}
	if w.notices {
		w.objects = core.NeighborObjects
	}
	options, err := w.options(ctx, host)
	if err != nil {
		return err
	}
	err = w.follow(ctx, host, options)
	if !isRefusal(err) || w.objects != 0 {
		return err
	}
	// A snapshot leaves out what the kernel refuses, and so tells what that is.
	taken, probeErr := takeSnapshot(ctx, host, core.SnapshotOptions{Objects: options.Objects})
	if probeErr != nil || heldBy(taken.Snapshot) == options.Objects {
		return err
	}
	w.env.Warnf("ifkit: the kernel refused to list %s, so they are not watched\n", kindNames(options.Objects&^heldBy(taken.Snapshot)))
	options.Objects = heldBy(taken.Snapshot)
	return w.follow(ctx, host, options)
}

func (w *watcher) options(ctx context.Context, host *ifkit.Host) (core.WatchOptions, error) {
	// Patterns and the lookout need the links.
	options := core.WatchOptions{Objects: orAll(w.objects) | core.LinkObjects, Family: w.family(), Within: w.within.Masked(), Learned: w.learned}
	if w.objects == 0 {
		options.Objects &^= lackedBy(host)
	}
	detailsAreFree := behaviorOf(host).RelativesNeed == 0
	if w.details || detailsAreFree && orAll(w.objects)&core.LinkObjects != 0 {
		options.With = core.WithDetails | core.WithBridgeVLANs
	}
	var err error
	options.Table, err = w.table.number(ctx, place{app: w.app, host: host}, "all")
	return options, err
}

func (w *watcher) follow(ctx context.Context, host *ifkit.Host, options core.WatchOptions) (err error) {
	out, encoder := w.env.Out, modeljson.NewEncoder[eventRow]()
	describer := &wording.Describer{MainTable: w.env.MainTable(host), LinkName: func(index int) string { return w.links[index].name }}
	lookout := stations.Lookout{LinkMAC: w.linkMAC}
	var row eventRow
	for row.Event, err = range host.Watch(ctx, options) {
		if err != nil {
			return err
		}
		row.Sighting, row.PreviousMAC = lookout.See(&row.Event)
		selected := w.selects(&row)
		w.remember(row.Link)
		if !selected {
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

func (w *watcher) remember(d core.Delta[core.Link]) {
	switch {
	case d.New != nil:
		w.links[d.New.Index] = watchedLink{d.New.Name, d.New.AltNames, d.New.HardwareAddr}
	case d.Old != nil:
		delete(w.links, d.Old.Index)
	}
}

func (w *watcher) linkMAC(index int) core.HardwareAddr { return w.links[index].mac }

func (w *watcher) selects(row *eventRow) bool {
	switch object, n := row.Object(), row.Neighbor; {
	case object == 0:
		return true
	case object&orAll(w.objects) == 0, row.Type == core.EventPresent && !w.initial, w.notices && row.Sighting == "",
		object == core.NeighborObjects && !stations.IsOne(n.Old, w.linkMAC) && !stations.IsOne(n.New, w.linkMAC):
		return false
	}
	return w.patterns.concerns(&row.Event, func(index int) []string { return w.links[index].altNames })
}

func (w *watcher) printLine(describer *wording.Describer, row *eventRow) error {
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
