package multicall

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceCollector lets the heap reach 16 MiB and not 4, so that most listings end
// before a collection stops their reader. A larger heap then grows by less than
// usual, as a listing makes little garbage.
func paceCollector() {
	const firstPercent, laterPercent = 400, 40
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
	}
}
