//go:build linux

package linux

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/nexthop"
	"github.com/ifkit/ifkit/internal/testkit/linuxreplay"
)

// objectCounter counts the requests for next-hop objects.
type objectCounter struct {
	*linuxreplay.Socket
	requests *int
}

func (c objectCounter) Send(datagram []byte) error {
	if m, _, err := netlink.NativeOrder().Cut(datagram); err == nil && m.Type == unix.RTM_GETNEXTHOP {
		*c.requests++
	}
	return c.Socket.Send(datagram)
}

func TestBareRoutesCostOneDumpOfTheObjects(t *testing.T) {
	if netlink.NativeOrder() != netlink.LittleEndian {
		t.Skip("the recordings are of a little-endian kernel")
	}
	for _, c := range []struct {
		recording      string
		verbatim       bool
		requests, bare int
	}{{"nexthops", false, 1, 0}, {"nexthops", true, 0, 6}, {"routes", false, 0, 0}} {
		recording, err := linuxreplay.Load("../internal/testkit/linuxreplay/testdata/" + c.recording)
		if err != nil {
			t.Fatal(err)
		}
		kernel, requests, bare := &linuxreplay.Kernel{Recording: recording}, 0, 0
		b := OpenOn(func() (objectCounter, error) {
			socket, err := kernel.Dial()
			return objectCounter{socket, &requests}, err
		})
		for route, err := range b.Routes(t.Context(), core.RouteFilter{Verbatim: c.verbatim}) {
			if err != nil {
				t.Fatal(err)
			}
			if nexthop.IsBare(&route) {
				bare++
			}
		}
		if requests != c.requests {
			t.Errorf("%+v: got %d requests for objects, want %d", c, requests, c.requests)
		}
		if bare != c.bare {
			t.Errorf("%+v: got %d routes with no way out, want %d", c, bare, c.bare)
		}
	}
}
