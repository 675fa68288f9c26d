package mirror

import (
	"context"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/tuning"
)

// scanEarly reads addresses and neighbours on another core while the links are read,
// on the guess that the host is quiet. Such a scan replays no notices and touches
// nothing but its own table. Its result is used only if no notice could have
// concerned it. stop ends the scans that were not waited for.
func (m *mirror) scanEarly(ctx context.Context) (stop func()) {
	if _, paged := m.backend.(backend.Pager); !paged || tuning.OneCore() {
		return func() {}
	}
	var scans []func(context.Context)
	if c := copyIn[core.Address](m); c != nil {
		scans = append(scans, c.prepareEarlyScan())
	}
	if c := copyIn[core.Neighbor](m); c != nil {
		scans = append(scans, c.prepareEarlyScan())
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for _, run := range scans {
			run(ctx)
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (c *copyOf[T]) prepareEarlyScan() (run func(context.Context)) {
	s, result := c.newScan([]int{everyLink}), make(chan *scan[T], 1)
	s.isEarly, c.early = true, result
	return func(ctx context.Context) {
		defer close(result)
		// An error will come again in the ordinary scan.
		complete, err := s.run(ctx)
		if complete && err == nil {
			result <- s
		}
	}
}

// adoptEarlyScan reports whether there was one, and the guess was right.
func (c *copyOf[T]) adoptEarlyScan(ctx context.Context) (bool, error) {
	if c.early == nil {
		return false, nil
	}
	s := <-c.early
	c.early = nil
	if s == nil {
		return false, nil
	}
	_, err := c.m.catchUpWithKernel(ctx)
	if err != nil || c.m.heard&c.causes() != 0 {
		return false, err
	}
	s.nameLateRows()
	c.kept.table, c.loaded = s.fresh.table, true
	return true, nil
}
