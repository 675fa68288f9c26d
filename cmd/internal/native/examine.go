package native

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/health"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/core"
)

// examine checks every place that the flags choose.
func (a *app) examine(ctx context.Context, limits health.Limits) (*health.Report, error) {
	report := new(health.Report)
	read := func(ctx context.Context, p place) (*health.Report, error) { return examinePlace(ctx, p, nil) }
	err := visitPlaces(ctx, a, read, func(visits []visit[*health.Report]) error {
		if a.live() {
			if err := a.awaitGateways(ctx, visits); err != nil {
				return err
			}
		}
		for _, v := range visits {
			report.Add(v.Label, v.result)
		}
		if len(visits) == 0 {
			return nil
		}
		return a.at(visits[0].Namespace, func(p place) error { return examineTables(ctx, p, report, limits) })
	})
	if unread, some := errors.AsType[*unreadError](err); some {
		report.CannotSee(unread.Error())
		err = nil
	}
	report.Conclude()
	return report, err
}

func examinePlace(ctx context.Context, p place, verdicts map[health.Gateway]health.Verdict) (*health.Report, error) {
	h := &health.Host{Paths: p.finder(), PolicyRouting: behaviorOf(p.host).PolicyRouting, Verdicts: verdicts}
	readLinks := func(parts core.LinkParts) (err error) {
		h.Links, err = collect(p, p.host.Links(ctx, core.LinkFilter{With: parts}))
		return err
	}
	err := readLinks(0)
	lostCarrier := func(l *core.Link) bool { return l.Flags&core.LinkUp != 0 && health.IsDown(l) }
	if err == nil && slices.ContainsFunc(h.Links, lostCarrier) { // the cause may be a link beneath it
		if parts := p.readable(ctx, behaviorOf(p.host).RelativesNeed); parts != 0 {
			err = readLinks(parts)
		}
	}
	if err != nil {
		return nil, err
	}
	h.Addresses, err = collect(p, p.host.Addresses(ctx, core.AddressFilter{With: core.WithBriefDetails}))
	if err := cmp.Or(p.unlessHeld(core.AddressObjects, err), p.unlessHeld(core.RouteObjects, nil)); err != nil {
		return nil, err
	}
	// A dead gateway's entry must not be missed, and this table changes most.
	neighbors, refusal := steadily(ctx, p, core.SnapshotOptions{Objects: core.NeighborObjects}, func(host *ifkit.Host) iter.Seq2[core.Neighbor, error] {
		return host.Neighbors(ctx, core.NeighborFilter{})
	})
	h.Neighbors = neighbors
	if refusal != nil && !isRefusal(refusal) {
		return nil, refusal
	}
	report, err := health.Examine(ctx, h)
	if err == nil && refusal != nil {
		report.CannotSee("whether gateways answer, and whether neighbours claim an address: " + refusal.Error())
	}
	return report, err
}

// awaitGateways waits for the resolutions that are under way, in all places at
// once, and then checks those places again.
func (a *app) awaitGateways(ctx context.Context, visits []visit[*health.Report]) error {
	pending := map[*visit[*health.Report]]*health.Resolutions{}
	for i := range visits {
		if resolving := visits[i].result.Resolving; len(resolving) > 0 {
			pending[&visits[i]] = health.NewResolutions(resolving)
		}
	}
	for start := time.Now(); len(pending) > 0; {
		if err := sleep(ctx, health.PollInterval); err != nil {
			return err
		}
		for v, resolutions := range pending {
			err := a.at(v.Namespace, func(p place) error {
				err := resolutions.Read(ctx, p.host, time.Since(start))
				if err == nil && (resolutions.Done() || time.Since(start) > health.Patience) {
					delete(pending, v)
					v.result, err = examinePlace(ctx, p, resolutions.Verdicts)
				}
				return err
			})
			if errors.Is(err, namespaces.ErrGone) {
				delete(pending, v)
				v.result = new(health.Report)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// examineTables counts the entries of the other namespaces only if the place's
// own do not rule a full table out.
func examineTables(ctx context.Context, p place, report *health.Report, limits health.Limits) error {
	read, err := p.host.NeighborTables(ctx)
	if isRefusal(err) {
		return nil
	}
	if err != nil {
		return err
	}
	count := func(tables health.Tables, host *ifkit.Host) {
		for n, err := range host.Neighbors(ctx, core.NeighborFilter{}) {
			if err == nil { // what cannot be read stays in doubt
				tables.Count(&n)
			}
		}
	}
	tables := health.NewTables(read)
	count(tables, p.host)
	if p.app.live() && limits.MayBeReached(tables) {
		everywhere := health.NewTables(read)
		all, _ := namespaces.All()
		for _, namespace := range all {
			if host, err := namespace.Open(); err == nil {
				count(everywhere, host)
				_ = host.Close() // it was only read
			}
		}
		tables.Narrow(everywhere)
	}
	report.AddTables(tables, limits)
	return nil
}
