package iproute2

import (
	"cmp"
	"errors"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// routeWords is the words of a command that writes one route. Until the links
// are looked up, each hop has only a LinkName.
type routeWords struct {
	core.Route
	// mode is absent for "delete".
	mode   core.Optional[core.PutMode]
	family core.Family
	vrf    string
	seen   keywordSet
	// room is what the hops and encapsulations take up in ip's request.
	room int
}

// The keywords of a route, or of one of its hops.
const (
	routeTo keywordSet = 1 << iota
	routeVia
	routeDev
	routeSrc
	routeFrom
	routeTOS
	routeExpires
	routeMetric
	routeScope
	routeRealms
	routeObject
	routeProtocol
	routeTable
	routePreference
	routeEncapsulation
)

func parseRouteWrite(a *args, mode core.Optional[core.PutMode]) (plan, error) {
	if a.linkFamily {
		return plan{}, cli.NotNative("-0")
	}
	w := routeWords{mode: mode, family: a.family}
	for a.more() {
		if word := a.peek(); word != "" && '0' <= word[0] && word[0] <= '9' {
			w.takeDestination(a) // as in most lines of a large batch, with no search among the keywords
		} else if !w.takeWay(a, &w.NextHop, &w.seen) && !w.takeAttribute(a) {
			w.takeTypeAndDestination(a)
		}
	}
	w.complete(a)
	if a.err != nil {
		return plan{}, a.err
	}
	if plain, ok := w.plain(); ok {
		return plan{change: plain.change}, nil
	}
	kept := w // so that only the other routes put their words on the heap
	return plan{change: kept.change}, nil
}

func (w *routeWords) takeTypeAndDestination(a *args) {
	a.is("to")
	w.Type, _ = a.routeType()
	// With a sign, ip takes a number for a type.
	if word := a.peek(); abbreviates(word, "help") || word != "" && (word[0] == '+' || word[0] == '-') {
		a.next()
		a.notNative()
	}
	w.takeDestination(a)
}

func (w *routeWords) takeDestination(a *args) {
	if w.seen&routeTo != 0 {
		a.next()
		a.onceBare("to", true)
	}
	w.seen |= routeTo
	w.Destination = w.takePrefix(a)
}

// takePrefix leaves the prefix invalid for "default" while the family is open.
func (w *routeWords) takePrefix(a *args) netip.Prefix {
	p := a.prefix(w.family)
	w.family = cmp.Or(w.family, p.family())
	return p.Prefix
}

// takeWay takes a keyword that a route and each of its several hops may have.
func (w *routeWords) takeWay(a *args, hop *core.NextHop, seen *keywordSet) bool {
	switch {
	case a.is("via"):
		a.unrepeated(seen, routeVia)
		hop.Gateway = a.familyAddr(&w.family, a.gatewayFamily(w.family))
		w.room += 8 + hop.Gateway.BitLen()/8
	case a.is("dev"):
		*seen |= routeDev
		hop.LinkName = a.next()
	case a.is("onlink"):
		hop.Flags |= core.RouteOnLink
	case a.is("encap"):
		a.unrepeated(seen, routeEncapsulation)
		var room int
		hop.Encapsulation, room = a.encapsulation()
		w.room += room
	default:
		return false
	}
	return true
}

// takeAttribute tries the keywords that can be shortened in ip's order.
func (w *routeWords) takeAttribute(a *args) bool {
	var keyword keywordSet
	switch {
	case a.like("metric", "priority"), a.is("preference"):
		keyword, w.Metric = routeMetric, core.Some(uint32(a.number(32, "\"metric\" value is invalid\n")))
	case a.like("protocol"):
		keyword, w.Protocol = routeProtocol, core.Protocol(a.named(&a.files.Protocols, "\"protocol\" value is invalid\n"))
	case a.like("table"):
		keyword, w.Table = routeTable, a.named(&a.files.Tables, "\"table\" value is invalid\n")
	case a.is("src"):
		keyword, w.PreferredSource = routeSrc, a.familyAddr(&w.family, w.family)
	case a.is("from"):
		keyword, w.Source = routeFrom, w.takePrefix(a)
	case a.is("tos"), a.like("dsfield"):
		keyword, w.TOS = routeTOS, uint8(a.named(&a.files.DSFields, "\"tos\" value is invalid\n"))
	case a.is("scope"):
		keyword, w.Scope = routeScope, core.Scope(a.named(&a.files.Scopes, "invalid \"scope\" value\n"))
	case a.is("nhid"):
		keyword, w.ID = routeObject, uint32(a.number(32, "\"id\" value is invalid\n"))
	case a.is("expires"):
		keyword, w.Expires = routeExpires, core.Some(time.Duration(a.number(32, "\"expires\" value is invalid\n"))*time.Second)
	case a.is("oif"):
		w.seen |= routeDev
		w.LinkName = a.next()
	case a.is("nexthop"):
		w.takeHops(a)
	case a.routeMetric(&w.Route):
	case a.like("realms"):
		keyword, w.Realms = routeRealms, a.realms()
	case a.like("vrf"):
		keyword, w.vrf = routeTable, a.next()
		if w.vrf == "" {
			a.wrong("Invalid VRF\n")
		}
	case a.like("pref"):
		keyword, w.Preference = routePreference, core.Some(a.routePreference())
	case a.is("as", "ttl-propagate"):
		a.notNative()
	default:
		return false
	}
	a.unrepeated(&w.seen, keyword)
	return true
}

func (a *args) routePreference() core.RoutePreference {
	for _, preference := range [...]core.RoutePreference{core.PreferenceLow, core.PreferenceMedium, core.PreferenceHigh} {
		if a.is(preference.String()) {
			return preference
		}
	}
	return core.RoutePreference(a.number(8, "\"pref\" value is invalid\n"))
}

// takeHops takes the rest of the command, after its first "nexthop".
func (w *routeWords) takeHops(a *args) {
	for more := true; more; {
		var hop core.NextHop
		var seen keywordSet
		for more = false; a.more() && !more; {
			switch {
			case w.takeWay(a, &hop, &seen):
			case a.is("nexthop"):
				more = true
			case a.is("weight"):
				hop.Weight = uint32(a.number(32, "\"weight\" is invalid\n"))
				if hop.Weight == 0 || hop.Weight > 256 {
					a.wrong("\"weight\" is invalid\n")
				}
			case a.like("realms"):
				a.unrepeated(&seen, routeRealms)
				hop.Realms, w.room = a.realms(), w.room+8
			default:
				a.next()
				a.notNative()
			}
		}
		if seen == 0 || seen&routeDev != 0 && hop.LinkName == "" {
			a.notNative()
		}
		w.Multipath, w.room = append(w.Multipath, hop), w.room+8
	}
}

func (w *routeWords) change(s *session) (change core.Change, err error) {
	if w.vrf != "" {
		w.Table, err = s.vrfTable(w.vrf)
	}
	if w.LinkName != "" && err == nil {
		w.LinkIndex, err = s.linkIndex(w.LinkName)
	}
	if err != nil {
		return nil, err
	}
	for i := range w.Multipath {
		if hop := &w.Multipath[i]; hop.LinkName != "" {
			hop.LinkIndex, err = s.linkIndex(hop.LinkName)
		}
		if failure, ok := errors.AsType[*commandFailure](err); ok {
			return nil, cli.Exitf(statusUsage, "%sError: cannot parse nexthop\n", failure.exit.Message)
		} else if err != nil {
			return nil, err
		}
	}
	if mode, ok := w.mode.Get(); ok {
		return core.PutRoute{Mode: mode, Route: w.Route}, nil
	}
	return core.DeleteRoute{Route: w.Route}, nil
}
