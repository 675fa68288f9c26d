package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/changes"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/internal/escape"
)

func (a *app) findCommand() *cobra.Command {
	var numeric, hostnames bool
	command := &cobra.Command{
		Use:   "find IP|MAC|NAME",
		Short: "Show all that the host knows about an address or a name",
		Long: `Show the links, addresses, neighbours and routes that concern an IP address, a MAC
in any common spelling, or a name, and the route that a packet to it would take.
A neighbour comes with the other addresses of its MAC, and with its vendor if
the system has the IEEE's lists. A NAME is a link's name, alternative name or
alias, or an address's label; failing those, it is looked up as a host name.

Exit status: 0 if anything was found, a route included; 1 if not; 2 for trouble.`,
		Example: `  ifkit find 192.0.2.7
  ifkit find fe80::1%eth0
  ifkit find 00-1B-21-3C-4D-5E --resolve
  ifkit find eth0 --all-netns --json`,
		GroupID:           groupRead,
		Args:              argumentCount(1, 1),
		ValidArgsFunction: a.completeLinks,
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] == "" {
				return usagef("nothing to find")
			}
			return a.find(command.Context(), args[0], numeric, hostnames)
		},
	}
	allowAllNamespaces(command)
	command.Flags().BoolVarP(&numeric, "numeric", "n", false, "do not look NAME up as a host name")
	command.Flags().BoolVarP(&hostnames, "resolve", "r", false, "add the host names of neighbours")
	a.addFormatFlags(command, formatJSON)
	return command
}

func (a *app) find(ctx context.Context, word string, numeric, hostnames bool) error {
	makers, _ := a.loadVendors() // they were not asked for
	q := parseQuery(word)
	var interrupted atomic.Bool
	read := func(ctx context.Context, p place) (*findings, error) { return a.search(ctx, p, q, &interrupted) }
	return visitPlaces(ctx, a, read, func(visits []visit[*findings]) error {
		defer a.warnIf(&interrupted)
		all := mergeFindings(word, visits)
		if all.empty() && !numeric && len(q.addrs) == 0 && q.mac == "" {
			// A name that cannot be looked up is just not found.
			q.addrs, _ = resolve.Addrs(ctx, a.env.DNS, "ip", word)
			for i := 0; i < len(visits) && len(q.addrs) > 0; i++ {
				var err error
				if visits[i].result, err = read(ctx, visits[i].place); err != nil {
					return err
				}
			}
			all = mergeFindings(word, visits)
		}
		for _, v := range visits {
			if a.live() {
				if err := namespaces.NameParents(ctx, v.host, linksOf(v.result.Links)); err != nil {
					return err
				}
			}
		}
		for _, link := range all.Links {
			link.Vendor = makers.Lookup(link.HardwareAddr)
		}
		a.describeNeighbors(ctx, all.Neighbors, makers, hostnames)

		var err error
		if a.json {
			err = printJSON(a.env.Out, all)
		} else {
			err = a.printFindings(all)
		}
		switch {
		case err != nil || !all.empty():
			return err
		case len(all.Paths) > 0: // they say why
			return cli.Exit(statusNo)
		}
		return cli.Exitf(statusNo, "ifkit find: nothing is known of %q\n", word)
	})
}

func (a *app) printFindings(f *findings) error {
	sections := 0
	title := func(text string) {
		if sections++; sections > 1 {
			a.env.Out.Byte('\n')
		}
		a.paint(table.Bold, text)
		a.env.Out.Byte('\n')
	}
	err := errors.Join(
		printSection(a, title, "Links", linkView(), f.Links, "parent", "parent_netns", "master", "vendor", "alias"),
		printSection(a, title, "Addresses", addressView(), f.Addresses, "peer", "label"),
		printSection(a, title, "Neighbours", neighborView(), f.Neighbors, "hostname", "vendor"),
		printSection(a, title, "Routes through it", routeView(), f.Routes, "table"),
	)
	for i, p := range f.Paths {
		if i == 0 {
			title("Route taken")
		}
		text := "no route: " + p.Error
		if r := p.Route; r != nil {
			text = fmt.Sprintf("%s (route %s, table %d)", cmp.Or(changes.Way(r), "direct"), r.Destination, r.Table)
			if p.Source.IsValid() {
				text += ", from " + p.Source.String()
			}
		}
		if p.Netns != "" {
			text += ", in " + p.Netns
		}
		a.env.Out.Str("  " + escape.Text(p.To.String()+": "+text) + "\n")
	}
	return err
}

// printSection leaves out the columns that are empty in every row.
func printSection[R any](a *app, title func(string), name string, v view[R], rows []*R, extra ...string) error {
	if len(rows) == 0 {
		return nil
	}
	columns, err := table.Pick(v.columns, append(v.defaults(v.shown, a.allNetns), extra...))
	if err != nil {
		return err
	}
	title(name)
	return table.Print(a.env.Out, table.Filled(columns, rows), rows, table.Style{Header: true, Color: a.colored(), Indent: "  "})
}
