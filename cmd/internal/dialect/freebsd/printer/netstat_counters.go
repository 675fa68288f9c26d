package printer

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// NetstatOptions are those that shape netstat's tables.
type NetstatOptions struct {
	Family        Family
	Numeric, Wide bool
	Bytes, Drops  bool
}

type counterTable struct {
	*Printer
	NetstatOptions
	nameWidth, networkWidth, addressWidth int
	packetWidth, byteWidth, faultWidth    int
	// fitted columns are as wide as their longest value, as from 14 on.
	fitted bool
}

// Counters writes the table of netstat -i.
func (p *Printer) Counters(rows []core.Interface, options NetstatOptions) error {
	t := counterTable{Printer: p, NetstatOptions: options, fitted: p.Since(Release14)}
	t.measure(rows)
	t.openDocument("statistics", false)
	t.openList("interface")
	if t.style == styleText {
		t.header()
	}
	for i := range rows {
		if t.Family.ShowsLink() {
			t.linkRow(&rows[i].Link)
		}
		for j := range rows[i].Addresses {
			t.addressRow(&rows[i].Link, &rows[i].Addresses[j])
		}
		if err := t.EndRow(); err != nil {
			return err
		}
	}
	t.Finish()
	return nil
}

func (t *counterTable) measure(rows []core.Interface) {
	t.nameWidth, t.networkWidth, t.addressWidth, t.packetWidth, t.byteWidth, t.faultWidth = 5, 13, 17, 8, 10, 5
	if t.fitted {
		t.networkWidth, t.addressWidth = 8, 8
	} else if t.Wide {
		t.networkWidth = 18
	}
	for i := range rows {
		link, addresses := &rows[i].Link, rows[i].Addresses
		if t.Family.ShowsLink() || len(addresses) > 0 {
			t.nameWidth = max(t.nameWidth, len(link.Name)+len(downMark(link)))
		}
		if t.fitted && t.Family.ShowsLink() {
			t.fit(func() { t.linkNetwork(link) }, func() { t.linkAddress(link) }, link.Stats)
		}
		for j := range addresses {
			a := &addresses[j]
			if t.fitted {
				t.fit(func() { t.addressNetwork(link, a) }, func() { t.host(a.Prefix.Addr(), link.Name) }, a.Stats)
			} else if t.Wide && a.Prefix.Addr().Is6() {
				t.networkWidth, t.addressWidth = 24, 39
			}
		}
	}
}

// fit widens the columns for one row. Output errors do not count, as in the real tool.
func (t *counterTable) fit(network, address func(), s *core.LinkStats) {
	start := t.Mark()
	network()
	middle := t.Mark()
	address()
	t.networkWidth, t.addressWidth = max(t.networkWidth, middle-start), max(t.addressWidth, t.Mark()-middle)
	t.Buf = t.Buf[:start]
	if s == nil {
		return
	}
	t.packetWidth = max(t.packetWidth, room(max(s.RxPackets, s.TxPackets)))
	t.byteWidth = max(t.byteWidth, room(max(s.RxBytes, s.TxBytes)))
	t.faultWidth = max(t.faultWidth, room(max(s.RxErrors, s.RxDropped, s.Collisions)))
	if t.Drops {
		t.faultWidth = max(t.faultWidth, room(s.TxDropped))
	}
}

// room is a number's digits and a blank, but no blank if it starts with "10".
func room(n uint64) int {
	width := 2
	for ; n > 10; n /= 10 {
		width++
	}
	return width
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
	t.afterNetwork()
	t.leftText("Address", t.addressWidth)
	title := func(text string, width int, shown bool) {
		if shown {
			t.rightText(text, width+1)
		}
	}
	title("Ipkts", t.packetWidth, true)
	title("Ierrs", t.faultWidth, true)
	title("Idrop", t.faultWidth, true)
	title("Ibytes", t.byteWidth, t.Bytes)
	title("Opkts", t.packetWidth, true)
	title("Oerrs", t.faultWidth, true)
	title("Obytes", t.byteWidth, t.Bytes)
	title("Coll", t.faultWidth, true)
	title("Drop", t.faultWidth, t.Drops)
	t.Byte('\n')
}

func (t *counterTable) afterNetwork() {
	if t.fitted {
		t.literal(" ")
	}
}

func (t *counterTable) beginRow(link *core.Link, mtu uint32) {
	t.openInstance()
	start := t.Mark()
	t.nameField("name", link.Name)
	if t.style == styleText {
		t.Str(downMark(link))
		t.PadRight(start, t.nameWidth)
	} else {
		t.open("flags", quoted)
		t.Str("0x")
		t.Hex(linkFlagWord(link.Flags), 1)
		t.close("flags", quoted)
	}
	t.counter("mtu", uint64(mtu), 6, mtu != 0)
}

func (t *counterTable) linkRow(link *core.Link) {
	t.beginRow(link, link.MTU)
	start := t.Mark()
	t.linkNetwork(link)
	t.endColumn("network", start, t.networkWidth, true)
	t.afterNetwork()
	start = t.Mark()
	t.linkAddress(link)
	t.endColumn("address", start, t.addressWidth, true)
	t.stats(link.Stats, true)
}

func (t *counterTable) linkNetwork(link *core.Link) {
	t.number("<Link#", uint64(link.Index))
	t.Byte('>')
}

func (t *counterTable) linkAddress(link *core.Link) {
	switch addr := hardwareAddr(link); {
	case addr == "":
		t.Name(link.Name)
	case link.Type == core.LinkTypeFireWire:
		t.MAC(addr[:min(len(addr), 8)]) // the rest is not part of its identity
	default:
		t.MAC(addr)
	}
}

func (t *counterTable) addressRow(link *core.Link, a *core.Address) {
	t.beginRow(link, 0)
	cut := !t.Wide && t.style == styleText
	start := t.Mark()
	t.addressNetwork(link, a)
	t.endColumn("network", start, t.networkWidth, cut)
	t.afterNetwork()
	start = t.Mark()
	t.host(a.Prefix.Addr(), link.Name)
	t.endColumn("address", start, t.addressWidth, cut)
	t.stats(a.Stats, false)
}

func (t *counterTable) addressNetwork(link *core.Link, a *core.Address) {
	if !a.Netmask.Is4() || !a.Prefix.Addr().Is4() {
		t.network(a.Prefix, link.Name)
		return
	}
	addr, mask := a.Prefix.Addr().As4(), a.Netmask.As4()
	for i := range addr {
		addr[i] &= mask[i]
	}
	t.Addr(netip.AddrFrom4(addr))
	t.Str("&0x")
	t.Hex(uint64(number4(a.Netmask)), 1)
}

// stats ends a row. An address has counters for its traffic, and none for faults.
func (t *counterTable) stats(s *core.LinkStats, ofLink bool) {
	traffic, faults := s != nil, s != nil && ofLink
	if s == nil {
		s = &core.LinkStats{}
	}
	t.counter("received-packets", s.RxPackets, t.packetWidth, traffic)
	t.counter("received-errors", s.RxErrors, t.faultWidth, faults)
	t.counter("dropped-packets", s.RxDropped, t.faultWidth, faults)
	if t.Bytes {
		t.counter("received-bytes", s.RxBytes, t.byteWidth, traffic)
	}
	t.counter("sent-packets", s.TxPackets, t.packetWidth, traffic)
	t.counter("send-errors", s.TxErrors, t.faultWidth, faults)
	if t.Bytes {
		t.counter("sent-bytes", s.TxBytes, t.byteWidth, traffic)
	}
	t.counter("collisions", s.Collisions, t.faultWidth, faults)
	if t.Drops {
		t.counter("dropped-packets", s.TxDropped, t.faultWidth, faults) // the real tool gives both this name
	} else if t.style == styleText {
		t.Buf = t.Buf[:t.Mark()-1] // only a row with drops ends in a space
	}
	t.closeRow()
}

func (t *counterTable) counter(name string, n uint64, width int, known bool) {
	if known {
		t.rightField(name, n, width)
	} else if t.style == styleText {
		t.rightText("-", width)
	}
	t.literal(" ")
}
