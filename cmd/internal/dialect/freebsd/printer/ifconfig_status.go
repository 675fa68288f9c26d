package printer

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// IfconfigOptions are those that shape ifconfig's lines.
type IfconfigOptions struct {
	Family                                Family
	Media, Verbose, Lifetimes, DriverName bool
	// MACFormat is "dash" or "dotted", or anything else for colons.
	MACFormat                string
	DottedMask, CIDR4, CIDR6 bool
}

// Ifconfig writes the lines of interfaces.
type Ifconfig struct {
	*Printer
	IfconfigOptions
}

// Status writes all the lines of one interface.
func (p *Ifconfig) Status(row *core.Interface) {
	details := row.Details
	if details == nil {
		details = &core.LinkDetails{}
	}
	p.Name(row.Name)
	p.linkFlags(&row.Link, details)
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
	if p.Family.ShowsLink() {
		p.linkAddress(&row.Link, details)
	}
	p.addresses(row)
	if p.Family == AllFamilies {
		p.modules(&row.Link, details)
	}
	if p.Family == AllFamilies || p.Family == FamilyInet6 {
		p.nd6(details.Device)
	}
	p.driverReport(details.Status)
	if p.DriverName || p.Verbose && p.Since(Release14) {
		p.driverName(row.Name, details.Device)
	}
	// Only FreeBSD's details name a driver. What Linux's leave out is
	// something that this tool has no line for.
	if has(details.Device, setting.BSDDriver) {
		p.reportOmitted(row)
	}
}

func (p *Ifconfig) linkFlags(link *core.Link, details *core.LinkDetails) {
	word := linkFlagWord(link.Flags)
	if !p.Since(Release14) {
		p.flags(": flags", word, linkFlagNames)
		return
	}
	const lowerUp = 1 << 24 // IFF_LOWER_UP, which only netlink sets
	operational := link.Flags&core.LinkUp != 0
	switch {
	case !has(details.Device, setting.BSDDriver):
		operational = link.Flags&core.LinkLowerUp != 0
	case link.Type == core.LinkTypeEthernet && link.Kind != "bridge" && link.MasterKind != "lagg":
		operational = details.Media != nil && details.Media.Carrier.Value && link.Flags&core.LinkMonitor == 0
	}
	if operational {
		word |= lowerUp
	}
	p.bits(": flags", word, netlinkFlagNames[:], "IFF")
}

// bits writes label=HEX<A,B> as the tool of 14 does: the number has the low 32
// bits, every bit has a name, and there are no empty brackets.
func (p *Ifconfig) bits(label string, set uint64, names []string, unnamed string) {
	p.Str(label)
	p.Byte('=')
	p.Hex(set&math.MaxUint32, 1)
	separator := byte('<')
	for rest := set; rest != 0; rest &= rest - 1 {
		p.Byte(separator)
		separator = ','
		if bit := bits.TrailingZeros64(rest); bit < len(names) {
			p.Str(names[bit])
		} else {
			p.number(unnamed+"_", uint64(bit))
		}
	}
	if set != 0 {
		p.Byte('>')
	}
}

func (p *Ifconfig) driverName(link string, device core.Settings) {
	switch name := textOf(device, setting.BSDOriginalName); {
	case name != "":
		p.text("\tdrivername: ", name)
		p.Byte('\n')
	case has(device, setting.BSDDriver):
		p.omit(link + ": driver name")
	}
}

func (p *Ifconfig) reportOmitted(row *core.Interface) {
	if row.Details.Omitted != "" {
		p.omit(row.Name + ": " + row.Details.Omitted)
	}
	if p.Family == AllFamilies && p.Since(Release14) &&
		slices.ContainsFunc(row.Details.VirtualHosts, func(host core.VirtualHost) bool { return !host.VRRP && !host.Peer.IsValid() }) {
		p.omit(row.Name + ": CARP peers")
	}
	// A kernel may keep its CARP state behind netlink.
	if p.Family == AllFamilies && len(row.Details.VirtualHosts) == 0 &&
		slices.ContainsFunc(row.Addresses, func(a core.Address) bool { return a.VirtualHost != 0 }) {
		p.omit(row.Name + ": CARP state")
	}
}

func (p *Ifconfig) capabilities(details *core.LinkDetails) {
	line := func(label string, set core.LinkCapabilities) {
		switch {
		case p.Since(Release15):
			p.bits(label, uint64(set), netlinkCapabilityNames[:], "IFCAPS")
		case p.Since(Release14):
			p.bits(label, uint64(set), netlinkCapabilityNames[:capabilitiesOf14], "IFCAPS")
		case details.Enabled&namedCapabilities != 0:
			p.capabilityList(label, set&^namedCapabilities)
		case set == 0:
			return
		default:
			p.flags(label, uint64(set), capabilityNames)
		}
		p.Byte('\n')
	}
	if !p.Since(Release14) && (details.Enabled == 0 || strings.Contains(details.Omitted, "named capabilities")) {
		return
	}
	line("\toptions", details.Enabled)
	if p.Media {
		line("\tcapabilities", details.Capabilities)
	}
}

// capabilityList is how the sysctl-based tool shows those that a driver reports by name.
func (p *Ifconfig) capabilityList(label string, set core.LinkCapabilities) {
	p.Str(label)
	separator := " "
	for bit, name := range &netlinkCapabilityNames {
		if set&(1<<bit) != 0 {
			p.text(separator, name)
			separator = ","
		}
	}
}

func (p *Ifconfig) nd6(device core.Settings) {
	flags := numberOf(device, setting.BSDND6Flags)
	if numberOf(device, setting.BSDND6Default) != 0 {
		flags |= nd6DefaultInterface
	}
	if flags != 0 {
		p.flags("\tnd6 options", flags, nd6FlagNames)
		p.Byte('\n')
	}
}

// driverReport keeps the tabs and newlines of the text, even on a terminal.
func (p *Ifconfig) driverReport(text string) {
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
