package bsdnet

import (
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

type ifconfigPrinter struct {
	printer
	ifconfigRequest
	env *cli.Env
}

// status writes all the lines of one interface.
func (p *ifconfigPrinter) status(row *core.Interface) {
	details := row.Details
	if details == nil {
		details = &core.LinkDetails{}
	}
	p.Name(row.Name)
	p.flags(": flags", linkFlagWord(row.Flags), linkFlagNames)
	p.Str(" metric ")
	p.Int(int64(int32(row.Metric)))
	p.number(" mtu ", uint64(row.MTU))
	p.Byte('\n')
	if row.Alias != "" {
		p.text("\tdescription: ", row.Alias)
		p.Byte('\n')
	}
	p.capabilities(details)
	if row.Kind != "vxlan" { // its ends have a line of their own
		p.tunnelEnds(details.Kind)
	}
	if p.family.showsLink() {
		p.linkAddress(&row.Link, details)
	}
	p.addresses(row)
	if p.family == allFamilies {
		p.modules(&row.Link, details)
	}
	if p.family == allFamilies || p.family == familyInet6 {
		p.nd6(details.Device)
	}
	p.driverReport(details.Status)
	// Only FreeBSD's details name a driver. What Linux's leave out is
	// something that this tool has no line for.
	if has(details.Device, "driver") {
		p.reportOmitted(row)
	}
}

func (p *ifconfigPrinter) reportOmitted(row *core.Interface) {
	if row.Details.Omitted != "" {
		p.env.Omit(row.Name + ": " + row.Details.Omitted)
	}
	// A kernel may keep its CARP state behind netlink.
	if p.family == allFamilies && len(row.Details.VirtualHosts) == 0 &&
		slices.ContainsFunc(row.Addresses, func(a core.Address) bool { return a.VirtualHost != 0 }) {
		p.env.Omit(row.Name + ": CARP state")
	}
}

func (p *ifconfigPrinter) capabilities(details *core.LinkDetails) {
	if details.Enabled == 0 || details.Enabled&namedCapabilities != 0 {
		return
	}
	p.flags("\toptions", uint64(details.Enabled), capabilityNames)
	p.Byte('\n')
	if p.media && details.Capabilities != 0 {
		p.flags("\tcapabilities", uint64(details.Capabilities), capabilityNames)
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) linkAddress(link *core.Link, details *core.LinkDetails) {
	addr := hardwareAddr(link)
	if addr == "" {
		return
	}
	if !isEthernet(link) {
		separator := "\tlladdr "
		for i := range len(addr) {
			p.Str(separator)
			p.Hex(uint64(addr[i]), 1)
			separator = "."
		}
		p.Byte('\n')
		return
	}
	p.macLine("\tether ", addr)
	if link.PermanentAddr != "" && link.PermanentAddr != addr {
		p.macLine("\thwaddr ", link.PermanentAddr)
	}
	if pcp, set := details.Device.Lookup("pcp"); set {
		p.number("\tpcp ", pcp.Number)
		p.Byte('\n')
	}
}

func (p *ifconfigPrinter) macLine(label string, addr core.HardwareAddr) {
	p.Str(label)
	start := p.Mark()
	p.MAC(addr)
	for i := start + 2; p.dashedMAC && i < p.Mark(); i += 3 {
		p.Buf[i] = '-'
	}
	p.Byte('\n')
}

// addresses writes those of the first address's family, then the others.
func (p *ifconfigPrinter) addresses(row *core.Interface) {
	if len(row.Addresses) == 0 {
		return
	}
	first := row.Addresses[0].Prefix.Addr().Is4()
	for _, ipv4 := range [...]bool{first, !first} {
		for i := range row.Addresses {
			if a := &row.Addresses[i]; a.Prefix.Addr().Is4() == ipv4 {
				p.address(&row.Link, a)
			}
		}
	}
}

func (p *ifconfigPrinter) address(link *core.Link, a *core.Address) {
	ipv4 := a.Prefix.Addr().Is4()
	if ipv4 {
		p.Str("\tinet ")
	} else {
		p.Str("\tinet6 ")
	}
	p.zoned(a.Prefix.Addr(), link.Name)
	if a.Peer.IsValid() && link.Flags&core.LinkLoopback == 0 {
		p.Str(" --> ")
		p.zoned(a.Peer, link.Name)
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

func (p *ifconfigPrinter) network4(a *core.Address) {
	mask := maskOf(a.Prefix)
	if a.Netmask.Is4() {
		mask = a.Netmask
	}
	switch {
	case p.cidr4:
		p.number("/", uint64(32-bits.TrailingZeros32(number4(mask))))
	case p.dottedMask:
		p.Str(" netmask ")
		p.Addr(mask)
	default:
		p.Str(" netmask 0x")
		p.Hex(uint64(number4(mask)), 1)
	}
	if a.Broadcast.IsValid() && !a.Broadcast.IsUnspecified() {
		p.Str(" broadcast ")
		p.Addr(a.Broadcast)
	}
}

func (p *ifconfigPrinter) network6(link *core.Link, a *core.Address) {
	if p.cidr6 {
		p.number("/", uint64(a.Prefix.Bits()))
	} else {
		p.number(" prefixlen ", uint64(a.Prefix.Bits()))
	}
	for _, flag := range address6FlagNames {
		if uint64(a.Flags)&flag.bit != 0 {
			p.Str(flag.name)
		}
	}
	if scoped(a.Prefix.Addr()) {
		p.Str(" scopeid 0x")
		p.Hex(uint64(link.Index), 1)
	}
	if p.lifetimes && (a.PreferredFor.Valid || a.ValidFor.Valid) {
		p.lifetime(" pltime ", a.PreferredFor)
		p.lifetime(" vltime ", a.ValidFor)
	}
}

func (p *ifconfigPrinter) lifetime(label string, left core.Optional[time.Duration]) {
	p.Str(label)
	if left.Valid {
		p.Int(int64(max(left.Value, 0) / time.Second))
	} else {
		p.Str("infty")
	}
}

func (p *ifconfigPrinter) nd6(device core.Settings) {
	flags := numberOf(device, "nd6_flags")
	if numberOf(device, "nd6_default") != 0 {
		flags |= nd6DefaultInterface
	}
	if flags != 0 {
		p.flags("\tnd6 options", flags, nd6FlagNames)
		p.Byte('\n')
	}
}

// driverReport keeps the tabs and newlines of the text, even on a terminal.
func (p *ifconfigPrinter) driverReport(text string) {
	for {
		end := strings.IndexAny(text, "\t\n")
		if end < 0 {
			p.Name(text)
			return
		}
		p.Name(text[:end])
		p.Byte(text[end])
		text = text[end+1:]
	}
}
