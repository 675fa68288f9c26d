package mirror

import (
	"io/fs"
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

func selectsLink(o *core.WatchOptions, index int) bool {
	return o.LinkIndex == 0 || o.LinkIndex == index
}

func selectsFamily(o *core.WatchOptions, family core.Family) bool {
	return o.Family == core.AnyFamily || family == core.AnyFamily || o.Family == family
}

func selectsAddr(o *core.WatchOptions, addr netip.Addr) bool {
	return selectsFamily(o, core.FamilyOf(addr)) && (!o.Within.IsValid() || o.Within.Contains(addr))
}

// selectsRouteKey looks only at what no change to a route can alter.
func selectsRouteKey(o *core.WatchOptions, r *core.Route) bool {
	bits := r.Destination.Bits()
	return selectsAddr(o, r.Destination.Addr()) && bits >= o.Within.Bits() &&
		(!o.DefaultRoutes || bits == 0) && (!o.Table.Valid || o.Table.Value == r.Table)
}

// checkOptions refuses those with which a watch would stay silent for ever.
func checkOptions(o *core.WatchOptions) error {
	var reason string
	switch {
	case o.Backlog < 0 || o.PollInterval < 0:
		reason = "negative Backlog or PollInterval"
	case o.LinkIndex < 0:
		reason = "negative LinkIndex"
	case o.Family != core.AnyFamily && o.Family != core.IPv4 && o.Family != core.IPv6:
		reason = "Family " + o.Family.String() + " is neither IPv4 nor IPv6"
	case o.Within != netip.Prefix{} && !o.Within.IsValid():
		reason = "Within is not a valid prefix"
	case !selectsFamily(o, core.FamilyOf(o.Within.Addr())):
		reason = o.Within.String() + " is not of the family " + o.Family.String()
	case o.DefaultRoutes && o.Within.Bits() > 0 && o.Objects == core.RouteObjects:
		reason = "no default route is within " + o.Within.String()
	default:
		return nil
	}
	return &core.Error{Op: "watch", Reason: reason, Err: fs.ErrInvalid}
}
