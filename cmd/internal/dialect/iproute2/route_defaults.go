package iproute2

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

// complete supplies what ip does for the words that were left out, and refuses
// what a change cannot say as ip would.
func (w *routeWords) complete(a *args) {
	const mostRoom = 3700 // ip's request has 4 KiB for everything
	deletes, given := !w.mode.Valid, func(keywords keywordSet) bool { return w.seen&keywords != 0 }
	w.family = cmp.Or(w.family, core.IPv4)
	switch {
	case a.err != nil:
	case !given(routeTo):
		a.fail(cli.NotNative("help"))
	case w.room > mostRoom:
		a.fail(cli.NotNative("nexthop"))
	case given(routeDev) && w.LinkName == "":
		a.fail(noDevice(""))
	case given(routeObject) && (w.ID == 0 || given(routeVia|routeDev|routeEncapsulation) || w.Multipath != nil || deletes && w.Type == core.RouteBlackhole):
		a.fail(cli.NotNative("nhid"))
	case given(routeProtocol) && w.Protocol == 0 && !deletes:
		a.fail(cli.NotNative("protocol"))
	case given(routeScope) && w.Scope == core.ScopeGlobal && deletes && w.family == core.IPv4:
		a.fail(cli.NotNative("scope"))
	}
	if !w.Destination.IsValid() {
		wildcard, _ := parsePrefix("default", w.family)
		w.Destination = wildcard.Prefix
	}
	w.dropIgnored()
	if !given(routeScope) && w.family == core.IPv4 {
		w.Scope = w.usualScope()
	}
	switch w.Type {
	case core.RouteLocal, core.RouteBroadcast, core.RouteAnycast, routeTypeNAT:
		if !given(routeTable) {
			const localTable = 255
			w.Table = localTable
		}
	}
	if w.Table == printer.MainTableNumber {
		w.Table = 0 // whichever number it has on the host
	} else if w.Table == 0 && !given(routeTable) {
		w.Table = a.env.Table.Or(0)
	}
}

// dropIgnored leaves out what the family's routes lack. The kernel passes over
// it in silence, and the library refuses it.
func (w *routeWords) dropIgnored() {
	if w.family == core.IPv4 {
		w.Source, w.Expires, w.Preference = netip.Prefix{}, core.Optional[time.Duration]{}, core.Optional[core.RoutePreference]{}
		return
	}
	w.Realms = 0
	for i := range w.Multipath {
		w.Multipath[i].Realms = 0
	}
}

func (w *routeWords) usualScope() core.Scope {
	switch w.Type {
	case core.RouteLocal, routeTypeNAT:
		return core.ScopeHost
	case core.RouteBroadcast, core.RouteMulticast, core.RouteAnycast:
		return core.ScopeLink
	case 0, core.RouteUnicast:
		if w.mode.Valid && w.seen&(routeVia|routeObject) == 0 && w.Multipath == nil {
			return core.ScopeLink
		}
	}
	return core.ScopeGlobal // which a deletion takes for any
}
