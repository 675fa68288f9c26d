//go:build linux

package linux

import (
	"context"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// planRouting plans the changes of routes, rules, next-hop objects, forwarding
// entries and stacks.
func (p *planner) planRouting(change core.Change) (plan, error) {
	switch c := change.(type) {
	case core.PutRoute:
		return single(putRoute(&c))
	case core.DeleteRoute:
		return single(deleteRoute(c.Route))
	case core.AddRule:
		return single(addRule(&c))
	case core.DeleteRule:
		r := &request{kind: unix.RTM_DELRULE}
		return single(r, wire.AddRule(&r.body, &c.Rule))
	case core.PutNextHopObject:
		r := &request{kind: unix.RTM_NEWNEXTHOP, flags: putFlags(c.Mode)}
		return single(r, wire.AddNextHopObject(&r.body, &c.Object))
	case core.DeleteNextHopObject:
		r := &request{kind: unix.RTM_DELNEXTHOP}
		wire.AddNextHopFilter(&r.body, core.NextHopObjectFilter{ID: c.ID})
		return single(r, nil)
	case core.PutForwardingEntry:
		return p.planForwardingEntry(unix.RTM_NEWNEIGH, putFlags(c.Mode), &c.Entry)
	case core.DeleteForwardingEntry:
		return p.planForwardingEntry(unix.RTM_DELNEIGH, 0, &c.Entry)
	case core.SetStack:
		return plan{steps: func(context.Context) error { return p.backend.setStack(c) }}, nil
	}
	return plan{}, errOtherChange
}

// routeRequest is a request with room for the usual route, in one allocation.
func routeRequest(kind, flags uint16) *request {
	whole := new(struct {
		request
		room [96]byte
	})
	whole.request = request{kind: kind, flags: flags, body: whole.room[:0]}
	return &whole.request
}

func putRoute(c *core.PutRoute) (*request, error) {
	r := routeRequest(unix.RTM_NEWROUTE, putFlags(c.Mode))
	return r, wire.AddNewRoute(&r.body, &c.Route)
}

func deleteRoute(route core.Route) (*request, error) {
	r := routeRequest(unix.RTM_DELROUTE, 0)
	return r, wire.AddDeletedRoute(&r.body, &route)
}
