// Package changes words the events of a watch or a diff for people, and picks
// out those that deserve attention.
package changes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// Describer words events. It is not safe for concurrent use.
type Describer struct {
	// MainTable goes without saying.
	MainTable uint32

	links     fieldDiffer[core.Link]
	addresses fieldDiffer[core.Address]
	neighbors fieldDiffer[core.Neighbor]
	routes    fieldDiffer[core.Route]
}

// Describe returns the kind of row, what it is known by, and then the row's
// main facts or what changed in it. The text holds names as raw bytes.
func (d *Describer) Describe(e *core.Event) (kind, text string) {
	var name, facts, changed string
	switch e.Object() {
	case core.LinkObjects:
		l := e.Link.Row()
		kind, name, changed = "link", l.Name, d.links.describe(e.Link)
		facts = join(cmp.Or(l.Kind, l.Type.String()), l.State.String(), fmt.Sprint("mtu ", l.MTU), l.HardwareAddr.String(), after("master", l.MasterName))
	case core.AddressObjects:
		a := e.Address.Row()
		kind, name, changed = "address", join(a.Prefix.String(), after("on", a.LinkName)), d.addresses.describe(e.Address)
		if a.Peer.IsValid() {
			facts = "peer " + a.Peer.String()
		}
		facts = join(facts, (a.Flags &^ core.AddressPermanent).String())
	case core.NeighborObjects:
		n := e.Neighbor.Row()
		kind, name, changed = "neighbor", join(n.Addr.String(), after("on", n.LinkName)), d.neighbors.describe(e.Neighbor)
		facts = join(n.HardwareAddr.String(), n.State.String(), n.Flags.String())
	case core.RouteObjects:
		r := e.Route.Row()
		kind, name, changed = "route", join(r.Destination.String(), Way(r)), d.routes.describe(e.Route)
		if r.Source.IsValid() {
			name += " from " + r.Source.String()
		}
		if r.Table != d.MainTable {
			name += fmt.Sprint(" table ", r.Table)
		}
		if facts = "protocol " + r.Protocol.String(); r.Metric.Valid {
			facts += fmt.Sprint(" metric ", r.Metric.Value)
		}
	}
	if detail := cmp.Or(changed, facts); detail != "" {
		return kind, name + ": " + detail
	}
	return kind, name
}

// Way words where a route leads, such as "via 192.0.2.1 on eth0".
func Way(r *core.Route) string {
	hops := r.Multipath
	if len(hops) == 0 {
		hops = []core.NextHop{r.NextHop}
	}
	ways := make([]string, len(hops))
	for i, hop := range hops {
		if ways[i] = after("on", hop.LinkName); hop.Gateway.IsValid() {
			ways[i] = join("via", hop.Gateway.String(), ways[i])
		}
	}
	way := strings.Join(ways, " and ")
	if r.Type != core.RouteUnicast {
		return join(r.Type.String(), way)
	}
	return way
}

// join puts a space between the words that are not empty.
func join(words ...string) string {
	var b strings.Builder
	for _, word := range words {
		if word != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}

func after(keyword, name string) string {
	if name == "" {
		return ""
	}
	return keyword + " " + name
}
