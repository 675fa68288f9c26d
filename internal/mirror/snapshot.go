package mirror

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"reflect"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// maxAttempts is how often to read everything before making do with less.
const maxAttempts = 3

// Taken is a snapshot whose rows are still as the mirror holds them, which for
// routes is a ninth of their size. It is not safe for concurrent use.
type Taken struct {
	// Outline is the snapshot without the rows of any kind.
	Outline core.Snapshot
	mirror  *mirror
}

// Snapshot reads the host's state. No amount of change makes it fail.
func Snapshot(ctx context.Context, b backend.Backend, options core.SnapshotOptions) (*core.Snapshot, error) {
	taken, err := Take(ctx, b, options)
	if err != nil {
		return nil, err
	}
	return taken.Fill(core.AllObjects), nil
}

// Take is Snapshot for a caller that needs one row at a time.
func Take(ctx context.Context, b backend.Backend, options core.SnapshotOptions) (*Taken, error) {
	held := core.Contents{Objects: core.AllObjects, With: options.With, Revision: setting.Revision}
	stored, isStored := b.(snapshot.Backend)
	if isStored {
		const firstParts = core.WithBridgeVLANs - 1
		held = cmp.Or(stored.Snapshot.Contents, core.Contents{Objects: kind.Default, With: firstParts})
	}
	if partial, ok := b.(interface{ LackedParts() core.LinkParts }); ok {
		held.With &^= partial.LackedParts()
	}
	objects := cmp.Or(options.Objects, kind.Default)&held.Objects | core.LinkObjects
	m, err := open(ctx, b, core.WatchOptions{Objects: objects, With: options.With, Learned: true})
	if err != nil {
		return nil, err
	}
	defer m.inbox.close()
	defer m.scanEarly(ctx)()
	consistent, err := m.syncDespiteOverflows(ctx)
	if err != nil {
		return nil, err
	}
	s := core.Snapshot{
		System: b.System(), Taken: time.Now().Round(0), Consistent: consistent && m.refusal == nil, MainTable: b.MainTable(),
		Contents: core.Contents{Objects: objects & m.objects(), With: options.With & held.With, Revision: min(held.Revision, setting.Revision)},
	}
	if isStored {
		s.Taken, s.Consistent = stored.Snapshot.Taken, s.Consistent && stored.Snapshot.Consistent
	}
	if s.Contents.Has(core.NeighborObjects) {
		s.NeighborTables, err = b.NeighborTables(ctx)
		if err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
	}
	return &Taken{s, m}, nil
}

// syncDespiteOverflows makes its last attempt without notices, and so cannot call
// that one consistent.
func (m *mirror) syncDespiteOverflows(ctx context.Context) (consistent bool, err error) {
	for range maxAttempts {
		consistent, err = m.sync(ctx)
		if !errors.Is(err, backend.ErrOverflow) {
			return consistent, err
		}
	}
	m.inbox = new(inbox)
	_, err = m.sync(ctx)
	return false, err
}

// Fill returns the snapshot with the rows of some kinds. Its Contents are those of
// the Outline.
func (t *Taken) Fill(objects core.Objects) *core.Snapshot {
	s := t.Outline
	s.Links, s.Addresses, s.Neighbors, s.Routes = []core.Link{}, []core.Address{}, []core.Neighbor{}, []core.Route{}
	for _, c := range t.mirror.copies {
		if c.Object()&objects&s.Contents.Objects != 0 {
			c.fill(&s)
		}
	}
	return &s
}

// Count returns the number of rows of some kinds.
func (t *Taken) Count(objects core.Objects) (rows int) {
	for _, c := range t.mirror.copies {
		if c.Object()&objects&t.Outline.Contents.Objects != 0 {
			rows += c.count()
		}
	}
	return rows
}

// Rows lists one kind in order. A row lasts until the next, and must not be modified.
func Rows[T core.Row](t *Taken) iter.Seq[*T] {
	if c := copyIn[T](t.mirror); c != nil && t.Outline.Contents.Has(c.Object()) {
		return c.rows
	}
	return func(func(*T) bool) {}
}

// Values is Rows for a caller that treats all kinds alike. It returns nil for a kind
// that was not read.
func (t *Taken) Values(k kind.Any) iter.Seq[reflect.Value] {
	for _, c := range t.mirror.copies {
		if c.Object() == k.Object() && t.Outline.Contents.Has(k.Object()) {
			return c.values()
		}
	}
	return nil
}

// Undisturbed calls read, and reports whether the objects were left alone
// meanwhile, in which case plain listings are as good as a snapshot.
func Undisturbed(ctx context.Context, b backend.Backend, objects core.Objects, read func() error) (bool, error) {
	in, err := openInbox(ctx, b, cmp.Or(objects, kind.Default), new(core.WatchOptions))
	if err != nil {
		return false, err
	}
	defer in.close()
	in.setLimit(0) // any notice is an overflow
	err = read()
	if err == nil {
		err = in.awaitKernel(ctx)
	}
	if err == nil {
		_, _, err = in.take()
	}
	if errors.Is(err, core.ErrInterrupted) || errors.Is(err, backend.ErrOverflow) {
		return false, nil
	}
	return err == nil, err
}
