// Package printer writes what FreeBSD's arp, ndp, ifconfig, netstat and route
// print. It gets rows, a writer and a profile, and cannot reach a host.
package printer

import (
	"encoding/binary"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/setting"
)

// The releases whose tools are worded anew. Those of 14 read the kernel through netlink.
const (
	Release14 profile.Version = 1400
	Release15 profile.Version = 1500
)

// Printer writes one command's output.
type Printer struct {
	*output.Writer
	Libxo
	// Names stand in for addresses in netstat and route.
	Names Names

	release profile.Version
	omit    func(what string)
	levels  []level
	values  blocks.Strings
}

// New returns a printer. It calls omit for what the real tool would print and it cannot.
func New(w *output.Writer, wording profile.Profile, omit func(what string)) *Printer {
	return &Printer{Writer: w, release: wording.Version, omit: omit}
}

// Since reports whether the wording is that release's or a later one's.
func (p *Printer) Since(release profile.Version) bool { return p.release >= release }

// flagName is the name of one bit. A table of them is in the order of output.
type flagName struct {
	bit  uint64
	name string
}

// flagNames writes <A,B> for the bits that have a name.
func (p *Printer) flagNames(set uint64, names []flagName) {
	p.Byte('<')
	start := p.Mark()
	for _, flag := range names {
		if set&flag.bit != 0 {
			if p.Mark() > start {
				p.Byte(',')
			}
			p.Str(flag.name)
		}
	}
	p.Byte('>')
}

// flags writes label=HEX<A,B>.
func (p *Printer) flags(label string, set uint64, names []flagName) {
	p.Str(label)
	p.Byte('=')
	p.Hex(set, 1)
	p.flagNames(set, names)
}

func (p *Printer) number(label string, n uint64) {
	p.Str(label)
	p.Uint(n)
}

func (p *Printer) text(label, untrusted string) {
	p.Str(label)
	p.Name(untrusted)
}

// right writes n at the right of a column.
func (p *Printer) right(n uint64, width int) {
	start := p.Mark()
	p.Uint(n)
	p.PadLeft(start, width)
}

func (p *Printer) rightText(text string, width int) {
	start := p.Mark()
	p.Name(text)
	p.PadLeft(start, width)
}

func (p *Printer) leftText(text string, width int) {
	start := p.Mark()
	p.Name(text)
	p.PadRight(start, width)
}

// Scoped reports whether an address means something only together with a link.
func Scoped(addr netip.Addr) bool {
	return addr.Is6() && !addr.Is4In6() &&
		(addr.IsLinkLocalUnicast() || addr.IsLinkLocalMulticast() || addr.IsInterfaceLocalMulticast())
}

// zoned writes an address, and %zone after one that needs it.
func (p *Printer) zoned(addr netip.Addr, zone string) {
	p.Addr(addr)
	if zone != "" && Scoped(addr) {
		p.text("%", zone)
	}
}

// maskOf returns the netmask of a prefix.
func maskOf(prefix netip.Prefix) netip.Addr {
	ones := netip.AddrFrom4([4]byte{255, 255, 255, 255})
	if prefix.Addr().Is6() {
		ones = netip.AddrFrom16([16]byte{255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255})
	}
	return netip.PrefixFrom(ones, prefix.Bits()).Masked().Addr()
}

// number4 returns an IPv4 address as a number.
func number4(addr netip.Addr) uint32 {
	octets := addr.As4()
	return binary.BigEndian.Uint32(octets[:])
}

// hardwareAddr leaves out the zeros that Linux gives a loopback.
func hardwareAddr(link *core.Link) core.HardwareAddr {
	if link.Type == core.LinkTypeLoopback {
		return ""
	}
	return link.HardwareAddr
}

func numberOf(settings core.Settings, d *setting.Definition) uint64 {
	found, _ := settings.Lookup(d.Name)
	return found.Number
}

func textOf(settings core.Settings, d *setting.Definition) string {
	found, _ := settings.Lookup(d.Name)
	return found.Text
}

func has(settings core.Settings, d *setting.Definition) bool {
	_, found := settings.Lookup(d.Name)
	return found
}

const ethernetAddrLen = 6

// dottedAddr writes a hardware address as link_ntoa does.
func (p *Printer) dottedAddr(a core.HardwareAddr) {
	for i := range len(a) {
		if i > 0 {
			p.Byte('.')
		}
		p.Hex(uint64(a[i]), 1)
	}
}
