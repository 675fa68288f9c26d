package main

import (
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// applyCase is run on request: the kernel takes far longer to remove its links than to make them.
func applyCase() benchCase {
	const trunk, size = "epair0a", 1500
	files := func(size int) map[string]string {
		links := appliedLinks(size, true)
		var script strings.Builder
		for _, l := range links {
			fmt.Fprintf(&script, "ifconfig vlan create vlan %d vlandev %s name %s inet %s up\n", l.vlan, trunk, l.name, l.prefix)
		}
		return map[string]string{"WANTED": wantedFile(links, trunk), "SCRIPT": script.String(), "EMPTY": `{"links": []}`}
	}
	each := system("sh -e SCRIPT")
	each.name = "ifconfig"
	return benchCase{
		name: "apply-vlans", shape: lab.Small, sizes: []int{size}, command: "apply WANTED", row: appliedRow, heavy: true, onRequest: true,
		peers: []contender{each}, targets: []target{faster(5, each.name).at(size)},
		write: &write{files: files, reset: "IFKIT apply --quiet --prune EMPTY 'ap*' 2>/dev/null", list: "IFKIT ifconfig -a"},
	}
}
