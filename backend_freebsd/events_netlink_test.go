package freebsd

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
)

// scriptedSocket hears what a test sends it.
type scriptedSocket struct {
	bsdkernel.RouteSocket // answers requests, if it is a routing socket
	heard                 chan []byte
}

func (*scriptedSocket) Close() error { return nil }

func (s *scriptedSocket) Read(ctx context.Context, into []byte) (int, error) {
	if len(s.heard) > 0 {
		return copy(into, <-s.heard), nil
	}
	select {
	case datagram := <-s.heard:
		return copy(into, datagram), nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// announcing is a recorded kernel whose listening sockets a test speaks to.
type announcing struct {
	bsdkernel.Kernel
	routing   *scriptedSocket
	listeners []*scriptedSocket
}

func (k *announcing) OpenRouteSocket(options bsdkernel.RouteSocketOptions) (bsdkernel.RouteSocket, error) {
	if options.BufferSize != socketRoom || options.FIB != 0 {
		return k.Kernel.OpenRouteSocket(options)
	}
	k.routing = &scriptedSocket{heard: make(chan []byte, 8)}
	return k.routing, nil
}

func (k *announcing) OpenNetlink(protocol int, groups ...int) (bsdkernel.Socket, error) {
	if groups == nil {
		return k.Kernel.OpenNetlink(protocol)
	}
	k.listeners = append(k.listeners, &scriptedSocket{heard: make(chan []byte, 8)})
	return k.listeners[len(k.listeners)-1], nil
}

func (k *announcing) announce(m netlink.Message) {
	for _, listener := range k.listeners {
		listener.heard <- netlink.AppendMessage(nil, m)
	}
}

func subscribed(t *testing.T, test func(k *announcing, b *Backend, next func() []backend.Notice)) {
	recording := kindsHost(t, "firewall14")
	synctest.Test(t, func(t *testing.T) {
		k := &announcing{Kernel: kernelOf(recording)}
		b := New(k)
		s, err := b.Subscribe(t.Context(), core.RouteObjects|core.NeighborObjects, 0)
		if err != nil {
			t.Fatal(err)
		}
		test(k, b, func() (notices []backend.Notice) {
			synctest.Wait()
			for more := true; more && err == nil; {
				notices, more, err = s.Read(notices)
			}
			return notices
		})
		if err := errors.Join(err, s.Close()); err != nil {
			t.Error(err)
		}
	})
}

func TestARouteAddedThroughNetlinkIsWholeAndCostsNoDump(t *testing.T) {
	subscribed(t, func(k *announcing, b *Backend, next func() []backend.Notice) {
		routes, _ := gather(b.Routes(t.Context(), core.RouteFilter{}))
		want := routes[slices.IndexFunc(routes, func(r core.Route) bool { return r.Destination.String() == "10.21.0.0/16" })]
		want.LinkName = ""
		body := netlink.Builder{bsdkernel.AFInet, 16, 11: 0}
		body.Addr(1, want.Destination.Addr())  // NL_RTA_DST
		body.Uint32(4, uint32(want.LinkIndex)) // NL_RTA_OIF
		body.Addr(5, want.Gateway)             // NL_RTA_GATEWAY
		body.Uint32(10, want.ID)               // NL_RTA_KNH_ID
		echo := announcedRoute(func(m *wire.RouteMessage) {
			m.PID, m.Flags = 0, wire.FlagGateway
			m.Sockaddrs[wire.SlotDestination] = b.layout.IPSockaddr(want.Destination.Addr(), 0)
			m.Sockaddrs[wire.SlotNetmask] = b.layout.MaskSockaddr(want.Destination)
		})

		k.announce(netlink.Message{Type: wire.NetlinkNewRoute, Seq: 7, Body: body})
		k.routing.heard <- echo
		if got := next(); len(got) != 1 || !reflect.DeepEqual(got[0].Route, &want) {
			t.Errorf("got %+v, want only %+v", got, want)
		}
		// With no netlink event before it, the same message is of the kernel's own route.
		k.routing.heard <- echo
		if got := next(); len(got) != 1 || got[0].Action != backend.Reread {
			t.Errorf("got %+v, want only a request to read again", got)
		}
	})
}

func TestANeighborThatIsAnnouncedBeforeItsTimerIsNotPermanent(t *testing.T) {
	subscribed(t, func(k *announcing, b *Backend, next func() []backend.Notice) {
		link, _ := b.refByName(t.Context(), "igb0.100")
		body := netlink.Builder{bsdkernel.AFInet, 4: byte(link.Index), 11: 0}
		body.Addr(1, netip.MustParseAddr("192.168.10.7")) // NDA_DST
		body.Bytes(2, []byte{2, 0, 0, 0, 0, 7})           // NDA_LLADDR
		k.announce(netlink.Message{Type: wire.NetlinkNewNeighbor, Body: body})
		notices := next()
		last := notices[len(notices)-1]
		n := last.Neighbor
		if got, want := fmt.Sprintf("%v %v %v %v %v", last.Action == backend.Put, n.Addr, n.HardwareAddr, n.State, n.LinkKind), "true 192.168.10.7 02:00:00:00:00:07 reachable vlan"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
