//go:build linux || freebsd

package main

import (
	"fmt"
	"math"
	"slices"
)

// A target is a claim about ifkit's speed or memory.
type target struct {
	text string
	// size is the one size that the claim is about, or 0 for each.
	size int
	// growth makes it a claim about the largest size, given the smallest.
	growth bool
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
		if r.ifkit().timed() {
			var ok bool
			if v.measured, ok = t.judge(r, results[0]); ok {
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
