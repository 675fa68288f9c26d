package freebsd

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// hostsFile is a resolver that knows a few names, by address.
type hostsFile map[string]string

func (h hostsFile) LookupAddr(_ context.Context, addr string) ([]string, error) {
	if name, known := h[addr]; known {
		return []string{name + "."}, nil
	}
	return nil, fs.ErrNotExist
}

func (h hostsFile) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	for addr, name := range h {
		if name == host {
			return []netip.Addr{netip.MustParseAddr(addr)}, nil
		}
	}
	return nil, fs.ErrNotExist
}

type outcome struct {
	stdout  string
	err     error
	omitted []string
}

func runOn(snapshot *core.Snapshot, terminal bool, argv ...string) outcome {
	var stdout strings.Builder
	env := cli.NewEnv(strings.NewReader(""), &stdout, &stdout)
	env.Options = []ifkit.Option{ifkit.FromSnapshot(snapshot)}
	env.Getenv, env.Out.Terminal = func(string) string { return "" }, terminal
	env.DNS = hostsFile{"192.0.2.254": "a-router-with-a-long-name.test", "2001:db8::1": "self.test", "fe80::9": "never-asked.test"}
	tool := map[string]cli.Command{"ifconfig": Ifconfig, "netstat": Netstat, "route": Route}[argv[0]]
	err := errors.Join(tool(context.Background(), env, argv[1:]), env.Out.Flush())
	return outcome{stdout.String(), err, env.Omitted()}
}

func expect(t *testing.T, snapshot *core.Snapshot, line, want string) {
	t.Helper()
	got := runOn(snapshot, false, strings.Fields(line)...)
	if got.err != nil || got.omitted != nil {
		t.Errorf("%s: error %v, omitted %q", line, got.err, got.omitted)
	}
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got.stdout); diff != "" {
		t.Errorf("%s: -want +got:\n%s", line, diff)
	}
}

func linuxHost() *core.Snapshot {
	const up = core.LinkUp | core.LinkRunning | core.LinkLowerUp
	const mac = "\x02\x00\x00\x00\x00\x0a"
	prefix, addr := netip.MustParsePrefix, netip.MustParseAddr
	route := func(to string, hop core.NextHop) core.Route {
		return core.Route{Destination: prefix(to), Table: 254, Type: core.RouteUnicast, NextHop: hop}
	}
	s := &core.Snapshot{
		System: core.Linux, MainTable: 254,
		Links: []core.Link{
			{Index: 1, Name: "lo", Flags: up | core.LinkLoopback, Type: core.LinkTypeLoopback, MTU: 65536, HardwareAddr: "\x00\x00\x00\x00\x00\x00"},
			{
				Index: 2, Name: "eth0", Flags: up | core.LinkBroadcast | core.LinkMulticast, Type: core.LinkTypeEthernet, MTU: 1500,
				HardwareAddr: mac, PermanentAddr: mac, Alias: "uplink",
				Stats: &core.LinkStats{RxPackets: 123456789012, TxPackets: 7, RxErrors: 1, RxDropped: 2, TxErrors: 3, Collisions: 4},
			},
			{
				Index: 3, Name: "eth0.100-guests", Flags: core.LinkBroadcast, Type: core.LinkTypeEthernet, MTU: 1500, HardwareAddr: mac,
				Kind: "vlan", Parent: core.Some(2),
				Details: &core.LinkDetails{Kind: core.Settings{{Name: "protocol", Text: "802.1Q"}, {Name: "id", Number: 100}}},
			},
			{
				Index: 4, Name: "br0", Type: core.LinkTypeEthernet, MTU: 1500, HardwareAddr: mac, Kind: "bridge",
				Details: &core.LinkDetails{Kind: core.Settings{{Name: "priority", Number: 32768}}, Omitted: "something for ip -d"},
			},
			{Index: 5, Name: "sit0", Flags: core.LinkNoARP, Type: core.LinkTypeSIT, MTU: 1480, HardwareAddr: "\xc0\x00\x02\x01"},
		},
		Addresses: []core.Address{
			{LinkIndex: 2, Prefix: prefix("192.0.2.1/24"), Broadcast: addr("192.0.2.255")},
			{LinkIndex: 2, Prefix: prefix("2001:db8::1/64"), Flags: core.AddressSecondary, ValidFor: core.Some(90 * time.Second)},
			{LinkIndex: 2, Prefix: prefix("fe80::a/64"), Flags: core.AddressTentative},
			{LinkIndex: 2, Prefix: prefix("169.254.0.2/16"), Flags: core.AddressSecondary},
		},
		Routes: []core.Route{
			route("0.0.0.0/0", core.NextHop{LinkIndex: 2, Gateway: addr("192.0.2.254")}),
			route("0.0.0.0/1", core.NextHop{LinkIndex: 3, MTU: 1400}),
			route("198.51.100.0/25", core.NextHop{}),
			route("203.0.113.0/25", core.NextHop{}),
			route("::/0", core.NextHop{LinkIndex: 2, Gateway: addr("fe80::9")}),
		},
	}
	s.Routes[0].Protocol = core.ProtocolStatic
	s.Routes[2].Type = core.RouteBlackhole
	s.Routes[3].Multipath = []core.NextHop{{LinkIndex: 2, Gateway: addr("192.0.2.8")}, {LinkIndex: 2, Gateway: addr("192.0.2.9")}}
	s.Routes[3].Settings = core.Settings{{Name: "static_hops", Number: 2}}
	s.Routes[4].Expires = core.Some(1799 * time.Second)
	return s
}
