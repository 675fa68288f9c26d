package ifkittest

import "github.com/ifkit/ifkit/core"

func (ns *namespace) apply(change core.Change) error {
	switch c := change.(type) {
	case core.AddLink:
		return ns.addLink(&c)
	case core.SetLink:
		return ns.setLink(&c)
	case core.ConfigureLink:
		return ns.configureLink(&c)
	case core.DeleteLink:
		return ns.deleteLink(c.Index)
	case core.AddAltName:
		return ns.addAltName(c)
	case core.DeleteAltName:
		return ns.deleteAltName(c)
	case core.PutBridgeVLAN:
		return ns.changeVLANs(c.Index, c.VLAN, true)
	case core.DeleteBridgeVLAN:
		return ns.changeVLANs(c.Index, c.VLAN, false)
	case core.PutAddress:
		return ns.putAddress(&c)
	case core.DeleteAddress:
		return ns.deleteAddress(&c)
	case core.PutNeighbor:
		return ns.putNeighbor(&c)
	case core.DeleteNeighbor:
		return ns.deleteNeighbor(&c.Neighbor)
	case core.PutRoute:
		return ns.putRoute(&c)
	case core.DeleteRoute:
		return ns.deleteRoute(&c.Route)
	case core.AddRule:
		return ns.addRule(&c)
	case core.DeleteRule:
		return ns.deleteRule(&c.Rule)
	case core.PutNextHopObject:
		return ns.putNextHop(&c)
	case core.DeleteNextHopObject:
		return ns.deleteNextHop(c.ID)
	case core.PutForwardingEntry:
		return ns.putEntry(&c)
	case core.DeleteForwardingEntry:
		return ns.deleteEntry(&c.Entry)
	case core.SetStack:
		return ns.setStack(c)
	}
	return errUnsupported
}
