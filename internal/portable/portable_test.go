package portable_test

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/portable"
)

func open(t *testing.T) *ifkit.Host {
	host, err := ifkit.Open(backend.Use(&portable.Backend{
		Name: "darwin",
		Interfaces: func() ([]net.Interface, error) {
			return []net.Interface{{Index: 4, MTU: 1500, Name: "en0", HardwareAddr: net.HardwareAddr{2, 0, 0, 0, 0, 1}, Flags: net.FlagUp | net.FlagMulticast}}, nil
		},
		Addrs: func(*net.Interface) ([]net.Addr, error) {
			return []net.Addr{
				&net.IPNet{IP: net.ParseIP("192.0.2.1"), Mask: net.CIDRMask(24, 32)},
				&net.IPNet{IP: net.ParseIP("192.0.2.2"), Mask: net.CIDRMask(120, 128)},
				&net.IPNet{IP: net.ParseIP("fe80::1"), Mask: net.CIDRMask(64, 128)},
				&net.IPAddr{IP: net.ParseIP("2001:db8::1")},
			}, nil
		},
	}))
	if err != nil {
		t.Fatal(err)
	}
	return host
}

func TestLinksAndAddressesAreThoseOfPackageNet(t *testing.T) {
	interfaces, err := open(t).Interfaces(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(ifkit.NetInterface(interfaces[0].Link), ifkit.NetAddrs(interfaces[0].Addresses))
	if want := "{4 1500 en0 02:00:00:00:00:01 up|multicast} [192.0.2.1/24 192.0.2.2/24 fe80::1/64 2001:db8::1/128]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASnapshotSaysWhatItHolds(t *testing.T) {
	s, err := open(t).Snapshot(t.Context(), core.SnapshotOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := s.Contents.Objects, core.LinkObjects|core.AddressObjects; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheRestIsUnsupported(t *testing.T) {
	ctx, host := t.Context(), open(t)
	_, lookup := host.RouteTo(ctx, core.RouteQuery{Destination: netip.MustParseAddr("192.0.2.9")})
	_, counters := host.LinkByName(ctx, "en0", core.WithStats)
	_, plan := host.Plan(ctx, new(core.Snapshot), ifkit.PlanOptions{})
	errs := map[string]error{"RouteTo": lookup, "counters": counters, "Plan": plan, "Apply": host.Apply(ctx, core.DeleteLink{Index: 4}), "Routes": nil, "Neighbors": nil}
	for _, errs["Routes"] = range host.Routes(ctx, core.RouteFilter{}) {
	}
	for _, errs["Neighbors"] = range host.Neighbors(ctx, core.NeighborFilter{}) {
	}
	for call, err := range errs {
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v, want %v", call, err, errors.ErrUnsupported)
		}
	}
}
