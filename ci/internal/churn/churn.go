//go:build linux || freebsd

// Package churn changes a lab's network at random and without end. It leaves
// alone what was there before it, and never uses the code under test.
package churn

import (
	"context"
	"math/rand/v2"
	"time"
)

// slots is how many links of its own, or pairs of them, a churn has at most.
const slots = 16

// Run makes rate changes a second in the process's own network, as far as the
// kernel keeps up, until ctx ends. It returns how many the kernel accepted.
func Run(ctx context.Context, seed uint64, rate int) (int, error) {
	c, err := open(rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		return 0, err
	}
	defer c.close()
	accepted := 0
	for start := time.Now(); ctx.Err() == nil; {
		if c.step() == nil {
			accepted++
		}
		if ahead := time.Duration(accepted)*time.Second/time.Duration(rate) - time.Since(start); ahead > 0 {
			time.Sleep(ahead)
		}
	}
	return accepted, nil
}
