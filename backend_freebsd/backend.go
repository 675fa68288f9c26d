// Package freebsd reads and changes a FreeBSD network stack through the routing
// sysctl, the routing socket, ioctls and, from 14 on, netlink. It builds on every
// system, so that it can run on a recording. It is not public API: use package ifkit.
package freebsd

import (
	"context"
	"errors"
	"sync"

	"github.com/ifkit/ifkit/backend_freebsd/behavior"
	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Backend implements backend.Backend.
type Backend struct {
	kernel     bsdkernel.Kernel
	layout     wire.Layout
	processFIB func() (uint32, error)
	// release is kern.osreldate.
	release                      func() (uint32, error)
	routeNetlink, genericNetlink netlinkConn
}

// New returns the backend of a kernel, which it closes in Close.
func New(kernel bsdkernel.Kernel) *Backend {
	b := &Backend{kernel: kernel, layout: wire.Layout{ABI: kernel.ABI()}}
	b.processFIB = sync.OnceValues(func() (uint32, error) { return b.sysctlNumber("net.my_fibnum") })
	b.release = sync.OnceValues(func() (uint32, error) { return b.sysctlNumber("kern.osreldate") })
	b.routeNetlink.protocol, b.genericNetlink.protocol = bsdkernel.NetlinkRoute, bsdkernel.NetlinkGeneric
	return b
}

// Behavior implements backend.Backend.
func (b *Backend) Behavior() *backend.Behavior {
	if b.hasNetlink() {
		return behavior.WithNetlink()
	}
	return &behavior.Kernel
}

// LackedParts returns the parts that this kernel cannot give.
func (b *Backend) LackedParts() core.LinkParts {
	if b.tellsParents(context.Background(), 0) {
		return 0
	}
	return core.WithParents
}

// System implements backend.Backend.
func (*Backend) System() core.System { return core.FreeBSD }

// MainTable implements backend.Backend.
func (b *Backend) MainTable() uint32 {
	fib, _ := b.processFIB() // Routes and RouteTo report the error
	return fib
}

// Close implements backend.Backend.
func (b *Backend) Close() error {
	return errors.Join(b.routeNetlink.close(), b.genericNetlink.close(), b.kernel.Close())
}

func kernelFamily(family core.Family) int {
	switch family {
	case core.IPv4:
		return bsdkernel.AFInet
	case core.IPv6:
		return bsdkernel.AFInet6
	}
	return 0
}

// failure describes an error, and keeps nil as it is.
func failure(op string, err error) error {
	if err == nil {
		return nil
	}
	return &core.Error{Op: op, Err: err}
}

// endWith ends a stream with the error, if there is one.
func endWith[Row core.Row | core.LinkRef](yield func(Row, error) bool, op string, err error) {
	if err != nil && err != errStopped {
		yield(*new(Row), failure(op, err))
	}
}
