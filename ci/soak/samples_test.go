//go:build linux || freebsd

package main

import (
	"strings"
	"testing"
)

func TestGrowthTellsALeakFromASpike(t *testing.T) {
	for i, gauge := range gauges {
		spike, leak := make([]sample, sampleCount), make([]sample, sampleCount)
		spike[sampleCount-1][i] = 100 * gauge.slack
		for n := range leak {
			leak[n][i] = n * gauge.slack / 10
		}
		if err := growth(spike); err != nil {
			t.Errorf("a spike: %v", err)
		}
		if err := growth(leak); err == nil || !strings.Contains(err.Error(), gauge.name) {
			t.Errorf("a leak of %s: %v", gauge.name, err)
		}
	}
}
