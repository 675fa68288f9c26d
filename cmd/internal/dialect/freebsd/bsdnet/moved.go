// Package bsdnet has moved to its parent.
package bsdnet

import "github.com/ifkit/ifkit/cmd/internal/dialect/freebsd"

// The tools.
var (
	Ifconfig = freebsd.Ifconfig
	Netstat = freebsd.Netstat
	Route = freebsd.Route
)
