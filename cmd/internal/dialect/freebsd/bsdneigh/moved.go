// Package bsdneigh has moved to its parent.
package bsdneigh

import "github.com/ifkit/ifkit/cmd/internal/dialect/freebsd"

// The tools.
var (
	ARP = freebsd.ARP
	NDP = freebsd.NDP
)
