package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/health"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// statusCheckUnknown is a monitoring plugin's status for its own failure.
const statusCheckUnknown = 3

func (a *app) checkCommand() *cobra.Command {
	var limits health.Limits
	var path string
	command := &cobra.Command{
		Use:   "check",
		Short: "Look for faults, and say how to mend them",
		Long: `Look for neighbour tables near their limits, duplicate addresses, failed
duplicate-address detection and unreachable gateways, and print each with its
remedy. It reads what the kernel knows, and sends no packet.

Exit status, as a monitoring plugin's: 0 for no problem, 1 for a warning, 2 for a
critical problem, and 3 if the check itself failed. With --prometheus the result
is in the metrics, and the status is 0 or 3.`,
		Example: `  ifkit check
  ifkit check --warning 50 --json
  ifkit check --prometheus --output /var/lib/prometheus/node-exporter/ifkit.prom`,
		GroupID: groupFollow,
		Args:    argumentCount(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			switch {
			case min(limits.Warning, limits.Critical) < 1 || max(limits.Warning, limits.Critical) > 100:
				return usagef("--warning and --critical are percentages from 1 to 100")
			case path != standardStream && !a.prometheus:
				return usagef("--output is for --prometheus")
			}
			write, err := a.destination(path)
			if err != nil {
				return err
			}
			report, err := a.examine(command.Context(), limits)
			switch {
			case err != nil:
			case a.prometheus:
				return write(func(to io.Writer) error {
					_, err := to.Write(report.Metrics())
					return err
				})
			case a.json:
				err = printJSON(a.env.Out, report)
			default:
				a.printReport(report)
			}
			if err == nil && report.Status != health.OK {
				return cli.Exit(int(report.Status))
			}
			return err
		},
	}
	flags := command.Flags()
	flags.UintVar(&limits.Warning, "warning", 80, "warn of a neighbour table at this `PERCENT` of its limit")
	flags.UintVar(&limits.Critical, "critical", 95, "call a neighbour table critical at this `PERCENT` of its limit")
	flags.StringVar(&path, "output", standardStream, "replace `FILE` with the metrics, atomically")
	completeFlag(command, "output", completeFiles)
	a.addFormatFlags(command, formatJSON, formatPrometheus)
	return command
}

func (a *app) examine(ctx context.Context, limits health.Limits) (*health.Report, error) {
	host, err := a.host()
	if err != nil {
		return nil, err
	}
	var interrupted atomic.Bool
	defer a.warnIf(&interrupted)
	h := &health.Host{System: host.System()}
	var errs [5]error
	h.Links, errs[0] = collect(host.Links(ctx, core.LinkFilter{}), &interrupted)
	h.Addresses, errs[1] = collect(host.Addresses(ctx, core.AddressFilter{With: core.WithBriefDetails}), &interrupted)
	h.Neighbors, errs[2] = collect(host.Neighbors(ctx, core.NeighborFilter{}), &interrupted)
	_, errs[3] = collect(routeRows(ctx, place{host: host}, core.RouteFilter{Table: a.env.Table}, func(r *routeRow) bool {
		h.Gateways.Add(&r.Route)
		return false
	}), &interrupted)
	h.Tables, errs[4] = neighborTables(ctx, host)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for _, n := range h.Neighbors {
		health.Exempt(h.Tables, n)
	}
	if a.live() && slices.ContainsFunc(h.Tables, func(t health.Table) bool { return limits.Of(t) != health.OK }) {
		exemptEverywhere(ctx, h.Tables)
	}
	return health.Check(h, limits), nil
}

func neighborTables(ctx context.Context, host *ifkit.Host) ([]health.Table, error) {
	read, err := host.NeighborTables(ctx)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	tables := make([]health.Table, len(read))
	for i, t := range read {
		tables[i] = health.Table{NeighborTable: t, Learned: t.Entries}
	}
	return tables, err
}

// exemptEverywhere averts a false alarm: Linux shares a table among namespaces,
// and the permanent entries of the others do not count either. Whatever cannot
// be read still counts.
func exemptEverywhere(ctx context.Context, tables []health.Table) {
	recounted := slices.Clone(tables)
	for i := range recounted {
		recounted[i].Learned = recounted[i].Entries
	}
	all, _ := namespaces.All()
	for _, namespace := range all {
		if host, err := namespace.Open(); err == nil {
			for n, err := range host.Neighbors(ctx, core.NeighborFilter{}) {
				if err == nil {
					health.Exempt(recounted, &n)
				}
			}
			_ = host.Close() // it was only read
		}
	}
	for i := range tables {
		tables[i].Learned = min(tables[i].Learned, recounted[i].Learned)
	}
}

// printReport starts with one line that says it all, as monitoring systems expect.
func (a *app) printReport(report *health.Report) {
	out := a.env.Out
	colors := [...]table.Color{health.OK: table.Green, health.Warning: table.Yellow, health.Critical: table.Red}
	a.paint(colors[report.Status], strings.ToUpper(report.Status.String()))
	checked := []string{count(report.Addresses, "address", "addresses"), count(report.Gateways, "gateway", "gateways")}
	for _, t := range report.Tables {
		if t.Limit.Valid {
			checked = append(checked, fmt.Sprintf("%d of %d %s neighbours", t.Learned, t.Limit.Value, t.Family))
		}
	}
	out.Str(fmt.Sprintf(": %s (%s)\n", count(len(report.Problems), "problem", "problems"), strings.Join(checked, ", ")))
	for _, p := range report.Problems {
		a.paint(colors[p.Severity], fmt.Sprintf("%-9s", p.Severity.String()+":"))
		out.Str(" " + escape.Text(p.Message) + "\n  remedy: " + escape.Text(p.Remedy) + "\n")
	}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
