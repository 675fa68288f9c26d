//go:build linux

package linux

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/readiness"
)

// subscriptionRoom is asked of the kernel, which uses only what is queued.
const subscriptionRoom = 16 << 20

// eventSocket is the seam of a subscription. Its Receive is that of Socket, but
// gives EAGAIN when nothing waits.
type eventSocket interface {
	Wait() error
	Receive(buf []byte) (size int, sender uint32, err error)
	Close() error
}

type multicastSocket struct{ *readiness.Socket }

func (s multicastSocket) Receive(buf []byte) (size int, sender uint32, err error) {
	err = s.Use(func(fd int) (err error) {
		size, sender, err = netlinkSocket(fd).Receive(buf)
		return err
	})
	return size, sender, err
}

type subscription struct {
	eventSocket
	backend *Backend
	objects core.Objects
	decoder wire.Decoder
	buf     []byte
}

// Subscribe implements backend.Subscriber.
func (b *Backend) Subscribe(_ context.Context, objects core.Objects, with core.LinkParts) (backend.Subscription, error) {
	if b.multicast == nil {
		return nil, errors.ErrUnsupported
	}
	s, err := b.multicast(groupsOf(objects, with))
	if errors.Is(err, fs.ErrPermission) {
		err = errors.Join(err, errors.ErrUnsupported) // a sandbox may allow only dumps
	}
	if err != nil {
		return nil, describe("subscribe to changes", "", err)
	}
	return b.subscribeOn(s, objects, with), nil
}

func (b *Backend) subscribeOn(s eventSocket, objects core.Objects, with core.LinkParts) *subscription {
	return &subscription{s, b, objects, b.linkDecoder(with), make([]byte, maxDatagram)}
}

// groupsOf returns a bit for each of the kernel's first 32 groups that tells of the
// objects. Notices about links always come.
func groupsOf(objects core.Objects, with core.LinkParts) (groups uint32) {
	join := func(wanted bool, numbers ...uint32) {
		for _, number := range numbers {
			if wanted {
				groups |= 1 << (number - 1)
			}
		}
	}
	join(true, unix.RTNLGRP_LINK)
	// Routes change in silence with addresses and next-hop objects.
	join(objects&(core.AddressObjects|core.RouteObjects) != 0, unix.RTNLGRP_IPV4_IFADDR, unix.RTNLGRP_IPV6_IFADDR)
	join(objects&(core.NextHopObjects|core.RouteObjects) != 0, unix.RTNLGRP_NEXTHOP)
	join(objects&core.RouteObjects != 0, unix.RTNLGRP_IPV4_ROUTE, unix.RTNLGRP_IPV6_ROUTE)
	join(objects&core.RuleObjects != 0, unix.RTNLGRP_IPV4_RULE, unix.RTNLGRP_IPV6_RULE)
	join(objects&(core.NeighborObjects|core.ForwardingObjects) != 0, unix.RTNLGRP_NEIGH)
	join(objects&core.StackObjects != 0 || with&core.WithDetails != 0, unix.RTNLGRP_IPV4_NETCONF, unix.RTNLGRP_IPV6_NETCONF)
	return groups
}

func (b *Backend) openMulticast(groups uint32) (eventSocket, error) {
	fd, err := b.openNetlink()
	if err != nil {
		return nil, err
	}
	// An ordinary user gets no more than net.core.rmem_max.
	if unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, subscriptionRoom) != nil {
		_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, subscriptionRoom)
	}
	if err := unix.Bind(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK, Groups: groups}); err != nil {
		return nil, errors.Join(os.NewSyscallError("bind", err), unix.Close(fd))
	}
	s, err := readiness.Adopt(fd)
	return multicastSocket{s}, err
}

func (s *subscription) Read(notices []backend.Notice) ([]backend.Notice, bool, error) {
	size, sender, err := s.Receive(s.buf)
	switch {
	case errors.Is(err, unix.EAGAIN):
		return notices, false, nil
	case errors.Is(err, unix.EINTR), err == nil && sender != 0:
		return notices, true, nil
	case errors.Is(err, unix.ENOBUFS), errors.Is(err, unix.ENOMEM), err == nil && size > len(s.buf):
		return notices, true, backend.ErrOverflow
	case err != nil:
		return notices, false, describe("receive changes", "", err)
	}
	notices, err = s.decoder.AppendNotices(notices, s.buf[:size], s.objects)
	if err != nil {
		return notices, true, errors.Join(backend.ErrOverflow, err)
	}
	return notices, true, nil
}

// Settle asks for the loopback link, which waits for the lock that a change to
// a link or an address holds from its announcement to its last consequence.
func (s *subscription) Settle(ctx context.Context) error {
	const loopback = 1
	_, err := getLink(ctx, s.backend, loopback, "", maskSkipStats, wire.Decoder{}, (*wire.Decoder).LinkRef)
	if errors.Is(err, unix.ENODEV) {
		return nil
	}
	return err
}
