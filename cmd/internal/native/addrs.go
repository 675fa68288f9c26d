package native

import (
	"context"
	"iter"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

// origin is a namespace's label under another name, as an address has a label of its own.
type origin = namespaces.Label

type addressRow struct {
	origin
	core.Address
}

func addressView() view[addressRow] {
	type row = addressRow
	return view[row]{
		shown:      []string{"link", "prefix", "scope", "state", "valid_for"},
		whenFilled: []string{"peer"},
		order:      []string{"link", "prefix"},
		spare:      []string{"label", "scope", "valid_for", "state"},
		columns: labelled(func(r *row) *namespaces.Label { return &r.origin },
			table.Text("link", func(r *row) string { return r.LinkName }).In(table.Cyan),
			table.Number("link_index", func(r *row) (int, bool) { return r.LinkIndex, true }),
			table.Prefix("prefix", func(r *row) netip.Prefix { return r.Prefix }),
			table.Addr("address", func(r *row) netip.Addr { return r.Prefix.Addr() }),
			table.Text("family", func(r *row) string { return core.FamilyOf(r.Prefix.Addr()).String() }),
			table.Text("scope", func(r *row) string { return r.Scope.String() }),
			table.Text("state", func(r *row) string { return addressState(&r.Address) }).Tinted(addressColor),
			table.Duration("valid_for", func(r *row) core.Optional[time.Duration] { return r.ValidFor }),
			table.Duration("preferred_for", func(r *row) core.Optional[time.Duration] { return r.PreferredFor }),
			table.Addr("peer", func(r *row) netip.Addr { return r.Peer }),
			table.Addr("broadcast", func(r *row) netip.Addr { return r.Broadcast }),
			table.Text("label", func(r *row) string { return r.Label }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }),
		),
	}
}

// addressState uses the words of RFC 4862, and ip's for a duplicate.
func addressState(a *core.Address) string {
	switch {
	case a.Flags&core.AddressDADFailed != 0:
		return "dadfailed"
	case a.Flags&core.AddressTentative != 0:
		return "tentative"
	case a.Flags&core.AddressDeprecated != 0:
		return "deprecated"
	}
	return "preferred"
}

func addressColor(r *addressRow) table.Color {
	switch addressState(&r.Address) {
	case "preferred":
		return table.Green
	case "dadfailed":
		return table.Red
	}
	return table.Yellow
}

func (a *app) addrsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "addrs [PATTERN...]",
		Aliases: []string{"addr", "addresses"},
		Short:   "List IP addresses",
		Long:    "List the host's IP addresses. One with no lifetime is valid for ever.",
		Example: `  ifkit addrs -4
  ifkit addrs 'vlan1??' --prefix 10.0.0.0/8
  ifkit addrs eth0 -H -o address
  ifkit addrs --all-netns --jsonl`,
	}
	var f filter
	l := &listing[addressRow]{view: addressView()}
	l.read = func(ctx context.Context, p place, links *linkChoice) ([]*addressRow, error) {
		request := core.AddressFilter{Family: f.family(), LinkIndex: links.only()}
		if l.wants("valid_for", "preferred_for") {
			request.With = core.WithDetails
		} else if len(f.states) > 0 || l.wants("state", "flags") {
			request.With = core.WithBriefDetails
		}
		return addressRows(ctx, p, request, func(r *addressRow) bool {
			return links.has(r.LinkIndex, r.LinkName) && f.hasAddr(r.Prefix.Addr()) && f.hasState(addressState(&r.Address))
		})
	}
	f.addFamilyFlags(command)
	f.addPrefixFlag(command, "only addresses inside `PREFIX`")
	f.addStateFlag(command, "preferred", "deprecated", "tentative", "dadfailed")
	l.vrf.add(a, command, onlyInVRF)
	return l.bind(a, command)
}

func addressRows(ctx context.Context, p place, request core.AddressFilter, keep func(*addressRow) bool) ([]*addressRow, error) {
	return steadily(ctx, p, core.SnapshotOptions{Objects: core.AddressObjects, With: request.With}, func(host *ifkit.Host) iter.Seq2[addressRow, error] {
		return selectRows(host.Addresses(ctx, request), func(a core.Address) addressRow { return addressRow{p.Label, a} }, keep)
	})
}
