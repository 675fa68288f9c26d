// Package tunnel is the routing half of a VPN client: it sends all IPv4 traffic
// into a link, except the client's own packets, which carry a mark.
package tunnel

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// Routing is the routes and rules of one tunnel.
type Routing struct {
	Host *ifkit.Host
	// Link is the index of the tunnel, which must be up.
	Link        int
	Table, Mark uint32
}

func (r *Routing) route() core.Route {
	return core.Route{Destination: netip.MustParsePrefix("0.0.0.0/0"), Table: r.Table, NextHop: core.NextHop{LinkIndex: r.Link}}
}

func (r *Routing) rules() []core.Rule {
	return []core.Rule{
		// The local networks stay reachable: only the main table's default route is passed over.
		{Family: core.IPv4, Priority: core.Some[uint32](5200), Table: r.Host.MainTable(), SuppressPrefixLength: core.Some[uint32](0)},
		{Family: core.IPv4, Priority: core.Some[uint32](5210), Table: r.Table, Invert: true, Mark: core.Some(r.Mark)},
	}
}

// Up may be called again, as after a crash.
func (r *Routing) Up(ctx context.Context) error {
	changes := []core.Change{core.PutRoute{Mode: core.Replace, Route: r.route(), InferScope: true}}
	for _, rule := range r.rules() {
		changes = append(changes, core.AddRule{Rule: rule})
	}
	return allBut(fs.ErrExist, r.Host.ApplyAll(ctx, changes...))
}

// Down removes whatever is left of the tunnel's routing.
func (r *Routing) Down(ctx context.Context) error {
	var changes []core.Change
	for _, rule := range slices.Backward(r.rules()) {
		changes = append(changes, core.DeleteRule{Rule: rule})
	}
	return allBut(fs.ErrNotExist, r.Host.ApplyAll(ctx, append(changes, core.DeleteRoute{Route: r.route()})...))
}

func allBut(harmless error, failures []*core.ChangeError) (err error) {
	for _, failure := range failures {
		if !errors.Is(failure, harmless) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// Uplink is where the client's own packets leave. The zero value is nowhere.
type Uplink struct {
	Link    string
	Gateway netip.Addr
}

// Uplinks yields the uplink, and then each new one, so that the client can
// connect again. The watch holds only default routes, however large the tables.
func (r *Routing) Uplinks(ctx context.Context) iter.Seq2[Uplink, error] {
	options := core.WatchOptions{Objects: core.RouteObjects, Family: core.IPv4, Table: core.Some(r.Host.MainTable()), DefaultRoutes: true}
	return func(yield func(Uplink, error) bool) {
		var last core.Optional[Uplink]
		for event, err := range r.Host.Watch(ctx, options) {
			if err == nil && event.Type == core.EventPresent {
				continue
			}
			var uplink Uplink
			if err == nil {
				uplink, err = r.uplink(ctx)
			}
			if err != nil {
				yield(Uplink{}, err)
				return
			}
			if last != core.Some(uplink) && !yield(uplink, nil) {
				return
			}
			last = core.Some(uplink)
		}
	}
}

// uplink lets the kernel choose among the default routes.
func (r *Routing) uplink(ctx context.Context) (Uplink, error) {
	route, err := r.Host.RouteTo(ctx, core.RouteQuery{Destination: netip.MustParseAddr("203.0.113.1"), Mark: r.Mark})
	if errors.Is(err, fs.ErrNotExist) {
		return Uplink{}, nil
	}
	return Uplink{route.LinkName, route.Gateway}, err
}
