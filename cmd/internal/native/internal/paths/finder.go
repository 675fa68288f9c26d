// Package paths asks a host which way its packets would take. It sends none.
package paths

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"syscall"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// LocalTable is where Linux keeps the routes to the host itself.
const LocalTable = 255

// Finder asks one host. It reads what else it needs once, on first use, and is
// not safe for concurrent use.
type Finder struct {
	Host *ifkit.Host
	// FIB is the table to ask, on a host where no rule chooses it.
	FIB core.Optional[uint32]

	rules        map[core.Family][]core.Rule
	sources      map[core.Family][]netip.Addr
	localRoutes  map[netip.Prefix]bool
	destinations *PrefixSet
}

// Answer has a route, a refusal or a doubt.
type Answer struct {
	// Route is the table's entry.
	Route *core.Route
	// Source is the address that the packet would come from.
	Source netip.Addr
	// Refusal is why the host would not send it.
	Refusal string
	// Doubt is why there is no telling, as of a snapshot that lacks a fact.
	Doubt error
}

// Ask puts one query as it is.
func (f *Finder) Ask(ctx context.Context, query core.RouteQuery) Answer {
	if !query.Table.Valid {
		query.Table = f.FIB
	}
	route, err := f.Host.RouteTo(ctx, query)
	if err == nil {
		return Answer{Route: &route, Source: route.PreferredSource}
	}
	if refusal := whyNoRoute(err); refusal != "" {
		return Answer{Refusal: refusal}
	}
	return Answer{Doubt: err}
}

// To finds the way to an address, through a link or a VRF if outLink is set.
// Where there is no route it tries the host's own source addresses, since a rule
// or a route may be only for packets from them.
func (f *Finder) To(ctx context.Context, destination netip.Addr, outLink int) Answer {
	query := core.RouteQuery{Destination: destination, OutLink: outLink}
	answer := f.follow(ctx, query)
	if answer.Refusal == "" {
		return answer
	}
	for _, query.Source = range f.Sources(ctx, core.FamilyOf(destination)) {
		if again := f.follow(ctx, query); again.Route != nil {
			again.Source = query.Source
			return again
		}
	}
	return answer
}

// follow asks twice: the route made for one packet has the source address, and
// the table's entry has the prefix.
func (f *Finder) follow(ctx context.Context, query core.RouteQuery) Answer {
	answer := f.Ask(ctx, query)
	if answer.Refusal != "" {
		return answer
	}
	query.Entry = true
	if entry := f.Ask(ctx, query); entry.Route != nil { // a packet bound to a link needs none
		answer.Route, answer.Doubt = entry.Route, nil
	}
	if answer.Route != nil {
		f.correctTable(ctx, answer.Route)
	}
	return answer
}

// correctTable undoes a shortcut of Linux. Until the first IPv4 rule is added it
// keeps the local table inside the main one, and answers with the main one's number.
func (f *Finder) correctTable(ctx context.Context, r *core.Route) {
	if r.Type != core.RouteLocal && r.Type != core.RouteBroadcast || r.Table != f.Host.MainTable() || !r.Destination.Addr().Is4() {
		return
	}
	if f.localRoutes == nil {
		f.localRoutes = map[netip.Prefix]bool{}
		for local, err := range f.Host.Routes(ctx, core.RouteFilter{Family: core.IPv4, Table: core.Some[uint32](LocalTable)}) {
			f.localRoutes[local.Destination] = err == nil
		}
	}
	if f.localRoutes[r.Destination] {
		r.Table = LocalTable
	}
}

// NoRoute is the refusal for a packet that no route matches.
const NoRoute = "the network is unreachable"

// whyNoRoute returns "" for an error that is not the kernel's answer.
func whyNoRoute(err error) string {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch {
	case errno == syscall.EHOSTUNREACH:
		return "a route or rule calls it unreachable"
	case errno == syscall.EACCES:
		return "a route or rule prohibits it"
	case errno == syscall.EINVAL, errno == syscall.EXDEV:
		return "it is blackholed, or cannot be routed"
	case errno == syscall.ENETUNREACH, errno == syscall.ESRCH, errors.Is(err, fs.ErrNotExist):
		return NoRoute
	}
	return ""
}

// Rules returns a family's rules, or none if the host cannot tell them.
func (f *Finder) Rules(ctx context.Context, family core.Family) []core.Rule {
	if f.rules == nil {
		f.rules = map[core.Family][]core.Rule{}
		for rule, err := range f.Host.Rules(ctx, core.RuleFilter{}) {
			if err == nil {
				f.rules[rule.Family] = append(f.rules[rule.Family], rule)
			}
		}
	}
	return f.rules[family]
}

// Sources returns one of the host's addresses for each source prefix that a
// rule or a route names. Any other would get the same answer as none.
func (f *Finder) Sources(ctx context.Context, family core.Family) []netip.Addr {
	if known, read := f.sources[family]; read {
		return known
	}
	var wanted PrefixSet
	for _, rule := range f.Rules(ctx, family) {
		wanted.Add(rule.Source)
	}
	if family == core.IPv6 { // no IPv4 route has a source prefix
		for route := range f.Host.Routes(ctx, core.RouteFilter{Family: family}) {
			wanted.Add(route.Source)
		}
	}
	if f.sources == nil {
		f.sources = map[core.Family][]netip.Addr{}
	}
	f.sources[family] = f.ownAddressesIn(ctx, family, &wanted)
	return f.sources[family]
}

func (f *Finder) ownAddressesIn(ctx context.Context, family core.Family, prefixes *PrefixSet) []netip.Addr {
	if prefixes.Len() == 0 {
		return nil
	}
	var found []netip.Addr
	served := map[netip.Prefix]bool{}
	usable := core.AddressFilter{Family: family, FlagsClear: core.AddressTentative | core.AddressDADFailed}
	for address, err := range f.Host.Addresses(ctx, usable) {
		addr, serves := address.Prefix.Addr(), false
		if err != nil || !addr.IsGlobalUnicast() {
			continue
		}
		for prefix := range prefixes.Holding(addr) {
			serves, served[prefix] = serves || !served[prefix], true
		}
		if serves {
			found = append(found, addr)
		}
	}
	return found
}

// VRFOf returns the index of the VRF that a link is in, or 0.
func VRFOf(link *core.Link) int {
	switch {
	case link.MasterKind == "vrf":
		return link.Master
	case link.Kind == "vrf":
		return link.Index
	}
	return 0
}
