package printer

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
)

// BeginARP starts arp's listing.
func (p *Printer) BeginARP() {
	p.openDocument("arp", true)
	p.openList("arp-cache")
}

// NoARPEntry says in text that a host has none, on the link if that is named.
func (p *Printer) NoARPEntry(host string, addr netip.Addr, link string) {
	if p.style != styleText {
		return
	}
	p.Name(host)
	p.Str(" (" + addr.String() + ") -- no entry")
	if link != "" {
		p.text(" on ", link)
	}
	p.Byte('\n')
}

// ARPRow writes an entry.
func (p *Printer) ARPRow(n *core.Neighbor, hostName string) error {
	p.openInstance()
	p.nameField("hostname", cmp.Or(hostName, "?"))
	p.literal(" (")
	p.addrField("ip-address", n.Addr)
	p.literal(") at ")
	if n.HardwareAddr == "" {
		p.flagField("incomplete", "(incomplete)")
	} else {
		p.open("mac-address", quoted)
		p.neighborAddr(n.HardwareAddr, n.LinkType == core.LinkTypeEthernet)
		p.close("mac-address", quoted)
	}
	if n.LinkName != "" {
		p.literal(" on ")
		p.nameField("interface", n.LinkName)
	}
	// Linux does not say when an entry expires, so there a live one has no such part.
	switch seconds := int64(n.Expires.Value / time.Second); {
	case lasting(n):
		p.flagField("permanent", " permanent")
	case seconds > 0:
		p.literal(" expires in ")
		p.numberField("expires", seconds)
		p.literal(" seconds")
	case n.Expires.Valid, n.State == core.NeighborFailed:
		p.flagField("expired", " expired")
	}
	if n.Flags&core.NeighborProxy != 0 {
		p.flagField("published", " published")
	}
	if word := typeWord(n); word != "" {
		p.literal(" [")
		p.wordField("type", word)
		p.literal("]")
	}
	p.closeRow()
	return p.EndRow()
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

func (p *Printer) neighborAddr(a core.HardwareAddr, ethernet bool) {
	if ethernet && len(a) == ethernetAddrLen {
		p.MAC(a)
	} else {
		p.dottedAddr(a)
	}
}

// lasting reports whether an entry never expires. Linux's proxy entries have no state.
func lasting(n *core.Neighbor) bool {
	return n.State == core.NeighborPermanent || n.Flags&core.NeighborProxy != 0 && !n.Expires.Valid
}
