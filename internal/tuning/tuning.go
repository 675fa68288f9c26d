// Package tuning is the one place that adjusts Go's runtime. Only the command
// starts it: a library leaves its caller's process alone.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

var (
	ownsProcess atomic.Bool
	paced       sync.Once
)

// ForCommand declares that the process runs nothing but one command of ifkit's.
// Call it first, on the goroutine that runs the command.
func ForCommand() {
	ownsProcess.Store(true)
	growStack(false)
}

// OwnsProcess reports whether ForCommand was called. No foreign code then moves
// threads among namespaces, or waits for a turn on a processor.
func OwnsProcess() bool { return ownsProcess.Load() }

// growStack makes the runtime move the stack now, and once. Moving a deep one
// reads the tables of every function on it, which costs a dozen page faults.
//
//go:noinline
func growStack(touch bool) {
	if touch {
		var room [24 << 10]byte
		runtime.KeepAlive(&room)
	}
}

// ExpectMuch paces the collector of a command that has more than a little to
// do. That stops the world and starts threads, which a small host would notice.
//
// It lets the heap reach 16 MiB and not 4, so that most listings end before a
// collection stops their reader. A larger heap then grows by less than usual,
// as a listing makes little garbage. GOGC overrides both.
func ExpectMuch() {
	const firstPercent, laterPercent = 400, 40
	paced.Do(func() {
		if OwnsProcess() && os.Getenv("GOGC") == "" {
			debug.SetGCPercent(firstPercent)
			runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
		}
	})
}

// PauseCollector is for work whose memory all stays in use, so that a
// collection could free nothing.
func PauseCollector() (resume func()) {
	if !OwnsProcess() {
		return func() {}
	}
	ExpectMuch()
	percent := debug.SetGCPercent(-1)
	return func() { debug.SetGCPercent(percent) }
}

// OneCore reports that goroutines would only take turns, so that work is best
// done in one, on data that is still in the cache.
func OneCore() bool { return runtime.GOMAXPROCS(0) == 1 }
