package main

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func init() { moreCases = append(moreCases, applyCases) }

// applyCases are run on request: the kernel takes far longer to remove their links than to make them.
func applyCases() []benchCase {
	// No system has a program of this name. It is given with -peer, and takes ifup or ifreload as its first word.
	ifupdown2 := func(command string) contender {
		return contender{name: "ifupdown2", program: "ifupdown2", argv: strings.Fields("ifupdown2 " + command + " INTERFACES"), optional: true}
	}
	fasterThanIfupdown2 := func(factor float64) target {
		return aheadOfEvery("ifupdown2", fmt.Sprint(factor, " × faster than ifupdown2"), factor, wallTime)
	}
	fromNothing := func(name string, size int, areVLANs bool) benchCase {
		return benchCase{
			name: name, shape: lab.Small, sizes: []int{size}, command: "apply WANTED", row: appliedRow, heavy: true, onRequest: true,
			peers: []contender{system("ip -batch BATCH")}, targets: []target{atMost(1.5, "ip").at(size)},
			write: &write{
				files: func(size int) map[string]string { return applyFiles(appliedLinks(size, areVLANs)) },
				reset: "ip -force -batch GATHER 2>/dev/null || true; ip link delete group 7 2>/dev/null || true", list: "ip -4 address",
			},
		}
	}
	unchanged := func(c benchCase) benchCase {
		c.name, c.floor, c.heavy, c.peers = c.name+"-same", "links addresses", false, nil
		c.targets = []target{atMost(4, floorName).at(c.sizes[0])}
		c.prepare, c.write = c.write.reset+"; ip -batch BATCH", &write{files: c.write.files, reset: "true", list: c.write.list}
		return c
	}
	bridges, vlans := fromNothing("apply", 1000, false), fromNothing("apply-vlans", 4000, true)
	sameBridges := unchanged(bridges).against(ifupdown2("ifreload"))
	sameBridges.targets = append(sameBridges.targets, fasterThanIfupdown2(200).at(1000))
	bridges.targets = append(bridges.targets, fasterThanIfupdown2(30).at(1000))
	return []benchCase{bridges.against(ifupdown2("ifup")), sameBridges, vlans, unchanged(vlans)}
}

func applyFiles(links []appliedLink) map[string]string {
	const trunk = "v1"
	var batch, gather, interfaces strings.Builder
	for _, l := range links {
		kind := "type bridge"
		if l.vlan != 0 {
			kind = fmt.Sprintf("link %s type vlan id %d", trunk, l.vlan)
		}
		fmt.Fprintf(&batch, "link add name %s up %s\naddress add %s dev %[1]s\n", l.name, kind, l.prefix)
		fmt.Fprintf(&gather, "link set dev %s group 7\n", l.name)
		fmt.Fprintf(&interfaces, "auto %s\niface %[1]s\n\tbridge-ports none\n\taddress %s\n\n", l.name, l.prefix)
	}
	return map[string]string{"WANTED": wantedFile(links, trunk), "BATCH": batch.String(), "GATHER": gather.String(), "INTERFACES": interfaces.String()}
}
