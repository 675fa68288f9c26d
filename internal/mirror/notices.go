package mirror

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// catchUp applies the waiting notices, and returns the kinds that they were about.
// After backend.ErrOverflow everything is stale.
func (m *mirror) catchUp() (about core.Objects, err error) {
	notices, about, err := m.inbox.take()
	if err != nil {
		m.markStale(core.AllObjects, everyLink, backend.Unreliable)
		m.heard = core.AllObjects
		return 0, err
	}
	for i := range notices {
		about |= m.objectsOf(&notices[i])
	}
	m.heard |= about
	for _, c := range m.copies {
		c.beforeNotices(about)
	}
	for i := range notices {
		m.apply(&notices[i])
		notices[i] = backend.Notice{} // frees its row
	}
	return about, nil
}

// catchUpWithKernel is catchUp that includes a change which the kernel has only begun.
func (m *mirror) catchUpWithKernel(ctx context.Context) (about core.Objects, err error) {
	if err := m.inbox.awaitKernel(ctx); err != nil {
		return 0, err
	}
	return m.catchUp()
}

func (m *mirror) objectsOf(n *backend.Notice) core.Objects {
	switch {
	case n.Action == backend.Reread:
		return n.Objects
	case n.Action == backend.Amend:
		return core.LinkObjects
	case n.Address != nil: // which may bear on routes while no address is held
		return core.AddressObjects
	}
	for _, c := range m.copies {
		if c.isAbout(n) {
			return c.Object()
		}
	}
	return 0
}

func (m *mirror) apply(n *backend.Notice) {
	if m.overhear != nil {
		m.overhear(n)
	}
	switch n.Action {
	case backend.Reread:
		for _, c := range m.copies {
			if n.Objects&c.Object() != 0 {
				c.status().stale.add(n.LinkIndex, backend.Outdated)
				c.status().hinted = true
			}
		}
	case backend.Amend:
		m.amendLink(n)
	default:
		for _, c := range m.copies {
			c.applyNotice(n)
		}
	}
	if n.Address != nil {
		for _, c := range m.copies {
			c.afterAddress(n.Action, n.Address)
		}
	}
}

func (m *mirror) amendLink(n *backend.Notice) {
	links := copyIn[core.Link](m)
	n.Link = &core.Link{Index: n.LinkIndex} // which tells the copy what the notice is about
	links.notice = n
	links.eachView(func(v *view[core.Link]) {
		if id := v.Find(n.Link); id != noRow {
			amended := *v.row(id)
			n.Edit(&amended)
			v.Set(id, &amended)
		}
	})
	links.notice = nil
}

// afterStoring makes the consequences of a new or changed row, which is a *T.
func (m *mirror) afterStoring(old, now any) {
	switch now := now.(type) {
	case *core.Link:
		old, _ := old.(*core.Link)
		m.links[now.Index] = now
		for _, c := range m.copies {
			c.afterLink(old, now)
		}
	case *core.NextHopObject:
		old, _ := old.(*core.NextHopObject)
		for _, c := range m.copies {
			c.afterNextHopObject(old, now)
		}
	}
}

// beforeRemoval removes the rows that depend on one that is going, which is a *T.
// They go first, so that no event refers to a row that is not there.
func (m *mirror) beforeRemoval(old any) {
	switch old := old.(type) {
	case *core.Link:
		for _, c := range slices.Backward(m.copies) {
			c.afterLink(old, nil)
		}
		delete(m.links, old.Index)
		for _, c := range m.copies {
			delete(c.status().stale, old.Index)
		}
	case *core.NextHopObject:
		for _, c := range m.copies {
			c.afterNextHopObject(old, nil)
		}
	}
}
