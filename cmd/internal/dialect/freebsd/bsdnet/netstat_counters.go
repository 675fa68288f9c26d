package bsdnet

import (
	"context"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

type counterTable struct {
	printer
	netstatRequest
	names                                 hostNames
	nameWidth, networkWidth, addressWidth int
}

func listCounters(ctx context.Context, env *cli.Env, host *ifkit.Host, request netstatRequest) error {
	rows, err := collect(env, host.LinksWithAddresses(ctx,
		core.LinkFilter{Name: request.link, With: core.WithStats},
		core.AddressFilter{Family: request.family.ip(), With: core.WithStats}))
	if err != nil {
		return err
	}
	if !request.family.showsIP() {
		for i := range rows {
			rows[i].Addresses = nil
		}
	}
	t := counterTable{printer: printer{env.Out}, netstatRequest: request}
	if !request.numeric {
		t.names = lookUp(ctx, env, interfaceAddrs(rows))
		t.names.readNetworks(env)
	}
	t.measure(rows)
	t.header()
	for i := range rows {
		if t.family.showsLink() {
			t.linkRow(&rows[i].Link)
		}
		for j := range rows[i].Addresses {
			t.addressRow(&rows[i].Link, &rows[i].Addresses[j])
		}
		if err := t.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

func interfaceAddrs(rows []core.Interface) (addrs []netip.Addr) {
	for i := range rows {
		for _, a := range rows[i].Addresses {
			addrs = append(addrs, a.Prefix.Addr())
			if a.Prefix.Addr().Is6() {
				addrs = append(addrs, a.Prefix.Masked().Addr())
			}
		}
	}
	return addrs
}

func (t *counterTable) measure(rows []core.Interface) {
	t.nameWidth, t.networkWidth, t.addressWidth = 5, 13, 17
	if t.wide {
		t.networkWidth = 18
	}
	for i := range rows {
		row := &rows[i]
		if t.family.showsLink() || len(row.Addresses) > 0 {
			t.nameWidth = max(t.nameWidth, len(row.Name)+len(downMark(&row.Link)))
		}
		for j := range row.Addresses {
			if t.wide && row.Addresses[j].Prefix.Addr().Is6() {
				t.networkWidth, t.addressWidth = 24, 39
			}
		}
	}
}

func downMark(link *core.Link) string {
	if link.Flags&core.LinkUp == 0 {
		return "*"
	}
	return ""
}

func (t *counterTable) header() {
	t.leftText("Name", t.nameWidth)
	t.Str("   Mtu ")
	t.leftText("Network", t.networkWidth+1)
	t.leftText("Address", t.addressWidth+1)
	if t.bytes {
		t.Str("   Ipkts Ierrs Idrop     Ibytes    Opkts Oerrs     Obytes  Coll")
	} else {
		t.Str("   Ipkts Ierrs Idrop    Opkts Oerrs  Coll")
	}
	if t.drops {
		t.Str("  Drop")
	}
	t.Byte('\n')
}

func (t *counterTable) beginRow(link *core.Link, mtu uint32) {
	start := t.Mark()
	t.Name(link.Name)
	t.Str(downMark(link))
	t.PadRight(start, t.nameWidth)
	t.counter(uint64(mtu), 6, mtu != 0)
}

func (t *counterTable) linkRow(link *core.Link) {
	t.beginRow(link, link.MTU)
	start := t.Mark()
	t.number("<Link#", uint64(link.Index))
	t.Byte('>')
	t.endColumn(start, t.networkWidth, true)
	start = t.Mark()
	switch addr := hardwareAddr(link); {
	case addr == "":
		t.Name(link.Name)
	case link.Type == core.LinkTypeFireWire:
		t.MAC(addr[:min(len(addr), 8)]) // the rest is not part of its identity
	default:
		t.MAC(addr)
	}
	t.endColumn(start, t.addressWidth, true)
	t.stats(link.Stats, true)
}

func (t *counterTable) addressRow(link *core.Link, a *core.Address) {
	t.beginRow(link, 0)
	start := t.Mark()
	if a.Netmask.Is4() && a.Prefix.Addr().Is4() {
		addr, mask := a.Prefix.Addr().As4(), a.Netmask.As4()
		for i := range addr {
			addr[i] &= mask[i]
		}
		t.Addr(netip.AddrFrom4(addr))
		t.Str("&0x")
		t.Hex(uint64(number4(a.Netmask)), 1)
	} else {
		t.names.writeNetwork(t.printer, a.Prefix, link.Name)
	}
	t.endColumn(start, t.networkWidth, !t.wide)
	start = t.Mark()
	t.names.writeHost(t.printer, a.Prefix.Addr(), link.Name)
	t.endColumn(start, t.addressWidth, !t.wide)
	t.stats(a.Stats, false)
}

// stats ends a row. An address has counters for its traffic, and none for faults.
func (t *counterTable) stats(s *core.LinkStats, ofLink bool) {
	traffic, faults := s != nil, s != nil && ofLink
	if s == nil {
		s = &core.LinkStats{}
	}
	t.counter(s.RxPackets, 8, traffic)
	t.counter(s.RxErrors, 5, faults)
	t.counter(s.RxDropped, 5, faults)
	if t.bytes {
		t.counter(s.RxBytes, 10, traffic)
	}
	t.counter(s.TxPackets, 8, traffic)
	t.counter(s.TxErrors, 5, faults)
	if t.bytes {
		t.counter(s.TxBytes, 10, traffic)
	}
	t.counter(s.Collisions, 5, faults)
	if t.drops {
		t.counter(s.TxDropped, 5, faults)
	} else {
		t.Buf = t.Buf[:t.Mark()-1] // only a row with drops ends in a space
	}
	t.Byte('\n')
}

func (t *counterTable) counter(n uint64, width int, known bool) {
	if known {
		t.right(n, width)
	} else {
		t.rightText("-", width)
	}
	t.Byte(' ')
}
