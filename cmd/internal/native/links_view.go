package native

import (
	"cmp"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
)

type linkRow struct {
	namespaces.Label
	core.Link
	Vendor    string         `json:"vendor,omitzero"`
	Addresses []core.Address `json:"addresses,omitzero"`

	vlanID, vni core.Optional[uint64]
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
		spare: []string{
			"index", "vendor", "alias", "parent_netns", "mtu", "mac", "tx_errors", "rx_errors", "tx_dropped", "rx_dropped", "kind",
			"vni", "vlan_id", "parent", "master", "tx_packets", "rx_packets", "state",
		},
		columns: labelled(func(r *row) *namespaces.Label { return &r.Label },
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
			table.Number("vlan_id", func(r *row) (uint64, bool) { return r.vlanID.Get() }),
			table.Number("vni", func(r *row) (uint64, bool) { return r.vni.Get() }),
		),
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
