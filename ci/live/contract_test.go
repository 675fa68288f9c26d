//go:build linux || freebsd

package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/ifkittest"
)

// The contract: the same calls give the same answers on every backend.

type contractRow interface{ core.Row | core.Interface }

// contractMachine is the running kernel, or ifkittest's.
type contractMachine struct {
	open func(...ifkit.Option) (*ifkit.Host, error)
	// addNamespace returns the path of a new network namespace, on Linux.
	addNamespace func(name string) string
}

func (m contractMachine) host(t *testing.T, options ...ifkit.Option) *ifkit.Host {
	t.Helper()
	host, err := m.open(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close() })
	return host
}

func onEachMachine(t *testing.T, test func(*testing.T, contractMachine)) {
	t.Run("kernel", func(t *testing.T) {
		h := newHost(t)
		h.sh(t, quietHost)
		h.inside(t, func() {
			test(t, contractMachine{ifkit.Open, func(name string) string {
				h.sh(t, "ip netns add "+name)
				return "/run/netns/" + name
			}})
		})
	})
	t.Run("memory", func(t *testing.T) {
		machine := ifkittest.New()
		test(t, contractMachine{machine.Open, func(name string) string {
			if err := machine.AddNamespace("/run/netns/" + name); err != nil {
				t.Fatal(err)
			}
			return "/run/netns/" + name
		}})
	})
}

// contractApply ends the test unless the changes give that error, or with nil none.
func contractApply(t *testing.T, host *ifkit.Host, want error, changes ...core.Change) {
	t.Helper()
	if err := host.Apply(t.Context(), changes...); !errors.Is(err, want) {
		t.Fatalf("%v: got %v, want %v", changes, err, want)
	}
}

func contractLink(t *testing.T, host *ifkit.Host, name string) core.Link {
	t.Helper()
	link, err := host.LinkByName(t.Context(), name, core.WithDetails|core.WithBridgeVLANs)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func contractRows[T contractRow](t *testing.T, rows iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for row, err := range rows {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, row)
	}
	return all
}

func contractOnly[T contractRow](t *testing.T, rows iter.Seq2[T, error]) T {
	t.Helper()
	all := contractRows(t, rows)
	if len(all) != 1 {
		t.Fatalf("want one row, got %+v", all)
	}
	return all[0]
}

func contractHost(t *testing.T) *ifkit.Host { return contractMachine{open: ifkit.Open}.host(t) }

func TestContractWritesReadBack(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		ctx, host := t.Context(), m.host(t)
		apply := func(want error, changes ...core.Change) {
			t.Helper()
			contractApply(t, host, want, changes...)
		}
		const mac, neighborMAC = "\x02\x00\x00\x00\x00\x01", "\x02\x00\x00\x00\x00\x02"
		apply(nil, core.AddLink{Name: "first", Kind: "bridge"})
		apply(fs.ErrExist, core.AddLink{Name: "first", Kind: "bridge"})
		index := contractOnly(t, host.Links(ctx, core.LinkFilter{Name: "first"})).Index
		apply(nil, core.SetLink{Index: index, Name: "lan", MTU: core.Some[uint32](1400), HardwareAddr: mac}, core.SetLink{Index: index, Up: core.Some(true)})
		link := contractOnly(t, host.Links(ctx, core.LinkFilter{Index: index}))
		if link.Name != "lan" || link.Kind != "bridge" || link.Type != core.LinkTypeEthernet || link.MTU != 1400 || link.HardwareAddr != mac || link.Flags&core.LinkUp == 0 {
			t.Errorf("link %+v", link)
		}

		for _, c := range []struct{ own, gateway, far string }{
			{"192.0.2.1/24", "192.0.2.2", "198.51.100.0/24"}, {"2001:db8::1/64", "2001:db8::2", "2001:db8:9::/48"},
		} {
			address := core.Address{LinkIndex: index, Prefix: netip.MustParsePrefix(c.own)}
			gateway, far := netip.MustParseAddr(c.gateway), netip.MustParsePrefix(c.far)
			neighbor := core.Neighbor{LinkIndex: index, Addr: gateway, HardwareAddr: neighborMAC, State: core.NeighborPermanent}
			route := core.Route{Destination: far, NextHop: core.NextHop{Gateway: gateway, LinkIndex: index}}
			for _, change := range []core.Change{core.PutAddress{Address: address}, core.PutNeighbor{Neighbor: neighbor}, core.PutRoute{Route: route}} {
				apply(nil, change)
				apply(fs.ErrExist, change)
			}

			joined := contractOnly(t, host.LinksWithAddresses(ctx, core.LinkFilter{Name: "lan"}, core.AddressFilter{Within: address.Prefix}))
			if a := joined.Addresses; len(a) != 1 || a[0].Prefix != address.Prefix || a[0].LinkName != "lan" || a[0].Scope != core.ScopeGlobal {
				t.Errorf("addresses %+v", a)
			}
			n := contractOnly(t, host.Neighbors(ctx, core.NeighborFilter{Within: netip.PrefixFrom(gateway, gateway.BitLen())}))
			if n.HardwareAddr != neighborMAC || n.LinkName != "lan" || n.State != core.NeighborPermanent || n.LinkType != core.LinkTypeEthernet {
				t.Errorf("neighbour %+v", n)
			}
			listed := false
			for _, r := range contractRows(t, host.Routes(ctx, core.RouteFilter{Table: core.Some(host.MainTable()), LinkIndex: index})) {
				listed = listed || r.Destination == far && r.Gateway == gateway && r.LinkName == "lan" && r.Type == core.RouteUnicast
			}
			taken, err := host.RouteTo(ctx, core.RouteQuery{Destination: far.Addr().Next(), Entry: true})
			if !listed || err != nil || taken.Destination != far || taken.Gateway != gateway || taken.LinkName != "lan" {
				t.Errorf("route listed: %v; taken: %+v, %v", listed, taken, err)
			}

			for _, change := range []core.Change{core.DeleteRoute{Route: route}, core.DeleteNeighbor{Neighbor: neighbor}, core.DeleteAddress{Address: address}} {
				apply(nil, change)
				apply(fs.ErrNotExist, change)
			}
		}

		apply(nil, core.DeleteLink{Index: index})
		apply(fs.ErrNotExist, core.DeleteLink{Index: index})
		if n := len(contractRows(t, host.Links(ctx, core.LinkFilter{Index: index}))) +
			len(contractRows(t, host.Addresses(ctx, core.AddressFilter{LinkIndex: index}))) +
			len(contractRows(t, host.Neighbors(ctx, core.NeighborFilter{LinkIndex: index}))) +
			len(contractRows(t, host.Routes(ctx, core.RouteFilter{LinkIndex: index}))); n != 0 {
			t.Errorf("%d rows are left of a deleted link", n)
		}
		if _, err := host.NewNames().ByName(ctx, "lan"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("name of a deleted link: %v", err)
		}
	})
}

func TestContractApplyStopsAndApplyAllGoesOn(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		ctx, host := t.Context(), m.host(t)
		bridge := func(name string) core.Change { return core.AddLink{Name: name, Kind: "bridge"} }
		count := func() int { return len(contractRows(t, host.Links(ctx, core.LinkFilter{Kind: "bridge"}))) }
		if err := host.Apply(ctx, bridge("a"), core.DeleteLink{}); err == nil || count() != 0 {
			t.Errorf("an invalid change: %v, %d made", err, count())
		}
		if failed, ok := errors.AsType[*core.ChangeError](host.Apply(ctx, bridge("a"), bridge("a"), bridge("b"))); !ok || failed.Position != 1 || count() != 1 {
			t.Errorf("Apply: %v, %d made", failed, count())
		}
		if failed := host.ApplyAll(ctx, bridge("a"), bridge("b"), bridge("b"), bridge("c")); len(failed) != 2 || failed[1].Position != 2 || count() != 3 {
			t.Errorf("ApplyAll: %v, %d made", failed, count())
		}
		cancelled, cancel := context.WithCancel(ctx)
		cancel()
		if err := host.Apply(cancelled, bridge("d")); !errors.Is(err, context.Canceled) || count() != 3 {
			t.Errorf("after cancelling: %v, %d made", err, count())
		}
	})
}

func TestContractAnOrdinaryUserReadsAndCannotWrite(t *testing.T) {
	newHost(t).asUser().inside(t, func() {
		ctx, host := t.Context(), contractHost(t)
		loopback := contractOnly(t, host.LinksWithAddresses(ctx, core.LinkFilter{Up: true}, core.AddressFilter{Family: core.IPv4}))
		if a := loopback.Addresses; loopback.Type != core.LinkTypeLoopback || len(a) != 1 || !a[0].Prefix.Addr().IsLoopback() || a[0].Scope != core.ScopeHost {
			t.Errorf("loopback %+v", loopback)
		}
		if tables, err := host.NeighborTables(ctx); err != nil || len(tables) != 2 {
			t.Errorf("neighbour tables %+v, %v", tables, err)
		}
		if err := host.Apply(ctx, core.SetLink{Index: loopback.Index, Up: core.Some(false)}); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("a write: %v", err)
		}
	})
}

func TestContractForwardingEntriesAndSwitches(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		ctx, host := t.Context(), m.host(t)
		contractApply(t, host, nil, core.AddLink{Name: "br", Kind: "bridge", Up: true}, core.AddLink{Name: "port", Kind: "veth", Up: true})
		bridge, port := contractLink(t, host, "br").Index, contractLink(t, host, "port").Index
		contractApply(t, host, nil, core.SetLink{Index: port, Master: core.Some(bridge)})

		entry := core.ForwardingEntry{HardwareAddr: "\x02\x00\x00\x00\x00\x07", LinkIndex: port, Master: bridge}
		listed := func() (text string) {
			for _, e := range contractRows(t, host.ForwardingEntries(ctx, core.ForwardingFilter{HardwareAddr: entry.HardwareAddr})) {
				text = fmt.Sprint(e.LinkName, " ", e.MasterName, " ", e.State)
			}
			return text
		}
		contractApply(t, host, nil, core.PutForwardingEntry{Entry: entry})
		contractApply(t, host, fs.ErrExist, core.PutForwardingEntry{Entry: entry})
		if got, want := listed(), "port br static"; got != want {
			t.Errorf("the entry: got %q, want %q", got, want)
		}
		contractApply(t, host, nil, core.DeleteForwardingEntry{Entry: entry})
		contractApply(t, host, fs.ErrNotExist, core.DeleteForwardingEntry{Entry: entry})
		contractApply(t, host, nil, core.PutForwardingEntry{Entry: entry}, core.SetLink{Index: port, Master: core.Some(0)})
		if got := listed(); got != "" {
			t.Errorf("the entry of a released port: got %q, want none", got)
		}

		for _, on := range []bool{true, false} {
			contractApply(t, host, nil, core.SetStack{Family: core.IPv4, Forwarding: core.Some(on)})
			want := []core.Stack{{Family: core.IPv4, Forwarding: on}, {Family: core.IPv6}}
			if got := contractRows(t, host.Stacks(ctx)); !slices.Equal(got, want) {
				t.Errorf("stacks: got %v, want %v", got, want)
			}
		}
	})
}

func TestContractPartsComeOnlyWhenAskedFor(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		for _, with := range []core.LinkParts{0, core.WithStats, core.WithDetails} {
			link := contractOnly(t, host.Links(t.Context(), core.LinkFilter{Up: true, With: with}))
			if got, want := link.Details != nil, with == core.WithDetails; got != want {
				t.Errorf("With %v: got details %v, want %v", with, got, want)
			}
			// FreeBSD's counters cost nothing, so it may always give them.
			if got, want := link.Stats != nil, with == core.WithStats; got != want && (want || host.System() == core.Linux) {
				t.Errorf("With %v: got counters %v, want %v", with, got, want)
			}
		}
	})
}
