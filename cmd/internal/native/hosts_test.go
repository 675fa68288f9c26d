package native

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/snapshot"
	"github.com/ifkit/ifkit/internal/snapshotfile"
)

const (
	mainTable  = 254
	gatewayMAC = "\x02\x00\x00\x00\x00\x01"
)

// router has every kind of row. Its default route is in table 201, which a rule
// selects, and eth1 is in a VRF.
func router() *core.Snapshot {
	addr, prefix := netip.MustParseAddr, netip.MustParsePrefix
	link := func(index int, name, kind string, id uint64) core.Link {
		number := map[bool]string{true: "table", false: "id"}[kind == "vrf"]
		return core.Link{
			Index: index, Name: name, Kind: kind, Type: core.LinkTypeEthernet, MTU: 1500, Flags: core.LinkUp, State: core.LinkStateUp,
			HardwareAddr: core.HardwareAddr([]byte{2, 0, 0, 0, 1, byte(index)}), Details: &core.LinkDetails{Kind: core.Settings{{Name: number, Number: id}}},
		}
	}
	route := func(table uint32, destination string, hop core.NextHop) core.Route {
		return core.Route{Destination: prefix(destination), Table: table, Type: core.RouteUnicast, NextHop: hop}
	}
	rule := func(priority, table uint32) core.Rule {
		return core.Rule{Family: core.IPv4, Priority: core.Some(priority), Action: core.RuleActionLookup, Table: table, VRFTable: table == 0}
	}
	eth0, eth1 := core.NextHop{LinkIndex: 2, LinkName: "eth0"}, core.NextHop{LinkIndex: 3, LinkName: "eth1"}
	viaGateway := eth0
	viaGateway.Gateway = addr("192.0.2.1")
	s := &core.Snapshot{
		System: core.Linux, MainTable: mainTable, Consistent: true,
		Contents: core.Contents{Objects: core.AllObjects, With: core.WithDetails, Revision: setting.Revision},
		Links: []core.Link{
			link(2, "eth0", "", 0), link(3, "eth1", "", 0), link(4, "red", "vrf", 10), link(5, "br0", "bridge", 0),
			link(6, "vlan7", "vlan", 7), link(7, "vx0", "vxlan", 5000),
		},
		Addresses: []core.Address{{LinkIndex: 2, LinkName: "eth0", Prefix: prefix("192.0.2.2/24")}, {LinkIndex: 3, LinkName: "eth1", Prefix: prefix("198.51.100.2/24")}},
		Neighbors: []core.Neighbor{
			{Addr: addr("192.0.2.1"), HardwareAddr: gatewayMAC, LinkIndex: 2, LinkName: "eth0", LinkType: core.LinkTypeEthernet, State: core.NeighborNoARP},
			{Addr: addr("fe80::1"), HardwareAddr: "\x02\x00\x00\x00\x00\x03", LinkIndex: 2, LinkName: "eth0", LinkType: core.LinkTypeEthernet, State: core.NeighborStale},
			{Addr: addr("198.51.100.9"), HardwareAddr: "\x02\x00\x00\x00\x00\x09", LinkIndex: 3, LinkName: "eth1", LinkType: core.LinkTypeEthernet, State: core.NeighborStale},
		},
		Routes:         []core.Route{route(mainTable, "192.0.2.0/24", eth0), route(201, "0.0.0.0/0", viaGateway), route(10, "198.51.100.0/24", eth1)},
		Rules:          []core.Rule{rule(0, 255), rule(1000, 0), rule(32766, mainTable), rule(32767, 201)},
		NextHopObjects: []core.NextHopObject{{ID: 1, Family: core.IPv4, Gateway: addr("192.0.2.1"), LinkIndex: 2, LinkName: "eth0"}, {ID: 9, Group: []core.NextHopMember{{ID: 1, Weight: 3}}}},
		ForwardingEntries: []core.ForwardingEntry{
			{HardwareAddr: gatewayMAC, LinkIndex: 6, LinkName: "vlan7", Master: 5, MasterName: "br0", VLAN: 7, State: core.ForwardingStateLearned},
			{HardwareAddr: "\x02\x00\x00\x00\x00\x05", LinkIndex: 7, LinkName: "vx0", Remote: addr("192.0.2.5"), State: core.ForwardingStateStatic},
		},
		Stacks: []core.Stack{{Family: core.IPv4, Forwarding: true}},
	}
	s.Links[0].AltNames = []string{"enp0s3"}
	s.Links[1].Master, s.Links[1].MasterName, s.Links[1].MasterKind = 4, "red", "vrf"
	return s
}

func runOnSnapshot(t testing.TB, s *core.Snapshot, line string) outcome {
	t.Helper()
	return runOn(t, ifkit.FromSnapshot(s), nil, strings.Fields(line)...)
}

// words is all that a command printed, with one space between the words.
func (o outcome) words() string { return strings.Join(strings.Fields(o.stdout+o.stderr), " ") }

func (o outcome) expect(t testing.TB, what string, status int, text string) {
	t.Helper()
	if o.status != status {
		t.Errorf("%s: got status %d, want %d: %s", what, o.status, status, o.words())
	}
	if !strings.Contains(o.words(), text) || text == "" && o.words() != "" {
		t.Errorf("%s:\n got %s\nwant %s", what, o.words(), text)
	}
}

func store(t testing.TB, s *core.Snapshot) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "host.json"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(snapshotfile.Write(file, s), file.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

// onTerminal gives a command a terminal of that size, without colour.
func onTerminal(columns, lines int) func(*cli.Env) {
	return func(env *cli.Env) {
		env.Out.Terminal = true
		env.Getenv = func(name string) string {
			return map[string]string{"NO_COLOR": "1", "COLUMNS": fmt.Sprint(columns), "LINES": fmt.Sprint(lines)}[name]
		}
	}
}

// stagedHost serves a snapshot as if it were a kernel. It counts what it is
// asked, and a test can make it refuse or change.
type stagedHost struct {
	snapshot.Backend
	refusesNeighbors bool
	// beforeLinks runs before each listing of links.
	beforeLinks func()
	// work counts the rows that were listed and the lookups.
	work atomic.Int64
}

func stage(t testing.TB, s *core.Snapshot) *stagedHost {
	t.Helper()
	host, err := ifkit.Open(ifkit.FromSnapshot(s))
	if err != nil {
		t.Fatal(err)
	}
	return &stagedHost{Backend: backend.Of(host).(snapshot.Backend)}
}

func (h *stagedHost) run(t testing.TB, adjust func(*cli.Env), line string) outcome {
	t.Helper()
	return runOn(t, backend.Use(h), adjust, strings.Fields(line)...)
}

func counted[T any](h *stagedHost, rows iter.Seq2[T, error]) iter.Seq2[T, error] {
	return selectRows(rows, func(row T) T { return row }, func(*T) bool { return h.work.Add(1) > 0 })
}

func (h *stagedHost) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	if h.beforeLinks != nil {
		h.beforeLinks()
	}
	return counted(h, h.Backend.Links(ctx, filter))
}

func (h *stagedHost) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return counted(h, h.Backend.Addresses(ctx, filter))
}

func (h *stagedHost) Routes(ctx context.Context, filter core.RouteFilter) iter.Seq2[core.Route, error] {
	return counted(h, h.Backend.Routes(ctx, filter))
}

func (h *stagedHost) Neighbors(ctx context.Context, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	if h.refusesNeighbors {
		return func(yield func(core.Neighbor, error) bool) {
			yield(core.Neighbor{}, &core.Error{Op: "list neighbours", Err: errors.ErrUnsupported})
		}
	}
	return counted(h, h.Backend.Neighbors(ctx, filter))
}

func (h *stagedHost) RouteTo(ctx context.Context, query core.RouteQuery) (core.Route, error) {
	h.work.Add(1)
	return h.Backend.RouteTo(ctx, query)
}
