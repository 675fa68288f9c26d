// Package ifkit reads, changes and watches a host's network interfaces,
// addresses, neighbours and routes, on Linux and FreeBSD, in time linear in
// their number. The types that it returns are in package core.
//
// Reads are streams. A stream ends at its first error, and each range over it
// asks the kernel anew. If the table changed meanwhile, the last error is
// [core.ErrInterrupted]; [Host.Snapshot] and [Host.Watch] are for when rows
// must agree with each other.
package ifkit

import (
	freebsdbehavior "github.com/ifkit/ifkit/backend_freebsd/behavior"
	linuxbehavior "github.com/ifkit/ifkit/backend_linux/behavior"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// Host is one network stack. It is safe for concurrent use. Reading needs no
// privileges.
type Host struct {
	backend backend.Backend
	// verbatim is backend.Config.Verbatim.
	verbatim bool
}

// Option is a setting of [Open].
type Option func(*backend.Config)

// InNamespace opens the Linux network namespace at path, such as
// /run/netns/NAME or /proc/PID/ns/net. No thread is left inside it.
func InNamespace(path string) Option {
	return func(c *backend.Config) { c.Namespace = path }
}

// FromSnapshot opens a snapshot from either system as a read-only host. The
// snapshot must not change while the host is in use.
func FromSnapshot(stored *core.Snapshot) Option {
	return backend.Use(snapshot.Backend{Snapshot: stored, Kernel: behaviorOf(stored.System)})
}

func behaviorOf(system core.System) backend.Behavior {
	if system == core.FreeBSD {
		return freebsdbehavior.Kernel
	}
	return linuxbehavior.Kernel
}

// Open opens the caller's network stack, or the one that the options name. On
// a system other than Linux and FreeBSD it returns errors.ErrUnsupported.
func Open(options ...Option) (*Host, error) {
	var config backend.Config
	for _, option := range options {
		option(&config)
	}
	if config.Backend != nil {
		return &Host{config.Backend, config.Verbatim}, nil
	}
	b, err := openSystem(config)
	if err != nil {
		return nil, err
	}
	return &Host{b, config.Verbatim}, nil
}

// Close releases the host's descriptors.
func (h *Host) Close() error { return h.backend.Close() }

// System returns the kind of kernel that the host's data comes from.
func (h *Host) System() core.System { return h.backend.System() }

// MainTable returns the number of the routing table that the host uses unless
// told otherwise: 254 on Linux, and the process's FIB on FreeBSD.
func (h *Host) MainTable() uint32 { return h.backend.MainTable() }
