package native

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/systool"
	"github.com/ifkit/ifkit/internal/escape"
)

// version is stamped into a release by the linker's -X flag.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version and the build",
		Long: `Print ifkit's version, then the Go release and the system that it was built for.
The further lines say which tool a drop-in link would imitate on this host.`,
		Example: "  ifkit version",
		Args:    argumentCount(0, 0),
		RunE: func(*cobra.Command, []string) error {
			err := a.printVersion()
			for _, line := range systool.Describe() {
				a.env.Out.Str(escape.Text(line) + "\n")
			}
			return err
		},
	}
}

func (a *app) printVersion() error {
	ofModule := ""
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" {
		ofModule = build.Main.Version
	}
	_, err := fmt.Fprintf(a.env.Out, "ifkit %s (%s %s/%s)\n", cmp.Or(version, ofModule, "devel"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
