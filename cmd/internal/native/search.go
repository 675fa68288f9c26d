package native

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/stations"
	"github.com/ifkit/ifkit/core"
)

// target is an address to find the way to. It has the link without which it
// means nothing, or the VRF that it was found in, or else 0.
type target struct {
	addr    netip.Addr
	through int
}

// searcher follows a query through one host's tables.
type searcher struct {
	*query
	findings
	place place

	links   map[int]*core.Link
	named   map[int]bool // the links that the query itself stands for
	zoneIs  int
	vrfIs   int
	macs    map[core.HardwareAddr]bool
	targets map[target]bool // the addresses that it stands for
}

func search(ctx context.Context, p place, q *query, inVRF *vrfFlag) (*findings, error) {
	s := &searcher{query: q, place: p, links: map[int]*core.Link{}, named: map[int]bool{}, macs: map[core.HardwareAddr]bool{}, targets: map[target]bool{}}
	if inVRF.name != "" {
		vrf, err := inVRF.find(ctx, p)
		if err != nil {
			return &s.findings, err
		}
		s.vrfIs = vrf.index
	}
	if err := s.readLinks(ctx); err != nil {
		return nil, err
	}
	if q.zone != "" && s.zoneIs == 0 {
		return &s.findings, nil
	}
	for _, step := range [...]struct {
		object core.Objects
		search func(context.Context) error
	}{
		{core.AddressObjects, s.findAddresses}, {core.NeighborObjects, s.findNeighbors},
		{core.ForwardingObjects, s.findPorts}, {core.RouteObjects, s.findRoutes},
	} {
		err := step.search(ctx)
		if isRefusal(err) {
			s.Missing = append(s.Missing, step.object.String())
		} else if err != nil {
			return nil, err
		}
	}
	owners := map[int]bool{}
	for _, address := range s.Addresses {
		owners[address.LinkIndex] = true
	}
	for _, link := range s.allLinks {
		if s.named[link.Index] || owners[link.Index] || s.named[link.Master] {
			s.Links = append(s.Links, &linkRow{Label: p.Label, Link: *link})
		}
	}
	linkView().sortAsUsual(s.Links)
	addressView().sortAsUsual(s.Addresses)
	neighborView().sortAsUsual(s.Neighbors)
	forwardingView().sortAsUsual(s.Forwarding)
	routeView().sortAsUsual(s.Routes)
	s.findPaths(ctx)
	return &s.findings, ctx.Err()
}

func (s *searcher) readLinks(ctx context.Context) error {
	read := func(parts core.LinkParts) (err error) {
		s.allLinks, err = steadily(ctx, s.place, core.SnapshotOptions{Objects: core.LinkObjects, With: parts}, func(host *ifkit.Host) iter.Seq2[core.Link, error] {
			return host.Links(ctx, core.LinkFilter{With: parts})
		})
		return err
	}
	err := read(0)
	if err == nil && s.isOnlyName() && !slices.ContainsFunc(s.allLinks, s.isLink) { // it may be an alias
		if parts := s.place.readable(ctx, s.place.needed(core.WithBriefDetails)); parts != 0 {
			err = read(parts)
		}
	}
	for _, link := range s.allLinks {
		s.links[link.Index] = link
		if s.isLink(link) {
			s.named[link.Index] = true
		}
	}
	if s.zone != "" {
		s.zoneIs = s.zoneAmong(s.allLinks)
	}
	return err
}

// vrfOf returns the VRF that a link is in, or 0.
func (s *searcher) vrfOf(index int) int {
	if link := s.links[index]; link != nil {
		return paths.VRFOf(link)
	}
	return 0
}

// inScope reports whether a link is the zone's and in the VRF, where those were given.
func (s *searcher) inScope(link int) bool {
	return (s.zoneIs == 0 || s.zoneIs == link) && (s.vrfIs == 0 || s.vrfIs == s.vrfOf(link))
}

func (s *searcher) isAddr(addr netip.Addr, link int) bool {
	return slices.Contains(s.addrs, addr) && s.inScope(link)
}

func (s *searcher) isWanted(addr netip.Addr, link int) bool {
	return s.isAddr(addr, link) || s.network.Contains(addr) && s.inScope(link)
}

func (s *searcher) targetOn(addr netip.Addr, link int) target {
	if addr.Is6() && (addr.IsLinkLocalUnicast() || addr.IsMulticast()) {
		return target{addr, link}
	}
	return target{addr, cmp.Or(s.vrfOf(link), s.vrfIs)}
}

func (s *searcher) findAddresses(ctx context.Context) (err error) {
	s.Addresses, err = addressRows(ctx, s.place, core.AddressFilter{With: s.place.needed(core.WithDetails)}, func(r *addressRow) bool {
		return s.named[r.LinkIndex] || s.isWanted(r.Prefix.Addr(), r.LinkIndex) || s.isWanted(r.Peer, r.LinkIndex) || s.isName(r.Label)
	})
	for _, r := range s.Addresses {
		if addr := r.Prefix.Addr(); s.isAddr(addr, r.LinkIndex) && s.vrfOf(r.LinkIndex) != 0 {
			s.targets[s.targetOn(addr, r.LinkIndex)] = true
		}
	}
	return err
}

func (s *searcher) findNeighbors(ctx context.Context) error {
	macs := linkMACs(ctx, s.place.host)
	all, err := neighborRows(ctx, s.place, core.NeighborFilter{}, func(r *neighborRow) bool { return stations.IsOne(&r.Neighbor, macs) })
	s.macs[s.mac] = true
	for _, n := range all {
		if s.isAddr(n.Addr, n.LinkIndex) || s.mac != "" && n.HardwareAddr == s.mac && s.inScope(n.LinkIndex) {
			s.macs[n.HardwareAddr], s.targets[s.targetOn(n.Addr, n.LinkIndex)] = true, true
		}
	}
	delete(s.macs, "")
	placed := map[netip.Addr]bool{}
	for t := range s.targets {
		placed[t.addr] = true
	}
	for _, addr := range s.addrs {
		if !placed[addr] && (!addr.IsUnspecified() || !s.network.IsValid()) {
			s.targets[s.targetOn(addr, s.zoneIs)] = true
		}
	}
	s.Neighbors = slices.DeleteFunc(all, func(n *neighborRow) bool {
		return !s.named[n.LinkIndex] && !s.isWanted(n.Addr, n.LinkIndex) && !s.macs[n.HardwareAddr]
	})
	return err
}

func (s *searcher) findPorts(ctx context.Context) (err error) {
	forwards := func(l *core.Link) bool { return l.Kind == "bridge" || l.Kind == "vxlan" }
	if len(s.macs) == 0 || !slices.ContainsFunc(s.allLinks, forwards) {
		return nil
	}
	s.Forwarding, err = forwardingRows(ctx, s.place, func(r *forwardingRow) bool { return s.macs[r.HardwareAddr] })
	if isRefusal(err) && !s.place.app.live() { // the first release stored none, and found without them
		return nil
	}
	return err
}

func (s *searcher) findRoutes(ctx context.Context) (err error) {
	if len(s.named)+len(s.targets) == 0 && !s.network.IsValid() {
		return nil
	}
	s.Routes, err = routeRows(ctx, s.place, core.RouteFilter{}, func(r *routeRow) bool {
		if s.network.Contains(r.Destination.Addr()) && r.Destination.Bits() >= s.network.Bits() && r.Table != paths.LocalTable {
			return true
		}
		// The other types only repeat the link's addresses.
		return r.Type == core.RouteUnicast && anyHop(&r.Route, func(hop *core.NextHop) bool {
			return s.named[hop.LinkIndex] || s.network.Contains(hop.Gateway) ||
				s.targets[s.targetOn(hop.Gateway, hop.LinkIndex)] || s.targets[target{addr: hop.Gateway}]
		})
	})
	return err
}

func (s *searcher) findPaths(ctx context.Context) {
	finder := s.place.finder()
	for _, t := range slices.SortedFunc(maps.Keys(s.targets), func(x, y target) int { return cmp.Or(x.addr.Compare(y.addr), x.through-y.through) }) {
		answer := finder.To(ctx, t.addr, t.through)
		path := packetPath{Label: s.place.Label, To: t.addr, Source: answer.Source, Route: answer.Route, Error: answer.Refusal}
		if answer.Doubt != nil {
			path.Undecided = answer.Doubt.Error()
		}
		if vrf := s.links[s.vrfOf(t.through)]; vrf != nil {
			path.VRF = vrf.Name
		}
		s.Paths = append(s.Paths, path)
	}
}
