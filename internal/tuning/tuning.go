// Package tuning is the one place that adjusts Go's runtime. Only the command
// starts it: a library leaves its caller's process alone.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

var ownsProcess atomic.Bool

// ForCommand declares that the process runs nothing but one command of ifkit's.
//
// It lets the heap reach 16 MiB and not 4, so that most listings end before a
// collection stops their reader. A larger heap then grows by less than usual,
// as a listing makes little garbage. GOGC overrides both.
func ForCommand() {
	const firstPercent, laterPercent = 400, 40
	ownsProcess.Store(true)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
	}
}

// OwnsProcess reports whether ForCommand was called. No foreign code then moves
// threads among namespaces, or waits for a turn on a processor.
func OwnsProcess() bool { return ownsProcess.Load() }

// PauseCollector is for work whose memory all stays in use, so that a
// collection could free nothing.
func PauseCollector() (resume func()) {
	if !OwnsProcess() {
		return func() {}
	}
	percent := debug.SetGCPercent(-1)
	return func() { debug.SetGCPercent(percent) }
}

// OneCore reports that goroutines would only take turns, so that work is best
// done in one, on data that is still in the cache.
func OneCore() bool { return runtime.GOMAXPROCS(0) == 1 }
