//go:build linux || freebsd

package main

import (
	"fmt"
	"strings"
)

// appliedLink is one link of a case of apply, with its address.
type appliedLink struct {
	name, prefix string
	// vlan is its ID on the trunk, or 0 for a bridge.
	vlan int
}

func appliedLinks(size int, areVLANs bool) []appliedLink {
	links := make([]appliedLink, size)
	for i := range links {
		links[i] = appliedLink{name: fmt.Sprint("ap", i), prefix: fmt.Sprintf("100.%d.%d.1/24", 65+i>>8, i&0xff)}
		if areVLANs {
			links[i].vlan = i + 1
		}
	}
	return links
}

// appliedRow is in the listing of each address of appliedLinks.
const appliedRow = "inet 100."

// wantedFile writes the links as a script would for ifkit apply.
func wantedFile(links []appliedLink, trunk string) string {
	var rows, addresses []string
	for _, l := range links {
		kind := `"bridge"`
		if l.vlan != 0 {
			kind = fmt.Sprintf(`"vlan", "parent": %q, "details": {"kind": [{"name": "id", "number": %d}]}`, trunk, l.vlan)
		}
		rows = append(rows, fmt.Sprintf(`{"name": %q, "flags": ["up"], "kind": %s}`, l.name, kind))
		addresses = append(addresses, fmt.Sprintf(`{"link": %q, "prefix": %q}`, l.name, l.prefix))
	}
	return fmt.Sprintf("{\"links\": [\n%s],\n\"addresses\": [\n%s]}\n", strings.Join(rows, ",\n"), strings.Join(addresses, ",\n"))
}
