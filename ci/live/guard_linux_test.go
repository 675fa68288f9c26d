package live

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// guardHost has the veth ea, with an address of each family.
func guardHost(t *testing.T, more ...string) (h *host, library *ifkit.Host, ea int) {
	h = newHost(t)
	h.sh(t, quietHost)
	h.batch(t, append([]string{
		"link add ea address 02:00:00:00:00:01 up type veth peer name eb", "link set eb up",
		"address add 10.0.0.1/24 dev ea", "address add fd00::1/64 dev ea nodad",
	}, more...)...)
	h.sh(t, "until ip link show ea | grep -q 'state UP'; do sleep .1; done")
	library = watchOpen(t, ifkit.InNamespace(h.path()))
	link, err := library.LinkByName(t.Context(), "ea", 0)
	if err != nil {
		t.Fatal(err)
	}
	return h, library, link.Index
}

func TestLibraryRefusesWhatLinuxWouldMisread(t *testing.T) {
	t.Parallel()
	h, library, ea := guardHost(t, "route add 10.6.0.0/16 dev ea metric 100", "route add fd07::/64 dev ea", "route add unreachable fd08::/64")
	prefix, addr := netip.MustParsePrefix, netip.MustParseAddr
	mapped, _ := netip.AddrFromSlice(net.ParseIP("10.1.2.3"))
	neighbor := func(ip netip.Addr, mac core.HardwareAddr) core.Change {
		return core.PutNeighbor{Neighbor: core.Neighbor{LinkIndex: ea, Addr: ip, State: core.NeighborPermanent, HardwareAddr: mac}}
	}
	address := func(mode core.PutMode, p netip.Prefix) core.Change {
		return core.PutAddress{Mode: mode, Address: core.Address{LinkIndex: ea, Prefix: p}}
	}
	const state = "ip -br address; ip -br link; ip neigh show nud permanent; ip route; ip -6 route"
	before := h.sh(t, state)
	for _, c := range []struct {
		change core.Change
		want   error
	}{
		{core.SetLink{Index: ea, HardwareAddr: "02:42:ac:11:00:02"}, fs.ErrInvalid},
		{neighbor(addr("10.0.0.9"), "02:42:ac:11:00:03"), fs.ErrInvalid},
		{neighbor(mapped, "\x02\x00\x00\x00\x00\x09"), fs.ErrInvalid},
		{address(core.Create, netip.PrefixFrom(mapped, 24)), fs.ErrInvalid},
		{core.PutRoute{Route: core.Route{Destination: netip.PrefixFrom(mapped, 32), NextHop: core.NextHop{LinkIndex: ea}}}, fs.ErrInvalid},
		{core.PutRoute{Route: core.Route{Destination: prefix("0.0.0.0/0"), NextHop: core.NextHop{Gateway: mapped}}}, fs.ErrInvalid},
		{address(9, prefix("10.9.9.9/24")), fs.ErrInvalid},
		{address(core.Update, prefix("10.9.9.9/24")), fs.ErrNotExist},
		{address(core.Update, prefix("10.0.0.1/25")), fs.ErrNotExist},
		{address(core.Update, prefix("fd09::1/64")), fs.ErrNotExist},
		{core.DeleteRoute{Route: core.Route{Destination: prefix("10.6.0.0/16"), Metric: core.Some[uint32](0)}}, fs.ErrNotExist},
		{core.DeleteRoute{Route: core.Route{Destination: prefix("fd07::/64"), Type: core.RouteBlackhole}}, fs.ErrNotExist},
		{core.DeleteRoute{Route: core.Route{Destination: prefix("fd08::/64"), Type: core.RouteBlackhole}}, fs.ErrNotExist},
		{core.DeleteRoute{Route: core.Route{Destination: prefix("fd07::/64"), PreferredSource: addr("fd00::1")}}, fs.ErrNotExist},
	} {
		if err := library.Apply(t.Context(), c.change); !errors.Is(err, c.want) {
			t.Errorf("%v: got %v, want %v", c.change, err, c.want)
		}
	}
	if after := h.sh(t, state); after != before {
		t.Errorf("got the host\n%swant it as it was:\n%s", after, before)
	}
}

func TestLibraryMakesWhatAChangeSays(t *testing.T) {
	t.Parallel()
	h, library, ea := guardHost(t, "route add fd07::/64 dev ea metric 5", "route add blackhole fd07::/64 metric 9", "address add 10.0.7.1/24 dev ea")
	prefix, addr := netip.MustParsePrefix, netip.MustParseAddr
	err := library.Apply(t.Context(),
		core.PutAddress{Mode: core.Replace, Exact: true, Address: core.Address{LinkIndex: ea, Prefix: prefix("fd00::1/80"), Flags: core.AddressNoDAD}},
		core.PutAddress{Mode: core.Update, Exact: true, Address: core.Address{LinkIndex: ea, Prefix: prefix("10.0.7.1/24"), Label: "ea:x", Broadcast: addr("10.0.7.255")}},
		core.PutAddress{Mode: core.Update, Address: core.Address{LinkIndex: ea, Prefix: prefix("10.0.0.1/24"), Metric: 4}},
		core.PutAddress{InferScope: true, Address: core.Address{LinkIndex: 1, Prefix: prefix("127.0.0.2/8")}},
		core.PutRoute{InferScope: true, Route: core.Route{Destination: prefix("169.254.1.1/32"), NextHop: core.NextHop{LinkIndex: ea}}},
		&core.PutRoute{Route: core.Route{Destination: prefix("0.0.0.0/0"), NextHop: core.NextHop{Gateway: addr("169.254.1.1")}}},
		core.DeleteRoute{Route: core.Route{Destination: prefix("fd07::/64"), Type: core.RouteBlackhole}},
	)
	if err != nil {
		t.Fatal(err)
	}
	got := h.sh(t, "ip address; ip route; ip -6 route")
	for _, want := range []string{
		"inet6 fd00::1/80 ", "10.0.7.1/24 brd 10.0.7.255 scope global ea:x", "10.0.0.1/24 metric 4", "127.0.0.2/8 scope host",
		"default via 169.254.1.1", "fd07::/64 dev ea metric 5",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
	if strings.Contains(got, "blackhole") {
		t.Errorf("want no blackhole route in:\n%s", got)
	}
}

func TestLibraryNumbersFailuresAroundACheckedChange(t *testing.T) {
	t.Parallel()
	_, library, ea := guardHost(t)
	put := func(mode core.PutMode, prefix string) core.Change {
		return core.PutAddress{Mode: mode, Address: core.Address{LinkIndex: ea, Prefix: netip.MustParsePrefix(prefix)}}
	}
	failed := library.ApplyAll(t.Context(),
		put(core.Create, "10.1.0.1/24"), put(core.Update, "10.1.0.1/24"), put(core.Update, "10.2.0.1/24"),
		put(core.Create, "10.3.0.1/24"), put(core.Create, "10.1.0.1/24"))
	if len(failed) != 2 || failed[0].Position != 2 || failed[1].Position != 4 {
		t.Errorf("got the failures %v, want those of changes 2 and 4", failed)
	}
}

func TestLibraryCreatesALinkInAnOpenNamespace(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	file, err := os.Open(h.path())
	if err != nil {
		t.Fatal(err)
	}
	library := watchOpen(t, ifkit.InNamespaceFile(file))
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	link, err := library.CreateLink(t.Context(), core.AddLink{Kind: "bridge", Name: "made"})
	if err != nil {
		t.Fatal(err)
	}
	if got := h.sh(t, "cat /sys/class/net/made/ifindex"); link.Index < 2 || got != fmt.Sprintln(link.Index) {
		t.Errorf("got index %d, want %s", link.Index, got)
	}
}
