package native

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/changes"
	"github.com/ifkit/ifkit/core"
)

func (a *app) diffCommand() *cobra.Command {
	var objects core.Objects
	var quiet bool
	command := &cobra.Command{
		Use:   "diff A [B]",
		Short: "Compare a snapshot with another, or with the host",
		Long: `Print what was added (+), removed (-) and changed (~) from snapshot A to snapshot
B, or to the host as it is now. Counters and timers are ignored, and so is a
neighbour that has only aged, as from reachable to stale. A link is known by its
name, or else by its index. Either file may be - for standard input.

Exit status: 0 if there is no difference, 1 if there is, and 2 for trouble.`,
		Example: `  ifkit diff before.json
  ifkit diff before.json after.json --only links,addrs,routes
  ssh router ifkit snapshot | ifkit diff router.json - --jsonl`,
		GroupID:           groupFollow,
		Args:              argumentCount(1, 2),
		ValidArgsFunction: completeFiles,
		RunE: func(command *cobra.Command, paths []string) error {
			before, after, err := a.readSides(command.Context(), paths, objects)
			if err != nil {
				return err
			}
			var rows []*eventRow
			for _, event := range changes.Diff(before, after) {
				if isAbout(&event, objects) {
					rows = append(rows, &eventRow{Event: event})
				}
			}
			if !quiet {
				err = a.printDifferences(rows, after.MainTable)
			}
			if err == nil && len(rows) > 0 {
				return cli.Exit(statusNo)
			}
			return err
		},
	}
	addOnlyFlag(command, &objects)
	command.Flags().BoolVarP(&quiet, "quiet", "q", false, "print nothing; only the exit status tells")
	a.addFormatFlags(command, formatJSON, formatJSONLines)
	return command
}

func (a *app) readSides(ctx context.Context, paths []string, objects core.Objects) (before, after *core.Snapshot, err error) {
	switch {
	case len(paths) == 2 && a.from+a.netns+a.jail != "":
		return nil, nil, usagef("--from, --netns and --jail say what to compare one snapshot with; here there are two")
	case paths[0] == standardStream && append(paths, a.from)[1] == standardStream:
		return nil, nil, usagef("only one snapshot can be standard input")
	}
	if before, err = a.readSnapshot(paths[0]); err != nil {
		return nil, nil, err
	}
	if len(paths) == 2 {
		after, err = a.readSnapshot(paths[1])
	} else {
		after, err = a.takeSnapshot(ctx, objects)
	}
	return before, after, err
}

func (a *app) printDifferences(rows []*eventRow, mainTable uint32) error {
	switch {
	case a.json:
		return printJSONArray(a.env.Out, rows)
	case a.jsonl:
		return printJSONLines(a.env.Out, rows)
	}
	describer := &changes.Describer{MainTable: mainTable}
	for _, row := range rows {
		if err := a.printEvent(describer, row); err != nil {
			return err
		}
	}
	return nil
}
