package freebsd

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"net/netip"
	"testing"
	"testing/synctest"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

var announcerLayout = wire.Layout{ABI: bsdkernel.ABI{WordSize: 8, PointerSize: 8}}

// announcer is a kernel with two FIBs, of which the second says one thing.
type announcer struct {
	bsdkernel.Kernel
	message []byte
	err     error
}

type announcerSocket struct {
	bsdkernel.RouteSocket
	unsaid *announcer
}

func (announcer) ABI() bsdkernel.ABI     { return announcerLayout.ABI }
func (announcer) Clock() bsdkernel.Clock { return bsdkernel.Clock{} }

func (announcer) SysctlByName(_ string, into []byte) (int, error) {
	return binary.Encode(into, binary.LittleEndian, uint32(2))
}

func (announcer) OpenNetlink(int, ...int) (bsdkernel.Socket, error) {
	return nil, bsdkernel.EAFNOSUPPORT
}

func (a announcer) OpenRouteSocket(options bsdkernel.RouteSocketOptions) (bsdkernel.RouteSocket, error) {
	if options.FIB == 0 {
		return &announcerSocket{}, nil
	}
	return &announcerSocket{unsaid: &a}, nil
}

func (*announcerSocket) Close() error { return nil }

func (s *announcerSocket) Read(ctx context.Context, into []byte) (int, error) {
	if a := s.unsaid; a != nil {
		s.unsaid = nil
		return copy(into, a.message), a.err
	}
	<-ctx.Done()
	return 0, ctx.Err()
}

func announcedRoute(edit func(*wire.RouteMessage)) []byte {
	m := wire.RouteMessage{Type: wire.TypeAdd, Index: 3, PID: 9, NextHopID: 4, Flags: wire.FlagHost | wire.FlagGateway}
	m.Sockaddrs[wire.SlotDestination] = announcerLayout.IPSockaddr(netip.MustParseAddr("192.0.2.1"), 0)
	m.Sockaddrs[wire.SlotGateway] = announcerLayout.IPSockaddr(netip.MustParseAddr("10.0.0.1"), 0)
	edit(&m)
	return announcerLayout.AppendRouteMessage(nil, &m)
}

func TestSubscriptionUnderFaults(t *testing.T) {
	added := announcedRoute(func(*wire.RouteMessage) {})
	for name, c := range map[string]struct {
		kernel announcer
		route  bool
		reread core.Objects
		err    error
	}{
		"a route":            {kernel: announcer{message: added}, route: true},
		"a kernel's route":   {kernel: announcer{message: announcedRoute(func(m *wire.RouteMessage) { m.PID = 0 })}, reread: core.RouteObjects},
		"a neighbour":        {kernel: announcer{message: announcedRoute(func(m *wire.RouteMessage) { m.Flags |= wire.FlagNeighbor })}, reread: core.NeighborObjects},
		"a refused request":  {kernel: announcer{message: announcedRoute(func(m *wire.RouteMessage) { m.Errno = bsdkernel.EINVAL })}},
		"another's question": {kernel: announcer{message: announcedRoute(func(m *wire.RouteMessage) { m.Type = wire.TypeGet })}},
		"a signal":           {kernel: announcer{err: bsdkernel.EINTR}},
		"an overflow":        {kernel: announcer{err: bsdkernel.ENOBUFS}, err: backend.ErrOverflow},
		"a short read":       {kernel: announcer{message: added[:40]}, err: backend.ErrOverflow},
		"a refusal":          {kernel: announcer{err: bsdkernel.EPERM}, err: fs.ErrPermission},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, err := New(c.kernel).Subscribe(t.Context(), core.NeighborObjects|core.RouteObjects, 0)
			if err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			notices, _, err := s.Read(nil)
			n := append(notices, backend.Notice{})[0]
			if !errors.Is(err, c.err) || n.Objects != c.reread || (n.Route != nil) != c.route || c.route && n.Route.Table != 1 {
				t.Errorf("%s: %+v, %v", name, notices, err)
			}
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func FuzzNotices(f *testing.F) {
	f.Add(announcedRoute(func(*wire.RouteMessage) {}))
	for _, kind := range []wire.Type{wire.TypeAnnouncement, wire.TypeInterface, wire.TypeNewAddress} {
		f.Add(announcedRoute(func(m *wire.RouteMessage) { m.Type = kind }))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		notices, _ := announcerLayout.Notices(message, 0, bsdkernel.Clock{})
		for _, n := range notices {
			if n.Action != backend.Reread && !n.Route.Destination.IsValid() {
				t.Errorf("a route without a destination: %+v", n.Route)
			}
		}
	})
}
