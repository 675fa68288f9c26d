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

type ruleRow struct {
	namespaces.Label
	core.Rule
}

func ruleView() view[ruleRow] {
	type row = ruleRow
	return view[row]{
		shown:      []string{"family", "priority", "match", "action", "table", "protocol"},
		whenFilled: []string{"options", "flags"},
		order:      []string{"family"}, // the kernel's order decides, so it stays
		spare:      []string{"protocol", "flags"},
		columns: labelled(func(r *row) *namespaces.Label { return &r.Label },
			table.Text("family", func(r *row) string { return r.Family.String() }),
			table.Number("priority", func(r *row) (uint32, bool) { return r.Priority.Get() }),
			table.Text("match", func(r *row) string { return wording.Conditions(&r.Rule) }),
			table.Text("action", func(r *row) string { return r.Action.String() }),
			table.Number("table", func(r *row) (uint32, bool) { return r.Table, r.Table != 0 }),
			table.Text("protocol", func(r *row) string { return r.Protocol.String() }),
			table.Text("options", func(r *row) string { return wording.Options(&r.Rule) }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }).In(table.Yellow),
			table.Prefix("source", func(r *row) netip.Prefix { return r.Source }),
			table.Prefix("destination", func(r *row) netip.Prefix { return r.Destination }),
			table.Text("in_link", func(r *row) string { return r.InLink }).In(table.Cyan),
			table.Text("out_link", func(r *row) string { return r.OutLink }).In(table.Cyan),
			table.Number("mark", func(r *row) (uint32, bool) { return r.Mark.Get() }),
		),
	}
}

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "rules [PATTERN...]",
		Aliases: []string{"rule"},
		Short:   "List policy routing rules (Linux)",
		Long: `List the rules that choose a routing table, each family's in the order in which
the kernel tries them. A PATTERN selects the rules that name such a link.`,
		Example: `  ifkit rules -4
  ifkit rules --table 100
  ifkit rules --prefix 10.0.0.0/8 --jsonl`,
	}
	var f filter
	var tables tableFlags
	l := &listing[ruleRow]{view: ruleView()}
	l.read = func(ctx context.Context, p place, links *linkChoice) ([]*ruleRow, error) {
		number, err := tables.number(ctx, p, "all")
		if err != nil {
			return nil, err
		}
		return steadily(ctx, p, core.SnapshotOptions{Objects: core.RuleObjects}, func(host *ifkit.Host) iter.Seq2[ruleRow, error] {
			return selectRows(host.Rules(ctx, core.RuleFilter{Family: f.family(), Table: number}),
				func(r core.Rule) ruleRow { return ruleRow{p.Label, r} },
				func(r *ruleRow) bool {
					return (links.has(0, r.InLink) || links.has(0, r.OutLink)) &&
						(f.hasPrefix(r.Source) || f.hasPrefix(r.Destination)) && admits(f.protocols, r.Protocol)
				})
		})
	}
	f.addFamilyFlags(command)
	f.addPrefixFlag(command, "only rules with a source or a destination inside `PREFIX`")
	f.addProtocolFlag(command, "rules")
	tables.add(a, command, "only the rules that look in this `TABLE`")
	return l.bind(a, command)
}
