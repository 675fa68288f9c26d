//go:build linux

package linux

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/behavior"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/tuning"
)

// Backend is one network namespace.
type Backend struct {
	// namespace is nil where all threads are sure to stay in it, or /proc cannot
	// tell; sockets are then the thread's.
	namespace *namespace
	dial      func() (Socket, error)
	// These two are nil where there is no real kernel to ask.
	multicast func(groups uint32) (eventSocket, error)
	listOrder func(ctx context.Context, link int) listOrder

	// These two are set in a view from Paged, which uses its owner's sockets.
	owner  *Backend
	paging *paging

	mu     sync.Mutex
	idle   []*conn
	closed bool
	// closing is closed by Close, to end every wait.
	closing chan struct{}
}

var _ backend.Backend = (*Backend)(nil)

// maxIdle covers a listing's two dumps and its name lookups.
const maxIdle = 3

// Open opens the namespace at path, or the calling thread's if path is empty.
func Open(path string) (*Backend, error) {
	b := &Backend{closing: make(chan struct{})}
	b.multicast, b.listOrder = b.openMulticast, b.readListOrder
	b.dial = func() (Socket, error) {
		fd, err := b.openNetlink()
		return netlinkSocket(fd), err
	}
	if path == "" {
		if !tuning.OwnsProcess() { // later sockets are made on other threads, which may be elsewhere
			b.namespace = openOwnNamespace()
		}
		return b, nil
	}
	if err := b.enter(path); err != nil {
		_ = b.Close()
		return nil, &core.Error{Op: "open network namespace", Object: path, Err: err}
	}
	return b, nil
}

// enter makes the first socket, so that a namespace that cannot be used fails Open.
func (b *Backend) enter(path string) (err error) {
	b.namespace, err = openNamespace(path)
	if err != nil {
		return err
	}
	c, err := b.take()
	if err == nil {
		b.release(c)
	}
	return err
}

// isLive is false when the sockets lead to a stand-in, to which the running
// kernel's files and system calls do not belong.
func (b *Backend) isLive() bool { return cmp.Or(b.owner, b).multicast != nil }

// openNetlink returns a new descriptor in the backend's namespace.
func (b *Backend) openNetlink() (int, error) { return b.within(openNetlink) }

func (b *Backend) within(open func() (int, error)) (int, error) {
	b = cmp.Or(b.owner, b)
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
	b = cmp.Or(b.owner, b)
	b.mu.Lock()
	if last := len(b.idle) - 1; last >= 0 {
		c := b.idle[last]
		b.idle = b.idle[:last]
		b.mu.Unlock()
		return c, nil
	}
	b.mu.Unlock()
	return b.connect()
}

func (b *Backend) connect() (*conn, error) {
	select {
	case <-b.closing:
		return nil, fs.ErrClosed
	default:
	}
	s, err := b.dial()
	if err != nil {
		return nil, err
	}
	return &conn{Socket: s, closing: b.closing}, nil
}

// release keeps a connection for reuse, unless a reply is left unread on it.
func (b *Backend) release(c *conn) {
	b = cmp.Or(b.owner, b)
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.pending || b.closed || len(b.idle) == maxIdle {
		_ = c.Close() // nothing is buffered, so nothing is lost
		return
	}
	b.idle = append(b.idle, c)
}

// Close implements backend.Backend. It ends every wait for the kernel, but a
// dump that is being answered runs to its end.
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
	if b.closing != nil && !b.closed {
		close(b.closing)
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
