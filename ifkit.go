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
	"context"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strconv"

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
	lifetime *lifetime
}

// lifetime ends when its host is closed, which wakes the watches. Host points
// to it so as to stay comparable.
type lifetime struct {
	context.Context
	end context.CancelFunc
}

func init() { backend.Of = func(host io.Closer) backend.Backend { return host.(*Host).source() } }

// source returns the host's backend, also of a Host that was never opened.
func (h *Host) source() backend.Backend {
	if h == nil || h.backend == nil {
		return backend.Unopened{}
	}
	return h.backend
}

// Option is a setting of [Open].
type Option func(*backend.Config)

// InNamespace opens the Linux network namespace at path, such as
// /run/netns/NAME or /proc/PID/ns/net. No thread is left inside it. An empty
// path is an error, and never the caller's own namespace.
//
// An open host keeps its namespace alive, and with it the far end of each veth.
// Close it before you wait for those to go.
func InNamespace(path string) Option {
	if path == "" {
		return invalidOption("open network namespace", "the path is empty")
	}
	return func(c *backend.Config) { c.Namespace = path }
}

// InNamespaceFile is InNamespace for a namespace that is open already. The file
// stays the caller's, who may close it once Open has returned. It needs /proc.
func InNamespaceFile(file *os.File) Option {
	return func(c *backend.Config) {
		if _, err := file.Stat(); err != nil {
			c.Err = &core.Error{Op: "open network namespace", Err: err}
			return
		}
		c.Namespace, c.NamespaceFile = "/proc/self/fd/"+strconv.Itoa(int(file.Fd())), file
	}
}

// FromSnapshot opens a snapshot from either system as a read-only host. The
// snapshot must not change while the host is in use.
//
// Such a host gives the parts that the snapshot holds, whether or not a filter's
// With asks for them. To test a program, use package ifkittest, which does not.
func FromSnapshot(stored *core.Snapshot) Option {
	if stored == nil {
		return invalidOption("open a snapshot", "it is nil")
	}
	return backend.Use(snapshot.New(stored, nil, behaviorOf(stored.System)))
}

func invalidOption(op, reason string) Option {
	return func(c *backend.Config) { c.Err = &core.Error{Op: op, Reason: reason, Err: fs.ErrInvalid} }
}

func behaviorOf(system core.System) backend.Behavior {
	if system == core.FreeBSD {
		return freebsdbehavior.Kernel
	}
	return linuxbehavior.Kernel
}

// Open opens the caller's network stack, or the one that the options name. On
// a system other than Linux and FreeBSD the host can only list links and
// addresses, and the rest returns errors.ErrUnsupported.
func Open(options ...Option) (*Host, error) {
	var config backend.Config
	for _, option := range options {
		option(&config)
	}
	if config.Backend == nil && config.Err == nil {
		config.Backend, config.Err = openSystem(config)
		runtime.KeepAlive(config.NamespaceFile)
	}
	if config.Err != nil {
		return nil, config.Err
	}
	open, end := context.WithCancel(context.Background())
	return &Host{backend: config.Backend, verbatim: config.Verbatim, lifetime: &lifetime{open, end}}, nil
}

// Close ends the host's watches, and releases its descriptors.
func (h *Host) Close() error {
	if h != nil && h.lifetime != nil {
		h.lifetime.end()
	}
	return h.source().Close()
}

// System returns the kind of kernel that the host's data comes from.
func (h *Host) System() core.System { return h.source().System() }

// MainTable returns the number of the routing table that the host uses unless
// told otherwise: 254 on Linux, and the process's FIB on FreeBSD.
func (h *Host) MainTable() uint32 { return h.source().MainTable() }
