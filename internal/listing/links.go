package listing

import (
	"cmp"
	"context"
	"iter"
	"sync/atomic"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/hint"
)

// Links lists links. A link whose parent or master comes later in the dump is
// held back until then, which costs no request and names it as of one moment.
func Links(ctx context.Context, b backend.Backend, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return func(yield func(core.Link, error) bool) {
		names := newNamer(b)
		var held blocks.Queue[core.Link]
		pass := func(link *core.Link) bool {
			if err := names.nameRelatives(ctx, link); err != nil {
				yield(core.Link{}, err)
				return false
			}
			return yield(*link, nil)
		}
		release := func(all bool) bool {
			for held.Len() > 0 && (all || names.knowsRelatives(held.At(0))) {
				if !pass(held.At(0)) {
					return false
				}
				held.DropFirst()
			}
			return true
		}
		var link core.Link // outside the loop, as it escapes through pass
		var err error
		for link, err = range b.Links(ctx, filter) {
			if err != nil {
				if release(true) {
					yield(core.Link{}, err)
				}
				return
			}
			names.learn(&link)
			if held.Len() > 0 && !release(false) {
				return
			}
			switch {
			case !filter.Match(&link):
			case held.Len() > 0 || !names.knowsRelatives(&link):
				held.Add(&link)
			case !pass(&link):
				return
			}
		}
		release(true)
	}
}

// learn keeps the link at hand, as it is often the relative of one that waits.
func (n *namer) learn(l *core.Link) {
	n.last = l.Ref()
	n.names.Put(n.last)
}

// localParent is the index of the link's parent in its own namespace, or 0.
func localParent(l *core.Link) int {
	if l.ParentNamespaceID.Valid {
		return 0
	}
	return l.Parent.Value
}

func (n *namer) knowsRelatives(l *core.Link) bool {
	return n.knows(localParent(l)) && n.knows(l.Master)
}

func (n *namer) knows(index int) bool {
	if index == 0 || index == n.last.Index {
		return true
	}
	ref, ok := n.names.Cached(index)
	if ok {
		n.last = ref
	}
	return ok
}

func (n *namer) nameRelatives(ctx context.Context, l *core.Link) error {
	if parent := localParent(l); parent != 0 {
		ref, err := n.ref(ctx, parent)
		if err != nil {
			return err
		}
		l.ParentName, l.ParentDown = ref.Name, ref.Name != "" && !ref.Up
	}
	return n.name(ctx, l.Master, &l.MasterName)
}

// JoinedLinks lists links with their addresses.
func JoinedLinks(ctx context.Context, b backend.Backend, links core.LinkFilter, addresses core.AddressFilter) iter.Seq2[core.JoinedLink, error] {
	return func(yield func(core.JoinedLink, error) bool) {
		// While the addresses are read, links can only be read on the second core.
		var addressesDone atomic.Bool
		addresses := addresses
		linkRows := func(yield func(core.Link, error) bool) {
			if addressesDone.Load() {
				Links(ctx, b, links)(yield)
			} else {
				Links(hint.WithoutReadAhead(ctx), b, links)(yield)
			}
		}
		if links.Index != 0 {
			addresses.LinkIndex = cmp.Or(addresses.LinkIndex, links.Index)
		} else if links.Name != "" {
			// The kernel filters addresses by index, so the link comes first.
			link, found, err := first(linkRows)
			if err != nil {
				yield(core.JoinedLink{}, err)
			}
			if !found {
				return
			}
			addresses.LinkIndex = cmp.Or(addresses.LinkIndex, link.Index)
			linkRows = func(yield func(core.Link, error) bool) { yield(link, nil) }
		}
		core.Join(ctx, linkRows, func(ctx context.Context) iter.Seq2[core.Address, error] {
			return func(yield func(core.Address, error) bool) {
				defer addressesDone.Store(true)
				b.Addresses(hint.WithoutReadAhead(ctx), addresses)(func(a core.Address, err error) bool {
					return err == nil && !addresses.Match(&a) || yield(a, err)
				})
			}
		})(yield)
	}
}

func first(links iter.Seq2[core.Link, error]) (core.Link, bool, error) {
	for link, err := range links {
		return link, err == nil, err
	}
	return core.Link{}, false, nil
}
