package live

import (
	"context"
	"fmt"
	"io/fs"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// What programs depend on in Linux, and so in ifkittest.

// contractPair makes the veths "a" and "b", both up, with 10.0.0.1/24 on the first.
func contractPair(t *testing.T, host *ifkit.Host) (a, b int) {
	contractApply(t, host, nil, core.AddLink{Name: "a", Kind: "veth", Up: true, Peer: &core.AddLink{Name: "b"}})
	a, b = contractLink(t, host, "a").Index, contractLink(t, host, "b").Index
	contractApply(t, host, nil, core.SetLink{Index: b, Up: core.Some(true)}, contractAddress(a, "10.0.0.1/24"))
	return a, b
}

func contractAddress(link int, prefix string) core.PutAddress {
	return core.PutAddress{Address: core.Address{LinkIndex: link, Prefix: netip.MustParsePrefix(prefix)}}
}

func contractRoute(mode core.PutMode, destination, gateway string) core.PutRoute {
	return core.PutRoute{Mode: mode, Route: core.Route{Destination: netip.MustParsePrefix(destination), NextHop: core.NextHop{Gateway: netip.MustParseAddr(gateway)}}}
}

// wantRoutes checks the main table's routes, apart from the link-local network.
func wantRoutes(t *testing.T, host *ifkit.Host, want ...string) {
	t.Helper()
	var got []string
	for _, r := range contractRows(t, host.Routes(t.Context(), core.RouteFilter{Table: core.Some(host.MainTable())})) {
		text := r.Destination.String()
		for hop := range r.Hops() {
			if hop.Gateway.IsValid() {
				text += " via " + hop.Gateway.String()
			}
			text += " " + hop.LinkName
		}
		if !r.Destination.Addr().IsLinkLocalUnicast() {
			got = append(got, text)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("routes: got %q, want %q", got, want)
	}
}

func TestContractRoutesFollowAddressesAndLinks(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		a, b := contractPair(t, host)
		contractApply(t, host, syscall.ENETUNREACH, contractRoute(core.Create, "0.0.0.0/0", "10.9.9.9"))
		contractApply(t, host, syscall.EINVAL, contractRoute(core.Create, "10.5.0.1/16", "10.0.0.2"))
		contractApply(t, host, fs.ErrNotExist, contractRoute(core.Update, "0.0.0.0/0", "10.0.0.2"))
		contractApply(t, host, nil, contractAddress(a, "10.0.0.7/24"), contractAddress(a, "fd00::1/64"),
			contractRoute(core.Create, "0.0.0.0/0", "10.0.0.2"), contractRoute(core.Append, "0.0.0.0/0", "10.0.0.3"), contractRoute(core.Prepend, "0.0.0.0/0", "10.0.0.4"),
			contractRoute(core.Create, "fd07::/64", "fd00::2"), contractRoute(core.Append, "fd07::/64", "fd00::3"))
		wantRoutes(t, host, "0.0.0.0/0 via 10.0.0.4 a", "0.0.0.0/0 via 10.0.0.2 a", "0.0.0.0/0 via 10.0.0.3 a", "10.0.0.0/24 a",
			"fd00::/64 a", "fd07::/64 via fd00::2 a via fd00::3 a")

		contractApply(t, host, nil, core.SetLink{Index: a, Up: core.Some(false)})
		wantRoutes(t, host)
		if got := contractLink(t, host, "b").Flags & core.LinkLowerUp; got != 0 {
			t.Errorf("the peer of a link that is down: got %v, want no carrier", got)
		}
		contractApply(t, host, nil, core.SetLink{Index: a, Up: core.Some(true)})
		wantRoutes(t, host, "10.0.0.0/24 a") // IPv6 lost its address

		contractApply(t, host, nil, contractRoute(core.Create, "0.0.0.0/0", "10.0.0.2"), core.DeleteAddress{Address: contractAddress(a, "10.0.0.1/24").Address})
		wantRoutes(t, host) // the secondary address went too

		contractApply(t, host, nil, core.AddLink{Name: "upper", Kind: "macvlan", Parent: a}, core.DeleteLink{Index: b})
		if got := contractOnly(t, host.Links(t.Context(), core.LinkFilter{})).Name; got != "lo" {
			t.Errorf("the last link: got %q, want lo", got)
		}
		contractApply(t, host, syscall.EOPNOTSUPP, core.DeleteLink{Index: 1})
		contractApply(t, host, syscall.EOPNOTSUPP, core.AddLink{Name: "x", Kind: "nosuchkind"})
	})
}

func TestContractNextHopObjects(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		a, _ := contractPair(t, host)
		object := func(mode core.PutMode, id uint32, gateway string) core.Change {
			return core.PutNextHopObject{Mode: mode, Object: core.NextHopObject{ID: id, Family: core.IPv4, LinkIndex: a, Gateway: netip.MustParseAddr(gateway)}}
		}
		route := core.PutRoute{Route: core.Route{Destination: netip.MustParsePrefix("10.8.0.0/16"), NextHop: core.NextHop{ID: 3}}}
		contractApply(t, host, syscall.EINVAL, route)
		contractApply(t, host, nil, object(core.Create, 1, "10.0.0.2"), object(core.Create, 2, "10.0.0.3"),
			core.PutNextHopObject{Object: core.NextHopObject{ID: 3, Group: []core.NextHopMember{{ID: 1}, {ID: 2}}}}, route)
		contractApply(t, host, fs.ErrExist, object(core.Create, 1, "10.0.0.2"))
		contractApply(t, host, nil, object(core.Replace, 2, "10.0.0.4"))
		wantRoutes(t, host, "10.0.0.0/24 a", "10.8.0.0/16 via 10.0.0.2 a via 10.0.0.4 a")
		contractApply(t, host, nil, core.DeleteNextHopObject{ID: 1}, core.DeleteNextHopObject{ID: 2})
		wantRoutes(t, host, "10.0.0.0/24 a")
		contractApply(t, host, fs.ErrNotExist, core.DeleteNextHopObject{ID: 3})
	})
}

func TestContractRules(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		contractPair(t, host)
		marked := core.Rule{Family: core.IPv4, Priority: core.Some[uint32](100), Mark: core.Some[uint32](7), Table: 52}
		route := contractRoute(core.Create, "0.0.0.0/0", "10.0.0.2")
		route.Route.Table = 52
		contractApply(t, host, nil, route, core.AddRule{Rule: marked}, core.AddRule{Rule: core.Rule{Family: core.IPv4, Table: 53}})
		contractApply(t, host, fs.ErrExist, core.AddRule{Rule: marked})
		var got []string
		for _, r := range contractRows(t, host.Rules(t.Context(), core.RuleFilter{Family: core.IPv4})) {
			got = append(got, fmt.Sprint(r.Priority, ":", r.Table))
		}
		if got, want := strings.Join(got, " "), "0:255 99:53 100:52 32766:254 32767:253"; got != want {
			t.Errorf("rules: got %q, want %q", got, want)
		}
		for mark, want := range map[uint32]bool{7: true, 0: false} {
			_, err := host.RouteTo(t.Context(), core.RouteQuery{Destination: netip.MustParseAddr("192.0.2.1"), Mark: mark})
			if got := err == nil; got != want {
				t.Errorf("a route for mark %d: got %v, want %v", mark, err, want)
			}
		}
		contractApply(t, host, nil, core.DeleteRule{Rule: core.Rule{Family: core.IPv4, Table: 52}})
		contractApply(t, host, fs.ErrNotExist, core.DeleteRule{Rule: marked})
	})
}

func TestContractALinkMovesToAnotherNamespace(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host, path := m.host(t), m.addNamespace("other")
		a, _ := contractPair(t, host)
		contractApply(t, host, nil, core.SetLink{Index: a, Namespace: path, Name: "eth0"})
		other := m.host(t, ifkit.InNamespace(path))
		if got := contractLink(t, other, "eth0").Flags & core.LinkUp; got != 0 {
			t.Errorf("the moved link: got %v, want it down", got)
		}
		if got := contractRows(t, other.Addresses(t.Context(), core.AddressFilter{})); got != nil {
			t.Errorf("its addresses: got %v, want none", got)
		}
		id, err := host.NamespaceID(t.Context(), path)
		if got := contractLink(t, host, "b").ParentNamespaceID; got != id || !id.Valid {
			t.Errorf("the peer's namespace: got %v, want %v (%v)", got, id, err)
		}
	})
}

func TestContractAWatchSeesWhatGoesWithALink(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		a, _ := contractPair(t, host)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var got []string
		want := []string{"added 0.0.0.0/0", "removed 0.0.0.0/0"}
		for event, err := range host.Watch(ctx, core.WatchOptions{Objects: core.RouteObjects, DefaultRoutes: true}) {
			if err != nil {
				t.Fatalf("got %q and then %v, want %q", got, err, want)
			}
			if event.Type == core.EventSynced {
				contractApply(t, host, nil, contractRoute(core.Create, "0.0.0.0/0", "10.0.0.2"), core.SetLink{Index: a, Up: core.Some(false)})
				continue
			}
			if len(event.Route.Fields()) == 0 {
				got = append(got, fmt.Sprint(event.Type, " ", event.Route.Row().Destination))
			}
			if len(got) == len(want) {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
