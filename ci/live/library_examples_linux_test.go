package live

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/examples/cni/bridge"
	"github.com/ifkit/ifkit/examples/collector/collect"
	"github.com/ifkit/ifkit/examples/vpn/tunnel"
)

func TestLibraryExampleCNI(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		ctx, node := t.Context(), m.host(t)
		contractApply(t, node, nil, core.AddLink{Name: "eth0", Kind: "veth"})
		plugin := bridge.Plugin{Open: m.open, Bridge: "cni0", Gateway: netip.MustParsePrefix("10.22.0.1/24")}
		web := bridge.Attachment{ContainerID: "web", Namespace: m.addNamespace("web"), Name: "eth0", Address: netip.MustParsePrefix("10.22.0.2/24")}
		container := m.host(t, ifkit.InNamespace(web.Namespace))
		wantGone := func(host *ifkit.Host, name string) {
			t.Helper()
			if _, err := host.LinkByName(ctx, name, 0); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("link %s: got %v, want it gone", name, err)
			}
		}

		astray := web
		astray.Address = netip.MustParsePrefix("10.99.0.2/24")
		if err := plugin.Add(ctx, astray); err == nil {
			t.Error("ADD outside the gateway's network: got no error, want one")
		}
		wantGone(node, web.PortName())

		if err := plugin.Add(ctx, web); err != nil {
			t.Fatal(err)
		}
		wantRoutes(t, container, "0.0.0.0/0 via 10.22.0.1 eth0", "10.22.0.0/24 eth0")
		port := contractLink(t, node, web.PortName())
		if got, _ := port.Details.Port.Lookup("hairpin"); got.Number != 1 {
			t.Errorf("hairpin: got %d, want 1", got.Number)
		}
		if port.MasterName != "cni0" {
			t.Errorf("the port's master: got %q, want cni0", port.MasterName)
		}

		web.Namespace = "" // as a runtime may call DEL
		for range 2 {
			if err := plugin.Del(ctx, web); err != nil {
				t.Errorf("DEL: got %v, want no error", err)
			}
		}
		wantGone(container, "eth0")
		contractLink(t, node, "eth0")
	})
}

func TestLibraryExampleVPN(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		a, _ := contractPair(t, host)
		contractApply(t, host, nil, contractRoute(core.Create, "0.0.0.0/0", "10.0.0.2"), core.AddLink{Name: "wg0", Kind: "bridge", Up: true})
		routing := tunnel.Routing{Host: host, Link: contractLink(t, host, "wg0").Index, Table: 52, Mark: 0x80000}
		wantWay := func(destination string, mark uint32, want string) {
			t.Helper()
			route, err := host.RouteTo(ctx, core.RouteQuery{Destination: netip.MustParseAddr(destination), Mark: mark})
			if route.LinkName != want {
				t.Errorf("to %s with mark %#x: got %q (%v), want %q", destination, mark, route.LinkName, err, want)
			}
		}
		for range 2 {
			if err := routing.Up(ctx); err != nil {
				t.Fatal(err)
			}
		}
		wantWay("192.0.2.1", 0, "wg0")
		wantWay("192.0.2.1", routing.Mark, "a")
		wantWay("10.0.0.9", 0, "a")

		var got []tunnel.Uplink
		next := []core.Change{contractRoute(core.Replace, "0.0.0.0/0", "10.0.0.3"), core.SetLink{Index: a, Up: core.Some(false)}}
		for uplink, err := range routing.Uplinks(ctx) {
			if err != nil {
				t.Fatalf("after %v: %v", got, err)
			}
			got = append(got, uplink)
			if len(got) > len(next) {
				break
			}
			contractApply(t, host, nil, next[len(got)-1])
		}
		want := []tunnel.Uplink{{Link: "a", Gateway: netip.MustParseAddr("10.0.0.2")}, {Link: "a", Gateway: netip.MustParseAddr("10.0.0.3")}, {}}
		if !slices.Equal(got, want) {
			t.Errorf("uplinks: got %v, want %v", got, want)
		}

		for range 2 {
			if err := routing.Down(ctx); err != nil {
				t.Fatal(err)
			}
		}
		wantWay("192.0.2.1", 0, "")
		if got := len(contractRows(t, host.Rules(ctx, core.RuleFilter{Family: core.IPv4}))); got != 3 {
			t.Errorf("got %d rules, want the kernel's 3", got)
		}
	})
}

func TestLibraryExampleCollector(t *testing.T) {
	onEachMachine(t, func(t *testing.T, m contractMachine) {
		host := m.host(t)
		contractApply(t, host, nil, core.AddLink{Name: "lan", Kind: "bridge"})
		lan := contractLink(t, host, "lan").Index
		contractApply(t, host, nil, contractAddress(lan, "10.0.0.1/24"), core.PutNeighbor{Neighbor: core.Neighbor{
			LinkIndex: lan, Addr: netip.MustParseAddr("10.0.0.2"), HardwareAddr: "\x02\x00\x00\x00\x00\x02", State: core.NeighborPermanent,
		}})
		got, err := collect.Read(t.Context(), host)
		if want := []collect.Sample{{Link: "lo", Up: true, Addresses: 2}, {Link: "lan", Addresses: 1, Neighbors: 1}}; !slices.Equal(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	})
}
