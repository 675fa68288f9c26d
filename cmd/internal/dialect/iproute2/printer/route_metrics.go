package printer

import (
	"math"
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// routeMetrics relies on ip's words being the settings' names.
func (p *Printer) routeMetrics(r *core.Route) {
	e, opened := &p.out, false
	for _, metric := range setting.RouteMetrics() {
		value, present := r.Settings.Lookup(metric.Name)
		// Every FreeBSD route has an MTU, which is its link's unless it is fixed.
		if metric == setting.RouteMTU && r.MTU != 0 && (r.Weight == 0 || r.Flags&core.RouteFixedMTU != 0) {
			value.Number, present = uint64(r.MTU), true
		}
		locked := slices.Contains(r.Settings, core.Setting{Name: setting.RouteLock.Name, Text: metric.Name})
		if !present && !locked || metric == setting.RouteHopLimit && value.Number == math.MaxUint32 {
			continue
		}
		if !opened {
			e.openArray("metrics")
			e.openObject("")
			opened = true
		}
		e.text(metric.Name)
		e.text(" ")
		if locked {
			e.text("lock ")
		}
		p.routeMetric(metric, value)
	}
	if opened {
		e.closeObject()
		e.closeArray()
	}
}

func (p *Printer) routeMetric(metric *setting.Definition, value core.Setting) {
	switch e := &p.out; metric {
	case setting.RouteCongestion:
		e.name("congestion", "", value.Text, " ")
	case setting.RouteRTT:
		e.milliseconds(metric.Name, value.Number/setting.RTTPerMillisecond)
	case setting.RouteRTTVariance:
		e.milliseconds(metric.Name, value.Number/setting.RTTVariancePerMillisecond)
	case setting.RouteMinimumRTO:
		e.milliseconds(metric.Name, value.Number)
	case setting.RouteFeatures:
		p.routeFeatures(value.Number)
	default:
		e.uint(metric.Name, "", value.Number, " ")
	}
}

// routeFeatures ends with the whole set in hex if some bit has no word.
func (p *Printer) routeFeatures(features uint64) {
	worded := uint64(setting.RouteFeatureECN)
	if p.profile.Has(profile.Span{Since: 608}) {
		worded |= setting.RouteFeatureMicroseconds
	}
	if features&setting.RouteFeatureECN != 0 {
		p.out.literal("ecn", "null", "ecn ")
	}
	if features&worded&setting.RouteFeatureMicroseconds != 0 {
		p.out.literal("tcp_usec_ts", "null", "tcp_usec_ts ")
	}
	if features&^worded != 0 {
		p.out.hex("features", "", features, " ")
	}
}

func (e *emitter) milliseconds(key string, ms uint64) {
	if e.json || ms < 1000 {
		e.uint(key, "", ms, "ms ")
		return
	}
	e.Buf = append(strconv.AppendFloat(e.Buf, float64(ms)/1000, 'g', 6, 64), "s "...)
}

// cacheFlagWords has the upper half of an IPv4 answer's flags.
var cacheFlagWords = [...]struct {
	flag uint64
	word string
}{
	{0x8000, "local"}, {0x4000, "reject"}, {0x2000, "mc"}, {0x1000, "brd"}, {0x800, "dst-nat"}, {0x80, "src-nat"},
	{0x40, "masq"}, {0x2, "dst-direct"}, {0x400, "src-direct"}, {0x4, "redirected"}, {0x100, "redirect"},
	{0x20, "fastroute"}, {0x1, "notify"}, {0x8, "proxy"},
}

func (e *emitter) cacheFlags(flags uint64) {
	e.breakLine()
	e.text("    cache ")
	e.openArray("cache")
	before := "<"
	for _, f := range cacheFlagWords {
		if flags&f.flag != 0 {
			e.word("", before, f.word, "")
			before = ","
		}
	}
	if before != "<" {
		e.text("> ")
	}
	e.closeArray()
}

func (e *emitter) cacheCounters(settings core.Settings) {
	if users, ok := settings.Lookup(setting.RouteUsers.Name); ok {
		e.uint("users", "users ", users.Number, " ")
	}
	if used, ok := settings.Lookup(setting.RouteUsed.Name); ok {
		e.uint("used", "used ", used.Number, " ")
	}
	if idle, ok := settings.Lookup(setting.RouteIdle.Name); ok {
		e.uint("age", "age ", idle.Number/1000, "sec ")
	}
}
