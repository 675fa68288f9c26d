package live

import (
	"net/netip"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	linux "github.com/ifkit/ifkit/backend_linux"
	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// laxSocket is a real socket with none of the options that old kernels lack:
// the kernel then neither filters nor explains.
type laxSocket struct {
	fd       int
	requests *atomic.Int32
}

func (s laxSocket) Send(datagram []byte) error {
	s.requests.Add(1)
	_, err := unix.Write(s.fd, datagram)
	return err
}

func (s laxSocket) Receive(buf []byte) (int, uint32, error) {
	size, _, err := unix.Recvfrom(s.fd, buf, unix.MSG_TRUNC|unix.MSG_DONTWAIT)
	return size, 0, err
}

func (s laxSocket) Readable() bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}, 0)
	return ready != 0 || err != nil
}

func (s laxSocket) Close() error { return unix.Close(s.fd) }

func laxHost(t *testing.T, requests *atomic.Int32) *ifkit.Host {
	host, err := ifkit.Open(backend.Use(linux.OpenOn(func() (laxSocket, error) {
		fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_ROUTE)
		return laxSocket{fd, requests}, err
	})))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close() })
	return host
}

func TestLinuxWithoutStrictChecking(t *testing.T) {
	routeHost(t).inside(t, func() {
		ctx := t.Context()
		read := func(host *ifkit.Host) (addresses []core.Address, routes []core.Route) {
			link := contractOnly(t, host.LinksWithAddresses(ctx, core.LinkFilter{Name: "a1"}, core.AddressFilter{}))
			for _, filter := range []core.RouteFilter{
				{Family: core.IPv4, Table: core.Some[uint32](70000)}, {Family: core.IPv6, LinkIndex: link.Index},
				{Protocol: core.Some(core.ProtocolDHCP)}, {Table: core.Some[uint32](7)},
			} {
				routes = append(routes, contractRows(t, host.Routes(ctx, filter))...)
			}
			return link.Addresses, routes
		}
		wantAddresses, wantRoutes := read(contractHost(t))
		addresses, routes := read(laxHost(t, new(atomic.Int32)))
		if len(addresses) != 2 || len(routes) < 6 || !reflect.DeepEqual(addresses, wantAddresses) || !reflect.DeepEqual(routes, wantRoutes) {
			t.Errorf("got\n%+v\n%+v\nwant\n%+v\n%+v", addresses, routes, wantAddresses, wantRoutes)
		}
	})
}

func TestLinuxAgreesWithTheNetlinkLibrary(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Links, 500)
	h.inside(t, func() {
		var requests atomic.Int32
		ctx, host := t.Context(), laxHost(t, &requests)
		ours := contractRows(t, host.LinksWithAddresses(ctx, core.LinkFilter{}, core.AddressFilter{}))
		if requests.Load() != 3 {
			t.Errorf("%d requests for links with addresses", requests.Load())
		}
		links, err := netlink.LinkList()
		if err != nil || len(links) != len(ours) {
			t.Fatalf("%d links against %d, %v", len(ours), len(links), err)
		}
		addresses, err := netlink.AddrList(nil, netlink.FAMILY_ALL)
		if err != nil {
			t.Fatal(err)
		}
		prefixes := map[int]string{}
		for _, a := range addresses {
			prefixes[a.LinkIndex] += a.IPNet.String() + " "
		}
		for i, link := range links {
			got, want, gotPrefixes := ours[i], link.Attrs(), ""
			for _, a := range got.Addresses {
				gotPrefixes += a.Prefix.String() + " "
			}
			if got.Index != want.Index || got.Name != want.Name || int(got.MTU) != want.MTU || got.Parent.Value != want.ParentIndex ||
				uint32(got.Flags) != want.RawFlags || gotPrefixes != prefixes[want.Index] {
				t.Fatalf("got %+v\nwant %+v, %s", got, want, prefixes[want.Index])
			}
		}
	})
}

// Every shape of route that is read must be writable again as it was.
func TestLinuxRoutesRoundTrip(t *testing.T) {
	h := routeHost(t)
	h.inside(t, func() {
		ctx, host := t.Context(), contractHost(t)
		show := func() string { return h.sh(t, "ip -o route show table all | grep -v expires | sort") }
		before, written := show(), 0
		for _, route := range contractRows(t, host.Routes(ctx, core.RouteFilter{})) {
			if route.Protocol == core.ProtocolKernel || route.Expires.Valid {
				continue
			}
			if err := host.Apply(ctx, core.DeleteRoute{Route: route}); err != nil {
				t.Fatal(err)
			}
			if route.Destination == netip.MustParsePrefix("10.7.0.0/16") && strings.Contains(show(), "10.7.0.0/16") {
				t.Error("the route was not deleted")
			}
			if err := host.Apply(ctx, core.PutRoute{Route: route}); err != nil {
				t.Fatal(err)
			}
			written++
		}
		if after := show(); after != before || written < 15 {
			t.Errorf("after writing %d routes:\n%s\nbefore:\n%s", written, after, before)
		}
	})
}
