package native

import (
	"context"
	"iter"
	"net/netip"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
)

type nextHopRow struct {
	namespaces.Label
	core.NextHopObject
}

func nextHopView() view[nextHopRow] {
	type row = nextHopRow
	return view[row]{
		shown:      []string{"id", "type", "gateway", "link", "group", "protocol", "flags"},
		whenFilled: []string{"encapsulation"},
		order:      []string{"id"},
		spare:      []string{"protocol", "encapsulation", "flags", "type"},
		columns: labelled(func(r *row) *namespaces.Label { return &r.Label },
			table.Number("id", func(r *row) (uint32, bool) { return r.ID, true }),
			table.Text("type", func(r *row) string { return nextHopType(&r.NextHopObject) }),
			table.Text("family", func(r *row) string { return r.Family.String() }),
			table.Addr("gateway", func(r *row) netip.Addr { return r.Gateway }),
			table.Text("link", func(r *row) string { return r.LinkName }).In(table.Cyan),
			table.Text("group", func(r *row) string { return wording.Group(&r.NextHopObject) }),
			table.Text("protocol", func(r *row) string { return r.Protocol.String() }),
			table.Text("scope", func(r *row) string { return r.Scope.String() }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }),
			table.Text("encapsulation", func(r *row) string { return wording.Encapsulation(r.Encapsulation) }),
		),
	}
}

func nextHopType(o *core.NextHopObject) string {
	switch {
	case o.ForForwarding:
		return "fdb"
	case len(o.Group) > 0:
		return "group"
	case o.Blackhole:
		return "blackhole"
	}
	return "unicast"
}

func (a *app) nextHopsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "nexthops [PATTERN...]",
		Aliases: []string{"nexthop"},
		Short:   "List next-hop objects (Linux)",
		Long: `List the next hops that the kernel keeps apart from the routes, so that many can
share one. A group lists its members as ip does: ID,WEIGHT between slashes.`,
		Example: `  ifkit nexthops
  ifkit nexthops eth0 --gateway 192.0.2.0/24
  ifkit nexthops --protocol zebra --json`,
	}
	var f filter
	l := &listing[nextHopRow]{view: nextHopView()}
	l.read = func(ctx context.Context, p place, links *linkChoice) ([]*nextHopRow, error) {
		request := core.NextHopObjectFilter{Family: f.family(), LinkIndex: links.only()}
		return steadily(ctx, p, core.SnapshotOptions{Objects: core.NextHopObjects}, func(host *ifkit.Host) iter.Seq2[nextHopRow, error] {
			return selectRows(host.NextHopObjects(ctx, request), func(o core.NextHopObject) nextHopRow { return nextHopRow{p.Label, o} },
				func(r *nextHopRow) bool {
					return links.has(r.LinkIndex, r.LinkName) && f.hasAddr(r.Gateway) && admits(f.protocols, r.Protocol)
				})
		})
	}
	f.addFamilyFlags(command)
	command.Flags().Func("gateway", "only those with a gateway inside `PREFIX`", listFlag(&f.prefixes, parsePrefix))
	f.addProtocolFlag(command, "next hops")
	l.vrf.add(a, command, onlyInVRF)
	return l.bind(a, command)
}
