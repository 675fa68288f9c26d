// Package native is ifkit's own commands, which are the same on every system.
package native

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// The exit statuses, as those of grep and diff. Check has its own.
const (
	statusNo      = 1 // nothing was found, or there are differences
	statusTrouble = 2
)

// The groups of commands in the help.
const (
	groupRead    = "read"
	groupFollow  = "follow"
	groupClassic = "classic"
)

// app is what the commands of one run share.
type app struct {
	env *cli.Env
	source
	formatFlags
	// unsteady is set when a table kept changing while it was read.
	unsteady atomic.Bool
}

// Run runs "ifkit ARGS".
func Run(ctx context.Context, env *cli.Env, tools []cli.Tool, args []string) error {
	root := Commands(env, tools)
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	command, err := root.ExecuteContextC(ctx)
	if fromTool, ok := errors.AsType[toolError](err); ok {
		return fromTool.error
	}
	if err != nil && command == root { // a wrong flag before the command hides which was meant
		command, _, _ = root.Find(args)
	}
	trouble := statusTrouble
	if command.Name() == "check" {
		trouble = statusCheckUnknown
	}
	if env.Out.Flush() != nil {
		return cli.Exit(trouble) // the caller reports why
	}
	if _, decided := errors.AsType[*cli.ExitError](err); decided || err == nil {
		return err
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return cli.Exitf(trouble, "%s: %v\nTry \"%[1]s --help\".\n", command.CommandPath(), err)
	}
	return cli.Exitf(trouble, "%s: %v\n", command.CommandPath(), err)
}

// usageError is a command line that is wrong whatever the host holds.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Commands builds the tree of commands.
func Commands(env *cli.Env, tools []cli.Tool) *cobra.Command {
	a := &app{env: env, source: source{ownKernel: len(env.Options) == 0}}
	root := &cobra.Command{
		Use:   "ifkit",
		Short: "Read, change and watch network interfaces, addresses, neighbours and routes",
		Long: `ifkit reads, changes and watches network interfaces, addresses, neighbours and
routes, on Linux and FreeBSD. With no command it prints a summary of the host.

Exit status: 0 for success, 1 if something that was named does not exist, and 2
for any other failure. The classic tools, diff and check have their own.`,
		Example: `  ifkit links 'vlan*'
  ifkit neighbors --vendor
  ifkit find 192.0.2.7
  ifkit --all-netns addrs --json
  ifkit --from router.json netstat -rn`,
		Args:              noCommand,
		RunE:              a.summarize,
		PersistentPreRunE: a.checkFlags,
		// The flags before a classic tool are ifkit's, and those after it the tool's.
		TraverseChildren:           true,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetOut(env.Out)
	root.SetErr(env.Stderr)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	a.fitHelp(root)
	a.addSourceFlags(root)
	a.addColorFlag(root)
	a.addFormatFlags(root, formatJSON)
	root.Flags().Bool("version", false, "print the version")
	allowAllNamespaces(root)

	root.AddGroup(
		&cobra.Group{ID: groupRead, Title: "Listings:"},
		&cobra.Group{ID: groupFollow, Title: "Changes and health:"},
		&cobra.Group{ID: groupClassic, Title: "Classic tools:"},
	)
	root.AddCommand(a.linksCommand(), a.addrsCommand(), a.neighborsCommand(), a.routesCommand(), a.findCommand())
	root.AddCommand(a.rulesCommand(), a.nextHopsCommand(), a.forwardingCommand())
	root.AddCommand(a.watchCommand(), a.snapshotCommand(), a.diffCommand(), a.applyCommand(), a.checkCommand(), a.topCommand(), a.metricsCommand())
	for _, tool := range tools {
		root.AddCommand(a.classicCommand(tool))
	}
	root.AddCommand(a.installLinksCommand(tools), a.completionCommand(), a.versionCommand())
	return root
}

func noCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// argumentCount accepts from least to most arguments.
func argumentCount(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least {
			return usagef("missing argument: %s", command.Use)
		}
		if len(args) > most {
			return usagef("unexpected argument %q", args[most])
		}
		return nil
	}
}

func (a *app) checkFlags(command *cobra.Command, _ []string) error {
	if command.Name() == cobra.ShellCompRequestCmd {
		return nil
	}
	if err := a.checkSource(command); err != nil {
		return err
	}
	return a.checkFormat(command)
}
