package native

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/atomicfile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/snapshotfile"
)

// standardStream stands for standard input or output in place of a file.
const standardStream = "-"

func (a *app) snapshotCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "snapshot [FILE]",
		Short: "Save the host's whole network state",
		Long: `Save the links, addresses, neighbours and routes of every table as one JSON file,
or print it. The rows agree with each other even while the host changes; if they
may not, a warning and the file's "consistent" field say so. FILE is replaced
atomically. "ifkit --from FILE" runs any listing on it, on either system.`,
		Example: `  ifkit snapshot before.json
  ssh router ifkit snapshot > router.json
  ifkit --from router.json arp -an`,
		GroupID:           groupFollow,
		Args:              argumentCount(0, 1),
		ValidArgsFunction: completeFiles,
		RunE: func(command *cobra.Command, args []string) error {
			write, err := a.destination(append(args, standardStream)[0])
			if err != nil {
				return err
			}
			snapshot, err := a.takeSnapshot(command.Context(), 0)
			if err != nil {
				return err
			}
			return write(func(to io.Writer) error { return snapshotfile.Write(to, snapshot) })
		},
	}
}

func (a *app) takeSnapshot(ctx context.Context, objects core.Objects) (*core.Snapshot, error) {
	host, err := a.host()
	if err != nil {
		return nil, err
	}
	parts := core.WithStats | core.WithNamespaceNames | core.WithVirtualFunctions
	if a.hasDetails(ctx, host) {
		parts |= core.WithDetails | core.WithListOrder | core.WithIPv6Stats | core.WithTransceiver
	}
	snapshot, err := host.Snapshot(ctx, core.SnapshotOptions{Objects: objects, With: parts})
	if err != nil {
		return nil, err
	}
	snapshot.MainTable = a.env.MainTable(host)
	if !snapshot.Consistent && a.from == "" {
		a.env.Warnf("ifkit: the host changed too fast to be read at one moment, so a row may be missing or left over\n")
	}
	return snapshot, nil
}

func (a *app) readSnapshot(path string) (snapshot *core.Snapshot, err error) {
	if path == standardStream {
		snapshot, err = snapshotfile.Read("standard input", a.env.Stdin)
	} else {
		snapshot, err = snapshotfile.ReadFile(path)
	}
	if err == nil && !snapshot.Consistent {
		a.env.Warnf("ifkit: %s is not marked consistent, so a row may be missing or left over\n", path)
	}
	return snapshot, err
}

// destination returns the way to write a whole file.
func (a *app) destination(path string) (func(func(io.Writer) error) error, error) {
	switch {
	case path == "":
		return nil, usagef("the file's name is empty")
	case path == standardStream || path == "/dev/stdout":
		return func(write func(io.Writer) error) error { return write(a.env.Out) }, nil
	case a.jail != "":
		return nil, usagef("with --jail, %s would be a file inside the jail; redirect standard output", path)
	}
	return func(write func(io.Writer) error) error { return atomicfile.Write(path, write) }, nil
}
