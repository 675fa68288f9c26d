package printer

import "net/netip"

// Names is what the tools print in place of addresses. Its zero value knows none, as with -n.
type Names struct {
	Hosts map[netip.Addr]string
	// Networks has each number as networks(5) writes it: 127 and 127.0.0.0 differ.
	Networks map[uint32]string
}

func (n *Names) networkName(prefix netip.Prefix) string {
	if !prefix.Addr().Is4() {
		return n.Hosts[prefix.Addr()]
	}
	number := number4(prefix.Addr())
	if number == 0 {
		return ""
	}
	if prefix.Bits()%8 == 0 {
		number >>= 32 - prefix.Bits()
	}
	return n.Networks[number]
}

func (p *Printer) host(addr netip.Addr, zone string) {
	if name := p.Names.Hosts[addr]; name != "" {
		p.Name(name)
	} else {
		p.zoned(addr, zone)
	}
}

func (p *Printer) network(prefix netip.Prefix, zone string) {
	if prefix.Bits() == 0 && prefix.Addr().IsUnspecified() {
		p.Str("default")
		return
	}
	prefix = prefix.Masked()
	if name := p.Names.networkName(prefix); name != "" {
		p.Name(name)
		return
	}
	p.zoned(prefix.Addr(), zone)
	if prefix.Bits() > 0 {
		p.number("/", uint64(prefix.Bits()))
	}
}
