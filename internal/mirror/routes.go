package mirror

import (
	"context"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Routes that a change to something other than their link can remove are filed
// under these, as if they were links.
const (
	usesNextHopObject = -1
	usesSourceAddress = -2
)

type routeKind struct{ system core.System }

func (k routeKind) Key(r *core.Route) key {
	metric := r.Metric.Value
	if k.system == core.FreeBSD {
		// It has no metrics, but a link-local destination for each link.
		zone, _ := r.Settings.Lookup("zone")
		metric = uint32(zone.Number)
	}
	return key{
		addr: r.Destination.Addr(), bits: uint8(r.Destination.Bits()),
		other: r.Source.Addr(), otherBits: uint8(r.Source.Bits()),
		scope: r.Table, metric: metric, variant: r.TOS,
	}
}

func hops(r *core.Route) []core.NextHop {
	if len(r.Multipath) > 0 {
		return r.Multipath
	}
	return []core.NextHop{r.NextHop}
}

func sameWay(a, b core.NextHop) bool { return a.Gateway == b.Gateway && a.LinkIndex == b.LinkIndex }

func hasWay(r *core.Route, hop core.NextHop) bool {
	return slices.ContainsFunc(hops(r), func(h core.NextHop) bool { return sameWay(h, hop) })
}

// byHop reports whether the kernel adds and removes the route's next hops one
// by one. Linux's IPv4 instead keeps routes apart that differ in anything.
func (k routeKind) byHop(r *core.Route) bool {
	return k.system != core.Linux || r.Destination.Addr().Is6()
}

// usesObject reports whether the next hops are an object's, and not the route's
// own. FreeBSD numbers every next hop.
func (k routeKind) usesObject(r *core.Route) bool { return k.system == core.Linux && r.ID != 0 }

func (k routeKind) Same(a, b *core.Route) bool {
	usesObject := a.ID != 0 || b.ID != 0
	switch {
	case k.system == core.FreeBSD:
		return true
	case usesObject && a.ID != b.ID:
		return false
	case k.byHop(a):
		return usesObject || slices.ContainsFunc(hops(a), func(hop core.NextHop) bool { return hasWay(b, hop) })
	case a.Protocol != b.Protocol || a.Scope != b.Scope || a.PreferredSource != b.PreferredSource ||
		a.MTU != b.MTU || !slices.Equal(a.Settings, b.Settings):
		return false
	}
	return usesObject || a.Type == b.Type && a.Omitted == b.Omitted && slices.EqualFunc(hops(a), hops(b), func(x, y core.NextHop) bool {
		return sameWay(x, y) && x.Weight == y.Weight && x.Realms == y.Realms && (x.Flags^y.Flags)&core.RouteOnLink == 0
	})
}

func (k routeKind) SoleLink(r *core.Route) int {
	if k.usesObject(r) {
		return 0
	}
	return r.LinkIndex
}

func (k routeKind) Links(r *core.Route) []int {
	links := []int{r.LinkIndex}
	for i := range r.Multipath {
		links = append(links, r.Multipath[i].LinkIndex)
	}
	if k.usesObject(r) {
		links = append(links, usesNextHopObject)
	}
	if r.PreferredSource.IsValid() && r.Protocol != core.ProtocolKernel {
		links = append(links, usesSourceAddress)
	}
	return nonZero(links...)
}

func (routeKind) Named(r *core.Route, lookup func(int) *core.Link) *core.Route {
	named := r
	for i := -1; i < len(r.Multipath); i++ {
		hop := hopAt(r, i)
		if hop.LinkIndex == 0 {
			continue
		}
		link := lookup(hop.LinkIndex)
		if link == nil {
			return nil
		}
		if link.Name == hop.LinkName {
			continue
		}
		if named == r {
			named = new(*r)
			named.Multipath = slices.Clone(r.Multipath)
		}
		hopAt(named, i).LinkName = link.Name
	}
	return named
}

// hopAt returns one of Multipath, or for -1 the route's own next hop.
func hopAt(r *core.Route, i int) *core.NextHop {
	if i < 0 {
		return &r.NextHop
	}
	return &r.Multipath[i]
}

func (routeKind) LinkName(r *core.Route) string { return r.LinkName }
func (routeKind) Sections() int                 { return 2 }

func (routeKind) Section(r *core.Route) int {
	return sectionOfFamily(core.FamilyOf(r.Destination.Addr()))
}

func (routeKind) Dump(ctx context.Context, b backend.Backend, section, link int, _ core.LinkParts) iter.Seq2[core.Route, error] {
	return b.Routes(ctx, core.RouteFilter{Family: familyOfSection(section), LinkIndex: link})
}
