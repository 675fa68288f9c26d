package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"syscall"

	"github.com/ifkit/ifkit/core"
)

// RouteTo returns the table's entry that the kernel would use, or the error
// that it would give. docs/routing-lookup.md says what is taken into account.
func (b Backend) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	if err := ctx.Err(); err != nil {
		return core.Route{}, err
	}
	l := lookup{index: b.indexed(), RouteQuery: query, policy: b.Kernel.PolicyRouting}
	route, err := l.run()
	if l.unknown != "" {
		err = refusal{errors.ErrUnsupported, "the snapshot cannot decide: " + l.unknown}
	}
	if err != nil {
		reason := ""
		if refused, ok := errors.AsType[refusal](err); ok {
			reason = refused.reason
		}
		return core.Route{}, &core.Error{Op: "find route to", Object: l.Destination.String(), Reason: reason, Err: err}
	}
	return route, nil
}

// refusal is the kernel's error for a query.
type refusal struct {
	cause  error
	reason string
}

func (r refusal) Error() string { return r.cause.Error() }
func (r refusal) Unwrap() error { return r.cause }

// Is lets a missing route and a missing link match as they do on a live host.
func (r refusal) Is(target error) bool {
	return target == fs.ErrNotExist && (r.cause == syscall.ENETUNREACH || r.cause == syscall.ENODEV)
}

var errNoRoute = refusal{syscall.ENETUNREACH, ""}

// lookup is one query.
type lookup struct {
	*index
	core.RouteQuery
	policy bool
	// vrf is the VRF that the packet is in, or nil.
	vrf *core.Link
	// unknown is set if the answer rests on something that the snapshot lacks.
	unknown string
}

func (l *lookup) run() (core.Route, error) {
	if err := l.takeZone(); err != nil {
		return core.Route{}, err
	}
	if !l.policy {
		return l.longestMatch(l.Table.Or(l.snapshot.MainTable))
	}
	for _, link := range [...]int{l.OutLink, l.InLink} {
		if link != 0 && l.links[link] == nil {
			return core.Route{}, refusal{syscall.ENODEV, ""}
		}
	}
	if l.Destination.Is4() {
		return l.ipv4()
	}
	return l.ipv6()
}

// takeZone turns the zone of the destination into OutLink.
func (l *lookup) takeZone() error {
	zone := l.Destination.Zone()
	l.Destination, l.Source = l.Destination.WithZone(""), l.Source.WithZone("")
	if zone == "" || l.OutLink != 0 {
		return nil
	}
	link := l.linkOfZone(zone)
	if link == nil {
		return refusal{syscall.ENODEV, "no link is named by the zone"}
	}
	l.OutLink = link.Index
	return nil
}

// longestMatch is the whole of FreeBSD's lookup. It answers with a reject route
// too, and goes by the link only for a destination that has a zone.
func (l *lookup) longestMatch(table uint32) (core.Route, error) {
	link := 0
	if l.Destination.Is6() && (l.Destination.IsLinkLocalUnicast() || l.Destination.IsLinkLocalMulticast()) {
		link = l.OutLink
	}
	for routes := range l.matches(link, table) {
		for i := range routes {
			if zone := zoneOf(&routes[i]); link == 0 || zone == 0 || zone == link {
				return routes[i], nil
			}
		}
	}
	return core.Route{}, errNoRoute
}

// rejection is the error of a route that drops its packets, or nil.
func rejection(r *core.Route) error {
	var cause syscall.Errno
	switch r.Type {
	case core.RouteBlackhole:
		cause = syscall.EINVAL
	case core.RouteUnreachable:
		cause = syscall.EHOSTUNREACH
	case core.RouteProhibit:
		cause = syscall.EACCES
	default:
		return nil
	}
	return refusal{cause, r.Type.String() + " " + r.Destination.String()}
}

// onLink is the route that the kernel makes up for a packet that it sends
// straight out of a link.
func (l *lookup) onLink(link *core.Link, routeType core.RouteType) (core.Route, error) {
	if l.Entry {
		return core.Route{}, refusal{syscall.EHOSTUNREACH, "no table's entry is used"}
	}
	return core.Route{
		Destination: netip.PrefixFrom(l.Destination, l.Destination.BitLen()), Table: l.snapshot.MainTable, Type: routeType,
		Protocol: core.ProtocolBoot, NextHop: core.NextHop{LinkIndex: link.Index, LinkName: link.Name},
	}, nil
}
