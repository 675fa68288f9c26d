package native

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/exporter"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

func (a *app) metricsCommand() *cobra.Command {
	var path string
	command := &cobra.Command{
		Use:   "metrics [PATTERN...]",
		Short: "Print link and neighbour metrics for Prometheus",
		Long: `Print the counters and the state of links, and their counts of ARP entries, under
the names that the node exporter gives them. Write them to the directory of its
textfile collector, and switch off its netdev, netclass and arp collectors,
which are slow on a host with many links. This is no server: run it from a timer.
A PATTERN is the name of a link, or a shell pattern.`,
		Example: `  ifkit metrics 'eth*'
  ifkit metrics --output /var/lib/prometheus/node-exporter/links.prom
  ifkit metrics --all-netns`,
		GroupID:           groupFollow,
		ValidArgsFunction: a.completeLinks,
		RunE: func(command *cobra.Command, patterns []string) error {
			write, err := a.destination(path)
			if err != nil {
				return err
			}
			read := func(ctx context.Context, p place) (*exporter.Stack, error) { return readMetrics(ctx, p, patterns) }
			return visitPlaces(command.Context(), a, read, func(visits []visit[*exporter.Stack]) error {
				stacks := make([]*exporter.Stack, len(visits))
				for i, v := range visits {
					stacks[i] = v.result
				}
				if slices.ContainsFunc(stacks, func(s *exporter.Stack) bool { return s.ARPEntries == nil }) {
					a.env.Warnf("ifkit metrics: node_arp_entries is missing, as the neighbours cannot be listed\n")
				}
				return write(buffered(func(out *output.Writer) { exporter.Write(out, stacks) }))
			})
		},
	}
	allowAllNamespaces(command)
	command.Flags().StringVar(&path, "output", standardStream, "replace `FILE` with the metrics, atomically")
	completeFlag(command, "output", completeFiles)
	return command
}

func readMetrics(ctx context.Context, p place, patterns []string) (*exporter.Stack, error) {
	links, err := chooseLinks(ctx, p.host, patterns, !p.app.allNetns)
	if err != nil {
		return nil, err
	}
	stack := &exporter.Stack{Label: p.Label}
	var neighbors errgroup.Group
	neighbors.Go(func() (err error) {
		stack.ARPEntries, err = countARPEntries(ctx, p, links)
		return err
	})
	// The collector drops a file in which a link appears twice.
	stack.Links, err = steadily(ctx, p, core.SnapshotOptions{Objects: core.LinkObjects, With: core.WithStats}, func(host *ifkit.Host) iter.Seq2[core.Link, error] {
		return selectRows(host.Links(ctx, core.LinkFilter{Index: links.only(), With: core.WithStats}), func(l core.Link) core.Link { return l }, links.hasLink)
	})
	if p.app.live() {
		stack.Modes = exporter.ReadModes(p.Namespace, stack.Links)
	}
	return stack, cmp.Or(err, neighbors.Wait())
}

// countARPEntries returns nil if the kernel refuses to list them.
func countARPEntries(ctx context.Context, p place, links *linkChoice) (counts map[string]int, err error) {
	const everyLink = "*" // of a proxy entry
	_, err = collect(p, func(yield func(struct{}, error) bool) {
		counts = map[string]int{}
		for n, err := range p.host.Neighbors(ctx, core.NeighborFilter{Family: core.IPv4, LinkIndex: links.only()}) {
			if err != nil {
				yield(struct{}{}, err)
				return
			}
			if exporter.CountsAsARPEntry(&n) && links.has(n.LinkIndex, n.LinkName) && (n.LinkName != "" || n.LinkIndex == 0) {
				counts[cmp.Or(n.LinkName, everyLink)]++
			}
		}
	})
	if isRefusal(p.unlessHeld(core.NeighborObjects, err)) {
		return nil, nil
	}
	return counts, err
}
