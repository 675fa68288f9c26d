package native

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/atomicfile"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/mirror"
	"github.com/ifkit/ifkit/internal/routestore"
	"github.com/ifkit/ifkit/internal/snapshot"
	"github.com/ifkit/ifkit/internal/snapshotfile"
)

// standardStream stands for standard input or output in place of a file.
const standardStream = "-"

func (a *app) snapshotCommand() *cobra.Command {
	var objects core.Objects
	command := &cobra.Command{
		Use:   "snapshot [FILE]",
		Short: "Save the host's whole network state",
		Long: `Save the links, addresses, neighbours, routes of every table, rules, next-hop
objects, forwarding entries and forwarding switches as one JSON file, or print
it. The rows agree with each other even while the host changes; if they may not,
a warning and the file's "consistent" field say so. FILE is replaced atomically.
"ifkit --from FILE" runs any listing on it, on either system.`,
		Example: `  ifkit snapshot before.json
  ifkit snapshot --only links,addrs small.json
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
			taken, err := a.takeWhole(command.Context(), orAll(objects))
			if err != nil {
				return err
			}
			return write(func(to io.Writer) error {
				return snapshotfile.WriteRows(to, &taken.Outline, taken.Values)
			})
		},
	}
	addOnlyFlag(command, &objects)
	return command
}

const allButRoutes = core.AllObjects &^ core.RouteObjects

// compactSnapshot keeps its routes apart, at a fraction of their size.
type compactSnapshot struct {
	*core.Snapshot
	routes *routestore.Store
}

// options opens it as a host.
func (s compactSnapshot) options() []ifkit.Option {
	return []ifkit.Option{ifkit.FromSnapshot(s.Snapshot), snapshot.WithRoutes(s.routes)}
}

func compact(taken *mirror.Taken) compactSnapshot {
	s := compactSnapshot{taken.Fill(allButRoutes), new(routestore.Store)}
	for route := range mirror.Rows[core.Route](taken) {
		s.routes.Append(route)
	}
	return s
}

func takeSnapshot(ctx context.Context, host *ifkit.Host, options core.SnapshotOptions) (compactSnapshot, error) {
	taken, err := mirror.Take(ctx, backend.Of(host), options)
	if err != nil {
		return compactSnapshot{}, err
	}
	return compact(taken), nil
}

// takeWhole reads the objects with every part, and warns of what it could not read.
func (a *app) takeWhole(ctx context.Context, objects core.Objects) (*mirror.Taken, error) {
	host, err := a.host()
	if err != nil {
		return nil, err
	}
	const details = core.WithDetails | core.WithListOrder | core.WithIPv6Stats | core.WithTransceiver |
		core.WithBridgeVLANs | core.WithXDPInfo | core.WithAliases | core.WithParents
	parts := core.WithStats | core.WithNamespaceNames | core.WithVirtualFunctions | place{app: a, host: host}.readable(ctx, details)
	taken, err := mirror.Take(ctx, backend.Of(host), core.SnapshotOptions{Objects: objects, With: parts})
	if err != nil {
		return nil, err
	}
	outline := &taken.Outline
	outline.MainTable = a.env.MainTable(host)
	switch missing := objects &^ outline.Contents.Objects &^ lackedBy(host); {
	case outline.Consistent || a.from != "":
	case missing != 0:
		a.env.Warnf("ifkit: the kernel refused to list %s, so they are left out\n", kindNames(missing))
	default:
		a.env.Warnf("ifkit: the host changed too fast to be read at one moment, so a row may be missing or left over\n")
	}
	return taken, nil
}

// lackedBy returns the kinds of row that the host's system does not have.
func lackedBy(host *ifkit.Host) core.Objects {
	kernel := behaviorOf(host)
	if !kernel.PolicyRouting {
		return kernel.Lacks | core.RuleObjects | core.NextHopObjects
	}
	return kernel.Lacks
}

// heldBy returns the kinds of row that were read into a snapshot.
func heldBy(s *core.Snapshot) (held core.Objects) {
	for _, k := range &kind.All {
		if s.Contents.Has(k.Object()) {
			held |= k.Object()
		}
	}
	return held
}

func kindNames(objects core.Objects) string { return strings.Join(wording.Names(objects), ", ") }

func (a *app) readSnapshot(path string) (s compactSnapshot, err error) {
	name, in := "standard input", a.env.Stdin
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return s, err
		}
		defer func() { _ = file.Close() }()
		name, in = path, file
	}
	s.Snapshot, s.routes, err = snapshotfile.ReadCompact(name, in)
	if err == nil && !s.Consistent {
		a.env.Warnf("ifkit: %s is not marked consistent, so a row may be missing or left over\n", path)
	}
	return s, err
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
