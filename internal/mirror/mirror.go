// Package mirror keeps a copy of a kernel's tables that stays right while they
// change. A snapshot is that copy once; a watch reports each change to it.
//
// It subscribes, dumps, and replays the notices that came meanwhile. What a
// kernel changes in silence it infers by the backend's Behavior where it can, and
// otherwise it marks the rows stale and reads them again. docs/mirror.md has more.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
)

type mirror struct {
	backend  backend.Backend
	behavior *backend.Behavior
	// options says which rows to hold, for a snapshot too.
	options core.WatchOptions
	inbox   *inbox
	// copies is in the order of the table of kinds, so links come first.
	copies []anyCopy
	// links has the rows of the first copy.
	links linkFinder
	// refusal is the error of the first kind that was asked for, and that the system
	// has but would not list.
	refusal error
	// heard is the kinds that any notice so far was about, or may have been.
	heard core.Objects

	// report is told of each change to a copy, and overhear of each notice, if set.
	report   func(core.Event)
	overhear func(*backend.Notice)
}

func open(ctx context.Context, b backend.Backend, options core.WatchOptions) (*mirror, error) {
	options.Objects = cmp.Or(options.Objects, kind.Default)
	m := &mirror{backend: b, behavior: b.Behavior(), options: options, links: linkFinder{}}
	held := options.Objects&^m.behavior.Lacks | core.LinkObjects
	for _, k := range slices.Backward(kind.All[:]) {
		if held&k.Object() == 0 {
			continue
		}
		c := newCopy(m, k)
		if c == nil {
			_, plural := k.Names()
			return nil, &core.Error{Op: "read " + plural, Reason: "the mirror has no source for this kind"}
		}
		if c.needsNextHopObjects() {
			held |= core.NextHopObjects
		}
		m.copies = slices.Insert(m.copies, 0, c)
	}
	var err error
	m.inbox, err = openInbox(ctx, b, held, &m.options)
	return m, err
}

// objects returns the kinds that the mirror holds.
func (m *mirror) objects() (objects core.Objects) {
	for _, c := range m.copies {
		objects |= c.Object()
	}
	return objects
}

func (m *mirror) markStale(objects core.Objects, link int, why backend.Staleness) {
	for _, c := range m.copies {
		if objects&c.Object() != 0 {
			c.status().stale.add(link, why)
		}
	}
}

// reread reads the rows of one kind that are at least so stale. A kind that
// cannot be listed at all leaves the mirror.
func (m *mirror) reread(ctx context.Context, c anyCopy, least backend.Staleness) error {
	status := c.status()
	if status.stale.worst() < least {
		return nil
	}
	if _, err := m.catchUp(); err != nil {
		return err
	}
	// A copy that is narrowed to one link is as cheap to read whole.
	narrowed := m.options.LinkIndex != 0 && c.Object()&heldWhole == 0
	links := status.stale.take(least, m.behavior.FiltersByLink&c.Object() != 0 && !narrowed)
	if len(links) == 0 {
		return nil
	}
	// The change that made the rows stale may still be under way.
	if err := m.inbox.awaitKernel(ctx); err != nil {
		return err
	}
	err := c.refresh(ctx, links)
	unsupported := errors.Is(err, errors.ErrUnsupported)
	if status.loaded || c.Object() == core.LinkObjects || !unsupported && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	m.copies = slices.DeleteFunc(slices.Clone(m.copies), func(other anyCopy) bool { return other == c })
	systemLacksIt := unsupported && c.Object()&kind.Default == 0
	if !systemLacksIt && m.options.Objects&c.Object() != 0 {
		m.refusal = cmp.Or(m.refusal, err)
	}
	return nil
}

// maxRounds bounds the readings of what changed during the last one.
const maxRounds = 6

// sync reads what is stale until the rows agree with each other, and reports
// whether it got there. On a busy host something is always outdated, so after two
// rounds only unreliable rows are read: the shorter a round, the less happens in it.
func (m *mirror) sync(ctx context.Context) (bool, error) {
	for round := range maxRounds {
		least := backend.Outdated
		if round >= 2 {
			least = backend.Unreliable
		}
		for _, c := range m.copies {
			if err := m.reread(ctx, c, least); err != nil {
				return false, err
			}
		}
		var worst backend.Staleness
		for _, c := range m.copies {
			worst = max(worst, c.status().stale.worst())
		}
		if worst == 0 || worst == backend.Outdated && round > 0 {
			return true, nil
		}
	}
	return false, nil
}
