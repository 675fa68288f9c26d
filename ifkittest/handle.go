package ifkittest

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/ifkit/ifkit/backend_linux/behavior"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// handle is a namespace as a backend.
type handle struct {
	ns     *namespace
	closed atomic.Bool
}

func (*handle) System() core.System { return core.Linux }

func (*handle) Behavior() *backend.Behavior { return &behavior.Kernel }

func (*handle) MainTable() uint32 { return mainTable }

func (h *handle) Close() error {
	h.closed.Store(true)
	return nil
}

// locked calls f with the machine to itself, unless the caller or the handle has ended.
func (h *handle) locked(ctx context.Context, f func(*namespace) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if h.closed.Load() {
		return fs.ErrClosed
	}
	h.ns.machine.mutex.Lock()
	defer h.ns.machine.mutex.Unlock()
	return f(h.ns)
}

// list yields the rows as of one moment, each as show returns it.
func list[T core.Row](ctx context.Context, h *handle, read func() []*T, show func(*T) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var rows []*T
		err := h.locked(ctx, func(*namespace) error {
			rows = read()
			return nil
		})
		if err != nil {
			yield(*new(T), &core.Error{Op: "list", Err: err})
			return
		}
		for _, r := range rows {
			if !yield(show(r), nil) {
				return
			}
		}
	}
}

func (h *handle) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return list(ctx, h, h.ns.sortedLinks, func(l *core.Link) core.Link { return withParts(l, filter.With) })
}

// withParts withholds what was not asked for, so that a test notices a missing With.
func withParts(stored *core.Link, with core.LinkParts) core.Link {
	l := copyOf(stored)
	l.AltNames, l.Details.VLANs = slices.Clone(l.AltNames), slices.Clone(l.Details.VLANs)
	has := func(parts core.LinkParts) bool { return with&parts == parts }
	counters := func(stats *core.LinkStats, parts core.LinkParts) *core.LinkStats {
		if !has(parts) {
			return nil
		}
		return new(*cmp.Or(stats, new(core.LinkStats)))
	}
	l.Stats = counters(l.Stats, core.WithStats)
	l.IPv6Stats = counters(l.IPv6Stats, core.WithStats|core.WithDetails|core.WithIPv6Stats)
	if !has(core.WithBridgeVLANs) {
		l.Details.VLANs = nil
	}
	if !has(core.WithDetails) {
		l.Details = nil
	}
	if !has(core.WithNamespaceNames) {
		l.ParentNamespace = ""
	}
	if !has(core.WithVirtualFunctions) {
		l.VirtualFunctions = 0
	}
	return l
}

func (h *handle) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return list(ctx, h, h.ns.sortedAddresses, func(stored *core.Address) core.Address {
		a := *stored
		if filter.With&core.WithListOrder == 0 {
			a.ListOrder = 0
		}
		return a
	})
}

func (h *handle) Neighbors(ctx context.Context, _ core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return list(ctx, h, h.ns.neighbors.all, copyOf)
}

func (h *handle) Routes(ctx context.Context, _ core.RouteFilter) iter.Seq2[core.Route, error] {
	return list(ctx, h, h.ns.sortedRoutes, copyOf)
}

func (h *handle) Rules(ctx context.Context, _ core.RuleFilter) iter.Seq2[core.Rule, error] {
	return list(ctx, h, h.ns.sortedRules, copyOf)
}

func (h *handle) NextHopObjects(ctx context.Context, _ core.NextHopObjectFilter) iter.Seq2[core.NextHopObject, error] {
	return list(ctx, h, h.ns.nextHops.all, copyOf)
}

func (h *handle) ForwardingEntries(ctx context.Context, _ core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	return list(ctx, h, h.ns.entries.all, copyOf)
}

func (h *handle) Stacks(ctx context.Context) iter.Seq2[core.Stack, error] {
	return list(ctx, h, h.ns.stacks.all, copyOf)
}

func (h *handle) NameSource() core.NameSource {
	find := func(ctx context.Context, index func() int) (ref core.LinkRef, err error) {
		err = h.locked(ctx, func(ns *namespace) error {
			link := ns.link(index())
			if link == nil {
				return errNoDevice
			}
			ref = link.Ref()
			return nil
		})
		return ref, err
	}
	return core.NameSource{
		ByIndex: func(ctx context.Context, index int) (core.LinkRef, error) {
			return find(ctx, func() int { return index })
		},
		ByName: func(ctx context.Context, name string) (core.LinkRef, error) {
			return find(ctx, func() int { return h.ns.indexes[name] })
		},
		All: func(ctx context.Context) iter.Seq2[core.LinkRef, error] {
			return func(yield func(core.LinkRef, error) bool) {
				for link, err := range list(ctx, h, h.ns.sortedLinks, func(l *core.Link) core.Link { return *l }) {
					if !yield(link.Ref(), err) {
						return
					}
				}
			}
		},
	}
}

// RouteTo leaves the lookup to the snapshot's, which is held to the kernel's answers.
func (h *handle) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	s := &core.Snapshot{
		System: core.Linux, MainTable: mainTable, Consistent: true,
		Contents: core.Contents{Objects: core.AllObjects, With: core.WithDetails, Revision: setting.Revision},
	}
	err := h.locked(ctx, func(ns *namespace) error {
		s.Links, s.Addresses, s.Routes = values(ns.sortedLinks()), values(ns.sortedAddresses()), values(ns.sortedRoutes())
		s.Rules, s.NextHopObjects, s.Stacks = values(ns.sortedRules()), values(ns.nextHops.all()), values(ns.stacks.all())
		return nil
	})
	if err != nil {
		return core.Route{}, err
	}
	return snapshot.New(s, nil, behavior.Kernel).RouteTo(ctx, query)
}

func values[T core.Row](rows []*T) []T {
	copies := make([]T, len(rows))
	for i, r := range rows {
		copies[i] = *r
	}
	return copies
}

func (h *handle) NeighborTables(ctx context.Context) ([]core.NeighborTable, error) {
	const limit = 1024 // the default of gc_thresh3
	tables := []core.NeighborTable{{Family: core.IPv4, Limit: core.Some(limit)}, {Family: core.IPv6, Limit: core.Some(limit)}}
	for n, err := range h.Neighbors(ctx, core.NeighborFilter{}) {
		if err != nil {
			return nil, err
		}
		for i := range tables {
			if tables[i].Family == core.FamilyOf(n.Addr) && n.Flags&core.NeighborProxy == 0 {
				tables[i].Entries++
			}
		}
	}
	return tables, nil
}

func (h *handle) NamespaceID(ctx context.Context, path string) (id core.Optional[int32], err error) {
	err = h.locked(ctx, func(ns *namespace) error {
		other := ns.machine.namespaces[path]
		if other == nil {
			return &core.Error{Op: "identify namespace", Object: path, Err: fs.ErrNotExist}
		}
		if slices.ContainsFunc(ns.links.all(), func(l *core.Link) bool { return l.ParentNamespaceID == core.Some(other.id) }) {
			id = core.Some(other.id)
		}
		return nil
	})
	return id, err
}

func (h *handle) Apply(ctx context.Context, changes []core.Change, keepGoing bool) (failed []*core.ChangeError) {
	for position, change := range changes {
		var intercept func(core.Change) error
		err := h.locked(ctx, func(ns *namespace) error {
			intercept = ns.machine.intercept
			return nil
		})
		if intercept != nil {
			err = intercept(change)
		}
		if err == nil {
			err = h.locked(ctx, func(ns *namespace) error { return ns.apply(change) })
		}
		if err == nil {
			continue
		}
		refused, _ := errors.AsType[refusal](err)
		failed = append(failed, &core.ChangeError{Position: position, Err: &core.Error{Op: change.String(), Reason: refused.reason, Err: err}})
		if !keepGoing {
			break
		}
	}
	return failed
}
