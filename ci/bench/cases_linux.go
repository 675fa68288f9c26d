package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const (
	manyLinks = 25000
	fullTable = 1000000
)

var (
	// tableSizes starts where a listing must be ahead of every ip.
	tableSizes     = []int{1000, 6250, manyLinks}
	publishedSizes = []int{6250, 12500, 25000, 50000, 128000}
)

// moreCases lets a file add cases of its own, from its init function.
var moreCases []func() []benchCase

// cases lists the large labs last, since removing one disturbs what follows.
func cases() []benchCase {
	all := slices.Concat(smallHostCases(), writeCases())
	for _, more := range moreCases {
		all = append(all, more()...)
	}
	return slices.Concat(all, routingCases(), fullTableCases(), uplinkCases(), ipCases(), otherLinkCases(), namespaceCases(), []benchCase{
		published("published4", lab.Dummies4, "/30 "),
		published("published6", lab.Dummies6, "/64 "),
	})
}

func aheadOfEveryIP() target { return aheadOfEvery("ip", "ahead of every ip", 1, wallTime) }

// onBoth is a listing of a whole table, on every core and on one.
func onBoth(c benchCase) []benchCase {
	c.targets = append(c.targets, aheadOfEveryIP())
	return []benchCase{c, c.onOneCore(aheadOfEveryIP())}
}

func smallHostCases() []benchCase {
	small := listing("small", lab.Small, []int{3}, "ip a s", "links addresses", " inet ", atMost(1.2, "ip"))
	small.fixedSize, small.withBaseline = true, true
	linked := small
	linked.name, linked.viaLink, linked.withBaseline = "small-link", true, false
	return []benchCase{
		withBusybox(small), linked,
		withBusybox(listing("one-link", lab.Addresses, []int{5000, 20000}, "ip a s", "links addresses", "/32 ",
			nearFloor().at(20000), ahead().at(20000), linear())),
	}
}

func namespaceCases() []benchCase {
	// ifkit also lists the namespaces of processes, so no other lab may be running.
	everyNamespace := benchCase{
		name: "all-netns", shape: lab.Namespaces, sizes: []int{200}, fixedSize: true, command: "addrs --all-netns", row: "2001:db8:",
		peers: []contender{system("ip -all netns exec ip addr")}, targets: []target{faster(5, "ip").at(200)},
	}
	links := listing("link-netns", lab.Namespaces, []int{1000}, "ip link", "links", " link-netns ns",
		aheadOfEvery("ip", "ahead of every ip in CPU time", 1, cpuTime))
	links.fixedSize = true
	return append(onBoth(links), everyNamespace)
}

func routingCases() []benchCase {
	sizes := []int{1000, 8000}
	return slices.Concat(
		onBoth(listing("rule", lab.Rules, sizes, "ip rule", "rules4", "from 100.", linear())),
		onBoth(listing("nexthop", lab.NextHops, sizes, "ip nexthop", "nexthops", " dev v0 ", linear())))
}

func fullTableCases() []benchCase {
	onTable := func(name, command, row string, targets ...target) benchCase {
		return benchCase{name: name, shape: lab.Routes, sizes: []int{fullTable}, command: command, row: row, targets: targets, heavy: true}
	}
	snapshot := onTable("snapshot-routes", "snapshot", `"destination":"240.`, cpuAtMost(6, "ifkit ip route"), megabytes(300))
	snapshot.references = []contender{reference("ip route")}
	links := onTable("from-routes", "--from SNAPSHOT links", " 02:00:", megabytes(120))
	links.prepare, links.rows = "IFKIT snapshot SNAPSHOT", exactly(2)
	diff := onTable("diff-routes", "diff SNAPSHOT", "\n", megabytes(500))
	diff.prepare, diff.rows = links.prepare, exactly(0)
	watch := onTable("watch-routes", watchCommand+" IFKIT synced", "synced", megabytes(250))
	watch.driven, watch.rows = true, exactly(1)
	overflow := onTable("watch-overflow", watchCommand+" IFKIT overflow", "synced", megabytes(400))
	overflow.driven, overflow.rows = true, exactly(2)
	routes := listing("routes", lab.Routes, []int{250000, fullTable}, "ip route", "names routes4", " via ",
		atMost(1.2, floorName).at(fullTable), memory(32).at(fullTable), linear())
	return append(onBoth(routes), snapshot, links, diff, watch, overflow)
}

func uplinkCases() []benchCase {
	netTools := func(name, command string) benchCase {
		return withBusybox(listing(name, lab.Uplinks, []int{6250, manyLinks}, command, "names routes4", "255.255.255.252", linear(), ahead().at(manyLinks)))
	}
	return append(onBoth(listing("ip-route", lab.Uplinks, tableSizes, "ip route", "names routes4", "/30 ", linear())),
		netTools("route", "route -n"), netTools("netstat-r", "netstat -rn"))
}

func ipCases() []benchCase {
	table := func(name, command, floor, row string) []benchCase {
		return onBoth(listing(name, lab.Links, tableSizes, command, floor, row, linear()))
	}
	addr := listing("addr", lab.Links, []int{6250, 12500, manyLinks}, "ip a s", "links addresses", "/30 ",
		atMost(1, floorName), atMost(0.9, floorName), userTimeAtMost(40), memory(24), linear(), ahead())
	addr.withBaseline = true
	return slices.Concat(
		[]benchCase{
			withBusybox(addr),
			addr.onOneCore(atMost(1.45, floorName), atMost(1.25, floorName), userTimeAtMost(40), linear(), aheadOfEveryIP()),
			listing("addr-dev", lab.Links, []int{manyLinks}, "ip a s dev v1", "device=v1", " inet ", atMost(1.5, "ip")).pickingOne(),
		},
		onBoth(listing("addr-few", lab.Links, tableSizes[:1], "ip a s", "links addresses", "/30 ")),
		table("addr-json", "ip -j a", "links addresses", `"prefixlen":30`),
		table("addr-brief", "ip -br a", "links addresses", "/30 "),
		table("link", "ip link", "links", "link/ether"),
		table("link-details", "ip -d -s link", "statistics", "link/ether"),
		table("neigh", "ip neigh", "names neighbours", "PERMANENT"))
}

func otherLinkCases() []benchCase {
	beside := func(name, command, floor, row, peer string) benchCase {
		c := listing(name, lab.Links, []int{6250, manyLinks}, command, floor, row, linear(), ahead().at(manyLinks))
		c.peers = []contender{system(cmp.Or(peer, command))}
		return c
	}
	alone := func(name, command, floor, row string, targets ...target) benchCase {
		return benchCase{name: name, shape: lab.Links, sizes: []int{manyLinks}, command: command, floor: floor, row: row, targets: targets}
	}
	arp := beside("arp", "arp -na", "names neighbours4", " at 02:01:", "").against(system("ip -4 n"))
	arp.targets = append(arp.targets, nearFloor().at(manyLinks))
	stored := alone("from", "--from SNAPSHOT ip a s", "", "/30 ", atMost(4, "ifkit ip a s"))
	stored.prepare, stored.references = "IFKIT snapshot SNAPSHOT", []contender{reference("ip a s")}
	// Three rounds lie between four readings.
	top := alone("top", "top --count 3 --interval 1ms --jsonl", strings.Repeat("statistics ", 4), `"v`, atMost(1.5, floorName))
	top.rows = func(size int) int { return 3 * size }
	return []benchCase{
		arp,
		alone("arp", arp.command, arp.floor, arp.row).onOneCore(atMost(1.5, floorName)),
		beside("arp-table", "arp -n", "names neighbours4", " CM ", ""),
		beside("ifconfig", "ifconfig -a", "statistics addresses", " ether 02:", ""),
		beside("netstat-i", "netstat -i -a", "statistics", "\nv", ""),
		beside("if_inet6", "if_inet6", "names addresses6", "20010db8", "cat /proc/net/if_inet6"),
		beside("links", "links", "links", " 02:00:", "ip -br link"),
		beside("addrs", "addrs", "names addresses", "/30", "ip -br a"),
		beside("neighbors", "neighbors", "names neighbours", " 02:01:", "ip neigh"),
		alone("snapshot", "snapshot", "links addresses", `/30"`, atMost(5, floorName), megabytes(80)),
		stored, top,
		alone("metrics", "metrics", "statistics", `node_network_receive_bytes_total{device="v`, atMost(3, floorName)),
		{
			name: "library", shape: lab.Links, sizes: []int{1500, manyLinks}, command: libraryCommand + " ifkit", driven: true,
			floor: "links addresses", row: "/30",
			peers:   []contender{own("net", benchName, "library net"), own("netlink", benchName, "library netlink")},
			targets: []target{faster(200, "net").at(1500), faster(2.2, "netlink").at(manyLinks)},
		},
	}
}

func withBusybox(c benchCase) benchCase {
	return c.against(contender{name: "busybox", program: "busybox", argv: c.peers[0].argv, optional: true})
}

// published repeats the experiment on the Linux kernel list in 2012. It needs
// dummy links, and a VM for its larger sizes.
func published(name string, shape lab.Shape, row string) benchCase {
	c := listing(name, shape, publishedSizes, "ip a s", "links addresses", row, linear(), ahead())
	c.onRequest = true
	return c.against(system("ifconfig -a"))
}

// reference is named by its whole command.
func reference(args string) contender { return own(ifkitName+" "+args, ifkitName, args) }

// onOneCore is the case's twin on one processor, with targets of its own. It
// leaves out the optional peers.
func (c benchCase) onOneCore(targets ...target) benchCase {
	c.name, c.oneCore, c.targets = c.name+"-1", true, targets
	c.peers = slices.DeleteFunc(slices.Clone(c.peers), func(peer contender) bool { return peer.optional })
	return c
}
