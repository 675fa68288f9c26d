package native

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

func (a *app) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish"}
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print a shell's completion script",
		Long: `Print a script that completes commands, flags, columns, and the names of links
and namespaces. A name that a shell would take for code is not offered. The
script for bash needs the bash-completion package.`,
		Example: `  source <(ifkit completion bash)
  ifkit completion zsh > "${fpath[1]}/_ifkit"
  ifkit completion fish > ~/.config/fish/completions/ifkit.fish`,
		Args:      argumentCount(1, 1),
		ValidArgs: shells,
		RunE: func(command *cobra.Command, args []string) error {
			switch shell, err := oneOf(args[0], shells...); shell {
			case "bash":
				return command.Root().GenBashCompletionV2(a.env.Out, true)
			case "zsh":
				return command.Root().GenZshCompletion(a.env.Out)
			case "fish":
				return command.Root().GenFishCompletion(a.env.Out, true)
			default:
				return usageError{err}
			}
		},
	}
}

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // the flag is misspelled
	}
}

func completeFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func completeWords(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// completeList completes the last of several words between commas.
func completeList(words []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		before := typed[:strings.LastIndexAny(typed, ",+-")+1]
		var offers []cobra.Completion
		for _, word := range words {
			if strings.HasPrefix(before+word, typed) {
				offers = append(offers, before+word)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) completeLinks(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if a.from == "-" { // it would wait for the keyboard
		return offerNames(nil, typed)
	}
	host, err := a.host()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var names []string
	for link, err := range host.Links(command.Context(), core.LinkFilter{}) {
		if err == nil {
			names = append(append(names, link.Name), link.AltNames...)
		}
	}
	return offerNames(names, typed)
}

func completeNamespaces(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if strings.Contains(typed, "/") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	names, _ := namespaces.Named() // a shell has no place for an error
	return offerNames(names, typed)
}

// offerNames leaves out a name that is not inert in a shell. The scripts
// evaluate the line so far, and whoever names a link need not be root here.
func offerNames(names []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names = slices.DeleteFunc(names, func(name string) bool {
		return !strings.HasPrefix(name, typed) || strings.HasPrefix(name, "-") || strings.ContainsFunc(name, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-+@", r)
		})
	})
	slices.SortFunc(names, table.Natural)
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
