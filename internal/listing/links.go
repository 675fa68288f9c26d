package listing

import (
	"context"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/inplace"
)

// Links lists links.
func Links(ctx context.Context, b backend.Backend, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	return ScanLinks(ctx, b, filter).Seq()
}

// ScanLinks is Links in place. A link whose parent or master comes later in the
// dump is held back until then, which costs no request and names it as of one moment.
func ScanLinks(ctx context.Context, b backend.Backend, filter core.LinkFilter) inplace.Stream[core.Link] {
	everyLink := filter == core.LinkFilter{With: filter.With}
	return func(visit func(*core.Link) bool) error {
		q := linkQueue{namer: newNamer(b), visit: visit}
		err := scannerOf(b).ScanLinks(ctx, filter)(func(link *core.Link) bool {
			q.learn(link)
			q.release(ctx, false)
			switch {
			case q.stopped || !everyLink && !filter.Match(link):
			case q.held.Len() == 0 && q.nameKnownRelatives(link):
				q.stopped = !visit(link)
			default:
				q.held.Add(link)
			}
			return !q.stopped
		})
		q.release(ctx, true)
		if q.stopped {
			return q.err
		}
		return err
	}
}

// linkQueue holds the links that wait for a relative's name, and those after them.
type linkQueue struct {
	*namer
	held    blocks.Queue[core.Link]
	visit   func(*core.Link) bool
	stopped bool
	err     error
}

// release passes on the links whose turn has come. At the end it asks for the
// names that the dump has not brought.
func (q *linkQueue) release(ctx context.Context, atEnd bool) {
	for !q.stopped && q.held.Len() > 0 {
		link := q.held.At(0)
		if !q.nameKnownRelatives(link) {
			if !atEnd {
				return
			}
			q.err = q.nameRelatives(ctx, link)
		}
		q.stopped = q.err != nil || !q.visit(link)
		q.held.DropFirst()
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

// nameKnownRelatives reports whether it could name them without a request.
func (n *namer) nameKnownRelatives(l *core.Link) bool {
	if parent := localParent(l); parent != 0 {
		if !n.recall(parent) {
			return false
		}
		l.ParentName, l.ParentDown = n.last.Name, n.last.Name != "" && !n.last.Up
	}
	if l.Master != 0 && l.MasterName == "" {
		if !n.recall(l.Master) {
			return false
		}
		l.MasterName = n.last.Name
	}
	return true
}

// recall makes the link the last one, if it is known.
func (n *namer) recall(index int) bool {
	if index == n.last.Index {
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
