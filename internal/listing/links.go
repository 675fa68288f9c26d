package listing

import (
	"cmp"
	"context"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Links lists links. A link whose parent or master comes later in the dump is
// held back until then, which costs no request and names it as of one moment.
func Links(ctx context.Context, b backend.Backend, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return func(yield func(core.Link, error) bool) {
		names := newNamer(b)
		var held linkQueue
		release := func(all bool) bool {
			for link := held.first(); link != nil && (all || names.knowsRelatives(link)); link = held.first() {
				if err := names.nameRelatives(ctx, link); err != nil {
					yield(core.Link{}, err)
					return false
				}
				if !yield(*link, nil) {
					return false
				}
				held.dropFirst()
			}
			return true
		}
		for link, err := range b.Links(ctx, filter) {
			if err != nil {
				if release(true) {
					yield(core.Link{}, err)
				}
				return
			}
			names.names.Put(link.Ref())
			if filter.Match(&link) {
				held.add(&link)
			}
			if !release(false) {
				return
			}
		}
		release(true)
	}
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

// linkQueue is first in, first out. It grows by blocks, since a bridge made
// last holds back every link, and one growing slice would double the memory.
type linkQueue struct {
	blocks [][]core.Link
	head   int
}

func (q *linkQueue) add(l *core.Link) {
	const blockLen = 128
	switch {
	case len(q.blocks) == 0:
		q.blocks = append(q.blocks, nil)
	case len(q.blocks[len(q.blocks)-1]) == blockLen:
		q.blocks = append(q.blocks, make([]core.Link, 0, blockLen))
	}
	last := &q.blocks[len(q.blocks)-1]
	*last = append(*last, *l)
}

func (q *linkQueue) first() *core.Link {
	if len(q.blocks) == 0 || q.head == len(q.blocks[0]) {
		return nil
	}
	return &q.blocks[0][q.head]
}

func (q *linkQueue) dropFirst() {
	if q.head++; q.head < len(q.blocks[0]) {
		return
	}
	q.head = 0
	if len(q.blocks) == 1 {
		q.blocks[0] = q.blocks[0][:0]
	} else {
		q.blocks[0], q.blocks = nil, q.blocks[1:]
	}
}

// JoinedLinks lists links with their addresses.
func JoinedLinks(ctx context.Context, b backend.Backend, links core.LinkFilter, addresses core.AddressFilter) iter.Seq2[core.JoinedLink, error] {
	return func(yield func(core.JoinedLink, error) bool) {
		linkRows, addresses := Links(ctx, b, links), addresses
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
			return refine(b, b.Addresses(ctx, addresses), func(_ *namer, a *core.Address) (bool, error) {
				return addresses.Match(a), nil
			})
		})(yield)
	}
}

func first(links iter.Seq2[core.Link, error]) (core.Link, bool, error) {
	for link, err := range links {
		return link, err == nil, err
	}
	return core.Link{}, false, nil
}
