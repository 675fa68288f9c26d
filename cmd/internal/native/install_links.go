package native

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/internal/escape"
)

func (a *app) installLinksCommand(tools []cli.Tool) *cobra.Command {
	return &cobra.Command{
		Use:   "install-links DIR",
		Short: "Make links named ip, arp and so on that run ifkit",
		Long: `Make symbolic links to this program in DIR, one named for each classic tool, and
DIR itself if need be. With DIR first in PATH, ifkit answers for those tools.

Nothing is overwritten: if any name is taken by another file, no link is made.
A link that leads to this program already is left as it is.`,
		Example: `  ifkit install-links ~/.local/lib/ifkit
  export PATH=~/.local/lib/ifkit:$PATH`,
		Args:              argumentCount(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			program, err := os.Executable()
			if err != nil {
				return err
			}
			return a.installLinks(program, args[0], tools)
		},
	}
}

func (a *app) installLinks(program, dir string, tools []cli.Tool) error {
	self, err := os.Stat(program)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var missing, taken []string
	for _, tool := range tools {
		if !tool.Linked {
			continue
		}
		path := filepath.Join(dir, tool.Name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, path)
		} else if err != nil {
			return err
		} else if target, err := os.Stat(path); err != nil || !os.SameFile(self, target) {
			taken = append(taken, tool.Name)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s already has %q, so no link was made; choose a directory of its own", dir, taken)
	}
	for _, path := range missing {
		if err := os.Symlink(program, path); err != nil {
			return err
		}
		a.env.Out.Str(escape.Text(path+" -> "+program) + "\n")
	}
	return nil
}
