package printer

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// notation is how ifconfig writes a hardware address.
type notation uint8

const (
	notShown notation = iota
	lowerColons
	upperColons
	upperDashes
	bareDigits
	callSign
	obsolete // of a driver that Linux no longer has
)

// Hardware is a kind of link that the tools have a name for.
type Hardware struct {
	LinkType    core.LinkType
	Name, title string
	HasARP      bool
	notation    notation
	shownBytes  int
}

// hardwareTypes are those of Debian's build, which lacks InfiniBand and Token Ring.
var hardwareTypes = [...]Hardware{
	{core.LinkTypeEthernet, "ether", "Ethernet", true, lowerColons, 6},
	{core.LinkTypeLoopback, "loop", "Local Loopback", false, notShown, 0},
	{core.LinkTypePPP, "ppp", "Point-to-Point Protocol", false, notShown, 0},
	{core.LinkTypeIPIP, "tunnel", "IPIP Tunnel", false, bareDigits, 0},
	{core.LinkTypeSIT, "sit", "IPv6-in-IPv4", false, notShown, 0},
	{core.LinkTypeFDDI, "fddi", "Fiber Distributed Data Interface", true, upperDashes, 6},
	{0, "netrom", "AMPR NET/ROM", true, callSign, 7},
	{3, "ax25", "AMPR AX.25", true, callSign, 7},
	{7, "arcnet", "ARCnet", true, upperColons, 1},
	{15, "dlci", "Frame Relay DLCI", true, obsolete, 0},
	{27, "eui64", "Generic EUI-64", true, upperColons, 8},
	{256, "slip", "Serial Line IP", false, notShown, 0},
	{257, "cslip", "VJ Serial Line IP", false, notShown, 0},
	{258, "slip6", "6-bit Serial Line IP", false, notShown, 0},
	{259, "cslip6", "VJ 6-bit Serial Line IP", false, notShown, 0},
	{264, "adaptive", "Adaptive Serial Line IP", false, notShown, 0},
	{270, "rose", "AMPR ROSE", true, bareDigits, 5},
	{271, "x25", "generic X.25", true, bareDigits, 0},
	{513, "hdlc", "(Cisco)-HDLC", false, notShown, 0},
	{516, "lapb", "LAPB", false, notShown, 0},
	{770, "frad", "Frame Relay Access Device", false, notShown, 0},
	{780, "hippi", "HIPPI", true, upperColons, 6},
	{781, "ash", "Ash", true, obsolete, 0},
	{782, "ec", "Econet", false, notShown, 0},
	{783, "irda", "IrLAP", true, obsolete, 0},
	{core.LinkTypeVoid, "unspec", "UNSPEC", false, upperDashes, 16},
}

var (
	ethernet    = &hardwareTypes[0]
	unspecified = &hardwareTypes[len(hardwareTypes)-1]
)

func hardwareOf(linkType core.LinkType, fallback *Hardware) *Hardware {
	for i := range hardwareTypes[:len(hardwareTypes)-1] {
		if hardwareTypes[i].LinkType == linkType {
			return &hardwareTypes[i]
		}
	}
	return fallback
}

// HardwareNamed returns nil for a name that the tools do not know.
func HardwareNamed(name string) *Hardware {
	for i := range hardwareTypes {
		if hardwareTypes[i].Name == name {
			return &hardwareTypes[i]
		}
	}
	return nil
}

func (h *Hardware) compresses() bool { return h.Name == "cslip" || h.Name == "cslip6" }

// appendAddr pads the address with zeros. The tools read only 8 bytes of one.
func (h *Hardware) appendAddr(b []byte, addr core.HardwareAddr) []byte {
	var raw [16]byte
	copy(raw[:8], addr)
	digits, separator := "0123456789abcdef", ":"
	switch h.notation {
	case callSign:
		return appendCallSign(b, raw[:h.shownBytes], false)
	case upperColons:
		digits = "0123456789ABCDEF"
	case upperDashes:
		digits, separator = "0123456789ABCDEF", "-"
	case bareDigits:
		separator = ""
	}
	for i, octet := range raw[:h.shownBytes] {
		if i > 0 {
			b = append(b, separator...)
		}
		b = append(b, digits[octet>>4], digits[octet&0xf])
	}
	return b
}

// appendCallSign writes an AX.25 address: six shifted letters and a station number.
func appendCallSign(b, raw []byte, withZero bool) []byte {
	for _, shifted := range raw[:6] {
		if shifted>>1 <= ' ' {
			break
		}
		b = escape.AppendTerminal(b, string(rune(shifted>>1)))
	}
	if station := raw[6] >> 1 & 0xf; station >= 10 {
		b = append(b, '-', '1', '0'+station-10)
	} else if station > 0 || withZero {
		b = append(b, '-', '0'+station)
	}
	return b
}

// VariesByBuild reports whether the system's tools may show more of such a link
// than this package does: by their build, or from ioctls that netlink lacks.
func VariesByBuild(linkType core.LinkType) bool {
	const firstSLIP, lastSLIP, tokenRing = 256, 264, 800 // ARPHRD_SLIP, ARPHRD_ADAPT, ARPHRD_IEEE802_TR
	return linkType == core.LinkTypeInfiniBand || linkType == tokenRing || firstSLIP <= linkType && linkType <= lastSLIP ||
		hardwareOf(linkType, ethernet).notation == obsolete
}

// DescribeHardware returns a link's type and address as "arp -vD" words them.
func DescribeHardware(linkType core.LinkType, addr core.HardwareAddr) (typeName, text string) {
	kind := hardwareOf(linkType, unspecified)
	if kind.notation == notShown {
		kind = unspecified
	}
	return kind.Name, string(kind.appendAddr(nil, addr))
}
