// Package follow has the usual ways to follow a notice, for the mirror and for
// the backends that declare a backend.Treatment of their own.
package follow

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Whole follows a notice that tells of a whole row.
func Whole[T core.Row](t backend.Table[T], n *backend.Notice, r *T) {
	switch id := t.Find(r); {
	case n.Action == backend.Delete:
		t.Remove(id)
	case id != backend.NoRow:
		t.Set(id, r)
	case n.Action == backend.PutFirst:
		t.AddFirst(r)
	default:
		t.Add(r)
	}
}

// ByHop follows a kernel that adds and removes the next hops of a route one
// by one. Replace gives the whole route. A notice does not tell all about the
// route that results, so that is read again.
func ByHop(t backend.Table[core.Route], n *backend.Notice, r *core.Route) {
	id := t.Find(r)
	if id == backend.NoRow || n.Action == backend.Replace {
		Whole(t, n, r)
		return
	}
	held := t.Row(id)
	switch {
	case n.Action == backend.Delete:
		rest := withoutHops(held, r)
		if rest == nil {
			t.Remove(id)
			return
		}
		t.Set(id, rest)
		t.Reread(FirstHop(rest).LinkIndex, backend.Outdated)
	case len(held.Multipath)+len(r.Multipath) > 0 || !SameWay(held.NextHop, r.NextHop):
		t.Set(id, withHops(held, r))
		t.Reread(FirstHop(r).LinkIndex, backend.Outdated)
	default:
		t.Set(id, r)
	}
}

// FirstHop returns the first of a route's Hops.
func FirstHop(r *core.Route) *core.NextHop {
	if len(r.Multipath) > 0 {
		return &r.Multipath[0]
	}
	return &r.NextHop
}

// SameWay reports whether two next hops have one gateway, link and encapsulation.
func SameWay(a, b core.NextHop) bool {
	return a.Gateway == b.Gateway && a.LinkIndex == b.LinkIndex && a.Encapsulation == b.Encapsulation
}

// HasWay reports whether any of the route's next hops goes the SameWay as hop.
func HasWay(r *core.Route, hop core.NextHop) bool {
	for own := range r.Hops() {
		if SameWay(own, hop) {
			return true
		}
	}
	return false
}

// withHops adds the next hops of added to r, after its own.
func withHops(r, added *core.Route) *core.Route {
	merged := *r
	if len(r.Multipath) == 0 {
		merged.NextHop = added.NextHop
	}
	merged.Multipath = slices.Collect(r.Hops())
	for hop := range added.Hops() {
		at := slices.IndexFunc(merged.Multipath, func(own core.NextHop) bool { return SameWay(own, hop) })
		if at < 0 {
			merged.Multipath = append(merged.Multipath, hop)
		} else if len(added.Multipath) > 0 {
			merged.Multipath[at] = hop
		}
	}
	return &merged
}

// withoutHops returns r less the next hops of removed, or nil if none is left.
func withoutHops(r, removed *core.Route) *core.Route {
	rest := *r
	rest.Multipath = slices.DeleteFunc(slices.Clone(r.Multipath), func(hop core.NextHop) bool { return HasWay(removed, hop) })
	switch len(rest.Multipath) {
	case 0:
		return nil
	case 1:
		rest.NextHop, rest.Multipath = rest.Multipath[0], nil
		rest.Weight, rest.MTU = 0, r.MTU
	}
	return &rest
}
