//go:build !linux

package exporter

import (
	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/core"
)

// ReadModes returns none: the node exporter has these two only on Linux.
func ReadModes(*namespaces.Namespace, []*core.Link) map[int]Mode { return nil }
