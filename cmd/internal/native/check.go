package native

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/health"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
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
		Long: `Look for dead gateways and routes, networks that traffic cannot reach, duplicate
addresses and neighbour tables near their limits, and print each cause once with
its remedy. A dead route is critical if traffic takes it, and a warning if it is
a spare. It reads what the kernel knows, and sends no packet. If the kernel is
just asking for a gateway, it waits for the outcome: usually 3 seconds at most.

Exit status, as a monitoring plugin's: 0 for no problem, 1 for a warning, 2 for a
critical problem, and 3 if it could not check. With --prometheus the result is
in the metrics, and the status is 0 or 3.`,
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
				err = write(buffered(report.WriteMetrics))
				if report.Status != health.Unknown {
					return err
				}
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
	flags.UintVar(&limits.Critical, "critical", health.NearlyFull, "call a neighbour table critical at this `PERCENT` of its limit")
	flags.StringVar(&path, "output", standardStream, "replace `FILE` with the metrics, atomically")
	completeFlag(command, "output", completeFiles)
	allowAllNamespaces(command)
	a.addFormatFlags(command, formatJSON, formatPrometheus)
	return command
}

// printReport starts with one line that says it all, as monitoring systems expect.
func (a *app) printReport(report *health.Report) {
	out := a.env.Out
	colors := [...]table.Color{health.OK: table.Green, health.Warning: table.Yellow, health.Critical: table.Red, health.Unknown: table.Magenta}
	a.paint(colors[report.Status], strings.ToUpper(report.Status.String()))
	checked := []string{count(report.Addresses, "address", "addresses"), count(report.Gateways, "gateway", "gateways")}
	for _, t := range report.Tables {
		if t.Limit.Valid {
			checked = append(checked, fmt.Sprintf("%d of %d %s neighbours", t.Learned, t.Limit.Value, t.Family))
		}
	}
	out.Str(fmt.Sprintf(": %s (%s)\n", count(len(report.Problems), "problem", "problems"), strings.Join(checked, ", ")))
	for _, p := range report.Problems {
		a.printFinding(colors[p.Severity], p.Severity.String(), p.Label, p.Message, p.Remedy)
	}
	for _, d := range report.Doubts {
		a.printFinding(colors[health.Unknown], "unknown", d.Label, d.Message, d.Remedy)
	}
}

func (a *app) printFinding(color table.Color, word string, where namespaces.Label, message, remedy string) {
	const indent = "          "
	switch {
	case where.Process != "":
		message = fmt.Sprintf("in %s (%s): %s", where.Netns, where.Process, message)
	case where.Netns != "":
		message = fmt.Sprintf("in %s: %s", where.Netns, message)
	}
	message = escape.Text(message)
	if width, _ := a.screen(); width > 0 { // a remedy stays whole, as it may hold a command to copy
		message = fold(indent+message, indent, width)[len(indent):]
	}
	a.paint(color, fmt.Sprintf("%-9s", word+":"))
	a.env.Out.Str(" " + message + "\n")
	if remedy != "" {
		a.env.Out.Str("  remedy: " + escape.Text(remedy) + "\n")
	}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
