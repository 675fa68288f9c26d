//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"

	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

func routeRequest(kind, flags uint16, header unix.RtMsg) *request {
	return newRequest(kind, flags, &nl.RtMsg{RtMsg: header})
}

// Routes implements backend.Backend.
func (b *Backend) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	r := routeRequest(unix.RTM_GETROUTE, unix.NLM_F_DUMP, unix.RtMsg{Family: kernelFamily(filter.Family), Protocol: uint8(filter.Protocol.Value)})
	// In a dump of every family, MPLS refuses any table but the main one.
	if filter.Family != core.AnyFamily {
		r.addNonZero(unix.RTA_TABLE, filter.Table.Value)
	}
	if isIndex(filter.LinkIndex) {
		r.addUint32(unix.RTA_OIF, uint32(filter.LinkIndex))
	}
	decode := (*wire.Decoder).Route
	if filter.OtherFamilies {
		decode = (*wire.Decoder).AnyRoute
	}
	return func(yield func(core.Route, error) bool) {
		err := dump(ctx, b, r, wire.Decoder{}, decode, func(route *core.Route) bool {
			// A kernel without strict checking adds its cached exceptions.
			return route.Flags&core.RouteCloned != 0 || yield(*route, nil)
		})
		// Even the main table does not exist until it has held a route.
		noMainTable := filter.Table.Value == unix.RT_TABLE_MAIN && errors.Is(err, unix.ENOENT)
		if err != nil && !noMainTable && !errors.Is(err, unix.ENODEV) {
			yield(core.Route{}, describe("list routes", "", err))
		}
	}
}

// RouteTo implements backend.Backend.
func (b *Backend) RouteTo(ctx context.Context, q core.RouteQuery) (core.Route, error) {
	const op = "find route to"
	if q.Table.Valid && q.Table.Value != unix.RT_TABLE_MAIN {
		return core.Route{}, &core.Error{Op: op, Object: q.Destination.String(), Reason: "Linux picks the table by its rules", Err: errors.ErrUnsupported}
	}
	header := unix.RtMsg{
		Family: kernelFamily(core.FamilyOf(q.Destination)), Tos: q.TOS,
		Dst_len: uint8(q.Destination.BitLen()), Src_len: uint8(q.Source.BitLen()),
	}
	if q.Destination.Is4() { // IPv6 always names the table, and refuses the flag
		header.Flags = unix.RTM_F_LOOKUP_TABLE
	}
	if q.Entry {
		header.Flags |= unix.RTM_F_FIB_MATCH
	}
	r := routeRequest(unix.RTM_GETROUTE, 0, header)
	r.addAddr(unix.RTA_DST, q.Destination)
	r.addAddr(unix.RTA_SRC, q.Source)
	r.addNonZero(unix.RTA_IIF, uint32(q.InLink))
	r.addNonZero(unix.RTA_OIF, uint32(q.OutLink))
	r.addNonZero(unix.RTA_MARK, q.Mark)
	if uid, ok := q.UID.Get(); ok {
		r.addUint32(unix.RTA_UID, uid)
	}
	route, err := get(ctx, b, r, wire.Decoder{}, (*wire.Decoder).Route)
	return route, describe(op, q.Destination.String(), err)
}
