//go:build linux || freebsd

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A target is a claim about ifkit's speed or memory.
type target struct {
	text string
	// size is the one size that the claim is about, or 0 for each.
	size int
	// growth makes it a claim about the largest size, given the smallest.
	growth bool
	// needs names a contender that a run may lack, and without which the claim is not judged.
	needs string
	// judge is called only if ifkit has a time.
	judge func(r, smallest result) (measured string, met bool)
}

// A verdict is a target judged at one size.
type verdict struct {
	size             int
	target, measured string
	outcome          string
}

const (
	met    = "met"
	missed = "**missed**"
	notRun = "not run"
)

func (t target) at(size int) target {
	t.size = size
	return t
}

// verdicts judges t on a case's results, which are in order of size.
func (t target) verdicts(results []result) []verdict {
	chosen := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return t.size != 0 && r.Size != t.size })
	if t.growth {
		chosen = chosen[max(1, len(chosen)-1):]
	}
	if len(chosen) == 0 {
		return []verdict{{t.size, t.text, "", notRun}}
	}
	var all []verdict
	for _, r := range chosen {
		v := verdict{r.Size, t.text, "ifkit: " + r.ifkit().String(), missed}
		if _, ran := r.timing(t.needs); t.needs != "" && !ran {
			v.measured, v.outcome = "no "+t.needs, notRun
		} else if r.ifkit().timed() {
			measured, ok := t.judge(r, results[0])
			v.measured = measured
			if ok {
				v.outcome = met
			}
		}
		all = append(all, v)
	}
	return all
}

// versus is a target that compares ifkit with one other contender. For one that
// was stopped, the limit stands in, which can only understate ifkit's lead.
func versus(text, name string, judge func(r result, other timing) (string, bool)) target {
	return target{text: text, judge: func(r, _ result) (string, bool) {
		other, ok := r.timing(name)
		if !ok || other.Failure != "" {
			return "no time for " + name, false
		}
		return judge(r, other)
	}}
}

func atMost(factor float64, name string) target {
	return versus(fmt.Sprintf("at most %g × %s", factor, name), name, func(r result, other timing) (string, bool) {
		ratio := r.ifkit().Seconds / other.Seconds
		return figure(ratio) + " ×", ratio <= factor
	})
}

func cpuAtMost(factor float64, name string) target {
	return versus(fmt.Sprintf("at most %g × the CPU time of %s", factor, name), name, func(r result, other timing) (string, bool) {
		ratio := r.ifkit().CPUSeconds / other.CPUSeconds
		return figure(ratio) + " ×", ratio <= factor
	})
}

func userTimeAtMost(percent float64) target {
	t := versus(fmt.Sprintf("at most %g%% of the baseline's user time", percent), baselineName, func(r result, other timing) (string, bool) {
		share := 100 * r.ifkit().UserSeconds / other.UserSeconds
		return figure(share) + "%", share <= percent
	})
	t.needs = baselineName
	return t
}

func wallTime(t timing) float64 { return t.Seconds }

// cpuTime takes the limit for a run that was stopped.
func cpuTime(t timing) float64 { return cmp.Or(t.CPUSeconds, t.Seconds) }

// aheadOfEvery is a claim about the fastest of all the releases of a tool.
func aheadOfEvery(tool, text string, factor float64, time func(timing) float64) target {
	return target{text: text, judge: func(r, _ result) (string, bool) {
		releases := slices.DeleteFunc(r.peers(), func(t timing) bool { return t.Name != tool && !strings.HasPrefix(t.Name, tool+" ") })
		if len(releases) == 0 || slices.ContainsFunc(releases, func(t timing) bool { return t.Failure != "" }) {
			return "no time for " + tool, false
		}
		best := slices.MinFunc(releases, func(a, b timing) int { return cmp.Compare(time(a), time(b)) })
		best.Seconds = time(best)
		return lead(best, time(r.ifkit())) + " " + best.Name + "'s speed", best.Seconds >= factor*time(r.ifkit())
	}}
}

func nearFloor() target {
	return versus("at most 1.15 × floor + 5 ms", floorName, func(r result, floor timing) (string, bool) {
		allowed := timing{Seconds: 1.15*floor.Seconds + 0.005}
		return fmt.Sprintf("%s of %s", r.ifkit(), allowed), r.ifkit().Seconds <= allowed.Seconds
	})
}

func lead(other timing, ours float64) string {
	if other.Over {
		return "over " + figure(other.Seconds/ours) + " ×"
	}
	return figure(other.Seconds/ours) + " ×"
}

func faster(factor float64, name string) target {
	return versus(fmt.Sprintf("at least %g × faster than %s", factor, name), name, func(r result, other timing) (string, bool) {
		return lead(other, r.ifkit().Seconds), other.Seconds >= factor*r.ifkit().Seconds
	})
}

// fasterStartUpAside takes ifkit's time on an empty host off both sides.
func fasterStartUpAside(factor float64, name string) target {
	return versus(faster(factor, name).text+", start-up aside", name, func(r result, other timing) (string, bool) {
		startUp, _ := r.timing(startUpName)
		ours := r.ifkit().Seconds - startUp.Seconds
		if !startUp.timed() || ours <= 0 {
			return "lost in the noise of start-up", false
		}
		other.Seconds -= startUp.Seconds
		return lead(other, ours), other.Seconds >= factor*ours
	})
}

func ahead() target {
	return target{text: "ahead of every peer", judge: func(r, _ result) (string, bool) {
		best := timing{Seconds: math.Inf(1)}
		for _, peer := range r.peers() {
			if peer.Failure != "" {
				return "no time for " + peer.Name, false
			}
			if peer.Seconds < best.Seconds {
				best = peer
			}
		}
		return lead(best, r.ifkit().Seconds) + " " + best.Name + "'s speed", r.ifkit().Seconds < best.Seconds
	}}
}

func memory(mib float64) target {
	return target{text: fmt.Sprintf("at most %g MiB", mib), judge: func(r, _ result) (string, bool) {
		return figure(r.ifkit().PeakMiB) + " MiB", r.ifkit().PeakMiB <= mib
	}}
}

// megabytes is memory in units of a million bytes.
func megabytes(most float64) target {
	return target{text: fmt.Sprintf("at most %g MB", most), judge: func(r, _ result) (string, bool) {
		used := r.ifkit().PeakMiB * (1 << 20) / 1e6
		return figure(used) + " MB", used <= most
	}}
}

// linear bounds the slope on the log-log chart: 1 is linear and 2 quadratic.
// The margin is for caches, which slow the kernel's own dumps as tables grow.
func linear() target {
	const steepest = 1.2
	return target{text: fmt.Sprintf("linear: slope at most %g", steepest), growth: true, judge: func(r, smallest result) (string, bool) {
		slope := func(name string) float64 {
			from, _ := smallest.timing(name)
			to, _ := r.timing(name)
			if !from.timed() || !to.timed() {
				return math.NaN()
			}
			return math.Log(to.Seconds/from.Seconds) / math.Log(float64(r.Size)/float64(smallest.Size))
		}
		return fmt.Sprintf("%.2f (floor %.2f)", slope(ifkitName), slope(floorName)), slope(ifkitName) <= steepest
	}}
}
