package main

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

var (
	linkSizes      = []int{6250, 12500, 25000}
	publishedSizes = []int{6250, 12500, 25000, 50000, 128000}
)

// cases lists the large labs last, since removing one disturbs what follows.
func cases() []benchCase {
	small := listing("small", lab.Small, []int{3}, "ip a s", "links addresses", " inet ",
		atMost(1.5, "ip"), atMost(1.2, "ip"))
	small.fixedSize = true
	everyListing := []target{linear(), ahead().at(25000)}
	onLinks := func(name, command, floor, row string, targets ...target) benchCase {
		return listing(name, lab.Links, linkSizes, command, floor, row, append(targets, everyListing...)...)
	}
	onUplinks := func(name, command, row string) benchCase {
		return listing(name, lab.Uplinks, linkSizes, command, "names routes4", row, everyListing...)
	}
	native := func(name, command, floor, row string, peer contender) benchCase {
		c := onLinks(name, command, floor, row)
		c.peers = []contender{peer}
		return c
	}
	return []benchCase{
		withBusybox(small),
		neighbourWrite("load", "ip -batch BATCH", false, faster(3, "ip").at(50000)),
		neighbourWrite("load-force", "ip -force -batch BATCH", false, faster(3, "ip").at(50000)),
		neighbourWrite("load-arp", "arp -f ETHERS", false, faster(3, "ip").at(50000)).against(system("ip -batch BATCH")),
		neighbourWrite("flush", flushNeighbours, true, atMost(1, "ip").at(50000)),
		{
			// ifkit also lists the namespaces of processes, so no other lab may be running.
			name: "all-netns", shape: lab.Namespaces, sizes: []int{200}, fixedSize: true, command: "addrs --all-netns", row: "2001:db8:",
			peers: []contender{system("ip -all netns exec ip addr")}, targets: []target{faster(5, "ip").at(200)},
		},
		withBusybox(listing("one-link", lab.Addresses, []int{5000, 10000, 20000}, "ip a s", "links addresses", "/32 ",
			nearFloor().at(20000), ahead().at(20000), linear())),
		withBusybox(listing("routes", lab.Routes, []int{250000, 500000, 1000000}, "ip route", "names routes4", " via ",
			atMost(1.2, floorName).at(1000000), memory(32).at(1000000), linear())),

		withBusybox(onUplinks("ip-route", "ip route", "/30 ")),
		withBusybox(onUplinks("route", "route -n", "255.255.255.252")),
		withBusybox(onUplinks("netstat-r", "netstat -rn", "255.255.255.252")),

		withBusybox(onLinks("addr", "ip a s", "links addresses", "/30 ",
			atMost(1.15, floorName), atMost(1, floorName), memory(24))),
		withBusybox(onLinks("arp", "arp -na", "names neighbours4", " at 02:01:", nearFloor().at(25000))).against(system("ip -4 n")),
		withBusybox(listing("addr-dev", lab.Links, linkSizes, "ip a s dev v1", "device=v1", " inet ", atMost(1.5, "ip").at(25000))).pickingOne(),
		onLinks("addr-json", "ip -j a", "links addresses", `"prefixlen":30`),
		onLinks("addr-brief", "ip -br a", "links addresses", "/30 "),
		withBusybox(onLinks("link", "ip link", "links", "link/ether")),
		onLinks("link-details", "ip -d -s link", "statistics", "link/ether"),
		withBusybox(onLinks("neigh", "ip neigh", "names neighbours", "PERMANENT")),
		onLinks("arp-table", "arp -n", "names neighbours4", " CM "),
		withBusybox(onLinks("ifconfig", "ifconfig -a", "statistics addresses", " ether 02:")),
		onLinks("netstat-i", "netstat -i -a", "statistics", "\nv"),
		native("if_inet6", "if_inet6", "names addresses6", "20010db8", system("cat /proc/net/if_inet6")),
		native("links", "links", "links", " 02:00:", system("ip -br link")),
		native("addrs", "addrs", "names addresses", "/30", system("ip -br a")),
		native("neighbors", "neighbors", "names neighbours", " 02:01:", system("ip neigh")),
		{
			name: "library", shape: lab.Links, sizes: []int{1500, 25000}, command: "library ifkit", floor: "links addresses", row: "/30",
			peers:   []contender{own("net", benchName, "library net"), own("netlink", benchName, "library netlink")},
			targets: []target{faster(200, "net").at(1500), faster(2.2, "netlink").at(25000)},
		},

		published("published4", lab.Dummies4, "/30 "),
		published("published6", lab.Dummies6, "/64 "),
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

const flushNeighbours = "ip -4 neigh flush dev v1 nud permanent"

func neighbourWrite(name, command string, empties bool, goal target) benchCase {
	c := listing(name, lab.Small, []int{50000}, command, "", "lladdr 02:02:", goal)
	c.write = &write{
		files: neighbourFiles, empties: empties,
		// A link loses its neighbours when it goes down; arp needs a route to them.
		reset: "ip link set v1 down; ip link set v1 up; ip address replace 100.64.0.1/10 dev v1",
		list:  "ip -4 neigh show dev v1",
	}
	if empties {
		c.write.reset += "; ip -batch BATCH"
	}
	return c
}

func neighbourFiles(size int) map[string]string {
	var batch, ethers strings.Builder
	for i := range size {
		a, b, c := byte(i>>16), byte(i>>8), byte(i)
		addr, mac := fmt.Sprintf("100.%d.%d.%d", 65+a, b, c), fmt.Sprintf("02:02:00:%02x:%02x:%02x", a, b, c)
		fmt.Fprintf(&batch, "neigh add %s lladdr %s dev v1\n", addr, mac)
		fmt.Fprintf(&ethers, "%s %s\n", addr, mac)
	}
	return map[string]string{"BATCH": batch.String(), "ETHERS": ethers.String()}
}
