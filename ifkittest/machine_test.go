package ifkittest_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math/bits"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/ifkittest"
)

// ci/live holds the machine to the same contract tests as the kernels.

func Example() {
	ctx := context.Background()
	host, err := ifkittest.New().Open()
	if err != nil {
		log.Fatal(err)
	}
	link, err := host.CreateLink(ctx, core.AddLink{Kind: "bridge", Name: "lan", Up: true})
	if err == nil {
		err = host.Apply(ctx, core.PutAddress{Address: core.Address{LinkIndex: link.Index, Prefix: netip.MustParsePrefix("192.0.2.1/24")}})
	}
	fmt.Println(err)
	route, err := host.RouteTo(ctx, core.RouteQuery{Destination: netip.MustParseAddr("192.0.2.9")})
	fmt.Println(route.Destination, route.LinkName, err)
	// Output:
	// <nil>
	// 192.0.2.0/24 lan <nil>
}

func open(t *testing.T, m *ifkittest.Machine, options ...ifkit.Option) *ifkit.Host {
	t.Helper()
	host, err := m.Open(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close() })
	return host
}

var everything = core.SnapshotOptions{Objects: core.AllObjects, With: core.WithDetails | core.WithBridgeVLANs}

func snapshot(t *testing.T, host *ifkit.Host) *core.Snapshot {
	t.Helper()
	s, err := host.Snapshot(t.Context(), everything)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// randomChange is often refused, as it draws from few links and networks.
func randomChange(r *rand.Rand, links []core.Link) core.Change {
	link := func() int { return links[r.IntN(len(links))].Index }
	addr := func() netip.Addr {
		if r.IntN(3) == 0 {
			return netip.AddrFrom16([16]byte{0xfd, byte(r.IntN(2)), 15: byte(1 + r.IntN(3))})
		}
		return netip.AddrFrom4([4]byte{10, byte(r.IntN(2)), 0, byte(1 + r.IntN(3))})
	}
	own, name, id := addr(), fmt.Sprint("l", r.IntN(6)), uint32(1+r.IntN(2))
	address := core.Address{LinkIndex: link(), Prefix: netip.PrefixFrom(own, own.BitLen()-8)}
	route := core.Route{Destination: netip.PrefixFrom(own, 0).Masked(), NextHop: core.NextHop{Gateway: own}}
	rule := core.Rule{Family: core.IPv4, Priority: core.Some(id), Table: uint32(1 + r.IntN(2))}
	changes := []core.Change{
		core.AddLink{Name: name, Kind: "veth", Up: true}, core.AddLink{Name: name, Kind: "bridge", Up: true}, core.AddLink{Name: name, Kind: "macvlan", Parent: link()},
		core.DeleteLink{Index: link()}, core.SetLink{Index: link(), Name: name}, core.SetLink{Index: link(), Master: core.Some(link())},
		core.SetLink{Index: link(), Up: core.Some(true)}, core.SetLink{Index: link(), Up: core.Some(r.IntN(2) == 0)},
		core.PutAddress{Address: address}, core.PutAddress{Address: address, Mode: core.Replace}, core.DeleteAddress{Address: address},
		core.PutRoute{Route: route, Mode: core.PutMode(r.IntN(5))}, core.PutRoute{Route: route, Mode: core.Append}, core.DeleteRoute{Route: route},
		core.PutNextHopObject{Mode: core.Replace, Object: core.NextHopObject{ID: id, LinkIndex: link()}}, core.DeleteNextHopObject{ID: id},
		core.PutRoute{Route: core.Route{Destination: netip.MustParsePrefix("10.9.0.0/16"), NextHop: core.NextHop{ID: id}}},
		core.PutNeighbor{Neighbor: core.Neighbor{LinkIndex: link(), Addr: own, HardwareAddr: "\x02\x00\x00\x00\x00\x01", State: core.NeighborPermanent}},
		core.PutForwardingEntry{Entry: core.ForwardingEntry{LinkIndex: link(), HardwareAddr: "\x02\x00\x00\x00\x00\x01"}},
		core.AddRule{Rule: rule}, core.DeleteRule{Rule: rule}, core.SetStack{Family: core.IPv4, Forwarding: core.Some(r.IntN(2) == 0)},
	}
	return changes[r.IntN(len(changes))]
}

func churn(t *testing.T, host *ifkit.Host, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 1))
	for range 300 {
		var links []core.Link
		for link := range host.Links(t.Context(), core.LinkFilter{}) {
			links = append(links, link)
		}
		_ = host.Apply(t.Context(), randomChange(r, links))
	}
}

func TestAWatchAddsUpToTheMachine(t *testing.T) {
	for seed := range uint64(20) {
		host := open(t, ifkittest.New())
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		// The machine is still once churn returns, so the counts must come to the snapshot's.
		var got, want [8]int
		for event, err := range host.Watch(ctx, core.WatchOptions{Objects: core.AllObjects, PollInterval: time.Hour}) {
			if err != nil {
				t.Fatalf("seed %d: got %v rows of each kind and then %v, want %v", seed, got, err, want)
			}
			if event.Type == core.EventSynced {
				churn(t, host, seed)
				if err := host.Apply(ctx, core.AddLink{Name: "last", Kind: "bridge"}); err != nil {
					t.Fatal(err)
				}
				s := snapshot(t, host)
				want = [8]int{len(s.Links), len(s.Addresses), len(s.Neighbors), len(s.Routes), len(s.Rules), len(s.NextHopObjects), len(s.ForwardingEntries), len(s.Stacks)}
				continue
			}
			got[bits.TrailingZeros8(uint8(event.Object()))] += map[core.EventType]int{core.EventPresent: 1, core.EventAdded: 1, core.EventRemoved: -1}[event.Type]
			if got == want {
				break
			}
		}
	}
}

func TestFromSnapshotMakesACopy(t *testing.T) {
	original := open(t, ifkittest.New())
	churn(t, original, 1)
	stored := snapshot(t, original)
	machine, err := ifkittest.FromSnapshot(stored)
	if err != nil {
		t.Fatal(err)
	}
	copied := open(t, machine)
	if got := core.Diff(stored, snapshot(t, copied)); got != nil {
		t.Errorf("the copy: got %v, want no difference", got)
	}
	churn(t, copied, 2)
	if got := core.Diff(stored, snapshot(t, original)); got != nil {
		t.Errorf("the snapshot after writes to the copy: got %v, want no difference", got)
	}

	for _, bad := range []*core.Snapshot{nil, {System: core.FreeBSD}, {Links: []core.Link{{Name: "x"}}}, {Addresses: []core.Address{{LinkIndex: 9}}}} {
		if _, err := ifkittest.FromSnapshot(bad); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%+v: got %v, want %v", bad, err, fs.ErrInvalid)
		}
	}
}

func TestNamespaces(t *testing.T) {
	machine := ifkittest.New()
	host := open(t, machine)
	if err := errors.Join(machine.AddNamespace("/pod"), host.Apply(t.Context(), core.AddLink{Name: "near", Kind: "veth", Peer: &core.AddLink{Namespace: "/pod"}})); err != nil {
		t.Fatal(err)
	}
	if err := machine.DeleteNamespace("/pod"); err != nil {
		t.Fatal(err)
	}
	if _, err := host.LinkByName(t.Context(), "near", 0); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the end of a veth into a deleted namespace: got %v, want %v", err, fs.ErrNotExist)
	}
	for path, want := range map[string]error{"/pod": fs.ErrNotExist, "": fs.ErrInvalid} {
		if _, err := machine.Open(ifkit.InNamespace(path)); !errors.Is(err, want) {
			t.Errorf("open %q: got %v, want %v", path, err, want)
		}
	}
}
