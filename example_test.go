package ifkit_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/ifkittest"
)

// openExample stands in for ifkit.Open(), so that the output is the same everywhere.
func openExample() *ifkit.Host {
	host, err := ifkit.Open(ifkit.FromSnapshot(&core.Snapshot{
		System: core.Linux, MainTable: 254, Consistent: true,
		Links: []core.Link{
			{Index: 1, Name: "lo", MTU: 65536, Flags: core.LinkUp | core.LinkLoopback},
			{Index: 2, Name: "eth0", MTU: 1500, Flags: core.LinkUp, HardwareAddr: "\x02\x00\x00\x00\x00\x01"},
		},
		Addresses: []core.Address{
			{LinkIndex: 1, Prefix: netip.MustParsePrefix("127.0.0.1/8")},
			{LinkIndex: 2, Prefix: netip.MustParsePrefix("192.0.2.7/24")},
			{LinkIndex: 2, Prefix: netip.MustParsePrefix("2001:db8::7/64")},
		},
		Neighbors: []core.Neighbor{
			{LinkIndex: 2, Addr: netip.MustParseAddr("192.0.2.1"), HardwareAddr: "\x02\x00\x00\x00\x00\x02", State: core.NeighborReachable},
		},
		Routes: []core.Route{
			{Table: 254, Destination: netip.MustParsePrefix("0.0.0.0/0"), NextHop: core.NextHop{LinkIndex: 2, Gateway: netip.MustParseAddr("192.0.2.1")}},
			{Table: 254, Destination: netip.MustParsePrefix("192.0.2.0/24"), NextHop: core.NextHop{LinkIndex: 2}},
		},
		NeighborTables: []core.NeighborTable{{Family: core.IPv4, Entries: 1, Limit: core.Some(1024)}},
	}))
	if err != nil {
		log.Fatal(err)
	}
	return host
}

func ExampleHost_Interfaces() {
	interfaces, err := openExample().Interfaces(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, i := range interfaces {
		for _, address := range i.Addresses {
			fmt.Println(i.Name, address.Prefix)
		}
	}
	// Output:
	// lo 127.0.0.1/8
	// eth0 192.0.2.7/24
	// eth0 2001:db8::7/64
}

// Code written for package net keeps its types.
func ExampleNetInterface() {
	interfaces, err := openExample().Interfaces(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, i := range interfaces {
		fmt.Println(ifkit.NetInterface(i.Link), ifkit.NetAddrs(i.Addresses))
	}
	// Output:
	// {1 65536 lo  up|loopback} [127.0.0.1/8]
	// {2 1500 eth0 02:00:00:00:00:01 up} [192.0.2.7/24 2001:db8::7/64]
}

// The cache replaces net.InterfaceByIndex and net.InterfaceByName.
func ExampleHost_NewNames() {
	ctx, names := context.Background(), openExample().NewNames()
	link, err := names.ByIndex(ctx, 2)
	fmt.Println(link.Name, err)
	_, err = names.ByName(ctx, "eth9")
	fmt.Println(errors.Is(err, fs.ErrNotExist))
	// Output:
	// eth0 <nil>
	// true
}

func ExampleHost_Links() {
	for link, err := range openExample().Links(context.Background(), core.LinkFilter{Name: "eth0"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(link.Index, link.HardwareAddr, link.MTU)
	}
	// Output: 2 02:00:00:00:00:01 1500
}

func ExampleHost_Addresses() {
	for address, err := range openExample().Addresses(context.Background(), core.AddressFilter{Family: core.IPv6}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(address.Prefix, address.LinkName)
	}
	// Output: 2001:db8::7/64 eth0
}

func ExampleHost_LinksWithAddresses() {
	links, addresses := core.LinkFilter{Up: true}, core.AddressFilter{Family: core.IPv6}
	for i, err := range openExample().LinksWithAddresses(context.Background(), links, addresses) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(i.Name, len(i.Addresses))
	}
	// Output:
	// lo 0
	// eth0 1
}

func ExampleHost_JoinedLinks() {
	for link, err := range openExample().JoinedLinks(context.Background(), core.LinkFilter{Name: "eth0"}, core.AddressFilter{Family: core.IPv6}) {
		if err != nil {
			log.Fatal(err)
		}
		for address := range link.Addresses() {
			fmt.Println(link.Name, address.Prefix)
		}
	}
	// Output: eth0 2001:db8::7/64
}

func ExampleHost_Neighbors() {
	for neighbor, err := range openExample().Neighbors(context.Background(), core.NeighborFilter{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(neighbor.Addr, neighbor.HardwareAddr, neighbor.LinkName, neighbor.State)
	}
	// Output: 192.0.2.1 02:00:00:00:00:02 eth0 reachable
}

func ExampleHost_NeighborTables() {
	tables, err := openExample().NeighborTables(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, table := range tables {
		if limit, ok := table.Limit.Get(); ok {
			fmt.Println(table.Family, table.Entries, "of", limit)
		}
	}
	// Output: ipv4 1 of 1024
}

func ExampleHost_Routes() {
	host := openExample()
	for route, err := range host.Routes(context.Background(), core.RouteFilter{Table: core.Some(host.MainTable())}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(route.Destination, route.LinkName)
	}
	// Output:
	// 0.0.0.0/0 eth0
	// 192.0.2.0/24 eth0
}

func ExampleHost_RouteTo() {
	route, err := openExample().RouteTo(context.Background(), core.RouteQuery{Destination: netip.MustParseAddr("198.51.100.9")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(route.Gateway, route.LinkName)
	// Output: 192.0.2.1 eth0
}

func ExampleHost_Snapshot() {
	before, err := openExample().Snapshot(context.Background(), core.SnapshotOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(before.Links), "links, consistent:", before.Consistent)

	after := *before
	after.Routes = before.Routes[1:]
	for _, event := range core.Diff(before, &after) {
		fmt.Println(event.Type, event.Route.Row().Destination)
	}
	// Output:
	// 2 links, consistent: true
	// removed 0.0.0.0/0
}

// This reports each address that moves to another MAC, and needs no privileges.
func ExampleHost_Watch() {
	host, err := ifkit.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = host.Close() }()
	for event, err := range host.Watch(context.Background(), core.WatchOptions{Objects: core.NeighborObjects}) {
		if err != nil {
			log.Print(err)
			return
		}
		if old, now := event.Neighbor.Old, event.Neighbor.New; event.Type == core.EventChanged && old.HardwareAddr != now.HardwareAddr {
			fmt.Println(now.Addr, "on", now.LinkName, "moved from", old.HardwareAddr, "to", now.HardwareAddr)
		}
	}
}

// This sets a link up in a named namespace, and needs root.
func ExampleHost_Apply() {
	ctx := context.Background()
	host, err := ifkit.Open(ifkit.InNamespace("/run/netns/blue"))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = host.Close() }()
	link, err := host.NewNames().ByName(ctx, "eth0")
	if err == nil {
		err = host.Apply(ctx,
			core.SetLink{Index: link.Index, Up: core.Some(true)},
			core.PutAddress{Mode: core.Replace, Address: core.Address{LinkIndex: link.Index, Prefix: netip.MustParsePrefix("192.0.2.7/24")}},
		)
	}
	if errors.Is(err, fs.ErrPermission) {
		log.Print("run this as root")
	} else if err != nil {
		log.Print(err)
	}
}

// Every change is checked before any is made.
func ExampleHost_ApplyAll() {
	failures := openExample().ApplyAll(context.Background(), core.DeleteLink{Index: 2}, core.PutAddress{}, core.DeleteRoute{})
	for _, failure := range failures {
		fmt.Println("change", failure.Position, "is not valid")
	}
	// Output:
	// change 1 is not valid
	// change 2 is not valid
}

// A plan makes a host match a file, and can be reversed.
func ExampleHost_PlanFile() {
	ctx := context.Background()
	host, err := ifkittest.New().Open() // or ifkit.Open(), as root
	if err != nil {
		log.Fatal(err)
	}
	plan, err := host.PlanFile(ctx, strings.NewReader(`{
		"links": [{"name": "br0", "kind": "bridge", "flags": ["up"]}],
		"addresses": [{"link": "br0", "prefix": "192.0.2.1/24"}]
	}`), ifkit.PlanOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range plan.Steps {
		fmt.Println(step.Type, step.Object())
	}
	fmt.Println(plan.Apply(ctx), plan.Reverse(ctx))
	// Output:
	// added links
	// added addresses
	// <nil> <nil>
}

func ExampleHost_CreateLink() {
	host, err := ifkittest.New().Open() // or ifkit.Open(), as root
	if err != nil {
		log.Fatal(err)
	}
	link, err := host.CreateLink(context.Background(), core.AddLink{Kind: "veth", Name: "near", Peer: &core.AddLink{Name: "far"}})
	fmt.Println(link.Index, link.ParentName, err)
	// Output: 2 far <nil>
}

func ExampleHost_Rules() {
	host, err := ifkittest.New().Open() // or ifkit.Open()
	if err != nil {
		log.Fatal(err)
	}
	for rule, err := range host.Rules(context.Background(), core.RuleFilter{Family: core.IPv6}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rule.Priority, rule.Action, rule.Table)
	}
	// Output:
	// 0 lookup 255
	// 32766 lookup 254
}

func ExampleReadSnapshot() {
	taken, err := openExample().Snapshot(context.Background(), core.SnapshotOptions{})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := ifkit.WriteSnapshot(&file, taken); err != nil {
		log.Fatal(err)
	}
	stored, err := ifkit.ReadSnapshot(&file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(stored.Links), "links,", len(core.Diff(taken, stored)), "differences")
	// Output: 2 links, 0 differences
}
