package printer

import (
	"math"
	"slices"
	"strconv"

	"github.com/ifkit/ifkit/core"
)

// routeMetricNames is in the order of ip's output.
var routeMetricNames = [...]string{
	"mtu", "window", "rtt", "rttvar", "ssthresh", "cwnd", "advmss", "reordering", "hoplimit", "initcwnd",
	"features", "rto_min", "initrwnd", "quickack", "congctl", "fastopen_no_cookie",
}

func (e *emitter) routeMetrics(r *core.Route) {
	opened := false
	for _, name := range routeMetricNames {
		setting, present := r.Settings.Lookup(name)
		// Every FreeBSD route has an MTU, which is its link's unless it is fixed.
		if name == "mtu" && r.MTU != 0 && (r.Weight == 0 || r.Flags&core.RouteFixedMTU != 0) {
			setting.Number, present = uint64(r.MTU), true
		}
		locked := slices.Contains(r.Settings, core.Setting{Name: "lock", Text: name})
		if !present && !locked || name == "hoplimit" && setting.Number == math.MaxUint32 {
			continue
		}
		if !opened {
			e.openArray("metrics")
			e.openObject("")
			opened = true
		}
		e.text(name)
		e.text(" ")
		if locked {
			e.text("lock ")
		}
		e.routeMetric(name, setting)
	}
	if opened {
		e.closeObject()
		e.closeArray()
	}
}

func (e *emitter) routeMetric(name string, setting core.Setting) {
	const featureECN = 1
	switch n := setting.Number; name {
	case "congctl":
		e.name("congestion", "", setting.Text, " ")
	case "rtt": // the kernel scales these two
		e.milliseconds(name, n/8)
	case "rttvar":
		e.milliseconds(name, n/4)
	case "rto_min":
		e.milliseconds(name, n)
	case "features":
		if n&featureECN != 0 {
			e.literal("ecn", "null", "ecn ")
		}
		if n&^featureECN != 0 {
			e.word(name, "", "0x"+strconv.FormatUint(n, 16), " ")
		}
	default:
		e.uint(name, "", n, " ")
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
	if users, ok := settings.Lookup("users"); ok {
		e.uint("users", "users ", users.Number, " ")
	}
	if used, ok := settings.Lookup("used"); ok {
		e.uint("used", "used ", used.Number, " ")
	}
	if idle, ok := settings.Lookup("idle_ms"); ok {
		e.uint("age", "age ", idle.Number/1000, "sec ")
	}
}
