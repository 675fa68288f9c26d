package health

import (
	"fmt"

	"github.com/ifkit/ifkit/core"
)

// Gateways gathers the distinct gateways of a stream of routes, so that a full
// routing table need not be held. Its zero value is ready.
type Gateways struct{ uses map[onLink]gatewayUse }

type gatewayUse struct {
	link            string
	down, isDefault bool
}

// Add notes the gateways of a route.
func (g *Gateways) Add(r *core.Route) {
	g.addHop(r, &r.NextHop)
	for i := range r.Multipath {
		g.addHop(r, &r.Multipath[i])
	}
}

func (g *Gateways) addHop(r *core.Route, hop *core.NextHop) {
	// FreeBSD gives its reject and blackhole routes a gateway too.
	if !hop.Gateway.IsValid() || r.Type != core.RouteUnicast {
		return
	}
	if g.uses == nil {
		g.uses = map[onLink]gatewayUse{}
	}
	key := onLink{hop.Gateway, hop.LinkIndex}
	use := g.uses[key]
	g.uses[key] = gatewayUse{
		link:      hop.LinkName,
		down:      use.down || hop.Flags&(core.RouteDead|core.RouteLinkDown) != 0,
		isDefault: use.isDefault || r.Destination.Bits() == 0,
	}
}

// unreachable leaves out a gateway with no neighbour entry: nothing was sent to it lately.
func (g *Gateways) unreachable(links map[int]*core.Link, neighbors map[onLink]*core.Neighbor) []Problem {
	var problems []Problem
	for key, use := range g.uses {
		subject, severity := "gateway", Warning
		if use.isDefault {
			subject, severity = "default gateway", Critical
		}
		var fault, remedy string
		switch link, n := links[key.link], neighbors[key]; {
		case link != nil && link.Flags&core.LinkUp == 0:
			fault, remedy = "its link is switched off", "switch the link on, or remove its routes"
		case use.down || link != nil && (link.State == core.LinkStateDown || link.State == core.LinkStateLowerLayerDown):
			fault, remedy = "its link has no carrier", "check the cable, the switch port or the other end of the link"
		case n != nil && (n.State == core.NeighborFailed || n.State == core.NeighborIncomplete):
			fault, remedy = "it does not answer", "check that the gateway is running, that its address is right, and that the link is on its VLAN"
		default:
			continue
		}
		problems = append(problems, problemAt(checkGateway, severity, key.addr, use.link,
			fmt.Sprintf("%s %s on %s is unreachable: %s", subject, key.addr, use.link, fault), remedy))
	}
	return problems
}
