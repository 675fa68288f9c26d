package health

import (
	"fmt"

	"github.com/ifkit/ifkit/core"
)

func (h *Host) failedDetections() []Problem {
	remedy := "find the host that has it, renumber one of the two, then remove the address and add it again"
	if h.System == core.FreeBSD {
		remedy += `; if ifconfig shows IFDISABLED, clear that with "inet6 -ifdisabled"`
	}
	var problems []Problem
	for _, a := range h.Addresses {
		if addr := a.Prefix.Addr(); a.Flags&core.AddressDADFailed != 0 {
			problems = append(problems, problemAt(checkDAD, Critical, addr, a.LinkName,
				fmt.Sprintf("%s on %s failed duplicate-address detection, and is not in use", addr, a.LinkName), remedy))
		}
	}
	return problems
}

// repeatedAddresses finds an address that puts two links on one network.
func (h *Host) repeatedAddresses(links map[int]*core.Link) []Problem {
	first := map[onLink]*core.Address{}
	var problems []Problem
	for _, a := range h.Addresses {
		link, addr := links[a.LinkIndex], a.Prefix.Addr()
		if link == nil || link.Flags&core.LinkUp == 0 || isSharedOnPurpose(a, link) {
			continue
		}
		key := onLink{addr: addr}
		if link.MasterKind == "vrf" {
			key.link = link.Master
		} else if link.Kind == "vrf" {
			key.link = link.Index
		}
		if other := first[key]; other == nil {
			first[key] = a
		} else if other.LinkIndex != a.LinkIndex {
			problems = append(problems, problemAt(checkDuplicate, Warning, addr, a.LinkName,
				fmt.Sprintf("%s is on both %s and %s", addr, other.LinkName, a.LinkName),
				fmt.Sprintf("remove it from one; if the links are meant to share it, give it a length of /%d", addr.BitLen())))
		}
	}
	return problems
}

// isSharedOnPurpose is true of link-local, unnumbered, anycast and CARP addresses.
func isSharedOnPurpose(a *core.Address, link *core.Link) bool {
	return a.Prefix.Addr().IsLinkLocalUnicast() || a.Scope >= core.ScopeLink || a.Prefix.IsSingleIP() || a.Peer.IsValid() ||
		a.Flags&core.AddressAnycast != 0 || a.VirtualHost != 0 || link.Flags&core.LinkLoopback != 0
}

// claimedAddresses finds an address of the host's that a neighbour has answered for.
func (h *Host) claimedAddresses(neighbors map[onLink]*core.Neighbor) []Problem {
	own := make(map[core.HardwareAddr]bool, len(h.Links))
	for _, link := range h.Links {
		own[link.HardwareAddr] = true
	}
	var problems []Problem
	for _, a := range h.Addresses {
		addr := a.Prefix.Addr()
		n := neighbors[onLink{addr, a.LinkIndex}]
		if n == nil || n.HardwareAddr == "" || own[n.HardwareAddr] || n.State&(core.NeighborPermanent|core.NeighborNoARP) != 0 ||
			a.VirtualHost != 0 || a.Flags&(core.AddressAnycast|core.AddressDADFailed) != 0 {
			continue
		}
		// A stale entry may be left from before the address moved here, as in a failover.
		severity := Warning
		if n.State == core.NeighborReachable {
			severity = Critical
		}
		problems = append(problems, problemAt(checkDuplicate, severity, addr, a.LinkName,
			fmt.Sprintf("%s on %s is this host's, but %s has answered for it", addr, a.LinkName, n.HardwareAddr),
			fmt.Sprintf("renumber one of the two (ifkit find %s); if the address has moved here, delete the neighbour entry", n.HardwareAddr)))
	}
	return problems
}
