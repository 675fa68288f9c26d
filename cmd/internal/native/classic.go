package native

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// toolError is how a classic tool ended, to be reported in its own way.
type toolError struct{ error }

func (a *app) classicCommand(tool cli.Tool) *cobra.Command {
	long := tool.Summary + ".\n\nifkit's own flags go before the tool's name; all that follows it is the tool's."
	if tool.Linked {
		long += "\n" + wrap(`A command line that ifkit does not fully understand is refused, and changes nothing.
			Through a link made by "ifkit install-links" it is handed to the system's own tool instead, unless IFKIT_NO_HANDOVER is set.`)
	}
	usual := usualArguments(tool.Name)
	return &cobra.Command{
		Use:                   tool.Name + " [ARGUMENT...]",
		Short:                 tool.Summary,
		Long:                  long,
		Example:               fmt.Sprintf("  ifkit %s\n  ifkit --from router.json %[1]s", tool.Name+usual),
		GroupID:               groupClassic,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		ValidArgsFunction: func(command *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if expectsLink(tool.Name, args) {
				return a.completeLinks(command, args, typed)
			}
			if n := len(args); n > 0 && slices.Contains([]string{"-f", "--file", "-b", "-batch"}, args[n-1]) {
				return completeFiles(command, args, typed)
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.enter(); err != nil {
				return err
			}
			if err := tool.Run(command.Context(), a.env, args); err != nil {
				return toolError{fmt.Errorf("%s: %w", tool.Name, err)}
			}
			return nil
		},
	}
}

func usualArguments(tool string) string {
	switch tool {
	case "ip":
		return " -brief address"
	case "arp", "ndp":
		return " -an"
	case "ifconfig":
		return " -a"
	case "netstat":
		return " -rn"
	case "route":
		return " -n"
	}
	return ""
}

// expectsLink reports whether the name of a link may follow these arguments.
func expectsLink(tool string, args []string) bool {
	if tool == "ifconfig" {
		return true
	}
	before := []string{"dev", "master", "vrf", "link", "iif", "oif", "show", "set", "-i", "-I", "--device"}
	return len(args) > 0 && slices.Contains(before, args[len(args)-1]) && !slices.Equal(args, []string{"link"})
}
