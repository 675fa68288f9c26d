package native

import (
	"context"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// linksListing is the links command and its own flags.
type linksListing struct {
	listing[linkRow]
	filter
	app            *app
	kinds, masters []string
	details        *bool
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
	l.addStateFlag(command, "up", "down", "lowerlayerdown", "dormant", "testing", "notpresent", "unknown")
	l.addPrefixFlag(command, "only links with an address inside `PREFIX`")
	l.addMACFlag(command)
	flags := command.Flags()
	flags.Func("kind", "only this `KIND`, such as vlan, veth or bridge", listFlag(&l.kinds, parseWord))
	flags.StringArrayVar(&l.masters, "master", nil, "only the ports of the bridge, bond or VRF that matches `PATTERN`")
	completeFlag(command, "master", a.completeLinks)
	l.vrf.add(a, command, "only the ports of the VRF with this `NAME`")
	command.PreRun = func(*cobra.Command, []string) {
		if a.env.Out.Terminal && !a.csv && !a.json && !a.jsonl { // scripts count on the usual columns
			l.whenFilled = []string{"vlan_id", "vni"}
		}
		if a.allNetns || a.netns != "" {
			l.shown = append(l.shown, "parent", "parent_netns")
		}
	}
	l.details = l.showIf(command, "details", "d", "add each link's parent, master and alias, and to JSON its settings", "parent", "parent_netns", "master", "alias")
	l.showIf(command, "addresses", "a", "add each link's addresses", "addresses")
	l.showIf(command, "stats", "s", "add the counters", counterColumns()...)
	l.addVendorFlag(command)
	return l.bind(a, command)
}

func (l *linksListing) readLinks(ctx context.Context, p place, links *linkChoice) ([]*linkRow, error) {
	masters, err := chooseLinks(ctx, p.host, l.masters, !l.app.allNetns)
	if err != nil {
		return nil, err
	}
	var request core.LinkFilter
	if !l.app.allNetns {
		request.Index = links.only()
	}
	if l.wants(counterColumns()...) {
		request.With |= core.WithStats
	}
	request.With |= p.readable(ctx, l.detailParts(p))
	keep := func(r *linkRow) bool {
		r.vlanID, r.vni = idOf(&r.Link, "vlan", &setting.VLANID), idOf(&r.Link, "vxlan", &setting.VXLANID)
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
		return steadily(ctx, p, core.SnapshotOptions{Objects: core.LinkObjects, With: request.With}, func(host *ifkit.Host) iter.Seq2[linkRow, error] {
			return selectRows(host.Links(ctx, request), func(link core.Link) linkRow { return linkRow{Label: p.Label, Link: link} }, keep)
		})
	}
	what := core.SnapshotOptions{Objects: core.LinkObjects | core.AddressObjects, With: request.With}
	return steadily(ctx, p, what, func(host *ifkit.Host) iter.Seq2[linkRow, error] {
		return selectRows(host.LinksWithAddresses(ctx, request, core.AddressFilter{With: request.With &^ core.WithStats}), func(i core.Interface) linkRow {
			return linkRow{Label: p.Label, Link: i.Link, Addresses: i.Addresses}
		}, keep)
	})
}

// idOf returns a number among the settings of a link of that kind.
func idOf(link *core.Link, kind string, definition *setting.Definition) core.Optional[uint64] {
	if link.Kind != kind || link.Details == nil {
		return core.Optional[uint64]{}
	}
	id, found := link.Details.Kind.Lookup(definition.Name)
	return core.Optional[uint64]{Value: id.Number, Valid: found}
}

func (l *linksListing) detailParts(p place) core.LinkParts {
	switch {
	case *l.details:
		return core.WithDetails | core.WithBridgeVLANs
	case l.wants("vlan_id", "vni"), len(l.whenFilled) > 0 && p.needed(core.WithDetails) == 0:
		return core.WithDetails
	case len(l.masters) > 0 || l.wants("master", "parent"):
		return p.needed(core.WithDetails)
	case len(l.kinds) > 0 || l.wants("alias"):
		return core.WithBriefDetails
	}
	return 0
}

func (l *linksListing) selects(r *linkRow) bool {
	return (l.hasState(r.State.String()) || isWorking(&r.Link) && l.hasState("up")) &&
		l.hasMAC(r.HardwareAddr) && admits(l.kinds, linkKind(&r.Link)) &&
		(len(l.prefixes) == 0 || slices.ContainsFunc(r.Addresses, func(a core.Address) bool { return l.hasAddr(a.Prefix.Addr()) }))
}

func (l *linksListing) completeLinks(ctx context.Context, visits []visit[[]*linkRow]) (err error) {
	if l.wants("parent", "parent_netns") || l.app.json || l.app.jsonl {
		err = nameParents(ctx, l.app, visits, linksOf)
	}
	for i := range visits {
		v := &visits[i]
		v.result = slices.DeleteFunc(v.result, func(r *linkRow) bool { return r.unwanted })
		for _, r := range v.result {
			r.Vendor = l.vendors.Lookup(r.HardwareAddr)
		}
	}
	return err
}

func linksOf(rows []*linkRow) []*core.Link {
	links := make([]*core.Link, len(rows))
	for i, r := range rows {
		links[i] = &r.Link
	}
	return links
}
