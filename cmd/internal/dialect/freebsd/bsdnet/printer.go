package bsdnet

import (
	"encoding/binary"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// printer adds what the three tools' output has in common to a Writer.
type printer struct{ *output.Writer }

// flagName is the name of one bit. A table of them is in the order of output.
type flagName struct {
	bit  uint64
	name string
}

// flagNames writes <A,B> for the bits that have a name.
func (p printer) flagNames(set uint64, names []flagName) {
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
func (p printer) flags(label string, set uint64, names []flagName) {
	p.Str(label)
	p.Byte('=')
	p.Hex(set, 1)
	p.flagNames(set, names)
}

func (p printer) number(label string, n uint64) {
	p.Str(label)
	p.Uint(n)
}

func (p printer) text(label, untrusted string) {
	p.Str(label)
	p.Name(untrusted)
}

// right writes n at the right of a column.
func (p printer) right(n uint64, width int) {
	start := p.Mark()
	p.Uint(n)
	p.PadLeft(start, width)
}

func (p printer) rightText(text string, width int) {
	start := p.Mark()
	p.Name(text)
	p.PadLeft(start, width)
}

func (p printer) leftText(text string, width int) {
	start := p.Mark()
	p.Name(text)
	p.PadRight(start, width)
}

// endColumn pads or, if cut is set, shortens what was written since start, and
// adds a space. It returns by how much the text sticks out.
func (p printer) endColumn(start, width int, cut bool) int {
	if cut && p.Mark()-start > width {
		p.Buf = p.Buf[:start+width]
	}
	p.PadRight(start, width)
	excess := p.Mark() - start - width
	p.Byte(' ')
	return excess
}

// scoped reports whether an address means something only together with a link.
func scoped(addr netip.Addr) bool {
	return addr.Is6() && !addr.Is4In6() &&
		(addr.IsLinkLocalUnicast() || addr.IsLinkLocalMulticast() || addr.IsInterfaceLocalMulticast())
}

// zoned writes an address, and %zone after one that needs it.
func (p printer) zoned(addr netip.Addr, zone string) {
	p.Addr(addr)
	if zone != "" && scoped(addr) {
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

func numberOf(settings core.Settings, name string) uint64 {
	setting, _ := settings.Lookup(name)
	return setting.Number
}

func textOf(settings core.Settings, name string) string {
	setting, _ := settings.Lookup(name)
	return setting.Text
}

func has(settings core.Settings, name string) bool {
	_, found := settings.Lookup(name)
	return found
}
