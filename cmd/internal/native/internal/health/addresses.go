package health

import (
	"fmt"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/paths"
	"github.com/ifkit/ifkit/core"
)

// byCause holds symptoms that likely have one cause.
type byCause[Cause comparable] map[Cause][]symptom

func (b byCause[Cause]) add(cause Cause, p Problem) {
	b[cause] = append(b[cause], symptom{p, fmt.Sprintf("%s on %s", p.Addr, p.Link)})
}

func (b byCause[Cause]) problems(lead func(cause Cause, count int) string) []Problem {
	var problems []Problem
	for cause, symptoms := range b {
		problems = append(problems, oneProblem(symptoms, func(count int) string { return lead(cause, count) }))
	}
	return problems
}

func (e *examination) failedDetections() []Problem {
	remedy := "find the host that has it, renumber one of the two, then remove the address and add it again"
	if e.Paths.Host.System() == core.FreeBSD { // the remedy is in the words of its tool
		remedy += `; if ifconfig shows IFDISABLED, clear that with "inet6 -ifdisabled"`
	}
	failed := byCause[int]{}
	for _, a := range e.Addresses {
		if addr := a.Prefix.Addr(); a.Flags&core.AddressDADFailed != 0 {
			failed.add(a.LinkIndex, problemAt(checkDAD, Critical, addr, a.LinkName,
				fmt.Sprintf("%s on %s failed duplicate-address detection, and is not in use", addr, a.LinkName), remedy))
		}
	}
	return failed.problems(func(_, count int) string {
		return fmt.Sprintf("%d addresses failed duplicate-address detection, and are not in use", count)
	})
}

// repeatedAddresses finds an address that puts two links on one network.
func (e *examination) repeatedAddresses() []Problem {
	type inVRF struct {
		addr netip.Addr
		vrf  int
	}
	first := map[inVRF]*core.Address{}
	repeated := byCause[string]{}
	for _, a := range e.Addresses {
		link, addr := e.links[a.LinkIndex], a.Prefix.Addr()
		if link == nil || link.Flags&core.LinkUp == 0 || isSharedOnPurpose(a, link) {
			continue
		}
		key := inVRF{addr, paths.VRFOf(link)}
		if other := first[key]; other == nil {
			first[key] = a
		} else if other.LinkIndex != a.LinkIndex {
			repeated.add(other.LinkName, problemAt(checkDuplicate, Warning, addr, a.LinkName,
				fmt.Sprintf("%s is on both %s and %s", addr, other.LinkName, a.LinkName),
				fmt.Sprintf("remove it from one; if the links are meant to share it, give it a length of /%d", addr.BitLen())))
		}
	}
	return repeated.problems(func(link string, count int) string {
		return fmt.Sprintf("addresses of %s are on other links too, %d times", link, count)
	})
}

// isSharedOnPurpose is true of link-local, unnumbered, anycast and CARP addresses.
func isSharedOnPurpose(a *core.Address, link *core.Link) bool {
	return a.Prefix.Addr().IsLinkLocalUnicast() || a.Scope >= core.ScopeLink || a.Prefix.IsSingleIP() || a.Peer.IsValid() ||
		a.Flags&core.AddressAnycast != 0 || a.VirtualHost != 0 || link.Flags&core.LinkLoopback != 0
}

// claimedAddresses finds an address of the host's that a neighbour has answered
// for. That is only a warning, however fresh the entry: a clean failover leaves
// the same trace as two hosts that both hold the address.
func (e *examination) claimedAddresses() []Problem {
	own := make(map[core.HardwareAddr]bool, len(e.Links))
	for _, link := range e.Links {
		own[link.HardwareAddr] = true
	}
	claimed := byCause[core.HardwareAddr]{}
	for _, a := range e.Addresses {
		addr := a.Prefix.Addr()
		n := e.neighbors[Gateway{addr, a.LinkIndex}]
		if n == nil || n.HardwareAddr == "" || own[n.HardwareAddr] || n.State&(core.NeighborPermanent|core.NeighborNoARP) != 0 ||
			a.VirtualHost != 0 || a.Flags&(core.AddressAnycast|core.AddressDADFailed) != 0 {
			continue
		}
		claimed.add(n.HardwareAddr, problemAt(checkDuplicate, Warning, addr, a.LinkName,
			fmt.Sprintf("%s on %s is this host's, but %s has answered for it", addr, a.LinkName, n.HardwareAddr),
			fmt.Sprintf("renumber one of the two (ifkit find %s); if the address has moved here, delete the neighbour entry", n.HardwareAddr)))
	}
	return claimed.problems(func(mac core.HardwareAddr, count int) string {
		return fmt.Sprintf("%s has answered for %d of this host's addresses", mac, count)
	})
}
