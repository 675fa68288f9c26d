//go:build linux

package linux

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// settableHopFlags leaves out what the kernel only reports, and would refuse.
const settableHopFlags = core.RouteOnLink | core.RoutePervasive

func putRoute(c *core.PutRoute) (*request, error) {
	route := c.Route
	route.Type = cmp.Or(route.Type, core.RouteUnicast)
	route.Protocol = cmp.Or(route.Protocol, core.ProtocolBoot)
	return changeRoute(unix.RTM_NEWROUTE, putFlags(c.Mode), &route)
}

func deleteRoute(route core.Route) (*request, error) {
	route.Scope = cmp.Or(route.Scope, core.ScopeNowhere) // which matches any
	return changeRoute(unix.RTM_DELROUTE, 0, &route)
}

func changeRoute(kind, flags uint16, route *core.Route) (*request, error) {
	destination := route.Destination.Addr()
	r := routeRequest(kind, flags, unix.RtMsg{
		Family: kernelFamily(core.FamilyOf(destination)), Tos: route.TOS,
		Dst_len: uint8(route.Destination.Bits()), Src_len: uint8(max(route.Source.Bits(), 0)),
		Protocol: uint8(route.Protocol), Scope: uint8(route.Scope), Type: uint8(route.Type),
		Flags: uint32(route.Flags & settableHopFlags),
	})
	r.addUint32(unix.RTA_TABLE, cmp.Or(route.Table, unix.RT_TABLE_MAIN))
	r.addAddr(unix.RTA_DST, destination)
	r.addAddr(unix.RTA_SRC, route.Source.Addr())
	r.addAddr(unix.RTA_PREFSRC, route.PreferredSource)
	if metric, ok := route.Metric.Get(); ok {
		r.addUint32(unix.RTA_PRIORITY, metric)
	}
	if preference, ok := route.Preference.Get(); ok {
		r.addBytes(unix.RTA_PREF, []byte{uint8(preference)})
	}
	if route.Expires.Valid {
		r.addUint32(unix.RTA_EXPIRES, lifetimeSeconds(route.Expires))
	}
	if route.ID != 0 { // the kernel lists the object's hops too, but refuses both
		const routeNextHopID = 30
		r.addUint32(routeNextHopID, route.ID)
	} else {
		r.addNonZero(unix.RTA_OIF, uint32(route.LinkIndex))
		r.addHop(route, &route.NextHop)
		r.addMultipath(route)
	}
	return r, r.addMetrics(route)
}

func (r *request) addHop(route *core.Route, hop *core.NextHop) {
	if family := core.FamilyOf(hop.Gateway); family == core.AnyFamily || family == core.FamilyOf(route.Destination.Addr()) {
		r.addAddr(unix.RTA_GATEWAY, hop.Gateway)
	} else {
		r.addBytes(unix.RTA_VIA, append(nl.Uint16Attr(uint16(kernelFamily(family))), hop.Gateway.AsSlice()...))
	}
	r.addNonZero(unix.RTA_FLOW, hop.Realms)
}

func (r *request) addMultipath(route *core.Route) {
	var hops []byte
	for i := range route.Multipath {
		hop := &route.Multipath[i]
		entry := request{body: []byte{2: uint8(hop.Flags & settableHopFlags), 3: uint8(min(max(hop.Weight, 1), 256) - 1)}}
		entry.body = binary.NativeEndian.AppendUint32(entry.body, uint32(hop.LinkIndex))
		entry.addHop(route, hop)
		binary.NativeEndian.PutUint16(entry.body, uint16(len(entry.body)))
		hops = append(hops, entry.body...)
	}
	if len(hops) > 0 {
		r.addBytes(unix.RTA_MULTIPATH, hops)
	}
}

func (r *request) addMetrics(route *core.Route) error {
	var metrics request
	var locks uint32
	metrics.addNonZero(wire.MetricMTU, route.MTU)
	for _, setting := range route.Settings {
		metric := slices.Index(wire.MetricNames[:], setting.Name)
		switch locked := slices.Index(wire.MetricNames[:], setting.Text); {
		case setting.Name == "error": // follows from the route's type
		case metric == wire.MetricLocks && locked > wire.MetricLocks:
			locks |= 1 << locked
		case metric == wire.MetricCongestion:
			metrics.addString(wire.MetricCongestion, setting.Text)
		case metric > wire.MetricLocks:
			metrics.addUint32(uint16(metric), uint32(setting.Number))
		default:
			return fmt.Errorf("setting %q: %w", setting.Name, errors.ErrUnsupported)
		}
	}
	metrics.addNonZero(wire.MetricLocks, locks)
	if len(metrics.body) > 0 {
		r.addBytes(unix.RTA_METRICS, metrics.body)
	}
	return nil
}
