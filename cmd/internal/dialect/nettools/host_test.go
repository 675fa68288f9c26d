package nettools

import (
	"context"
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/snapshot"
)

var commands = map[string]cli.Command{"arp": ARP, "ifconfig": Ifconfig, "netstat": Netstat, "route": Route, "if_inet6": IfInet6}

// testHost is a snapshot that notes changes without making them.
type testHost struct {
	snapshot.Backend
	changes []core.Change
}

func (h *testHost) Apply(_ context.Context, changes []core.Change, _ bool) []*core.ChangeError {
	h.changes = append(h.changes, changes...)
	return nil
}

// oneName is a resolver that knows one host.
type oneName struct{}

func (oneName) LookupAddr(_ context.Context, addr string) ([]string, error) {
	if addr == "10.0.0.2" {
		return []string{"gate\x1bway."}, nil
	}
	return nil, &net.DNSError{IsNotFound: true}
}

func (oneName) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if host == "gateway" {
		return []netip.Addr{netip.MustParseAddr("10.0.0.2")}, nil
	}
	return nil, &net.DNSError{IsNotFound: host != "slow"}
}

func testEnv(stored *core.Snapshot, stdin string, stdout io.Writer) (*cli.Env, *testHost) {
	host := &testHost{Backend: snapshot.Backend{Snapshot: stored}}
	env := cli.NewEnv(strings.NewReader(stdin), stdout, io.Discard)
	env.Options, env.DNS = []ifkit.Option{backend.Use(host)}, oneName{}
	return env, host
}

func run(t testing.TB, env *cli.Env, line string) error {
	t.Helper()
	words := strings.Fields(line)
	err := commands[words[0]](t.Context(), env, words[1:])
	if err := env.Out.Flush(); err != nil {
		t.Fatal(err)
	}
	return err
}

// freeBSDHost has what Linux never reports: no queue length, label or metric,
// wide flags, and published entries with an address of their own.
func freeBSDHost() *core.Snapshot {
	addr, prefix := netip.MustParseAddr, netip.MustParsePrefix
	em0 := core.NextHop{LinkIndex: 1}
	return &core.Snapshot{
		System: core.FreeBSD,
		Links: []core.Link{{
			Index: 1, Name: "em0", Type: core.LinkTypeEthernet, MTU: 1500, HardwareAddr: "\x02\x00\x00\x00\x00\x01",
			Flags: core.LinkUp | core.LinkBroadcast | core.LinkRunning | core.LinkSimplex,
			Stats: &core.LinkStats{RxPackets: 3, RxBytes: 1536, RxDropped: 1, RxMissedErrors: 2, RxCRCErrors: 4, TxAbortedErrors: 5},
			Details: &core.LinkDetails{Device: core.Settings{
				{Name: "irq", Number: 16}, {Name: "mem_start", Number: 0xf7c00000}, {Name: "mem_end", Number: 0xf7c20000},
			}},
		}, {Index: 300, Name: "gif0", Type: core.LinkTypeVoid, MTU: 1280}},
		Addresses: []core.Address{
			{LinkIndex: 1, Prefix: prefix("10.0.0.1/24"), Broadcast: addr("10.0.0.255")},
			{LinkIndex: 1, Prefix: prefix("10.0.1.1/24")},
			{LinkIndex: 300, Prefix: prefix("fe80::1/64"), Scope: core.ScopeLink, Flags: core.AddressPermanent | core.AddressAutoconf},
		},
		Neighbors: []core.Neighbor{
			{LinkIndex: 1, Addr: addr("10.0.0.2"), HardwareAddr: "\x02\x00\x00\x00\x00\x02", State: core.NeighborReachable, Expires: core.Some(time.Minute)},
			{LinkIndex: 1, Addr: addr("10.0.0.3"), HardwareAddr: "\x02\x00\x00\x00\x00\x03", State: core.NeighborPermanent, Flags: core.NeighborProxy},
			{LinkIndex: 1, Addr: addr("10.0.0.4"), State: core.NeighborIncomplete},
			{LinkIndex: 9, Addr: addr("10.0.0.5"), State: core.NeighborIncomplete},
		},
		Routes: []core.Route{
			{Destination: prefix("0.0.0.0/0"), Type: core.RouteUnicast, NextHop: core.NextHop{LinkIndex: 1, Gateway: addr("10.0.0.2")}},
			{Destination: prefix("10.0.0.0/24"), Type: core.RouteUnicast, Scope: core.ScopeLink, NextHop: em0},
			{Destination: prefix("10.7.0.0/24"), Type: core.RouteUnicast, Table: 1, NextHop: em0},
			{Destination: prefix("2001:db8::/64"), Type: core.RouteUnicast, NextHop: em0},
			{Destination: prefix("2001:db9::/64"), Type: core.RouteUnicast, Table: 1, NextHop: em0},
		},
	}
}
