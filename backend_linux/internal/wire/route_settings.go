package wire

import (
	"time"

	"github.com/ifkit/ifkit/core"
)

// Route metrics that are not plain numbers in a route's settings.
const (
	MetricLocks      = 1
	MetricMTU        = 2
	MetricCongestion = 16
)

// MetricNames holds the setting's name for each of the kernel's route metrics.
var MetricNames = [...]string{
	MetricLocks: "lock", MetricMTU: "mtu", "window", "rtt", "rttvar", "ssthresh", "cwnd", "advmss", "reordering",
	"hoplimit", "initcwnd", "features", "rto_min", "initrwnd", "quickack", "congctl", "fastopen_no_cookie",
}

func addNumber(r *core.Route, name string, n uint32) {
	r.Settings = append(r.Settings, core.Setting{Name: name, Number: uint64(n)})
}

func routeMetricSettings(attrs Attrs, r *core.Route) error {
	for attrs.Next() {
		switch metric := int(attrs.Type); {
		case metric == MetricLocks:
			locks := attrs.Uint32()
			for locked := MetricMTU; locked < len(MetricNames); locked++ {
				if locks&(1<<locked) != 0 {
					r.Settings = append(r.Settings, core.Setting{Name: MetricNames[metric], Text: MetricNames[locked]})
				}
			}
		case metric == MetricMTU:
			r.MTU = attrs.Uint32()
		case metric == MetricCongestion:
			r.Settings = append(r.Settings, core.Setting{Name: MetricNames[metric], Text: attrs.String()})
		case metric > 0 && metric < len(MetricNames):
			addNumber(r, MetricNames[metric], attrs.Uint32())
		}
	}
	return attrs.Err
}

func (d *Decoder) routeCacheInfo(attrs *Attrs, r *core.Route) {
	if !attrs.Holds(20) {
		return
	}
	if ticks := int32(d.Order.Uint32(attrs.Data[8:])); ticks != 0 {
		r.Expires = core.Some(time.Duration(ticks) * tick)
	}
	if code := d.Order.Uint32(attrs.Data[12:]); code != 0 {
		addNumber(r, "error", uint32(-int32(code)))
	}
	// Only the answer to a query has these.
	if users := d.Order.Uint32(attrs.Data); users != 0 {
		addNumber(r, "users", users)
	}
	if idle := d.age(attrs.Data[4:]).Value; idle != 0 {
		r.Settings = append(r.Settings, core.Setting{Name: "idle_ms", Number: uint64(idle.Milliseconds())})
	}
	if used := d.Order.Uint32(attrs.Data[16:]); used != 0 {
		addNumber(r, "used", used)
	}
}
