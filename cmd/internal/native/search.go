package native

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/changes"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// query is every reading of the word to find, as a link may be named like an address.
type query struct {
	names []string
	addrs []netip.Addr
	zone  string
	mac   core.HardwareAddr
}

func parseQuery(word string) *query {
	const shortestMAC = 6
	q := &query{names: []string{word, escape.Decode(word)}}
	if addr, err := netip.ParseAddr(word); err == nil {
		q.addrs, q.zone = []netip.Addr{addr.WithZone("")}, addr.Zone()
	} else if prefix, err := netip.ParsePrefix(word); err == nil { // as pasted from a listing
		q.addrs = []netip.Addr{prefix.Addr()}
	}
	if mac, err := core.ParseHardwareAddr(word); err == nil && len(mac) >= shortestMAC {
		q.mac = mac
	}
	return q
}

func (q *query) isName(name string) bool { return slices.Contains(q.names, name) }

func (q *query) isLink(l *core.Link) bool {
	return q.isName(l.Name) || slices.ContainsFunc(l.AltNames, q.isName) || strings.EqualFold(l.Alias, q.names[1]) ||
		q.mac != "" && (l.HardwareAddr == q.mac || l.PermanentAddr == q.mac)
}

type findings struct {
	Query     string         `json:"query"`
	Links     []*linkRow     `json:"links"`
	Addresses []*addressRow  `json:"addresses"`
	Neighbors []*neighborRow `json:"neighbors"`
	// Routes is those that lead through what was found.
	Routes []*routeRow  `json:"routes"`
	Paths  []packetPath `json:"paths"`
}

// packetPath is the route that a packet would take, or why there is none.
type packetPath struct {
	Netns  string      `json:"netns,omitzero"`
	To     netip.Addr  `json:"to"`
	Source netip.Addr  `json:"from,omitzero"`
	Route  *core.Route `json:"route,omitzero"`
	Error  string      `json:"error,omitzero"`
}

func (f *findings) hasRows() bool {
	return len(f.Links)+len(f.Addresses)+len(f.Neighbors)+len(f.Routes) > 0
}

func (f *findings) empty() bool {
	return !f.hasRows() && !slices.ContainsFunc(f.Paths, func(p packetPath) bool { return p.Route != nil })
}

// mergeFindings keeps the paths of the first place, and of those that know more.
func mergeFindings(word string, visits []visit[*findings]) *findings {
	all := &findings{Query: word}
	for i, v := range visits {
		if f := v.result; i == 0 || f.hasRows() {
			all.Links, all.Addresses = append(all.Links, f.Links...), append(all.Addresses, f.Addresses...)
			all.Neighbors, all.Routes = append(all.Neighbors, f.Neighbors...), append(all.Routes, f.Routes...)
			all.Paths = append(all.Paths, f.Paths...)
		}
	}
	return all
}

// onLink is an address, and a link that it is on or 0.
type onLink struct {
	addr netip.Addr
	link int
}

// searcher follows a query through one host's tables.
type searcher struct {
	*query
	findings
	place       place
	interrupted *atomic.Bool

	named   map[int]bool // the links that the query itself stands for
	zoneIs  int
	targets []onLink // the addresses that it stands for
}

func (a *app) search(ctx context.Context, p place, q *query, interrupted *atomic.Bool) (*findings, error) {
	s := &searcher{query: q, place: p, interrupted: interrupted, named: map[int]bool{}}
	links, err := collect(p.host.Links(ctx, core.LinkFilter{}), interrupted)
	mayBeAlias := len(q.addrs) == 0 && q.mac == "" && !slices.ContainsFunc(links, q.isLink)
	if parts := onFreeBSD(p.host, core.WithBriefDetails); err == nil && mayBeAlias && parts != 0 && a.hasDetails(ctx, p.host) {
		links, err = collect(p.host.Links(ctx, core.LinkFilter{With: parts}), interrupted)
	}
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		if q.isLink(link) {
			s.named[link.Index] = true
		}
		if link.Name == escape.Decode(q.zone) {
			s.zoneIs = link.Index
		}
	}
	if q.zone != "" && s.zoneIs == 0 {
		return &s.findings, nil
	}
	for _, step := range []func(context.Context) error{s.findAddresses, s.findNeighbors, s.findRoutes} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	owners := map[int]bool{}
	for _, address := range s.Addresses {
		owners[address.LinkIndex] = true
	}
	for _, link := range links {
		if s.named[link.Index] || owners[link.Index] || s.named[link.Master] {
			s.Links = append(s.Links, &linkRow{Netns: p.Name, Link: *link})
		}
	}
	err = errors.Join(sortAsUsual(linkView(), s.Links), sortAsUsual(addressView(), s.Addresses),
		sortAsUsual(neighborView(), s.Neighbors), sortAsUsual(routeView(), s.Routes))
	for i := 0; i < len(s.targets) && err == nil; i++ {
		err = s.findPath(ctx, s.targets[i], a.env.Table)
	}
	return &s.findings, err
}

func sortAsUsual[R any](v view[R], rows []*R) error {
	order, err := table.Pick(v.columns, v.order)
	table.Sort(rows, order)
	return err
}

func (s *searcher) isAddr(addr netip.Addr, link int) bool {
	return slices.Contains(s.addrs, addr) && (s.zoneIs == 0 || s.zoneIs == link)
}

func (s *searcher) findAddresses(ctx context.Context) (err error) {
	s.Addresses, err = collect(addressRows(ctx, s.place, core.AddressFilter{With: onFreeBSD(s.place.host, core.WithDetails)}, func(r *addressRow) bool {
		return s.named[r.LinkIndex] || s.isAddr(r.Prefix.Addr(), r.LinkIndex) || s.isAddr(r.Peer, r.LinkIndex) || s.isName(r.Label)
	}), s.interrupted)
	return err
}

func (s *searcher) findNeighbors(ctx context.Context) error {
	all, err := collect(neighborRows(ctx, s.place, core.NeighborFilter{}, func(r *neighborRow) bool {
		return !changes.IsBookkeeping(&r.Neighbor)
	}), s.interrupted)
	macs, placed := map[core.HardwareAddr]bool{s.mac: true}, map[netip.Addr]bool{}
	for _, n := range all {
		if s.isAddr(n.Addr, n.LinkIndex) || s.mac != "" && n.HardwareAddr == s.mac {
			macs[n.HardwareAddr] = true
			if target := scoped(n.Addr, n.LinkIndex); target.link != 0 || !placed[n.Addr] {
				s.targets, placed[n.Addr] = append(s.targets, target), true
			}
		}
	}
	for _, addr := range s.addrs {
		if !placed[addr] {
			s.targets = append(s.targets, scoped(addr, s.zoneIs))
		}
	}
	slices.SortFunc(s.targets, func(x, y onLink) int { return cmp.Or(x.addr.Compare(y.addr), x.link-y.link) })
	s.Neighbors = slices.DeleteFunc(all, func(n *neighborRow) bool {
		return !s.named[n.LinkIndex] && !s.isAddr(n.Addr, n.LinkIndex) && (n.HardwareAddr == "" || !macs[n.HardwareAddr])
	})
	return err
}

// scoped keeps the link only of an address that means nothing without it.
func scoped(addr netip.Addr, link int) onLink {
	if addr.Is6() && (addr.IsLinkLocalUnicast() || addr.IsMulticast()) {
		return onLink{addr, link}
	}
	return onLink{addr: addr}
}

func (s *searcher) findRoutes(ctx context.Context) (err error) {
	if len(s.named)+len(s.targets) == 0 {
		return nil
	}
	gateways := map[onLink]bool{}
	for _, target := range s.targets {
		gateways[target] = true
	}
	s.Routes, err = collect(routeRows(ctx, s.place, core.RouteFilter{}, func(r *routeRow) bool {
		// The other types only repeat the link's addresses.
		return r.Type == core.RouteUnicast && anyHop(&r.Route, func(hop *core.NextHop) bool {
			return s.named[hop.LinkIndex] || gateways[scoped(hop.Gateway, hop.LinkIndex)] || gateways[onLink{addr: hop.Gateway}]
		})
	}), s.interrupted)
	return err
}

// findPath asks twice: the table's entry has the prefix, and the route made for
// one packet has the source address.
func (s *searcher) findPath(ctx context.Context, target onLink, fib core.Optional[uint32]) error {
	path := packetPath{Netns: s.place.Name, To: target.addr}
	request := core.RouteQuery{Destination: target.addr, OutLink: target.link, Table: fib}
	route, err := s.place.host.RouteTo(ctx, request)
	if err == nil {
		path.Route, path.Source, request.Entry = &route, route.PreferredSource, true
		if entry, err := s.place.host.RouteTo(ctx, request); err == nil { // old kernels cannot
			path.Route = &entry
		}
	} else if path.Error = whyNoRoute(err); path.Error == "" {
		return err
	}
	s.Paths = append(s.Paths, path)
	return nil
}

// whyNoRoute returns "" for an error that is not the kernel's answer.
func whyNoRoute(err error) string {
	errno, _ := errors.AsType[syscall.Errno](err)
	switch {
	case errno == syscall.ENETUNREACH, errno == syscall.ESRCH, errors.Is(err, fs.ErrNotExist):
		return "the network is unreachable"
	case errno == syscall.EHOSTUNREACH:
		return "a route or rule calls it unreachable"
	case errno == syscall.EACCES:
		return "a route or rule prohibits it"
	case errno == syscall.EINVAL:
		return "it is blackholed, or cannot be routed"
	}
	return ""
}
