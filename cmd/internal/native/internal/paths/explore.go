package paths

import (
	"cmp"
	"context"
	"errors"
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// mostQuestions bounds one exploration. A full routing table has a gap long before.
const mostQuestions = 300

var errTooManyRoutes = errors.New("too many narrower routes lie inside the prefix")

// Explore looks for a destination inside a prefix whose answer accept agrees to.
// The rest of the query describes the packet.
//
// A kernel answers only for single addresses, and a narrower route or rule may
// decide the one that was asked about. So Explore steps over each of those, until
// it gets an answer that holds for the rest of the prefix. Its error says why it
// could not get that far.
func (f *Finder) Explore(ctx context.Context, query core.RouteQuery, within netip.Prefix, accept func(netip.Addr, Answer) bool) (found bool, doubt error) {
	query.Entry = true
	questions := 0
	for _, s := range spansOf(within) {
		for at := s.first; at.IsValid() && !s.last.Less(at); {
			if questions == mostQuestions {
				return false, errTooManyRoutes
			}
			questions++
			query.Destination = at
			answer := f.Ask(ctx, query)
			if answer.Doubt != nil || accept(at, answer) {
				return answer.Doubt == nil, answer.Doubt
			}
			decided := f.reach(ctx, at, answer, within)
			if decided.Bits() <= within.Bits() {
				return false, nil
			}
			at = LastOf(decided).Next()
		}
	}
	return false, nil
}

// reach returns the prefix around an address that its answer speaks for.
func (f *Finder) reach(ctx context.Context, at netip.Addr, answer Answer, within netip.Prefix) netip.Prefix {
	// A refusal does not tell which route gave it, so it stands for a sixteenth.
	bits := min(within.Bits()+4, at.BitLen())
	if answer.Route != nil {
		bits = max(answer.Route.Destination.Bits(), 0)
	}
	for prefix := range f.ruleDestinations(ctx).Holding(at) {
		bits = max(bits, prefix.Bits())
	}
	return netip.PrefixFrom(at, bits).Masked()
}

func (f *Finder) ruleDestinations(ctx context.Context) *PrefixSet {
	if f.destinations == nil {
		f.destinations = new(PrefixSet)
		for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
			for _, rule := range f.Rules(ctx, family) {
				f.destinations.Add(rule.Destination)
			}
		}
	}
	return f.destinations
}

type span struct{ first, last netip.Addr }

// spansOf returns the parts of a prefix that lie in the world's unicast space,
// or else all of it. They start with an address that is reserved for
// documentation, which no routing table of the Internet holds.
func spansOf(within netip.Prefix) []span {
	world := [][2]string{{"203.0.113.1", "223.255.255.255"}, {"1.0.0.1", "126.255.255.255"}, {"128.0.0.1", "203.0.113.0"}}
	if within.Addr().Is6() {
		world = [][2]string{{"2001:db8:ffff::1", "3fff:ffff::"}, {"2000::1", "2001:db8:ffff::"}}
	}
	whole := span{within.Masked().Addr(), LastOf(within)}
	if within.Bits() < whole.first.BitLen()-1 { // the first address names the network, and the last is its broadcast
		whole = span{whole.first.Next(), whole.last.Prev()}
	}
	const widestNetwork = 8
	if within.Bits() >= widestNetwork {
		return []span{whole}
	}
	var spans []span
	for _, ends := range world {
		s := span{netip.MustParseAddr(ends[0]), netip.MustParseAddr(ends[1])}
		if s.first.Less(whole.first) {
			s.first = whole.first
		}
		if whole.last.Less(s.last) {
			s.last = whole.last
		}
		if !s.last.Less(s.first) {
			spans = append(spans, s)
		}
	}
	if len(spans) == 0 {
		return []span{whole}
	}
	return spans
}

// LastOf returns the highest address of a prefix.
func LastOf(prefix netip.Prefix) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes) // it has the length of an address
	return last
}

// Everywhere returns the destination of a family's default route.
func Everywhere(family core.Family) netip.Prefix {
	if family == core.IPv4 {
		return netip.PrefixFrom(netip.IPv4Unspecified(), 0)
	}
	return netip.PrefixFrom(netip.IPv6Unspecified(), 0)
}

// Default finds the route of traffic to the world at large. That is a default
// route, or one of the few wide routes with which a VPN covers it.
func (f *Finder) Default(ctx context.Context, family core.Family) Answer {
	answer := f.defaultFrom(ctx, family, netip.Addr{})
	if answer.Refusal == "" {
		return answer
	}
	for _, source := range f.Sources(ctx, family) {
		if again := f.defaultFrom(ctx, family, source); again.Route != nil {
			return again
		}
	}
	return answer
}

func (f *Finder) defaultFrom(ctx context.Context, family core.Family, source netip.Addr) Answer {
	const narrowestCover = 3 // such as 2000::/3
	var best Answer
	_, doubt := f.Explore(ctx, core.RouteQuery{Source: source}, Everywhere(family), func(_ netip.Addr, answer Answer) bool {
		if answer.Route == nil || answer.Route.Destination.Bits() <= narrowestCover {
			best = answer
		}
		return best.Route != nil
	})
	if best == (Answer{}) {
		best.Doubt = cmp.Or(doubt, errTooManyRoutes)
	}
	return best
}
