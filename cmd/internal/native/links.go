package native

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/vendors"
	"github.com/ifkit/ifkit/core"
)

type linkRow struct {
	Netns string `json:"netns,omitzero"`
	core.Link
	Vendor    string         `json:"vendor,omitzero"`
	Addresses []core.Address `json:"addresses,omitzero"`

	// unwanted rows are read only to name the parents of others.
	unwanted bool
}

func linkView() view[linkRow] {
	type row = linkRow
	counter := func(name string, get func(*core.LinkStats) uint64) table.Column[row] {
		return table.Number(name, func(r *row) (uint64, bool) {
			if r.Stats == nil {
				return 0, false
			}
			return get(r.Stats), true
		})
	}
	return view[row]{
		shown: []string{"name", "index", "state", "kind", "mtu", "mac"},
		order: []string{"name"},
		columns: []table.Column[row]{
			table.Text(netnsColumn, func(r *row) string { return r.Netns }),
			table.Text("name", func(r *row) string { return r.Name }).In(table.Cyan),
			table.Number("index", func(r *row) (int, bool) { return r.Index, true }),
			table.Text("state", func(r *row) string { return r.State.String() }).Tinted(linkColor),
			table.Text("kind", func(r *row) string { return linkKind(&r.Link) }),
			table.Text("type", func(r *row) string { return r.Type.String() }),
			table.Number("mtu", func(r *row) (uint32, bool) { return r.MTU, true }),
			table.MAC("mac", func(r *row) core.HardwareAddr { return r.HardwareAddr }),
			table.Text("vendor", func(r *row) string { return r.Vendor }),
			table.Text("master", func(r *row) string { return r.MasterName }).In(table.Cyan),
			table.Text("parent", func(r *row) string { return r.ParentName }).In(table.Cyan),
			table.Text("parent_netns", func(r *row) string { return r.ParentNamespace }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }),
			table.Text("alt_names", func(r *row) string { return strings.Join(r.AltNames, ",") }),
			table.Text("alias", func(r *row) string { return r.Alias }),
			counter("rx_bytes", func(s *core.LinkStats) uint64 { return s.RxBytes }),
			counter("rx_packets", func(s *core.LinkStats) uint64 { return s.RxPackets }),
			counter("rx_errors", func(s *core.LinkStats) uint64 { return s.RxErrors }),
			counter("rx_dropped", func(s *core.LinkStats) uint64 { return s.RxDropped }),
			counter("tx_bytes", func(s *core.LinkStats) uint64 { return s.TxBytes }),
			counter("tx_packets", func(s *core.LinkStats) uint64 { return s.TxPackets }),
			counter("tx_errors", func(s *core.LinkStats) uint64 { return s.TxErrors }),
			counter("tx_dropped", func(s *core.LinkStats) uint64 { return s.TxDropped }),
			table.Formatted("addresses", func(b []byte, r *row) []byte {
				for i := range r.Addresses {
					if i > 0 {
						b = append(b, ',')
					}
					b = r.Addresses[i].Prefix.AppendTo(b)
				}
				return b
			}),
		},
	}
}

func linkKind(l *core.Link) string { return cmp.Or(l.Kind, l.Type.String()) }

// isWorking counts loopbacks and tunnels, whose drivers leave the state unknown.
func isWorking(l *core.Link) bool {
	return l.State == core.LinkStateUp || l.State == core.LinkStateUnknown && l.Flags&core.LinkUp != 0
}

func linkColor(r *linkRow) table.Color {
	switch {
	case isWorking(&r.Link):
		return table.Green
	case r.Flags&core.LinkUp != 0:
		return table.Red
	}
	return table.Faint
}

// linksListing is the links command and its own flags.
type linksListing struct {
	listing[linkRow]
	filter
	app            *app
	kinds, masters []string
	details        *bool
	vendors        vendors.List
}

func counterColumns() []string {
	return []string{"rx_bytes", "rx_packets", "rx_errors", "rx_dropped", "tx_bytes", "tx_packets", "tx_errors", "tx_dropped"}
}

func (a *app) linksCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "links [PATTERN...]",
		Aliases: []string{"link"},
		Short:   "List network interfaces",
		Long: `List network interfaces. A link's parent is the link that it rests on, or a
veth's peer; one in another namespace is named with that namespace. "--state up"
includes the links that are switched on and report no state, such as a loopback.`,
		Example: `  ifkit links 'vlan*' --state down
  ifkit links --details --addresses
  ifkit links --stats --sort -rx_bytes
  ifkit links --all-netns --kind veth
  ifkit links -o name,mac,alias --csv`,
	}
	l := &linksListing{app: a}
	l.listing = listing[linkRow]{view: linkView(), read: l.readLinks, complete: l.completeLinks}
	l.prepare = func() (err error) {
		if l.wants("vendor") {
			l.vendors, err = a.loadVendors()
		}
		return err
	}
	l.addStateFlag(command, "up", "down", "lowerlayerdown", "dormant", "testing", "notpresent", "unknown")
	l.addPrefixFlag(command, "only links with an address inside `PREFIX`")
	l.addMACFlag(command)
	flags := command.Flags()
	flags.Func("kind", "only this `KIND`, such as vlan, veth or bridge", listFlag(&l.kinds, parseWord))
	flags.StringArrayVar(&l.masters, "master", nil, "only the ports of the bridge, bond or VRF that matches `PATTERN`")
	completeFlag(command, "master", a.completeLinks)
	command.PreRun = func(*cobra.Command, []string) {
		if a.allNetns || a.netns != "" {
			l.shown = append(l.shown, "parent", "parent_netns")
		}
	}
	l.details = l.showIf(command, "details", "d", "add each link's parent, master and alias, and to JSON its settings", "parent", "parent_netns", "master", "alias")
	l.showIf(command, "addresses", "a", "add each link's addresses", "addresses")
	l.showIf(command, "stats", "s", "add the counters", counterColumns()...)
	l.showIf(command, "vendor", "", "add the vendor of each MAC", "vendor")
	return l.bind(a, command)
}

func (l *linksListing) readLinks(ctx context.Context, p place, links *linkChoice) iter.Seq2[linkRow, error] {
	masters, err := chooseLinks(ctx, p.host, l.masters, !l.app.allNetns)
	if err != nil {
		return func(yield func(linkRow, error) bool) { yield(linkRow{}, err) }
	}
	var request core.LinkFilter
	if !l.app.allNetns {
		request.Index = links.only()
	}
	if l.wants(counterColumns()...) {
		request.With |= core.WithStats
	}
	request.With |= l.detailParts(ctx, p.host)
	keep := func(r *linkRow) bool {
		if !*l.details {
			r.Details = nil
		}
		if request.With&core.WithStats == 0 { // a snapshot has them regardless
			r.Stats = nil
		}
		r.IPv6Stats = nil
		r.unwanted = !links.hasLink(&r.Link) || !masters.has(r.Master, r.MasterName) || !l.selects(r)
		return !r.unwanted || l.app.allNetns
	}
	if len(l.prefixes) == 0 && !l.wants("addresses") {
		return selectRows(p.host.Links(ctx, request), func(link core.Link) linkRow { return linkRow{Netns: p.Name, Link: link} }, keep)
	}
	return selectRows(p.host.LinksWithAddresses(ctx, request, core.AddressFilter{With: request.With &^ core.WithStats}), func(i core.Interface) linkRow {
		return linkRow{Netns: p.Name, Link: i.Link, Addresses: i.Addresses}
	}, keep)
}

func (l *linksListing) detailParts(ctx context.Context, host *ifkit.Host) (parts core.LinkParts) {
	switch {
	case *l.details:
		parts = core.WithDetails
	case len(l.masters) > 0 || l.wants("master", "parent"):
		parts = onFreeBSD(host, core.WithDetails)
	case len(l.kinds) > 0 || l.wants("alias"):
		parts = core.WithBriefDetails
	}
	if parts != 0 && !l.app.hasDetails(ctx, host) {
		return 0
	}
	return parts
}

func (l *linksListing) selects(r *linkRow) bool {
	return (l.hasState(r.State.String()) || isWorking(&r.Link) && l.hasState("up")) &&
		l.hasMAC(r.HardwareAddr) && admits(l.kinds, linkKind(&r.Link)) &&
		(len(l.prefixes) == 0 || slices.ContainsFunc(r.Addresses, func(a core.Address) bool { return l.hasAddr(a.Prefix.Addr()) }))
}

func (l *linksListing) completeLinks(ctx context.Context, visits []visit[[]*linkRow]) error {
	listed := make([]namespaces.Listed, len(visits))
	for i := range visits {
		v := &visits[i]
		listed[i] = namespaces.Listed{Namespace: v.Namespace, Host: v.host, Links: linksOf(v.result)}
		v.result = slices.DeleteFunc(v.result, func(r *linkRow) bool { return r.unwanted })
		for _, r := range v.result {
			r.Vendor = l.vendors.Lookup(r.HardwareAddr)
		}
	}
	switch {
	case !l.app.live() || !l.wants("parent", "parent_netns") && !l.app.json && !l.app.jsonl:
		return nil
	case l.app.allNetns:
		return namespaces.NameAllParents(ctx, listed)
	}
	return namespaces.NameParents(ctx, visits[0].host, listed[0].Links)
}

func linksOf(rows []*linkRow) []*core.Link {
	links := make([]*core.Link, len(rows))
	for i, r := range rows {
		links[i] = &r.Link
	}
	return links
}
