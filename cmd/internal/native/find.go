package native

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
)

// finder is the find command's flags.
type finder struct {
	*app
	numeric, hostnames bool
	vrf                vrfFlag
}

func (a *app) findCommand() *cobra.Command {
	f := &finder{app: a}
	command := &cobra.Command{
		Use:   "find IP|PREFIX|MAC|NAME",
		Short: "Show all that the host knows about an address or a name",
		Long: `Show the links, addresses, neighbours, bridge ports and routes that concern an IP
address, a prefix, a MAC in any common spelling, or a name, and the route that a
packet to it would take. A neighbour comes with the other addresses of its MAC,
and with its vendor if the system has the IEEE's lists. A NAME is a link's name,
alternative name or alias, or an address's label; failing those, it is looked up
as a host name.

Exit status: 0 if anything was found, a route included; 1 if not; 2 for trouble.`,
		Example: `  ifkit find 192.0.2.7
  ifkit find 192.0.2.0/24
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
			return f.run(command.Context(), args[0], parseQuery(args[0]))
		},
	}
	allowAllNamespaces(command)
	command.Flags().BoolVarP(&f.numeric, "numeric", "n", false, "do not look NAME up as a host name")
	command.Flags().BoolVarP(&f.hostnames, "resolve", "r", false, "add the host names of neighbours")
	f.vrf.add(a, command, "look for an address in the VRF with this `NAME`")
	a.addFormatFlags(command, formatJSON)
	return command
}

func (f *finder) run(ctx context.Context, word string, q *query) error {
	read := func(ctx context.Context, p place) (*findings, error) {
		found, err := search(ctx, p, q, &f.vrf)
		if errors.Is(err, errNotHere) {
			return found, nil
		}
		return found, err
	}
	return visitPlaces(ctx, f.app, read, func(visits []visit[*findings]) error {
		all := mergeFindings(word, visits)
		if all.empty() && !f.numeric && q.isOnlyName() {
			q.addrs, _ = resolve.Addrs(ctx, f.env.DNS, "ip", word) // a name that cannot be looked up is just not found
			if len(q.addrs) > 0 {
				return f.run(ctx, word, q)
			}
		}
		if err := f.describe(ctx, visits, all); err != nil {
			return err
		}
		return f.report(all, q)
	})
}

// describe adds the names that come from outside a namespace's own tables.
func (f *finder) describe(ctx context.Context, visits []visit[*findings], all *findings) error {
	if len(all.Links)+len(all.Neighbors)+len(all.Forwarding) == 0 {
		return nil
	}
	makers, _ := f.loadVendors() // they were not asked for
	for _, link := range all.Links {
		link.Vendor = makers.Lookup(link.HardwareAddr)
	}
	for _, entry := range all.Forwarding {
		entry.Vendor = makers.Lookup(entry.HardwareAddr)
	}
	f.describeNeighbors(ctx, all.Neighbors, makers, f.hostnames)
	if len(all.Links) == 0 {
		return nil
	}
	return nameParents(ctx, f.app, visits, func(found *findings) []*core.Link {
		links := linksOf(found.Links)
		if !f.allNetns {
			return links
		}
		shown := map[int]bool{}
		for _, link := range links {
			shown[link.Index] = true
		}
		return append(links, slices.DeleteFunc(found.allLinks, func(l *core.Link) bool { return shown[l.Index] })...)
	})
}

func (f *finder) report(all *findings, q *query) (err error) {
	if f.json {
		err = printJSON(f.env.Out, all)
	} else {
		err = f.printFindings(all, q.network.IsValid())
	}
	if len(all.Missing) > 0 {
		f.env.Warnf("ifkit find: not searched, as they cannot be listed: %s\n", strings.Join(all.Missing, ", "))
	}
	switch {
	case err != nil || !all.empty():
		return err
	case !all.sure(): // the warning or the paths say why
		return cli.Exit(statusTrouble)
	case len(all.Paths) > 0:
		return cli.Exit(statusNo)
	}
	return cli.Exitf(statusNo, "ifkit find: nothing is known of %q\n", all.Query)
}
