package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/compare"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/mirror"
	"github.com/ifkit/ifkit/internal/routestore"
)

// differ is the diff command's flags.
type differ struct {
	*app
	objects        core.Objects
	quiet, summary bool
	patterns       []string
}

func (a *app) diffCommand() *cobra.Command {
	d := &differ{app: a}
	command := &cobra.Command{
		Use:   "diff A [B] [PATTERN...]",
		Short: "Compare a snapshot with another, or with the host",
		Long: `Print what was added (+), removed (-) and changed (~) from snapshot A to snapshot
B, or to the host as it is now. Counters, timers and learned forwarding entries
are ignored, and so is a neighbour that has only aged, as from reachable to
stale. A link is known by its name, or else by its index. Either file may be -
for standard input.

A PATTERN is the name of a link or a shell pattern, and selects the link and the
rows that refer to it. The second argument is B if it is a file, or looks like
one; in a script, give patterns with --link.

Exit status: 0 if there is no difference, 1 if there is, and 2 for trouble.`,
		Example: `  ifkit diff before.json
  ifkit diff before.json 'vlan*' --summary
  ifkit diff before.json after.json --only links,addrs,routes
  ssh router ifkit snapshot | ifkit diff router.json - --jsonl`,
		GroupID:           groupFollow,
		Args:              argumentCount(1, math.MaxInt),
		ValidArgsFunction: completeFiles,
		RunE:              func(command *cobra.Command, args []string) error { return d.run(command.Context(), args) },
	}
	addOnlyFlag(command, &d.objects)
	flags := command.Flags()
	flags.StringArrayVar(&d.patterns, "link", nil, "only the links that match `PATTERN`, and their rows")
	flags.BoolVarP(&d.quiet, "quiet", "q", false, "print nothing; only the exit status tells")
	flags.BoolVarP(&d.summary, "summary", "s", false, "print only how many rows of each kind differ")
	completeFlag(command, "link", a.completeLinks)
	a.addFormatFlags(command, formatJSON, formatJSONLines)
	return command
}

func (d *differ) run(ctx context.Context, args []string) error {
	files := 1
	if len(args) > 1 && looksLikeFile(args[1]) {
		files = 2
	}
	before, after, err := d.readSides(ctx, args[:files])
	if err != nil {
		return err
	}
	if err := d.sayWhatIsNotCompared(before.Snapshot, after.Snapshot, append(args[:files:files], cmp.Or(d.from, "the host"))); err != nil {
		return err
	}
	chosen, err := chooseInEither(slices.Concat(d.patterns, args[files:]), before.Links, after.Links)
	if err != nil {
		return err
	}
	if orAll(d.objects)&core.RouteObjects == 0 {
		before.routes, after.routes = new(routestore.Store), new(routestore.Store)
	}
	comparison := compare.Compact(before.Snapshot, after.Snapshot, before.routes, after.routes)
	comparison.Events = slices.DeleteFunc(comparison.Events, func(e core.Event) bool {
		return e.Object()&orAll(d.objects) == 0 || !chosen.concerns(&e, func(index int) []string { return comparison.Link(index).AltNames })
	})
	switch {
	case d.quiet:
	case d.summary:
		err = d.printCounts(comparison.Events)
	default:
		err = d.printDifferences(comparison, after.MainTable)
	}
	if err == nil && len(comparison.Events) > 0 {
		return cli.Exit(statusNo)
	}
	return err
}

// looksLikeFile errs towards a file, as no link's name holds a slash.
func looksLikeFile(word string) bool {
	info, err := os.Stat(word)
	return word == standardStream || strings.Contains(word, "/") || strings.HasSuffix(word, ".json") || !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.IsDir())
}

// chooseInEither refuses a pattern that selects nothing, which would pass for "no difference".
func chooseInEither(words []string, before, after []core.Link) (*namePatterns, error) {
	for _, word := range words {
		one, err := parseNamePatterns([]string{word})
		if err != nil {
			return nil, err
		}
		selected := func(l core.Link) bool { return one.hasAny(l.Name, l.AltNames) }
		if !slices.ContainsFunc(before, selected) && !slices.ContainsFunc(after, selected) {
			return nil, fmt.Errorf("%s: no such file, and no such link on either side", word)
		}
	}
	return parseNamePatterns(words)
}

func (d *differ) readSides(ctx context.Context, paths []string) (before, after compactSnapshot, err error) {
	switch {
	case len(paths) == 2 && d.from+d.netns+d.jail != "":
		return before, after, usagef("--from, --netns and --jail say what to compare one snapshot with; here there are two")
	case paths[0] == standardStream && append(paths[:len(paths):len(paths)], d.from)[1] == standardStream:
		return before, after, usagef("only one snapshot can be standard input")
	}
	before, err = d.readSnapshot(paths[0])
	switch {
	case err != nil:
	case len(paths) == 2:
		after, err = d.readSnapshot(paths[1])
	default:
		var taken *mirror.Taken
		taken, err = d.takeWhole(ctx, orAll(d.objects)&heldBy(before.Snapshot)|core.LinkObjects)
		if err == nil {
			after = compact(taken)
		}
	}
	return before, after, err
}

// sayWhatIsNotCompared warns of the kinds that a side does not hold. If one was
// asked for by name, no answer would be true.
func (d *differ) sayWhatIsNotCompared(before, after *core.Snapshot, names []string) error {
	wanted := orAll(d.objects)
	for i, side := range [...]*core.Snapshot{before, after} {
		host, err := ifkit.Open(ifkit.FromSnapshot(side))
		if err != nil {
			return err
		}
		missing := wanted &^ heldBy(side) &^ lackedBy(host)
		wanted &= heldBy(side)
		switch {
		case missing&d.objects != 0:
			return fmt.Errorf("cannot compare %s: %s does not hold them", kindNames(missing), names[i])
		case side.Contents == (core.Contents{}) && !d.personSeesWarnings():
			// The first release stored no more than this, and a timer's job with such a file must stay silent.
		case missing != 0 && !d.quiet:
			d.env.Warnf("ifkit: not compared, as %s does not hold them: %s\n", names[i], kindNames(missing))
		}
	}
	return nil
}

func (d *differ) printDifferences(comparison *compare.Comparison, mainTable uint32) error {
	if d.json || d.jsonl {
		rows := make([]*eventRow, len(comparison.Events))
		for i, event := range comparison.Events {
			rows[i] = &eventRow{Event: comparison.AsStored(event)}
		}
		return printJSONRows(d.app, rows)
	}
	describer := &wording.Describer{MainTable: mainTable, LinkName: func(index int) string { return comparison.Link(index).Name }}
	for _, event := range comparison.Events {
		if err := d.printEvent(describer, &eventRow{Event: event}); err != nil {
			return err
		}
	}
	return nil
}
