package mirror

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/mirror/follow"
	"github.com/ifkit/ifkit/internal/routestore"
)

// source is what the mirror needs to know about a kind of row, beyond the table
// of kinds and the backend's Treatment. The fields after dump are optional.
type source[T core.Row] struct {
	kind.Of[T]
	backend.Treatment[T]
	// inNotice returns a notice's row, if that is of this kind.
	inNotice func(*backend.Notice) *T
	// selects reports whether a watch with the options is about the row.
	selects func(*core.WatchOptions, *T) bool
	dump    func(context.Context, backend.Backend, request) iter.Seq2[T, error]

	// sections are the dumps in which a Pager lists the kind, and sectionOf gives a
	// row's position among them.
	sections  []section
	sectionOf func(*T) int
	// compare sorts a listing whose order has a meaning beyond rows with one key.
	compare func(a, b *T) int
	// ownLink is the one link whose dump lists the row, if not all that it refers to.
	ownLink func(*T) int
	// outlives reports whether the row can exist without a link that it refers to.
	outlives func(r *T, link int) bool
	// describe copies to the row what else it shows of its links, beside their names.
	describe func(r *T, find linkFinder, write bool) (wasRight bool)
	// newStore and identical are for a kind with millions of rows.
	newStore  func() store[T]
	identical func(a, b *T) bool
	// succeeds reports whether a row counts as a change to the only one that had its
	// key before an overflow, although it is no version of it.
	succeeds func(old, now *T) bool
}

// section is a part of a table that the kernel keeps in a list of its own.
type section struct {
	family core.Family
	proxy  core.Optional[bool]
}

// request says what to dump. A dump may give more than that.
type request struct {
	section
	link    int
	options *core.WatchOptions
}

// narrowestLink is for a kind of which the copy holds only the selected rows.
func (r request) narrowestLink() int { return cmp.Or(r.link, r.options.LinkIndex) }

// newCopy returns nil for a kind that has no source here.
func newCopy(m *mirror, k kind.Any) anyCopy {
	b := m.behavior
	switch k := k.(type) {
	case kind.Of[core.Link]:
		return copyFrom(m, k, b.Links, linkSource())
	case kind.Of[core.Stack]:
		return copyFrom(m, k, b.Stacks, stackSource())
	case kind.Of[core.Address]:
		return copyFrom(m, k, b.Addresses, addressSource())
	case kind.Of[core.Neighbor]:
		return copyFrom(m, k, b.Neighbors, neighborSource())
	case kind.Of[core.NextHopObject]:
		return copyFrom(m, k, b.NextHopObjects, nextHopObjectSource())
	case kind.Of[core.Route]:
		treatment := b.Routes
		if treatment.Apply == nil {
			treatment.Apply = follow.ByHop
		}
		return copyFrom(m, k, treatment, routeSource())
	case kind.Of[core.Rule]:
		return copyFrom(m, k, b.Rules, ruleSource())
	case kind.Of[core.ForwardingEntry]:
		return copyFrom(m, k, b.ForwardingEntries, forwardingSource())
	}
	return nil
}

func linkSource() source[core.Link] {
	return source[core.Link]{
		inNotice: func(n *backend.Notice) *core.Link { return n.Link },
		selects:  func(o *core.WatchOptions, l *core.Link) bool { return selectsLink(o, l.Index) },
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.Link, error] {
			return b.Links(ctx, core.LinkFilter{Index: r.link, With: r.options.With})
		},
		ownLink:  func(l *core.Link) int { return l.Index },
		outlives: func(*core.Link, int) bool { return true }, // as a tunnel does its parent
		describe: func(l *core.Link, find linkFinder, write bool) bool {
			parent := find[l.Parent.Value]
			if parent == nil || l.ParentNamespaceID.Valid {
				return true
			}
			return agree(&l.ParentDown, parent.Flags&core.LinkUp == 0, write)
		},
	}
}

func stackSource() source[core.Stack] {
	return source[core.Stack]{
		inNotice: func(n *backend.Notice) *core.Stack { return n.Stack },
		selects:  func(o *core.WatchOptions, s *core.Stack) bool { return selectsFamily(o, s.Family) },
		dump: func(ctx context.Context, b backend.Backend, _ request) iter.Seq2[core.Stack, error] {
			return ifOffered(b, func(b backend.Stacks) iter.Seq2[core.Stack, error] { return b.Stacks(ctx) })
		},
	}
}

func addressSource() source[core.Address] {
	return source[core.Address]{
		inNotice: func(n *backend.Notice) *core.Address { return n.Address },
		selects: func(o *core.WatchOptions, a *core.Address) bool {
			return selectsLink(o, a.LinkIndex) && selectsAddr(o, a.Prefix.Addr())
		},
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.Address, error] {
			return b.Addresses(ctx, core.AddressFilter{Family: r.family, LinkIndex: r.narrowestLink(), With: r.options.With})
		},
		sections:  []section{{family: core.IPv4}, {family: core.IPv6}},
		sectionOf: func(a *core.Address) int { return oneIf(a.Prefix.Addr().Is6()) },
	}
}

func neighborSource() source[core.Neighbor] {
	plain, proxy := core.Some(false), core.Some(true)
	return source[core.Neighbor]{
		inNotice: func(n *backend.Notice) *core.Neighbor { return n.Neighbor },
		selects: func(o *core.WatchOptions, n *core.Neighbor) bool {
			return selectsLink(o, n.LinkIndex) && selectsAddr(o, n.Addr)
		},
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.Neighbor, error] {
			return b.Neighbors(ctx, core.NeighborFilter{Family: r.family, LinkIndex: r.narrowestLink(), Proxy: r.proxy})
		},
		sections:  []section{{core.IPv4, plain}, {core.IPv6, plain}, {core.IPv4, proxy}, {core.IPv6, proxy}},
		sectionOf: func(n *core.Neighbor) int { return 2*oneIf(n.Flags&core.NeighborProxy != 0) + oneIf(n.Addr.Is6()) },
		describe: func(n *core.Neighbor, find linkFinder, write bool) bool {
			link := find[n.LinkIndex]
			return link == nil || agree(&n.LinkType, link.Type, write)
		},
	}
}

func nextHopObjectSource() source[core.NextHopObject] {
	return source[core.NextHopObject]{
		inNotice: func(n *backend.Notice) *core.NextHopObject { return n.NextHopObject },
		selects: func(o *core.WatchOptions, object *core.NextHopObject) bool {
			return selectsLink(o, object.LinkIndex) && selectsFamily(o, object.Family)
		},
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.NextHopObject, error] {
			return ifOffered(b, func(b backend.NextHopObjects) iter.Seq2[core.NextHopObject, error] {
				return b.NextHopObjects(ctx, core.NextHopObjectFilter{LinkIndex: r.link})
			})
		},
	}
}

func routeSource() source[core.Route] {
	return source[core.Route]{
		inNotice: func(n *backend.Notice) *core.Route { return n.Route },
		selects: func(o *core.WatchOptions, r *core.Route) bool {
			return selectsRouteKey(o, r) && (o.LinkIndex == 0 || (&core.RouteFilter{LinkIndex: o.LinkIndex}).Match(r))
		},
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.Route, error] {
			return b.Routes(ctx, core.RouteFilter{Family: r.family, LinkIndex: r.narrowestLink(), Table: r.options.Table})
		},
		sections:  []section{{family: core.IPv4}, {family: core.IPv6}},
		sectionOf: func(r *core.Route) int { return oneIf(r.Destination.Addr().Is6()) },
		newStore:  func() store[core.Route] { return new(packedRoutes) },
		identical: routestore.Equal,
		// The kernel makes routes such as fe80::/64 for each link.
		succeeds: func(old, now *core.Route) bool {
			return old.Protocol != core.ProtocolKernel && now.Protocol != core.ProtocolKernel || old.LinkIndex == now.LinkIndex
		},
	}
}

func ruleSource() source[core.Rule] {
	return source[core.Rule]{
		inNotice: func(n *backend.Notice) *core.Rule { return n.Rule },
		selects: func(o *core.WatchOptions, r *core.Rule) bool {
			return (&core.RuleFilter{Family: o.Family, Table: o.Table}).Match(r)
		},
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.Rule, error] {
			return ifOffered(b, func(b backend.Rules) iter.Seq2[core.Rule, error] {
				return b.Rules(ctx, core.RuleFilter{Family: r.family})
			})
		},
		sections:  []section{{family: core.IPv4}, {family: core.IPv6}},
		sectionOf: func(r *core.Rule) int { return oneIf(r.Family == core.IPv6) },
		compare: func(a, b *core.Rule) int {
			return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.Priority.Value, b.Priority.Value))
		},
	}
}

func forwardingSource() source[core.ForwardingEntry] {
	return source[core.ForwardingEntry]{
		inNotice: func(n *backend.Notice) *core.ForwardingEntry { return n.ForwardingEntry },
		selects: func(o *core.WatchOptions, e *core.ForwardingEntry) bool {
			return (o.Learned || e.State != core.ForwardingStateLearned) && (selectsLink(o, e.LinkIndex) || selectsLink(o, e.Master))
		},
		dump: func(ctx context.Context, b backend.Backend, r request) iter.Seq2[core.ForwardingEntry, error] {
			return ifOffered(b, func(b backend.ForwardingEntries) iter.Seq2[core.ForwardingEntry, error] {
				return b.ForwardingEntries(ctx, core.ForwardingFilter{LinkIndex: r.link})
			})
		},
		ownLink:  func(e *core.ForwardingEntry) int { return e.LinkIndex },
		outlives: func(e *core.ForwardingEntry, link int) bool { return link != e.LinkIndex && link != e.Master },
	}
}

// ifOffered lists a kind that a backend offers by implementing Lister.
func ifOffered[Lister any, T core.Row](b backend.Backend, list func(Lister) iter.Seq2[T, error]) iter.Seq2[T, error] {
	if lister, ok := b.(Lister); ok {
		return list(lister)
	}
	return func(yield func(T, error) bool) { yield(*new(T), errors.ErrUnsupported) }
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
