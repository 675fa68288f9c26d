package native

import (
	"context"
	"errors"
	"iter"
	"net/netip"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

type forwardingRow struct {
	namespaces.Label
	core.ForwardingEntry
	Vendor string `json:"vendor,omitzero"`
}

func forwardingView() view[forwardingRow] {
	type row = forwardingRow
	return view[row]{
		shown:      []string{"mac", "link", "master", "vlan", "state", "remote", "flags"},
		whenFilled: []string{"vni", "remote_vni", "remote_port", "nexthop"},
		order:      []string{"mac", "link", "vlan"},
		spare:      []string{"vendor", "flags", "remote_port", "remote_vni", "state", "master", "nexthop", "vni", "vlan", "remote"},
		columns: labelled(func(r *row) *namespaces.Label { return &r.Label },
			table.MAC("mac", func(r *row) core.HardwareAddr { return r.HardwareAddr }),
			table.Text("link", func(r *row) string { return r.LinkName }).In(table.Cyan),
			table.Text("master", func(r *row) string { return r.MasterName }).In(table.Cyan),
			table.Number("vlan", func(r *row) (int, bool) { return int(r.VLAN), r.VLAN != 0 }),
			table.Text("state", func(r *row) string { return r.State.String() }),
			table.Addr("remote", func(r *row) netip.Addr { return r.Remote }),
			table.Text("flags", func(r *row) string { return r.Flags.String() }),
			table.Number("vni", func(r *row) (uint32, bool) { return r.VNI.Get() }),
			table.Number("remote_vni", func(r *row) (uint32, bool) { return r.RemoteVNI.Get() }),
			table.Number("remote_port", func(r *row) (int, bool) { return int(r.RemotePort), r.RemotePort != 0 }),
			table.Number("nexthop", func(r *row) (uint32, bool) { return r.NextHopID, r.NextHopID != 0 }),
			table.Text("underlay", func(r *row) string { return r.UnderlayName }).In(table.Cyan),
			table.Duration("age", func(r *row) core.Optional[time.Duration] { return r.Updated }),
			table.Duration("expires", func(r *row) core.Optional[time.Duration] { return r.Expires }),
			table.Text("vendor", func(r *row) string { return r.Vendor }),
		),
	}
}

func (a *app) forwardingCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fdb [PATTERN...]",
		Short: "List the forwarding entries of bridges and VXLAN links",
		Long: `List where bridges and VXLAN links send the frames for each MAC. A PATTERN
selects a port or a whole bridge. An entry with no master is in a VXLAN link's
own table, and its remote is the far end of the tunnel.`,
		Example: `  ifkit fdb br0 --state learned
  ifkit fdb --mac 001b.213c.4d5e --vendor
  ifkit fdb --vlan 10,20 --csv`,
	}
	var f filter
	var vlans []uint16
	l := &listing[forwardingRow]{view: forwardingView()}
	l.read = func(ctx context.Context, p place, links *linkChoice) ([]*forwardingRow, error) {
		return forwardingRows(ctx, p, func(r *forwardingRow) bool {
			if !links.has(r.LinkIndex, r.LinkName) && !links.has(r.Master, r.MasterName) {
				return false
			}
			r.Vendor = l.vendors.Lookup(r.HardwareAddr)
			return f.hasMAC(r.HardwareAddr) && f.hasState(r.State.String()) && admits(vlans, r.VLAN) && f.hasAddr(r.Remote)
		})
	}
	f.addMACFlag(command)
	f.addStateFlag(command, "learned", "static", "permanent")
	f.addPrefixFlag(command, "only entries with a remote inside `PREFIX`")
	command.Flags().Func("vlan", "only the VLAN with this `ID`", listFlag(&vlans, func(text string) (uint16, error) {
		id, err := strconv.ParseUint(text, 10, 12)
		if err != nil {
			return 0, errors.New("not a number from 0 to 4095")
		}
		return uint16(id), nil
	}))
	l.addVendorFlag(command)
	return l.bind(a, command)
}

func forwardingRows(ctx context.Context, p place, keep func(*forwardingRow) bool) ([]*forwardingRow, error) {
	return steadily(ctx, p, core.SnapshotOptions{Objects: core.ForwardingObjects}, func(host *ifkit.Host) iter.Seq2[forwardingRow, error] {
		return selectRows(host.ForwardingEntries(ctx, core.ForwardingFilter{}), func(e core.ForwardingEntry) forwardingRow {
			return forwardingRow{Label: p.Label, ForwardingEntry: e}
		}, keep)
	})
}
