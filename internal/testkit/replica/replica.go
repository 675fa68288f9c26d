// Package replica is the former name of package tally.
package replica

import "github.com/ifkit/ifkit/internal/testkit/tally"

// These are tally's.
var (
	New        = tally.New
	Of         = tally.Of
	Dump       = tally.Dump
	Difference = tally.Difference
)
