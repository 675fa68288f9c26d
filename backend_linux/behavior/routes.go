package behavior

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/mirror/follow"
	"github.com/ifkit/ifkit/internal/nexthop"
)

type routes = backend.Table[core.Route]

// sameRoute follows the kernel. IPv6 adds and removes the next hops of a route one by
// one, so one hop in common is enough. IPv4 keeps routes apart that differ in anything.
func sameRoute(a, b *core.Route) bool {
	switch {
	case a.ID != b.ID:
		return false
	case a.Destination.Addr().Is6():
		return a.ID != 0 || shareWay(a, b)
	case a.Protocol != b.Protocol || a.Scope != b.Scope || a.PreferredSource != b.PreferredSource ||
		a.MTU != b.MTU || !slices.Equal(a.Settings, b.Settings):
		return false
	}
	return a.ID != 0 || a.Type == b.Type && a.Omitted == b.Omitted &&
		sameHop(a.NextHop, b.NextHop) && slices.EqualFunc(a.Multipath, b.Multipath, sameHop)
}

func shareWay(a, b *core.Route) bool {
	for hop := range a.Hops() {
		if follow.HasWay(b, hop) {
			return true
		}
	}
	return false
}

func sameHop(a, b core.NextHop) bool {
	return follow.SameWay(a, b) && a.Weight == b.Weight && a.Realms == b.Realms && (a.Flags^b.Flags)&core.RouteOnLink == 0
}

func lastingRouteTag(r *core.Route) backend.Tag {
	if r.ID != 0 {
		return usesObject.tag(r.ID)
	}
	return backend.LinkTag(r.LinkIndex)
}

func applyRoute(t routes, n *backend.Notice, r *core.Route) {
	if n.Action != backend.Delete && nexthop.IsBare(r) {
		r = new(*r)
		implied := nexthop.Imply(r, t.NextHopObject)
		if !implied {
			t.Reread(backend.EveryLink, backend.Unreliable)
		}
	}
	if r.Omitted != "" {
		// Routes that differ only in what the model omits look like one.
		rereadRoute(t, r)
	}
	if n.Created {
		dropIfMissed(t, r)
	}
	switch {
	case n.Action == backend.Replace:
		replaceRoute(t, r)
	case r.Destination.Addr().Is6() && r.ID == 0:
		follow.ByHop(t, n, r)
	default:
		follow.Whole(t, n, r)
	}
}

// dropIfMissed is for a route that the kernel has just made. If the table has it,
// it went in silence, and returned before the reading that would have shown that.
func dropIfMissed(t routes, r *core.Route) {
	id := t.Find(r)
	if id == backend.NoRow || !t.AwaitsReread(id) {
		return
	}
	// IPv6 announces a new next hop with those that the route had before.
	if r.Destination.Addr().Is4() || r.ID != 0 || len(r.Multipath)+len(t.Row(id).Multipath) == 0 {
		t.Remove(id)
	}
}

// replaceRoute replaces the first route with r's key. The notice does not say which
// that was, so where there is a choice, all of them are read again.
func replaceRoute(t routes, r *core.Route) {
	replaced, rivals := t.Find(r), t.WithKeyOf(r)
	if len(rivals) == 0 {
		t.Add(r)
		return
	}
	guessed := len(rivals) > 1 || t.Partial()
	if replaced == backend.NoRow {
		// IPv6 prefers a route that, like the new one, has a gateway or has none.
		at := slices.IndexFunc(rivals, func(id backend.RowID) bool {
			return r.Destination.Addr().Is4() || follow.FirstHop(t.Row(id)).Gateway.IsValid() == follow.FirstHop(r).Gateway.IsValid()
		})
		// A better match may exist: a dump hides a route between two next hops of another.
		guessed = guessed || at < 0
		replaced = rivals[max(at, 0)]
	}
	if guessed {
		for _, id := range rivals {
			rereadRoute(t, t.Row(id))
		}
		rereadRoute(t, r)
	}
	t.Set(replaced, r)
}

func rereadRoute(t routes, r *core.Route) { t.Reread(follow.FirstHop(r).LinkIndex, backend.Unreliable) }
