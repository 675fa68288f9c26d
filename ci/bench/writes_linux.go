package main

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func writeCases() []benchCase {
	return []benchCase{
		neighbourWrite("load", "ip -batch BATCH", false, faster(3, "ip").at(50000)),
		neighbourWrite("load-force", "ip -force -batch BATCH", false, faster(3, "ip").at(50000)),
		neighbourWrite("load-arp", "arp -f ETHERS", false, faster(3, "ip").at(50000)).against(system("ip -batch BATCH")),
		neighbourWrite("flush", flushNeighbours, true, atMost(1, "ip").at(50000)),
		routeWrite("load-routes", "ip -batch BATCH", aheadOfEveryIP()),
		routeWrite("load-routes-force", "ip -force -batch BATCH", aheadOfEvery("ip", "twice as fast as every ip", 2, wallTime)),
	}
}

func routeWrite(name, command string, goal target) benchCase {
	c := listing(name, lab.Small, []int{100000}, command, "", " via ", goal)
	// A link loses its routes when it goes down.
	c.write = &write{files: routeFiles, reset: "ip link set v0 down; ip link set v0 up", list: "ip -4 route"}
	return c
}

func routeFiles(size int) map[string]string {
	var batch strings.Builder
	for i := range size {
		fmt.Fprintf(&batch, "route add %d.%d.%d.0/24 via 10.0.0.2 dev v0\n", 240+i>>16, byte(i>>8), byte(i))
	}
	return map[string]string{"BATCH": batch.String()}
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
