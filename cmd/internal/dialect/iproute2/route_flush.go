package iproute2

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"syscall"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/nexthop"
)

func parseRouteFlush(a *args) (plan, error) {
	if !a.more() {
		return plan{}, failf(statusFailed, "\"ip route flush\" requires arguments.\n")
	}
	sel := parseRouteSelector(a)
	return a.done(plan{run: sel.flush})
}

// flush goes in rounds, since a dump may skip a route while others are deleted,
// and a daemon may add more.
func (sel *routeSelector) flush(s *session) error {
	const patience = 30 * time.Second
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	if err := sel.resolve(s, host); err != nil {
		return err
	}
	defer s.print.AsText()()
	for round, start := 0, time.Now(); ; round++ {
		count, err := sel.deleteSelected(s, host)
		switch {
		case err != nil || count == 0 && s.stats == 0:
			return err
		case count == 0 && round == 0:
			s.out.Str("Nothing to flush.\n")
			return nil
		case count == 0:
			fmt.Fprintf(s.out, "*** Flush is complete after %d %s ***\n", round, "rounds"[:min(4+round, 6)])
			return nil
		case time.Since(start) > patience:
			fmt.Fprintf(s.out, "\n*** Flush not completed after %d seconds, %d entries remain ***\n", time.Since(start)/time.Second, count)
			return failf(statusFailed, "")
		case s.stats > 0:
			fmt.Fprintf(s.out, "\n*** Round %d, deleting %d entries ***\n", round+1, count)
		}
	}
}

// deleteSelected is one round. It deletes while it reads, so that a full table
// need not fit in memory.
func (sel *routeSelector) deleteSelected(s *session, host *ifkit.Host) (count int, err error) {
	if sel.filter.OtherFamilies && s.env.CanHandOver() {
		// MPLS and multicast routes come last, when it would be too late.
		if err := sel.refuseOtherFamilies(s, host); err != nil {
			return 0, err
		}
	}
	style, deleter := sel.style(host.MainTable()), routeDeleter{session: s}
	var route core.Route // outside the loop, as it escapes
	for route, err = range host.Routes(s.ctx, sel.filter) {
		if errors.Is(err, core.ErrInterrupted) {
			break // by these very deletions; the next round finds the rest
		} else if err != nil {
			return 0, s.routeDumpError(err, "Flush")
		}
		if !sel.match(&route) || isLastResort(&route) {
			continue
		}
		if !route.Destination.IsValid() {
			s.env.Omit(route.Omitted)
			continue
		}
		count++
		if s.stats > 1 {
			if err := s.printRoute(&route, &style); err != nil {
				return 0, err
			}
		}
		if err := deleter.add(&route); err != nil {
			return 0, err
		}
	}
	return count, deleter.finish(count)
}

func (sel *routeSelector) refuseOtherFamilies(s *session, host *ifkit.Host) error {
	for route, err := range host.Routes(s.ctx, sel.filter) {
		if err != nil {
			return err
		}
		if !route.Destination.IsValid() {
			return cli.NotNative("flush")
		}
	}
	return nil
}

// isLastResort is true of the IPv6 route that older kernels list for "no route".
func isLastResort(r *core.Route) bool {
	return r.Type == core.RouteUnreachable && r.Metric.Value == math.MaxUint32 && r.Destination.Bits() == 0 && r.Destination.Addr().Is6()
}

// routeDeleter deletes the routes of one round, many to a system call.
type routeDeleter struct {
	*session
	changes []core.Change
	// gone counts the routes that the kernel did not find.
	gone    int
	refused error
}

func (d *routeDeleter) add(r *core.Route) error {
	// ip sends a route back as it was listed, and the kernel refuses one that
	// has both a next-hop object and that object's hops.
	if r.ID != 0 && r.Weight == 0 && !nexthop.IsBare(r) {
		if d.env.CanHandOver() {
			return cli.NotNative("flush")
		}
		d.refused = syscall.EINVAL
		return nil
	}
	d.changes = append(d.changes, core.DeleteRoute{Route: *r})
	if len(d.changes) < mostGathered {
		return d.out.EndRow()
	}
	return d.send()
}

func (d *routeDeleter) send() error {
	if len(d.changes) > 0 {
		for _, failure := range d.env.ApplyAll(d.ctx, d.changes...) {
			if _, byKernel := errors.AsType[syscall.Errno](failure); !byKernel {
				return failure
			}
			if errors.Is(failure, fs.ErrNotExist) {
				d.gone++
			} else if d.refused == nil {
				d.refused = failure
			}
		}
	}
	d.changes = d.changes[:0]
	if d.refused != nil {
		return failf(statusRefused, "Failed to send flush request: %s\n", cli.Strerror(d.refused))
	}
	return nil
}

// finish fails if none of the round's routes could be found, as another round
// would go the same way.
func (d *routeDeleter) finish(count int) error {
	err := d.send()
	if err == nil && count > 0 && d.gone == count {
		return failf(statusRefused, "Failed to send flush request: %s\n", cli.Strerror(syscall.ESRCH))
	}
	return err
}
