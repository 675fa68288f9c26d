package wire

import (
	"encoding/binary"
	"math/bits"
	"net/netip"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Sockaddr is a socket address, without its padding. It is nil if absent.
type Sockaddr []byte

// Sockaddrs holds a message's socket addresses, each in its slot.
type Sockaddrs [8]Sockaddr

// The slots.
const (
	SlotDestination = 0 // RTAX_DST
	SlotGateway     = 1 // RTAX_GATEWAY
	SlotNetmask     = 2 // RTAX_NETMASK
	SlotInterface   = 4 // RTAX_IFP
	SlotAddress     = 5 // RTAX_IFA
	SlotBroadcast   = 7 // RTAX_BRD; or the peer
)

const (
	inetSize  = 16
	inet6Size = 28
	linkSize  = 54
	// Where each family's address starts.
	inetAt  = 4
	inet6At = 8
	linkAt  = 8
	zoneAt  = 24
)

func (s *Sockaddrs) split(data []byte, present uint32, align int) error {
	*s = Sockaddrs{}
	for present &= 1<<len(s) - 1; present != 0; present &= present - 1 {
		slot := bits.TrailingZeros32(present)
		if len(data) == 0 || int(data[0]) > len(data) {
			return malformed("socket address %d overruns it", slot)
		}
		length := int(data[0])
		s[slot] = Sockaddr(data[:length])
		data = data[min(bsdkernel.Padded(length, align), len(data)):]
	}
	return nil
}

// Family returns the address family, or 0 for an absent or empty address.
func (s Sockaddr) Family() int {
	if len(s) < 2 {
		return 0
	}
	return int(s[1])
}

// IP returns an IP address and the index of the link that it is scoped to. For
// any other family the address is not valid.
func (l Layout) IP(s Sockaddr) (addr netip.Addr, zone int, err error) {
	switch family := s.Family(); {
	case family == bsdkernel.AFInet && len(s) >= inetAt+4:
		return netip.AddrFrom4([4]byte(s[inetAt:])), 0, nil
	case family == bsdkernel.AFInet6 && len(s) >= inet6Size:
		raw := [16]byte(s[inet6At:])
		zone = int(l.Uint32(s[zoneAt:]) & 0xffff)
		if embedded := binary.BigEndian.Uint16(raw[2:]); embedded != 0 && Scoped(netip.AddrFrom16(raw)) {
			zone, raw[2], raw[3] = int(embedded), 0, 0
		}
		return netip.AddrFrom16(raw), zone, nil
	case family == bsdkernel.AFInet, family == bsdkernel.AFInet6:
		return netip.Addr{}, 0, malformed("an address of family %d has %d bytes", family, len(s))
	}
	return netip.Addr{}, 0, nil
}

// Scoped reports whether the kernel ties the address to a link.
func Scoped(addr netip.Addr) bool {
	return addr.Is6() && !addr.Is4In6() &&
		(addr.IsLinkLocalUnicast() || addr.IsLinkLocalMulticast() || addr.IsInterfaceLocalMulticast())
}

// prefixLength counts a netmask's leading ones. The mask may end early, and
// its family is not to be trusted.
func prefixLength(mask Sockaddr, of netip.Addr) (length int, contiguous bool) {
	start := inetAt
	if of.Is6() {
		start = inet6At
	}
	ones, open := 0, true
	for _, b := range mask[min(start, len(mask)):min(start+of.BitLen()/8, len(mask))] {
		if open {
			length += bits.LeadingZeros8(^b)
		}
		open = open && b == 0xff
		ones += bits.OnesCount8(b)
	}
	return length, ones == length
}

// LinkAddr is a struct sockaddr_dl.
type LinkAddr struct {
	Index        int
	Type         InterfaceType
	Name         []byte
	HardwareAddr []byte
}

// LinkAddr decodes an address of the link family.
func (l Layout) LinkAddr(s Sockaddr, into *LinkAddr) error {
	if len(s) < linkAt || s[1] != bsdkernel.AFLink {
		return malformed("an address of family %d and %d bytes stands for a link", s.Family(), len(s))
	}
	nameEnd := linkAt + int(s[5])
	end := nameEnd + int(s[6])
	if end > len(s) {
		return malformed("a link address of %d bytes holds %d", len(s), end)
	}
	into.Index, into.Type = int(l.Uint16(s[2:])), InterfaceType(s[4])
	into.Name, into.HardwareAddr = s[linkAt:nameEnd], s[nameEnd:end]
	return nil
}

// IPSockaddr encodes an address. The zone counts only for a scoped one.
func (l Layout) IPSockaddr(addr netip.Addr, zone int) Sockaddr {
	if addr.Is4() {
		s := Sockaddr{inetSize, bsdkernel.AFInet, inetSize - 1: 0}
		copy(s[inetAt:], addr.AsSlice())
		return s
	}
	s := Sockaddr{inet6Size, bsdkernel.AFInet6, inet6Size - 1: 0}
	copy(s[inet6At:], addr.AsSlice())
	if Scoped(addr) {
		l.PutUint32(s[zoneAt:], uint32(zone))
	}
	return s
}

// MaskSockaddr encodes a prefix's netmask.
func (l Layout) MaskSockaddr(prefix netip.Prefix) Sockaddr {
	mask := make([]byte, prefix.Addr().BitLen()/8)
	for bit := range prefix.Bits() {
		mask[bit/8] |= 0x80 >> (bit % 8)
	}
	addr, _ := netip.AddrFromSlice(mask)
	return l.IPSockaddr(addr, 0)
}

// LinkSockaddr encodes a link address.
func (l Layout) LinkSockaddr(link LinkAddr) Sockaddr {
	s := make(Sockaddr, max(linkSize, linkAt+len(link.Name)+len(link.HardwareAddr)))
	s[0], s[1], s[4] = byte(len(s)), bsdkernel.AFLink, byte(link.Type)
	s[5], s[6] = byte(len(link.Name)), byte(len(link.HardwareAddr))
	l.PutUint16(s[2:], uint16(link.Index))
	copy(s[linkAt:], link.Name)
	copy(s[linkAt+len(link.Name):], link.HardwareAddr)
	return s
}
