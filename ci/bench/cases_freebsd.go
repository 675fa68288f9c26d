package main

import (
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const perEntryName = "lookup per entry"

var vlanSizes = []int{1500, 3000, 6000}

func cases() []benchCase {
	arp := func(name string, shape lab.Shape, sizes []int, command, row string, targets ...target) benchCase {
		c := listing(name, shape, sizes, command, "names neighbours4", row, append(targets, linear())...)
		c.startUp = "arp -na"
		return c.against(own(perEntryName, floorName, "lookup-per-entry"))
	}
	onVLANs := []target{fasterStartUpAside(500, perEntryName).at(1500), faster(3, "arp").at(6000)}
	aliasSizes := []int{1000, 2000, 4000}
	return append([]benchCase{
		arp("aliases", lab.Addresses, aliasSizes, "arp -na", " on epair0a "),
		arp("aliases-i", lab.Addresses, aliasSizes, "arp -n -i epair0a -a", " on epair0a "),
		arp("arp", lab.VLANs, vlanSizes, "arp -na", " on vlan", onVLANs...),
		arp("arp-i", lab.VLANs, vlanSizes, "arp -n -i vlan0 -a", " on vlan", onVLANs...).pickingOne(),
		listing("netstat-r", lab.VLANs, vlanSizes, "netstat -rn", "names routes", "/30 ", linear()),
		listing("ifconfig", lab.VLANs, vlanSizes, "ifconfig -a", "interfaces", "netmask 0xfffffffc"),
		listing("ndp", lab.VLANs6, vlanSizes, "ndp -an", "names neighbours6", "2001:db8:", linear()),
		{name: "ip-link", shape: lab.VLANs, sizes: vlanSizes, command: "ip link", floor: "names", row: ": vlan", targets: []target{linear()}},
		firewall("arp", "arp -an", "names neighbours4", " on vlan", 4),
		firewall("ndp", "ndp -an", "names neighbours6", "fe80::1%vlan", 300),
		firewall("routes", "netstat -rn", "names routes", "/30 ", 300),
		firewall("counters", "netstat -in", "interfaces", "/30 ", 300),
		firewall("ifconfig", "ifconfig -a", "interfaces", "netmask 0xfffffffc", 50),
	}, applyCases()...)
}

// firewall times a drop-in link against the tools of 14, whose C library reads
// every interface again for each link-local address.
func firewall(name, command, floor, row string, lead float64) benchCase {
	tool, _, _ := strings.Cut(command, " ")
	c := listing("firewall-"+name, lab.Firewall, []int{1500}, command, floor, row, faster(lead, tool))
	c.viaLink = true
	return c
}
