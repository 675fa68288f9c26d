package native

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/applylock"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/apply"
	"github.com/ifkit/ifkit/internal/backend"
)

// statusNotUndone is the status of an apply that failed, and left the host changed.
const statusNotUndone = 3

type applyFlags struct {
	apply.Options
	dryRun, accept, quiet bool
	confirm               time.Duration
}

// planDocument is a plan as JSON.
type planDocument struct {
	Steps    []planStep `json:"steps"`
	Warnings []string   `json:"warnings"`
}

type planStep struct {
	core.Event
	Anew  bool   `json:"anew,omitzero"`
	Loses string `json:"loses,omitzero"`
}

func (a *app) applyCommand() *cobra.Command {
	var f applyFlags
	command := &cobra.Command{
		Use:   "apply FILE [LINKS...]",
		Short: "Make the host match a snapshot, or a file of rows",
		Long: `Make the host match FILE with the fewest changes, and print them. If one fails
or a signal comes, undo the others. Links are known by name.

FILE (- is standard input) is a snapshot, or a JSON object with some rows, such as
{"links": [{"name": "br0", "kind": "bridge", "flags": ["up"]}]}. In the second, an
absent field is left alone and null clears one.

Nothing is removed without --prune. A snapshot prunes the whole host; given LINKS,
which may be patterns, it is applied and prunes only there. Any other file prunes
on the links that it names, and on LINKS. Physical links, and what the kernel made
or learned by itself, always stay.

Exit status: 0 if the host matches, 1 if the changes were not confirmed and are
undone, 2 for any other failure that leaves the host as it was, and 3 if something
could not be undone.`,
		Example: `  ifkit apply --dry-run vlans.json
  ifkit apply --prune known-good.json 'vlan*'
  ifkit apply --confirm 60s uplink.json
  ifkit apply --accept`,
		GroupID:           groupFollow,
		ValidArgsFunction: completeFiles,
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.checkApply(command, &f, args); err != nil {
				return err
			}
			if f.accept {
				return a.acceptApply()
			}
			f.Links = args[1:]
			return a.apply(command.Context(), args[0], &f)
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&f.dryRun, "dry-run", "n", false, "print the plan, and change nothing")
	flags.BoolVar(&f.Prune, "prune", false, "remove the rows that FILE lacks, of the kinds that it has")
	flags.BoolVar(&f.PruneRules, "prune-rules", false, "prune rules even if FILE is not a snapshot")
	flags.BoolVar(&f.Managed, "managed", false, "include rows that expire or have a daemon's protocol")
	flags.DurationVar(&f.confirm, "confirm", 0, "undo everything unless it is confirmed within `TIME`, such as 60s")
	flags.BoolVar(&f.accept, "accept", false, "confirm the apply that is waiting on this host")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "do not print the plan")
	a.addFormatFlags(command, formatJSON)
	return command
}

func (a *app) checkApply(command *cobra.Command, f *applyFlags, args []string) error {
	switch {
	case f.accept && (len(args) > 0 || f.dryRun || f.Prune || f.Managed || f.confirm != 0):
		return usagef("--accept confirms the apply that is waiting, and takes no file")
	case !f.accept && len(args) == 0:
		return usagef("missing argument: %s", command.Use)
	case command.Flags().Changed("confirm") && f.confirm <= 0:
		return usagef("--confirm needs a time after 0, such as 60s")
	case f.PruneRules && !f.Prune:
		return usagef("--prune-rules needs --prune")
	case a.from != "" && !f.dryRun:
		return usagef("a snapshot cannot be changed; --from needs --dry-run")
	case a.from == standardStream && args[0] == standardStream:
		return usagef("only one file can be standard input")
	case a.env.Table.Valid:
		return usagef(`a route's FIB is its "table" in the file, not --fib`)
	}
	return nil
}

func (a *app) readWanted(path string) (*apply.File, error) {
	if path == standardStream {
		return apply.Read("standard input", a.env.Stdin)
	}
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return apply.Read(path, in)
}

// applyFiles returns where the applies on the chosen host meet. Call it after enter.
func (a *app) applyFiles() (applylock.Host, error) {
	if a.netns == "" {
		return applylock.Of("/proc/self/ns/net")
	}
	path, err := namespaces.Path(a.netns)
	if err != nil {
		return "", err
	}
	return applylock.Of(path)
}

func (a *app) apply(ctx context.Context, path string, f *applyFlags) error {
	file, err := a.readWanted(path)
	if err != nil {
		return err
	}
	a.env.Portable = true
	host, err := a.host()
	if err != nil {
		return err
	}
	run := &applyRun{app: a, patience: f.confirm, readsAnswer: path != standardStream}
	if !f.dryRun { // the lock comes before the reading, which another apply would outdate
		run.files, err = a.applyFiles()
		if err != nil {
			return err
		}
		run.lock, err = run.files.Lock(func() { a.env.Warnf("ifkit apply: waiting for another apply on this host\n") })
		if err != nil {
			return err
		}
		defer func() { _ = run.lock.Close() }()
	}
	run.plan, err = apply.Make(ctx, host, backend.Of(host).Behavior(), file, f.Options)
	if err != nil {
		return err
	}
	if !f.quiet {
		if err := a.printPlan(run.plan, host.MainTable()); err != nil {
			return err
		}
	}
	for _, warning := range run.plan.Warnings {
		a.env.Warnf("ifkit apply: warning: %s\n", warning)
	}
	for i := range run.plan.Steps {
		if step := &run.plan.Steps[i]; f.confirm > 0 && step.Loses != "" && !step.Last {
			return fmt.Errorf("--confirm could not undo this plan: the step to %v is not reversible, and others cannot go before it", step)
		}
	}
	// A plan that could not be shown is not carried out.
	if err := a.env.Out.Flush(); err != nil || f.dryRun || len(run.plan.Steps) == 0 {
		return err
	}
	a.env.Commit()
	return run.carryOut(ctx)
}

func (a *app) printPlan(plan *apply.Plan, mainTable uint32) error {
	if a.json {
		document := planDocument{Steps: make([]planStep, len(plan.Steps)), Warnings: plan.Warnings}
		for i, step := range plan.Steps {
			document.Steps[i] = planStep{step.Event, step.Anew, step.Loses}
		}
		return printJSON(a.env.Out, &document)
	}
	describer := &wording.Describer{MainTable: mainTable, LinkName: plan.LinkName}
	for i := range plan.Steps {
		step := &plan.Steps[i]
		if err := a.printEvent(describer, &eventRow{Event: step.Event}); err != nil {
			return err
		}
		var note string
		switch {
		case step.Anew && step.Loses != "":
			note = "made anew; not reversible: loses " + step.Loses
		case step.Anew:
			note = "removed and added again"
		case step.Loses != "":
			note = "not reversible: loses " + step.Loses
		default:
			continue
		}
		a.paint(table.Bold, "           "+note)
		a.env.Out.Byte('\n')
	}
	return nil
}

func (a *app) acceptApply() error {
	if err := a.enter(); err != nil {
		return err
	}
	files, err := a.applyFiles()
	if err != nil {
		return err
	}
	answer, err := files.Accept()
	if err != nil {
		return cli.Exitf(statusNo, "ifkit apply: %v\n", err)
	}
	var status int
	if _, err := fmt.Sscan(answer, &status); err != nil || status != 0 {
		return cli.Exitf(max(status, statusTrouble), "ifkit apply:%s\n", answer[1:])
	}
	return nil
}
