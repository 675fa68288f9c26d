//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/inplace"
	"github.com/ifkit/ifkit/internal/nexthop"
)

// Routes implements backend.Backend.
func (b *Backend) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return b.ScanRoutes(ctx, filter).Seq()
}

// ScanRoutes implements listing.Scanner.
func (b *Backend) ScanRoutes(ctx context.Context, filter core.RouteFilter) inplace.Stream[core.Route] {
	r := &request{kind: unix.RTM_GETROUTE, flags: unix.NLM_F_DUMP}
	wire.AddRouteFilter(&r.body, &filter)
	decode := (*wire.Decoder).Route
	if filter.OtherFamilies {
		decode = (*wire.Decoder).AnyRoute
	}
	needHops := !filter.Verbatim || filter.LinkIndex != 0
	return func(visit func(*core.Route) bool) error {
		hops := hopFinder{backend: b}
		var hopsErr error
		err := dump(ctx, b, r, wire.Decoder{}, decode, func(route *core.Route) bool {
			if route.Flags&core.RouteCloned != 0 {
				return true // a kernel without strict checking adds its cached exceptions
			}
			if needHops && nexthop.IsBare(route) {
				hopsErr = hops.imply(ctx, route)
			}
			return hopsErr == nil && visit(route)
		})
		switch {
		case hopsErr != nil:
			return hopsErr
		case err == nil || errors.Is(err, unix.ENODEV):
		case errors.Is(err, unix.ENOENT) && (!filter.Verbatim || filter.Table.Value == unix.RT_TABLE_MAIN):
			// A table does not exist until it has held a route, not even the main one.
		default:
			return describe("list routes", "", err)
		}
		return nil
	}
}

// RouteTo implements backend.Backend.
func (b *Backend) RouteTo(ctx context.Context, q core.RouteQuery) (core.Route, error) {
	const op = "find route to"
	if q.Table.Valid && q.Table.Value != unix.RT_TABLE_MAIN {
		return core.Route{}, &core.Error{Op: op, Object: q.Destination.String(), Reason: "Linux picks the table by its rules", Err: errors.ErrUnsupported}
	}
	route, err := b.routeTo(ctx, q)
	if errors.Is(err, unix.ENETUNREACH) {
		err = alsoMatching{err, fs.ErrNotExist}
	}
	return route, describe(op, q.Destination.String(), err)
}

func (b *Backend) routeTo(ctx context.Context, q core.RouteQuery) (core.Route, error) {
	for _, zone := range [...]string{q.Destination.Zone(), q.Source.Zone()} {
		if zone == "" {
			continue
		}
		link, err := b.zoneLink(ctx, zone)
		switch {
		case err != nil:
			return core.Route{}, err
		case q.InLink == link: // a packet that arrives has the zone of the link that brought it
		case q.OutLink != 0 && q.OutLink != link:
			return core.Route{}, fmt.Errorf("%w: zone %q is not link %d", fs.ErrInvalid, zone, q.OutLink)
		default:
			q.OutLink = link
		}
	}
	r := &request{kind: unix.RTM_GETROUTE}
	if err := wire.AddRouteQuery(&r.body, &q); err != nil {
		return core.Route{}, err
	}
	route, err := get(ctx, b, r, wire.Decoder{}, (*wire.Decoder).Route)
	if err == nil && nexthop.IsBare(&route) {
		err = (&hopFinder{backend: b}).imply(ctx, &route)
	}
	return route, err
}

// zoneLink reads a zone as package net does: a link's name, or else its index.
func (b *Backend) zoneLink(ctx context.Context, zone string) (int, error) {
	link, err := core.NewNames(b.NameSource()).ByName(ctx, zone)
	if index, notNumber := strconv.Atoi(zone); errors.Is(err, fs.ErrNotExist) && notNumber == nil && isIndex(index) {
		return index, nil
	}
	return link.Index, err
}

// alsoMatching is an error of the kernel that means a portable one in this request only.
type alsoMatching struct {
	error
	portable error
}

func (a alsoMatching) Unwrap() error { return a.error }

func (a alsoMatching) Is(target error) bool { return target == a.portable }
