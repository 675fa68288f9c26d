package live

import (
	"testing"
	"time"

	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
)

func watchFurnish(t *testing.T, h *host, links int) { h.grow(t, lab.VLANs, links) }

// The watch never polls here, so each step tests the routing socket.
func TestWatchFollowsTheRoutingSocket(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Small, 3)
	h.inside(t, func() {
		library := watchOpen(t)
		state := watchInBackground(t, library, core.WatchOptions{PollInterval: time.Hour}, nil)
		for _, step := range []string{
			"ifconfig epair7 create", "ifconfig epair7a inet 198.18.0.1/24", "ifconfig epair7a inet6 2001:2::1/64",
			"arp -s 198.18.0.2 02:00:00:00:00:01", "arp -s 198.18.0.2 02:00:00:00:00:02", "ndp -ns 2001:2::2 02:00:00:00:00:01",
			"route -n add 198.19.0.0/24 198.18.0.2", "route -n add 198.19.0.0/24 198.18.0.3", "route -n add 198.19.0.0/24 198.18.0.4 -weight 5",
			"route -n delete 198.19.0.0/24 198.18.0.3", "route -n delete 198.19.0.0/24 198.18.0.2", "route -n change 198.19.0.0/24 198.18.0.9",
			"route -n add 198.19.1.1 198.18.0.2 -mtu 1300", "route -n add -6 2001:2:1::/64 2001:2::2", "route -n add 198.19.2.0/24 -iface epair7a",
			`[ "$(sysctl -n net.fibs)" = 1 ] || route -n add 198.19.3.0/24 -iface epair7a -fib 1`,
			"route -n delete 198.19.1.1", "arp -nd 198.18.0.2", "ifconfig epair7a mtu 1400", "ifconfig epair7a name renamed",
			"ifconfig renamed down", "ifconfig renamed inet 198.18.0.1 -alias", "ifconfig renamed destroy; ifconfig epair8 create",
		} {
			h.sh(t, step)
			if err := state.Await(t.Context(), library, 10*time.Second); err != nil {
				t.Fatalf("after %q: %v", step, err)
			}
		}
	})
}

func TestWatchPollsForARP(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Small, 3)
	h.inside(t, func() {
		h.sh(t, "ifconfig epair0a inet 198.18.0.1/24 alias")
		learned := make(chan core.Event, 16)
		watchInBackground(t, watchOpen(t), core.WatchOptions{Objects: core.NeighborObjects, PollInterval: 50 * time.Millisecond}, func(e core.Event) {
			if e.Type == core.EventAdded {
				learned <- e
			}
		})
		h.real(t, "ping", "-c1", "-t1", "198.18.0.2") // nothing answers, so the entry is incomplete
		select {
		case e := <-learned:
			if n := e.Neighbor.New; n.Addr.String() != "198.18.0.2" || n.LinkName != "epair0a" || !e.Inferred {
				t.Errorf("got %+v, inferred: %v", n, e.Inferred)
			}
		case <-time.After(20 * time.Second):
			t.Error("the new ARP entry was not reported")
		}
	})
}
