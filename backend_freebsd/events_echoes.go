package freebsd

import (
	"context"
	"net/netip"
	"sync"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// echoes tells apart the two sorts of route that a routing socket hears with no
// PID: the kernel's own, and repetitions of changes made through netlink, which
// must not cost a dump.
//
// Netlink is always told first. So when a routing socket has heard a repetition,
// the original is waiting on a netlink socket that is kept for this alone.
type echoes struct {
	layout wire.Layout
	socket bsdkernel.Socket

	mu     sync.Mutex
	buffer []byte
	// due counts the repetitions that are yet to be heard.
	due map[routeChange]int
}

type routeChange struct {
	fib         uint32
	destination netip.Prefix
	removal     bool
}

func (b *Backend) newEchoes() (*echoes, error) {
	socket, err := b.openNetlink(bsdkernel.NetlinkRoute, wire.GroupRoutes4, wire.GroupRoutes6)
	return &echoes{layout: b.layout, socket: socket, buffer: make([]byte, longestDatagram), due: map[routeChange]int{}}, err
}

// catchUp reads what is waiting. What it misses only costs a dump.
func (e *echoes) catchUp() {
	e.mu.Lock()
	defer e.mu.Unlock()
	ended, end := context.WithCancel(context.Background())
	end()
	for {
		n, err := e.socket.Read(ended, e.buffer)
		if err != nil {
			return
		}
		m, _, _ := e.layout.Order().Cut(e.buffer[:n]) // an event has a datagram to itself
		route, err := e.layout.AnnouncedRoute(m.Body)
		// A change that was made through a routing socket has no sequence number here.
		if err != nil || m.Seq == 0 || route.Hop.Table >= maxHeardFIBs {
			continue
		}
		if len(e.due) == mostRemembered {
			clear(e.due)
		}
		e.due[routeChange{route.Hop.Table, route.Destination, m.Type == wire.NetlinkDeleteRoute}]++
	}
}

// take reports whether a repetition of the change was due.
func (e *echoes) take(change routeChange) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	due := e.due[change]
	if due > 1 {
		e.due[change]--
	} else {
		delete(e.due, change)
	}
	return due > 0
}
