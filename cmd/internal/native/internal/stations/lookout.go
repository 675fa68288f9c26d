package stations

import (
	"cmp"
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// Sighting is a reason why an event deserves attention.
type Sighting string

// The sightings.
const (
	NewNeighbor Sighting = "new_neighbor"
	MovedMAC    Sighting = "mac_moved"
)

// remembered is the least number of departed neighbours that a Lookout keeps,
// and half the most.
const remembered = 1 << 15

// Lookout notices new neighbours, and addresses that move to another MAC. An
// entry often fails or expires between the two MACs, so it remembers those that
// have gone.
type Lookout struct {
	LinkMAC LinkMAC

	recent, older map[station]core.HardwareAddr
	// lives tells a link from an earlier one that had its index.
	lives    map[int]uint64
	lastLife uint64
}

type station struct {
	life uint64
	addr netip.Addr
}

// See takes every event in turn. With MovedMAC it returns the earlier MAC.
func (l *Lookout) See(e *core.Event) (Sighting, core.HardwareAddr) {
	if e.Link.Old != nil && e.Link.New == nil {
		delete(l.lives, e.Link.Old.Index)
	}
	before, now := l.stationMAC(e.Neighbor.Old), l.stationMAC(e.Neighbor.New)
	if before == now || e.Type == core.EventPresent {
		return "", ""
	}
	key := l.station(e.Neighbor.Row())
	if now == "" {
		if l.recent == nil || len(l.recent) == remembered {
			l.recent, l.older = map[station]core.HardwareAddr{}, l.recent
		}
		l.recent[key] = before
		return "", ""
	}
	if before == "" {
		before = cmp.Or(l.recent[key], l.older[key])
	}
	switch before {
	case "":
		return NewNeighbor, ""
	case now:
		return "", ""
	}
	return MovedMAC, before
}

func (l *Lookout) station(n *core.Neighbor) station {
	if l.lives[n.LinkIndex] == 0 {
		if l.lives == nil {
			l.lives = map[int]uint64{}
		}
		l.lastLife++
		l.lives[n.LinkIndex] = l.lastLife
	}
	return station{l.lives[n.LinkIndex], n.Addr}
}

// stationMAC is the MAC of an entry that stands for another host.
func (l *Lookout) stationMAC(n *core.Neighbor) core.HardwareAddr {
	if !IsOne(n, l.LinkMAC) || n.Flags&(core.NeighborOwn|core.NeighborProxy) != 0 {
		return ""
	}
	return n.HardwareAddr
}
