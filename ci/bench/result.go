//go:build linux || freebsd

package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A result is one case at one size.
type result struct {
	Case    string   `json:"case"`
	Command string   `json:"command"`
	Shape   string   `json:"shape"`
	Size    int      `json:"size"`
	System  string   `json:"system"`
	OneCore bool     `json:"one_core,omitempty"`
	Timings []timing `json:"timings"`
}

// A timing is one contender's part of a result.
type timing struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	// Seconds is the median, or the time limit if Over.
	Seconds float64 `json:"seconds"`
	// CPUSeconds is the median of user and system time together. UserSeconds is a
	// mean, as each run's is rounded to the kernel's clock ticks.
	CPUSeconds  float64 `json:"cpu_seconds"`
	UserSeconds float64 `json:"user_seconds"`
	Runs        int     `json:"runs"`
	PeakMiB     float64 `json:"peak_mib"`
	// Over means stopped at the limit: at this size, or with no Runs at a smaller one.
	Over    bool   `json:"over,omitempty"`
	Failure string `json:"failure,omitempty"`
}

func (r result) timing(name string) (timing, bool) {
	i := slices.IndexFunc(r.Timings, func(t timing) bool { return t.Name == name })
	if i < 0 {
		return timing{}, false
	}
	return r.Timings[i], true
}

func (r result) ifkit() timing { return r.Timings[0] }

func (r result) peers() []timing {
	return slices.DeleteFunc(slices.Clone(r.Timings), func(t timing) bool { return !isPeer(t.Name) })
}

// isPeer is false for the floor, and for every run of an ifkit.
func isPeer(name string) bool {
	program, _, _ := strings.Cut(name, " ")
	return !slices.Contains([]string{ifkitName, floorName, startUpName, baselineName}, program)
}

// timed reports whether t has a time, not only a bound or a failure.
func (t timing) timed() bool { return t.Failure == "" && !t.Over }

func (t timing) String() string {
	switch {
	case t.Failure != "":
		return "failed"
	case t.Over && t.Runs == 0:
		return "not run"
	case t.Over:
		return fmt.Sprintf("over %g s", t.Seconds)
	}
	return duration(t.Seconds)
}

func duration(seconds float64) string {
	if seconds < 1 {
		return figure(seconds*1000) + " ms"
	}
	return figure(seconds) + " s"
}

// figure writes about three significant digits, with no exponent.
func figure(x float64) string {
	switch {
	case x >= 100:
		return grouped(int(x + 0.5))
	case x >= 10:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
