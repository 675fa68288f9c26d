//go:build linux || freebsd

package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

// gauges are what must not grow, each with the rise that is only noise.
var gauges = [...]struct {
	name  string
	slack int
}{{"heap_kib", 512}, {"peak_rss_kib", 4096}, {"descriptors", 2}, {"goroutines", 2}}

type sample [len(gauges)]int

func takeSamples(ctx context.Context, period time.Duration, state *tally.Tally) ([]sample, error) {
	var samples []sample
	ticker, start := time.NewTicker(period), time.Now()
	defer ticker.Stop()
	for range sampleCount {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		var usage unix.Rusage
		if err := unix.Getrusage(unix.RUSAGE_SELF, &usage); err != nil {
			return nil, err
		}
		s := sample{liveHeap() >> 10, int(usage.Maxrss), countDescriptors(), runtime.NumGoroutine()}
		samples = append(samples, s)
		fmt.Printf("elapsed_s=%.0f", time.Since(start).Seconds())
		for i, gauge := range gauges {
			fmt.Printf(" %s=%d", gauge.name, s[i])
		}
		fmt.Printf(" cpu_s=%.1f events=%d overflows=%d\n", time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds(),
			state.Count(core.EventAdded)+state.Count(core.EventChanged)+state.Count(core.EventRemoved), state.Count(core.EventOverflow))
	}
	return samples, nil
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // a sync.Pool's buffers outlast one collection
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}

// countDescriptors asks for each, as FreeBSD does not list them in /dev/fd.
func countDescriptors() (open int) {
	for fd := range uintptr(4096) {
		if _, err := unix.FcntlInt(fd, unix.F_GETFD, 0); err == nil {
			open++
		}
	}
	return open
}

// growth compares the medians of the second and the last quarter of the
// samples. During the first the lab is still filling.
func growth(samples []sample) error {
	var failures []error
	quarter := len(samples) / 4
	for i, gauge := range gauges {
		median := func(part []sample) int {
			return slices.SortedFunc(slices.Values(part), func(a, b sample) int { return a[i] - b[i] })[len(part)/2][i]
		}
		if early, late := median(samples[quarter:2*quarter]), median(samples[3*quarter:]); late > early+gauge.slack {
			failures = append(failures, fmt.Errorf("%s grew from %d to %d", gauge.name, early, late))
		}
	}
	return errors.Join(failures...)
}
