package native

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is stamped into a release by the linker's -X flag.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the build",
		Long:    "Print ifkit's version, then the Go release and the system that it was built for.",
		Example: "  ifkit version",
		Args:    argumentCount(0, 0),
		RunE:    a.printVersion,
	}
}

func (a *app) printVersion(*cobra.Command, []string) error {
	ofModule := ""
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" {
		ofModule = build.Main.Version
	}
	_, err := fmt.Fprintf(a.env.Out, "ifkit %s (%s %s/%s)\n", cmp.Or(version, ofModule, "devel"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
