package bsdneigh

import (
	"cmp"
	"context"
	"time"

	"github.com/ifkit/ifkit/core"
)

// listARP prints the table, or the entries of one host.
func (s *session) listARP(ctx context.Context, link core.LinkRef, host *entry) error {
	filter, p := core.NeighborFilter{LinkIndex: link.Index}, &s.out
	if host != nil {
		filter.Within = only(host.Addr)
	}
	defer s.pauseCollector()()
	p.openList("arp", "arp-cache")
	if err := s.each(ctx, filter, p.arpRow); err != nil {
		return err
	}
	if s.failed = host != nil && p.rows == 0; s.failed && p.style == styleText {
		p.Name(host.host)
		p.Str(" (" + host.Addr.String() + ") -- no entry")
		if link.Index != 0 {
			p.Str(" on ")
			p.Name(link.Name)
		}
		p.Byte('\n')
	}
	p.closeList()
	return nil
}

func (p *printer) arpRow(n *core.Neighbor, hostName string) error {
	p.openRow()
	p.name("hostname", cmp.Or(hostName, "?"))
	p.literal(" (")
	p.addr("ip-address", n.Addr)
	p.literal(") at ")
	if n.HardwareAddr == "" {
		p.flag("incomplete", "(incomplete)")
	} else {
		p.open("mac-address", quoted)
		p.hardwareAddr(n.HardwareAddr, n.LinkType == core.LinkTypeEthernet)
		p.close("mac-address", quoted)
	}
	if n.LinkName != "" {
		p.literal(" on ")
		p.name("interface", n.LinkName)
	}
	// Linux does not say when an entry expires, so there a live one has no such part.
	switch seconds := int64(n.Expires.Value / time.Second); {
	case lasting(n):
		p.flag("permanent", " permanent")
	case seconds > 0:
		p.literal(" expires in ")
		p.number("expires", seconds)
		p.literal(" seconds")
	case n.Expires.Valid, n.State == core.NeighborFailed:
		p.flag("expired", " expired")
	}
	if n.Flags&core.NeighborProxy != 0 {
		p.flag("published", " published")
	}
	if word := typeWord(n); word != "" {
		p.literal(" [")
		p.word("type", word)
		p.literal("]")
	}
	return p.closeRow()
}

func typeWord(n *core.Neighbor) string {
	switch n.LinkType {
	case core.LinkTypeEthernet:
		if n.LinkKind == "vlan" || n.LinkKind == "bridge" {
			return n.LinkKind
		}
		return "ethernet"
	case core.LinkTypeFDDI:
		return "fddi"
	case core.LinkTypeATM:
		return "atm"
	case core.LinkTypeFireWire:
		return "firewire"
	case core.LinkTypeInfiniBand:
		return "infiniband"
	}
	return ""
}
