package freebsd

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"strconv"
	"syscall"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// findRoute asks the kernel, and reads the table only for an entry that a
// lookup cannot give: one that a longer one hides, such as a default route
// under 0.0.0.0/1, or one for which Linux answers with the packet's error.
func findRoute(ctx context.Context, host *ifkit.Host, target routeTarget, table uint32) (core.Route, error) {
	if target.length.Valid {
		target.addr = netip.PrefixFrom(target.addr, target.length.Value).Masked().Addr()
	}
	route, err := host.RouteTo(ctx, core.RouteQuery{Destination: target.addr, OutLink: target.zone.Index, Table: core.Some(table), Entry: true})
	switch length := route.Destination.Bits(); {
	case errors.Is(err, syscall.ENETUNREACH):
		return route, fs.ErrNotExist
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.EACCES), errors.Is(err, syscall.EINVAL):
	case err != nil, length == target.length.Or(length):
		return route, err
	case length < target.length.Value:
		return route, fs.ErrNotExist
	}
	route, searchErr := searchTable(ctx, host, target, table)
	if searchErr != nil && noSuchFIB(err) {
		return route, err
	}
	return route, searchErr
}

func searchTable(ctx context.Context, host *ifkit.Host, target routeTarget, table uint32) (best core.Route, err error) {
	for route, err := range host.Routes(ctx, core.RouteFilter{Family: core.FamilyOf(target.addr), Table: core.Some(table)}) {
		if err != nil {
			return route, err
		}
		length := route.Destination.Bits()
		if route.Destination.Contains(target.addr) && length == target.length.Or(length) &&
			length > best.Destination.Bits() && zoneIndex(&route) == target.zone.Index {
			best = route
		}
	}
	if !best.Destination.IsValid() {
		return best, fs.ErrNotExist
	}
	return best, nil
}

// zoneIndex is the link that a destination is scoped to, or 0.
func zoneIndex(route *core.Route) int {
	zone, _ := route.Settings.Lookup(setting.RouteZone.Name)
	return int(zone.Number)
}

// destinationZone names the link of a link-local destination, if the printer needs it.
func destinationZone(ctx context.Context, p *printer.Printer, links *core.Names, route *core.Route) (string, error) {
	index := zoneIndex(route)
	switch {
	case index == 0, p.Since(printer.Release14):
		return "", nil
	case index == route.LinkIndex:
		return route.LinkName, nil
	}
	link, err := links.ByIndex(ctx, index)
	if errors.Is(err, fs.ErrNotExist) {
		return strconv.Itoa(index), nil
	}
	return link.Name, err
}

// noSuchFIB knows the kernel's answer to a table number that is too high.
func noSuchFIB(err error) bool { return errors.Is(err, syscall.EINVAL) }
