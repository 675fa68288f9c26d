package native

import (
	"context"
	"iter"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/vendors"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
)

type neighborRow struct {
	namespaces.Label
	core.Neighbor
	Age      core.Optional[time.Duration] `json:"age,omitzero"`
	Hostname string                       `json:"hostname,omitzero"`
	Vendor   string                       `json:"vendor,omitzero"`
}

func neighborView() view[neighborRow] {
	type row = neighborRow
	return view[row]{
		shown: []string{"address", "mac", "link", "state", "age", "expires", "flags"},
		order: []string{"address", "link"},
		spare: []string{"expires", "age", "flags", "vendor", "hostname", "state", "link"},
		columns: labelled(func(r *row) *namespaces.Label { return &r.Label },
			table.Addr("address", func(r *row) netip.Addr { return r.Addr }),
			table.Text("family", func(r *row) string { return core.FamilyOf(r.Addr).String() }),
			table.MAC("mac", func(r *row) core.HardwareAddr { return r.HardwareAddr }),
			table.Text("link", func(r *row) string { return r.LinkName }).In(table.Cyan),
			table.Number("link_index", func(r *row) (int, bool) { return r.LinkIndex, r.LinkIndex != 0 }),
			table.Text("state", func(r *row) string { return r.State.String() }).Tinted(neighborColor),
			table.Duration("age", func(r *row) core.Optional[time.Duration] { return r.Age }),
			table.Duration("expires", func(r *row) core.Optional[time.Duration] { return r.Expires }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }),
			table.Text("hostname", func(r *row) string { return r.Hostname }),
			table.Text("vendor", func(r *row) string { return r.Vendor }),
		),
	}
}

// neighborAge takes the later of two moments, as Linux backdates the
// confirmation of an entry that it has only overheard.
func neighborAge(n *core.Neighbor) core.Optional[time.Duration] {
	if n.Updated.Valid && (!n.Confirmed.Valid || n.Updated.Value < n.Confirmed.Value) {
		return n.Updated
	}
	return n.Confirmed
}

func neighborColor(r *neighborRow) table.Color {
	switch r.State {
	case core.NeighborReachable, core.NeighborPermanent:
		return table.Green
	case core.NeighborFailed, core.NeighborIncomplete:
		return table.Red
	}
	return table.Plain
}

func (a *app) neighborsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "neighbors [PATTERN...]",
		Aliases: []string{"neighbours", "neighbor", "neighbour", "neigh"},
		Short:   "List ARP and IPv6 neighbours",
		Long: `List the ARP and IPv6 neighbour tables. The age is the time since an entry was
last confirmed or changed. Entries that stand for no host, such as multicast
groups, are listed only with "--state noarp". Vendors come from the IEEE's lists
in the ieee-data package, or in the directory that IFKIT_IEEE_DATA names.`,
		Example: `  ifkit neighbors --vendor --resolve
  ifkit neighbors eth0 --state failed,incomplete
  ifkit neighbors --mac 001b.213c.4d5e
  ifkit neighbors --prefix 192.0.2.0/24 --sort age --csv`,
	}
	var f filter
	l := &listing[neighborRow]{view: neighborView()}
	l.read = func(ctx context.Context, p place, links *linkChoice) ([]*neighborRow, error) {
		macs := linkMACs(ctx, p.host)
		return neighborRows(ctx, p, core.NeighborFilter{Family: f.family(), LinkIndex: links.only()}, func(r *neighborRow) bool {
			return links.has(r.LinkIndex, r.LinkName) && f.hasAddr(r.Addr) && f.hasMAC(r.HardwareAddr) &&
				f.hasState(r.State.String()) && (len(f.states) > 0 || stations.IsOne(&r.Neighbor, macs))
		})
	}
	l.complete = func(ctx context.Context, visits []visit[[]*neighborRow]) error {
		var rows []*neighborRow
		for _, v := range visits {
			rows = append(rows, v.result...)
		}
		a.describeNeighbors(ctx, rows, l.vendors, l.wants("hostname"))
		return nil
	}
	f.addFamilyFlags(command)
	f.addPrefixFlag(command, "only neighbours inside `PREFIX`")
	f.addMACFlag(command)
	f.addStateFlag(command, "reachable", "stale", "delay", "probe", "incomplete", "failed", "permanent", "noarp", "none")
	l.showIf(command, "resolve", "r", "add host names", "hostname")
	l.addVendorFlag(command)
	l.vrf.add(a, command, onlyInVRF)
	return l.bind(a, command)
}

func neighborRows(ctx context.Context, p place, request core.NeighborFilter, keep func(*neighborRow) bool) ([]*neighborRow, error) {
	return steadily(ctx, p, core.SnapshotOptions{Objects: core.NeighborObjects}, func(host *ifkit.Host) iter.Seq2[neighborRow, error] {
		return selectRows(host.Neighbors(ctx, request), func(n core.Neighbor) neighborRow {
			return neighborRow{Label: p.Label, Neighbor: n, Age: neighborAge(&n)}
		}, keep)
	})
}

func (a *app) describeNeighbors(ctx context.Context, rows []*neighborRow, makers vendors.List, hostnames bool) {
	var names map[netip.Addr]string
	if hostnames {
		addrs := make([]netip.Addr, len(rows))
		for i, r := range rows {
			addrs[i] = r.Addr
		}
		names = resolve.Names(ctx, a.env.DNS, addrs)
	}
	for _, r := range rows {
		r.Hostname, r.Vendor = names[r.Addr], makers.Lookup(r.HardwareAddr)
	}
}

func (a *app) loadVendors() (vendors.List, error) {
	if dir := a.env.Getenv("IFKIT_IEEE_DATA"); dir != "" {
		return vendors.Load([]string{dir})
	}
	return vendors.Load(vendors.SystemDirs())
}
