package wire

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

func carpReply(id, state uint32, more func(*netlink.Builder)) []byte {
	body := netlink.Builder{carpGet, 0, 0, 0}
	body.Uint32(carpID, id)
	body.Uint32(carpState, state)
	more(&body)
	return body
}

func TestVirtualHostsFromNetlink(t *testing.T) {
	l := layout(8, 8, bool(netlink.NativeOrder()))
	got, err := l.VirtualHost(carpReply(5, 2, func(b *netlink.Builder) {
		b.Uint8(carpVersion, versionVRRP)
		b.Uint8(carpPriority, 100)
		b.Uint16(carpInterval, 300)
	}))
	if want := (core.VirtualHost{ID: 5, State: "master", VRRP: true, Priority: 100, Interval: 300}); got != want || err != nil {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	for _, invalid := range [][2]uint32{{0, 0}, {256, 0}, {5, 3}} {
		if _, err := l.VirtualHost(carpReply(invalid[0], invalid[1], func(*netlink.Builder) {})); !errors.Is(err, ErrMalformed) {
			t.Errorf("ID and state %v: got %v, want %v", invalid, err, ErrMalformed)
		}
	}
}

// packedSwitches packs names as nv(9) does. One after a "-" is false.
func packedSwitches(names ...string) []byte {
	packed := []byte{0x6c, 18: 0}
	for _, name := range names {
		name, off := strings.CutPrefix(name, "-")
		packed = append(packed, []byte{nvBool, byte(len(name) + 1), 0, 1, 18: 0}...)
		packed = append(append(packed, name...), 0, 1)
		if off {
			packed[len(packed)-1] = 0
		}
	}
	return packed
}

func TestCapabilitiesThatADriverListsByName(t *testing.T) {
	for _, c := range []struct {
		list []byte
		want string
	}{
		{packedSwitches("RXCSUM", "RXTLS4", "-RXTLS6"), "rxcsum,nv,rxtls4,rxtls6; rxcsum,nv,rxtls4; "},
		{packedSwitches("RXCSUM", "FUTURE"), "rxcsum,nv; rxcsum,nv; named capabilities"},
		{packedSwitches("RXCSUM")[:30], "nv; nv; named capabilities"},
	} {
		q := newInquiry(inquiryABIs[0], func(call bsdkernel.Ioctl) error {
			if uint8(call.Request) == getCapabilities {
				call.Arg[valueAt+2], call.Arg[valueAt+6] = 2, 2 // IFCAP_NV
			} else {
				call.Arg[valueAt+4] = byte(copy(call.Buffer, c.list))
			}
			return nil
		})
		supported, enabled := q.Capabilities()
		if got := fmt.Sprintf("%v; %v; %s", supported, enabled, q.Omitted); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func FuzzNetlinkAndLists(f *testing.F) {
	f.Add(carpReply(1, 1, func(*netlink.Builder) {}))
	f.Add(packedSwitches("RXCSUM"))
	recording, err := bsdreplay.Load(bsdreplay.Dir("firewall14"))
	if err != nil {
		f.Fatal(err)
	}
	l := layout(8, 8, false)
	for _, request := range recording.Netlink {
		m, _, _ := l.Order().Cut(request.Replies[0])
		f.Add(m.Body)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		unpackNVList(body)
		_, _ = l.LinkFacts(body, nil)
		_, _, _ = l.AddressFacts(body)
		_, _, _ = l.HopGroup(body)
		if host, err := l.VirtualHost(body); err == nil && host.ID == 0 {
			t.Errorf("a group without an ID: %+v", host)
		}
		if n, err := l.NetlinkNeighbor(body, bsdkernel.Clock{}, nil); err == nil && !n.Addr.IsValid() {
			t.Errorf("a neighbour without an address: %+v", n)
		}
		if route, err := l.AnnouncedRoute(body); err == nil && !route.Destination.IsValid() {
			t.Errorf("a route without a destination: %+v", route)
		}
	})
}
