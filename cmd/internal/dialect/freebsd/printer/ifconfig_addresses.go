package printer

import (
	"cmp"
	"math/bits"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// addresses writes one family and then the other. Before 14 the first address's comes first.
func (p *Ifconfig) addresses(row *core.Interface) {
	if len(row.Addresses) == 0 {
		return
	}
	first := row.Addresses[0].Prefix.Addr().Is4() || p.Since(Release14)
	for _, ipv4 := range [...]bool{first, !first} {
		for i := range row.Addresses {
			if a := &row.Addresses[i]; a.Prefix.Addr().Is4() == ipv4 {
				p.address(&row.Link, a)
			}
		}
	}
}

func (p *Ifconfig) address(link *core.Link, a *core.Address) {
	ipv4 := a.Prefix.Addr().Is4()
	if ipv4 {
		p.Str("\tinet ")
	} else {
		p.Str("\tinet6 ")
	}
	p.zoned(a.Prefix.Addr(), link.Name)
	peer := a.Peer
	if ipv4 && link.Flags&core.LinkPointToPoint != 0 && p.Since(Release14) {
		peer = cmp.Or(peer, a.Prefix.Addr())
	}
	if peer.IsValid() && link.Flags&core.LinkLoopback == 0 {
		p.Str(" --> ")
		p.zoned(peer, link.Name)
	}
	if ipv4 {
		p.network4(a)
	} else {
		p.network6(link, a)
	}
	if a.VirtualHost != 0 {
		p.number(" vhid ", uint64(a.VirtualHost))
	}
	p.Byte('\n')
}

func (p *Ifconfig) network4(a *core.Address) {
	mask := maskOf(a.Prefix)
	if a.Netmask.Is4() {
		mask = a.Netmask
	}
	if p.Since(Release14) { // netlink sends only the count of its bits
		mask = maskOf(netip.PrefixFrom(mask, bits.OnesCount32(number4(mask))))
	}
	switch {
	case p.CIDR4:
		p.number("/", uint64(32-bits.TrailingZeros32(number4(mask))))
	case p.DottedMask:
		p.Str(" netmask ")
		p.Addr(mask)
	default:
		p.Str(" netmask 0x")
		p.Hex(uint64(number4(mask)), 1)
	}
	if a.Broadcast.IsValid() && !a.Broadcast.IsUnspecified() && (!mask.IsUnspecified() || !p.Since(Release14)) {
		p.Str(" broadcast ")
		p.Addr(a.Broadcast)
	}
}

func (p *Ifconfig) network6(link *core.Link, a *core.Address) {
	if p.CIDR6 {
		p.number("/", uint64(a.Prefix.Bits()))
	} else {
		p.number(" prefixlen ", uint64(a.Prefix.Bits()))
	}
	for _, flag := range address6FlagNames {
		if uint64(a.Flags)&flag.bit != 0 {
			p.Str(flag.name)
		}
	}
	if Scoped(a.Prefix.Addr()) {
		p.Str(" scopeid 0x")
		p.Hex(uint64(link.Index), 1)
	}
	switch {
	case !a.PreferredFor.Valid && !a.ValidFor.Valid:
	case p.Since(Release14): // always, as they were granted, and with 0 for no end
		granted := cmp.Or(a.Granted, &core.AddressLifetimes{Valid: a.ValidFor, Preferred: a.PreferredFor})
		p.lifetime(" pltime ", core.Some(granted.Preferred.Value))
		p.lifetime(" vltime ", core.Some(granted.Valid.Value))
	case p.Lifetimes:
		p.lifetime(" pltime ", a.PreferredFor)
		p.lifetime(" vltime ", a.ValidFor)
	}
}

func (p *Ifconfig) lifetime(label string, left core.Optional[time.Duration]) {
	p.Str(label)
	if left.Valid {
		p.Int(int64(max(left.Value, 0) / time.Second))
	} else {
		p.Str("infty")
	}
}

func (p *Ifconfig) linkAddress(link *core.Link, details *core.LinkDetails) {
	addr := hardwareAddr(link)
	if addr == "" {
		return
	}
	if !IsEthernet(link) {
		p.Str("\tlladdr ")
		p.dottedAddr(addr)
		p.Byte('\n')
		return
	}
	p.macLine("\tether ", addr)
	// The model has no permanent address of zeros, as a lagg's is, and the tool of 14 prints one.
	permanent := link.PermanentAddr
	canHaveOne := link.Kind != "vlan" && link.Kind != "bridge" || link.MasterKind == "lagg"
	if permanent == "" && canHaveOne && p.Since(Release14) && has(details.Device, setting.BSDDriver) {
		permanent = "\x00\x00\x00\x00\x00\x00"
	}
	if permanent != "" && permanent != addr {
		p.macLine("\thwaddr ", permanent)
	}
	if pcp, set := details.Device.Lookup(setting.BSDPCP.Name); set {
		p.number("\tpcp ", pcp.Number)
		p.Byte('\n')
	}
}

func (p *Ifconfig) macLine(label string, addr core.HardwareAddr) {
	p.Str(label)
	for i := range len(addr) {
		switch {
		case i == 0:
		case p.MACFormat == "dash":
			p.Byte('-')
		case p.MACFormat != "dotted":
			p.Byte(':')
		case i%2 == 0:
			p.Byte('.')
		}
		p.Hex(uint64(addr[i]), 2)
	}
	p.Byte('\n')
}

// IsEthernet reports whether a link's address is shown as "ether".
func IsEthernet(link *core.Link) bool {
	return link.Type == core.LinkTypeEthernet && len(link.HardwareAddr) == ethernetAddrLen
}
