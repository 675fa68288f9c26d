package iproute2

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/ipproto"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// This file reads the values that routes, rules and next hops share.

// The route types that the model has no constant for.
const (
	routeTypeNAT      = core.RouteThrow + 1
	routeTypeResolver = core.RouteThrow + 2
)

// routeType takes the next word if it names a type.
func (a *args) routeType() (core.RouteType, bool) {
	if a.is("brd") {
		return core.RouteBroadcast, true
	}
	for _, t := range [...]core.RouteType{core.RouteLocal, routeTypeNAT, core.RouteThrow} {
		if a.is(t.String()) {
			return t, true
		}
	}
	for _, t := range [...]core.RouteType{
		core.RouteBroadcast, core.RouteAnycast, core.RouteMulticast, core.RouteProhibit,
		core.RouteUnreachable, core.RouteBlackhole, routeTypeResolver, core.RouteUnicast,
	} {
		if a.verb(t.String()) {
			return t, true
		}
	}
	return 0, false
}

// gatewayFamily takes the word that may stand between "via" and its address.
func (a *args) gatewayFamily(usual core.Family) core.Family {
	switch {
	case a.is("inet"):
		return core.IPv4
	case a.is("inet6"):
		return core.IPv6
	case a.is("link", "mpls", "bridge", "ipx"):
		a.notNative()
	}
	return usual
}

// familyAddr takes an address, which settles a family that is still open.
func (a *args) familyAddr(family *core.Family, of core.Family) netip.Addr {
	addr := a.addr(of)
	if *family == core.AnyFamily {
		*family = core.FamilyOf(addr)
	}
	return addr
}

// realms takes TO or FROM/TO.
func (a *args) realms() uint32 {
	from, to, paired := strings.Cut(a.next(), "/")
	if !paired {
		from, to = "0", from
	} else if to == "" {
		to = "0"
	}
	high, highOK := a.files.Realms.Number(from)
	low, lowOK := a.files.Realms.Number(to)
	if highOK && lowOK {
		return high<<16 | low
	}
	both, ok := parseNumber(a.last, 32)
	if !ok {
		a.notNative()
	}
	return uint32(both)
}

func (a *args) ipProtocol() uint8 {
	number, ok := ipproto.Number(a.next())
	if !ok && a.anyCase {
		number, ok = ipproto.Number(strings.ToLower(a.last))
	}
	if !ok {
		a.wrong("Invalid \"ipproto\" value\n")
	}
	return number
}

// roundTripTime takes a number in the kernel's units, or a time with "s" or "ms".
func (a *args) roundTripTime(perMillisecond uint64) uint64 {
	digits, milliseconds := strings.ToLower(a.next()), 0.0
	for _, unit := range [...]string{"msecs", "msec", "ms", "secs", "sec", "s"} {
		if rest, ok := strings.CutSuffix(digits, unit); ok {
			digits, milliseconds = rest, 1000
			if unit[0] == 'm' {
				milliseconds = 1
			}
			break
		}
	}
	whole, ok := parseNumber(digits, 32)
	value := float64(whole)
	if strings.Contains(digits, ".") && strings.Trim(digits, "0123456789.") == "" {
		var err error
		value, err = strconv.ParseFloat(digits, 64)
		ok = err == nil
	}
	value = math.Ceil(value * max(milliseconds, 1))
	if milliseconds != 0 {
		value *= float64(perMillisecond)
	}
	if !ok || value > math.MaxUint32 {
		a.notNative()
	}
	return uint64(value)
}

// keywordSet has a bit for each keyword that a command has had.
type keywordSet uint32

// unrepeated refuses a keyword's second use. What ip then does depends on the
// keyword, and for some on the values.
func (a *args) unrepeated(seen *keywordSet, keyword keywordSet) {
	if *seen&keyword != 0 {
		a.notNative()
	}
	*seen |= keyword
}

// addSetting is unrepeated for a keyword that gives a setting.
func (a *args) addSetting(list *core.Settings, definition *setting.Definition, number uint64, text string) {
	if !definition.Repeats && slices.ContainsFunc(*list, func(s core.Setting) bool { return s.Name == definition.Name }) {
		a.notNative()
	}
	*list = append(*list, core.Setting{Name: definition.Name, Number: number, Text: text})
}

// cutNumbers reads one number, or two with a separator between them.
func cutNumbers(word, separator string, bitSize int) (first uint64, second core.Optional[uint64], ok bool) {
	before, after, paired := strings.Cut(word, separator)
	first, ok = parseNumber(before, bitSize)
	if ok && paired {
		second.Value, second.Valid = parseNumber(after, bitSize)
		ok = second.Valid
	}
	return first, second, ok
}
