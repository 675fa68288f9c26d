package freebsd

import (
	"context"
	"errors"
	"sync"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
)

// longestDatagram is more than netlink sends at once.
const longestDatagram = 64 << 10

// netlinkConn is a socket for requests. It is kept, as the kernel starts a thread for each.
type netlinkConn struct {
	protocol int

	mu     sync.Mutex
	socket bsdkernel.Socket
	// absent is set once the kernel has said that it has no netlink.
	absent bool
	seq    uint32
	buffer []byte
}

// errNoNetlink sends a caller to the sysctl or to an ioctl.
var errNoNetlink = errors.New("this kernel has no netlink")

// openNetlink passes over the netlink of 13.2, which lacks most of what ifkit reads.
func (b *Backend) openNetlink(protocol int, groups ...int) (socket bsdkernel.Socket, err error) {
	release, err := b.release()
	if err != nil {
		return nil, err
	}
	if release < bsdkernel.Release14 {
		return nil, errNoNetlink
	}
	err = uninterrupted(func() (err error) {
		socket, err = b.kernel.OpenNetlink(protocol, groups...)
		return err
	})
	if errors.Is(err, errors.ErrUnsupported) || err == bsdkernel.EPERM {
		return nil, errNoNetlink
	}
	return socket, err
}

// connect needs c.mu.
func (b *Backend) connect(c *netlinkConn) (err error) {
	if c.absent {
		return errNoNetlink
	}
	if c.socket == nil {
		c.socket, err = b.openNetlink(c.protocol)
		c.absent = err == errNoNetlink
	}
	return err
}

// hasNetlink is false after a passing failure too, as everything works without.
func (b *Backend) hasNetlink() bool {
	b.routeNetlink.mu.Lock()
	defer b.routeNetlink.mu.Unlock()
	return b.connect(&b.routeNetlink) == nil
}

func (c *netlinkConn) close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.disconnect()
}

func (c *netlinkConn) disconnect() error {
	socket := c.socket
	c.socket = nil
	if socket == nil {
		return nil
	}
	return socket.Close()
}

// request visits the bodies of the answer. Visit must make no request itself.
func (b *Backend) request(ctx context.Context, c *netlinkConn, request netlink.Message, visit func(body []byte) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := b.connect(c); err != nil {
		return err
	}
	if c.buffer == nil {
		c.buffer = make([]byte, longestDatagram)
	}
	c.seq++
	request.Seq = c.seq
	err := uninterrupted(func() error { return c.socket.Write(netlink.AppendMessage(nil, request)) })
	for ended := false; err == nil && !ended; {
		var n int
		err = uninterrupted(func() (err error) {
			n, err = c.socket.Read(ctx, c.buffer)
			return err
		})
		if err == nil {
			ended, err = b.eachReply(c.buffer[:n], request, visit)
		}
		if ended {
			return err
		}
	}
	_ = c.disconnect() // the rest of the answer would fill the socket; the first error tells more
	return err
}

// eachReply passes over what is left of earlier answers.
func (b *Backend) eachReply(datagram []byte, request netlink.Message, visit func(body []byte) error) (ended bool, err error) {
	for len(datagram) > 0 && err == nil {
		var m netlink.Message
		m, datagram, err = b.layout.Order().Cut(datagram)
		switch {
		case err != nil, m.Seq != request.Seq, m.Type == netlink.TypeNoop:
		case m.Type == netlink.TypeDone, m.Type == netlink.TypeError:
			return true, b.layout.NetlinkStatus(m)
		case request.Flags&netlink.FlagDump == 0:
			return true, visit(m.Body)
		default:
			err = visit(m.Body)
		}
	}
	return false, err
}

// isGone knows netlink's ways of saying that there is no such link or entry.
func isGone(err error) bool {
	return err == bsdkernel.ENODEV || err == bsdkernel.ENOENT || err == bsdkernel.ESRCH
}

// listLinkNeighbors has the kernel filter by link.
func (b *Backend) listLinkNeighbors(ctx context.Context, filter *core.NeighborFilter, yield func(core.Neighbor, error) bool) error {
	link, err := b.linkAt(ctx, filter.LinkIndex)
	if err == bsdkernel.ENXIO {
		return nil
	} else if err != nil {
		return err
	}
	var text blocks.Strings
	var found []core.Neighbor
	now := b.kernel.Clock()
	err = b.request(ctx, &b.routeNetlink, wire.NeighborsRequest(link.Index, kernelFamily(filter.Family)), func(body []byte) error {
		n, err := b.layout.NetlinkNeighbor(body, now, &text)
		n.LinkName, n.LinkType, n.LinkKind = link.Name, link.Type, link.Kind
		if err == nil && filter.Match(&n) {
			found = append(found, n)
		}
		return err
	})
	// The entries are that link's only if the index was not given to another meanwhile.
	after, afterErr := b.linkAt(ctx, link.Index)
	switch {
	case afterErr == bsdkernel.ENXIO:
		return nil
	case err != nil || afterErr != nil:
		return errors.Join(err, afterErr)
	case after.Name != link.Name:
		return core.ErrInterrupted
	}
	for i := range found {
		if !yield(found[i], nil) {
			return errStopped
		}
	}
	return nil
}
