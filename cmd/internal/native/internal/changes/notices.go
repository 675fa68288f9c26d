package changes

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// Notice is a reason why an event deserves attention.
type Notice string

// The notices.
const (
	NewNeighbor Notice = "new_neighbor"
	MovedMAC    Notice = "mac_moved"
)

// remembered is the least number of departed neighbours that a Lookout keeps,
// and half the most.
const remembered = 1 << 15

// Lookout notices new neighbours, and addresses that move to another MAC. An
// entry often fails or expires between the two MACs, so it remembers those that
// have gone. Its zero value is ready.
type Lookout struct {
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
func (l *Lookout) See(e *core.Event) (Notice, core.HardwareAddr) {
	if e.Link.Old != nil && e.Link.New == nil {
		delete(l.lives, e.Link.Old.Index)
	}
	before, now := stationMAC(e.Neighbor.Old), stationMAC(e.Neighbor.New)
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
		if before = l.recent[key]; before == "" {
			before = l.older[key]
		}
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
func stationMAC(n *core.Neighbor) core.HardwareAddr {
	if n == nil || n.Flags&(core.NeighborOwn|core.NeighborProxy) != 0 || IsBookkeeping(n) {
		return ""
	}
	return n.HardwareAddr
}

// IsBookkeeping is true of the entries that Linux makes for multicast groups
// and the loopback, which stand for no other host.
func IsBookkeeping(n *core.Neighbor) bool {
	return n.State == core.NeighborNoARP && n.Flags&(core.NeighborExternallyLearned|core.NeighborProxy) == 0
}
