package main

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// applyCases are run on request: the kernel takes far longer to remove their links than to make them.
func applyCases() []benchCase {
	// The kernel gives a VLAN only a name such as vlan7. Any other costs a rename.
	return []benchCase{applyCase("apply-vlans", "vlan"), applyCase("apply-renamed", "ap")}
}

func applyCase(name, prefix string) benchCase {
	const trunk, size = "epair0a", 1500
	files := func(size int) map[string]string {
		links := appliedLinks(size, true)
		var script strings.Builder
		for i := range links {
			l := &links[i]
			l.name = fmt.Sprint(prefix, l.vlan)
			clone, rename := l.name, ""
			if prefix != "vlan" {
				clone, rename = "vlan", " name "+l.name
			}
			fmt.Fprintf(&script, "ifconfig %s create vlan %d vlandev %s inet %s%s up\n", clone, l.vlan, trunk, l.prefix, rename)
		}
		return map[string]string{"WANTED": wantedFile(links, trunk), "SCRIPT": script.String(), "EMPTY": `{"links": []}`}
	}
	each := system("sh -e SCRIPT")
	each.name = "ifconfig"
	return benchCase{
		name: name, shape: lab.Small, sizes: []int{size}, command: "apply WANTED", row: appliedRow, heavy: true, onRequest: true,
		peers: []contender{each}, targets: []target{faster(5, each.name).at(size)},
		write: &write{files: files, reset: "IFKIT apply --quiet --prune EMPTY '" + prefix + "*' 2>/dev/null", list: "IFKIT ifconfig -a"},
	}
}
