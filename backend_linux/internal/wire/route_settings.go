package wire

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
)

// Route metrics. Those from metricMTU on are setting.RouteMetrics.
const (
	metricLocks = 1 // RTAX_LOCK, with a bit for each metric
	metricMTU   = 2 // RTAX_MTU
)

func routeMetricSettings(attrs Attrs, r *core.Route) error {
	metrics := setting.RouteMetrics()
	for attrs.Next() {
		switch position := int(attrs.Type) - metricMTU; {
		case attrs.Type == metricLocks:
			for locks := attrs.Uint32() >> metricMTU; locks != 0; locks &= locks - 1 {
				if locked := bits.TrailingZeros32(locks); locked < len(metrics) {
					r.Settings = withText(r.Settings, setting.RouteLock, metrics[locked].Name)
				}
			}
		case attrs.Type == metricMTU:
			r.MTU = attrs.Uint32()
		case position < 0 || position >= len(metrics):
			omitUnknownRouting(&r.Omitted, "route metric", attrs.Type)
		case metrics[position].Type == setting.Text:
			r.Settings = withText(r.Settings, metrics[position], attrs.String())
		default:
			r.Settings = withNumber(r.Settings, metrics[position], uint64(attrs.Uint32()))
		}
	}
	return attrs.Err
}

// routeCacheInfo reads a struct rta_cacheinfo.
func (d *Decoder) routeCacheInfo(attrs *Attrs, r *core.Route) {
	if !attrs.Holds(20) {
		return
	}
	if ticks := int32(d.Order.Uint32(attrs.Data[8:])); ticks != 0 {
		r.Expires = core.Some(time.Duration(ticks) * tick)
	}
	r.Settings = withNonZero(r.Settings, setting.RouteError, uint64(-d.Order.Uint32(attrs.Data[12:])))
	// Only the answer to a query has these.
	idle := time.Duration(d.Order.Uint32(attrs.Data[4:])) * tick
	r.Settings = withNonZero(r.Settings, setting.RouteUsers, uint64(d.Order.Uint32(attrs.Data)))
	r.Settings = withNonZero(r.Settings, setting.RouteIdle, uint64(idle.Milliseconds()))
	r.Settings = withNonZero(r.Settings, setting.RouteUsed, uint64(d.Order.Uint32(attrs.Data[16:])))
}

// metricNumber returns the RTAX_* number of a setting, or 0 if it is no metric.
func metricNumber(name string) uint16 {
	metrics := setting.RouteMetrics()
	position := slices.IndexFunc(metrics[:], func(metric *setting.Definition) bool { return metric.Name == name })
	if position < 0 {
		return 0
	}
	return uint16(position + metricMTU)
}

func addRouteMetrics(b *netlink.Builder, r *core.Route) error {
	if r.MTU == 0 && len(r.Settings) == 0 {
		return nil
	}
	if err := checkRouting(r.Settings, setting.Group{Place: setting.OfRoute}); err != nil {
		return err
	}
	start := b.Begin(routeMetrics)
	b.NonZero(metricMTU, r.MTU)
	var locks uint32
	for _, s := range r.Settings {
		switch metric := metricNumber(s.Name); {
		case s.Name == setting.RouteError.Name: // follows from the route's type
		case s.Name == setting.RouteLock.Name && metricNumber(s.Text) != 0:
			locks |= 1 << metricNumber(s.Text)
		case metric == 0:
			return fmt.Errorf("setting %q: %w", strings.TrimSpace(s.Name+" "+s.Text), errors.ErrUnsupported)
		case strings.Contains(s.Text, "\x00"):
			return unwritable("setting %q holds a NUL byte", s.Name)
		case s.Text != "":
			b.String(metric, s.Text)
		default:
			if err := needBits(s, 32); err != nil {
				return err
			}
			b.Uint32(metric, uint32(s.Number))
		}
	}
	b.NonZero(metricLocks, locks)
	b.End(start)
	if len(*b) == start+netlink.AttrHeaderLen {
		*b = (*b)[:start] // even an empty list would give the route metrics of its own
	}
	return nil
}
