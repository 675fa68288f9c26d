package iproute2

import (
	"math/bits"
	"net/netip"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/cmd/internal/rtnames"
	"github.com/ifkit/ifkit/core"
)

func parseNumber(word string, bitSize int) (uint64, bool) { return rtnames.ParseNumber(word, bitSize) }

// number takes a number of that many bits, or rejects the word with why.
func (a *args) number(bitSize int, why string) uint64 {
	n, ok := parseNumber(a.next(), bitSize)
	if _, negative := parseNumber(strings.TrimPrefix(a.last, "-"), bitSize); !ok && negative {
		a.notNative() // ip lets some of these wrap around
	} else if !ok {
		a.wrong(why)
	}
	return n
}

// parseIPv4 reads one to four numbers between dots: 10.1 is 10.1.0.0.
func parseIPv4(word string) (netip.Addr, bool) {
	if strings.Count(word, ".") == 3 {
		// This is quicker for the usual form, and refuses octal and hex.
		if addr, err := netip.ParseAddr(word); err == nil {
			return addr, addr.Is4()
		}
	}
	var octets [4]byte
	for i := range octets {
		part, rest, more := strings.Cut(word, ".")
		n, ok := parseNumber(part, 8)
		octets[i], word = byte(n), rest
		if !ok || !more {
			return netip.AddrFrom4(octets), ok
		}
	}
	return netip.Addr{}, false
}

func parseAddr(word string, family core.Family) (netip.Addr, bool) {
	if strings.IndexByte(word, ':') < 0 {
		addr, ok := parseIPv4(word)
		return addr, ok && family != core.IPv6
	}
	addr, err := netip.ParseAddr(word)
	return addr, err == nil && addr.Zone() == "" && family != core.IPv4
}

// prefix is an address and a length, as the user typed them: host bits are kept.
type prefix struct {
	netip.Prefix
	// hasLength is set if the length was typed.
	hasLength bool
	// wildcard is set for "default", "all" and "any". Prefix is then the
	// family's /0, or not valid if the family is not known.
	wildcard bool
}

func (p prefix) family() core.Family { return core.FamilyOf(p.Addr()) }

func parsePrefix(word string, family core.Family) (prefix, bool) {
	if word == "default" || word == "all" || word == "any" {
		p := prefix{hasLength: word == "default", wildcard: true}
		switch family {
		case core.IPv4:
			p.Prefix = netip.PrefixFrom(netip.IPv4Unspecified(), 0)
		case core.IPv6:
			p.Prefix = netip.PrefixFrom(netip.IPv6Unspecified(), 0)
		}
		return p, true
	}
	addrText, lengthText, hasLength := strings.Cut(word, "/")
	addr, ok := parseAddr(addrText, family)
	length := addr.BitLen()
	if ok && hasLength {
		length, ok = parseLength(lengthText)
	}
	return prefix{Prefix: netip.PrefixFrom(addr, length), hasLength: hasLength}, ok && length <= addr.BitLen()
}

// parseLength reads a prefix length or a netmask.
func parseLength(word string) (int, bool) {
	if n, ok := parseNumber(word, 31); ok {
		return int(n), true
	}
	mask, ok := parseIPv4(word)
	if !ok {
		return 0, false
	}
	hostBits := ^ipv4Bits(mask)
	return bits.LeadingZeros32(hostBits), hostBits&(hostBits+1) == 0
}

func ipv4Bits(addr netip.Addr) uint32 {
	b := addr.As4()
	return uint32(b[0])<<24 | uint32(b[1])<<16 | uint32(b[2])<<8 | uint32(b[3])
}

// prefix takes a prefix of the family.
func (a *args) prefix(family core.Family) prefix {
	p, ok := parsePrefix(a.nextKeyword(), family)
	if a.linkFamily {
		a.misplacedPrefix()
	} else if !ok {
		a.expected(family, "prefix")
	}
	return p
}

func (a *args) misplacedPrefix() {
	a.fail(cli.Exitf(statusFailed, "Error: \"%s\" may be inet prefix, but it is not allowed in this context.\n", a.last))
}

// addr takes an address of the family.
func (a *args) addr(family core.Family) netip.Addr {
	addr, ok := parseAddr(a.next(), family)
	if ok && !a.linkFamily {
		return addr
	}
	if p, _ := parsePrefix(a.last, family); p.wildcard || a.linkFamily {
		a.notNative()
	}
	a.expected(family, "address")
	return netip.Addr{}
}

func (a *args) expected(family core.Family, what string) {
	adjective := "any valid"
	if family != core.AnyFamily {
		adjective = printer.FamilyName(family)
	}
	a.fail(cli.Exitf(statusFailed, "Error: %s %s is expected rather than \"%s\".\n", adjective, what, a.last))
}

// hardwareAddr takes hex bytes between colons, or an IPv4 address.
func (a *args) hardwareAddr() core.HardwareAddr {
	word := a.next()
	invalid := func(part string) core.HardwareAddr {
		a.fail(failf(statusFailed, "\"%s\" is invalid lladdr.\n", part))
		return ""
	}
	if strings.IndexByte(word, '.') >= 0 {
		addr, ok := parseIPv4(word)
		if !ok {
			return invalid(word)
		}
		return core.HardwareAddr(addr.AsSlice())
	}
	raw := make([]byte, 0, 32)
	for part := range strings.SplitSeq(word, ":") {
		n, err := strconv.ParseUint(part, 16, 32)
		switch {
		case len(raw) == cap(raw), err != nil && part != "" && strings.IndexByte("0123456789abcdefABCDEF+- ", part[0]) >= 0:
			// ip reads the digits that it can and drops the rest: 02-00-5e is 02.
			a.notNative()
			return ""
		case err != nil || n > 0xff:
			return invalid(part)
		}
		raw = append(raw, byte(n))
	}
	return core.HardwareAddr(raw)
}

// named takes a name of the file or a number, or rejects the word with why.
func (a *args) named(f *rtnames.File, why string) uint32 {
	number, ok := f.Number(a.next())
	if !ok && a.anyCase {
		number, ok = f.Number(strings.ToLower(a.last))
	}
	if !ok {
		a.wrong(why)
	}
	return number
}
