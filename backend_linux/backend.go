//go:build linux

package linux

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/behavior"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Backend is one network namespace.
type Backend struct {
	// namespace is nil where /proc is missing; sockets are then the thread's.
	namespace *namespace
	dial      func() (Socket, error)
	// These two are nil where there is no real kernel to ask.
	multicast func(groups uint32) (eventSocket, error)
	listOrder func(ctx context.Context, link int) listOrder

	mu     sync.Mutex
	idle   []*conn
	closed bool
}

var _ backend.Backend = (*Backend)(nil)

// maxIdle covers a listing's two dumps and its name lookups.
const maxIdle = 3

// Open opens the namespace at path, or the calling thread's if path is empty.
func Open(path string) (*Backend, error) {
	b := new(Backend)
	b.multicast, b.listOrder = b.openMulticast, b.readListOrder
	b.dial = func() (Socket, error) {
		fd, err := b.openNetlink()
		return netlinkSocket(fd), err
	}
	if path == "" {
		// Later sockets are made on other threads, which may be elsewhere.
		b.namespace, _ = openNamespace(threadNamespace)
		return b, nil
	}
	var err error
	if b.namespace, err = openNamespace(path); err == nil {
		var c *conn
		if c, err = b.take(); err == nil {
			b.release(c)
			return b, nil
		}
		_ = b.Close()
	}
	return nil, &core.Error{Op: "open network namespace", Object: path, Err: err}
}

// openNetlink returns a new descriptor in the backend's namespace.
func (b *Backend) openNetlink() (int, error) { return b.within(openNetlink) }

func (b *Backend) within(open func() (int, error)) (int, error) {
	// The lock keeps Close from freeing the namespace's descriptor meanwhile.
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
		return -1, fs.ErrClosed
	case b.namespace == nil:
		return open()
	}
	return b.namespace.within(open)
}

// take returns a connection for one exchange. Each dump needs its own.
func (b *Backend) take() (*conn, error) {
	b.mu.Lock()
	if last := len(b.idle) - 1; last >= 0 {
		c := b.idle[last]
		b.idle = b.idle[:last]
		b.mu.Unlock()
		return c, nil
	}
	b.mu.Unlock()
	s, err := b.dial()
	if err != nil {
		return nil, err
	}
	return &conn{Socket: s}, nil
}

// release keeps a connection for reuse, unless a reply is left unread on it.
func (b *Backend) release(c *conn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.pending || b.closed || len(b.idle) == maxIdle {
		_ = c.Close() // nothing is buffered, so nothing is lost
		return
	}
	b.idle = append(b.idle, c)
}

// Close implements backend.Backend. A listing under way runs to its end.
func (b *Backend) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var errs []error
	for _, c := range b.idle {
		errs = append(errs, c.Close())
	}
	if b.namespace != nil && !b.closed {
		errs = append(errs, b.namespace.close())
	}
	b.idle, b.closed = nil, true
	return errors.Join(errs...)
}

// Behavior implements backend.Backend.
func (*Backend) Behavior() *backend.Behavior { return &behavior.Kernel }

// System implements backend.Backend.
func (*Backend) System() core.System { return core.Linux }

// MainTable implements backend.Backend.
func (*Backend) MainTable() uint32 { return unix.RT_TABLE_MAIN }
