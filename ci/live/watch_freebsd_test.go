package live

import (
	"sync/atomic"
	"testing"
	"time"

	freebsd "github.com/ifkit/ifkit/backend_freebsd"
	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/bsdkernel"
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

// dumpCounter counts the dumps of routes and of neighbours.
type dumpCounter struct {
	bsdkernel.Kernel
	dumps atomic.Int32
}

func (k *dumpCounter) Sysctl(mib []int32, into []byte) (int, error) {
	const opAt = 4
	isRouting := len(mib) > opAt && mib[1] == bsdkernel.RouteMIB(0, 0, 0)[1]
	if isRouting && (mib[opAt] == bsdkernel.OpRoutes || mib[opAt] == bsdkernel.OpFlags) {
		k.dumps.Add(1)
	}
	return k.Kernel.Sysctl(mib, into)
}

// watchWithoutDumps runs each step, and wants the watch to follow it by events alone.
func watchWithoutDumps(t *testing.T, h *host, objects core.Objects, steps ...string) (events []core.Event) {
	t.Helper()
	kernel, err := bsdkernel.Open()
	if err != nil {
		t.Fatal(err)
	}
	counter, heard := &dumpCounter{Kernel: kernel}, make(chan core.Event, 1024)
	watched := watchOpen(t, backend.Use(freebsd.New(counter)))
	state := watchInBackground(t, watched, core.WatchOptions{Objects: objects, PollInterval: time.Hour}, func(e core.Event) {
		if e.Type != core.EventPresent && e.Type != core.EventSynced {
			heard <- e
		}
	})
	for _, step := range steps {
		before := counter.dumps.Load()
		h.sh(t, step)
		select {
		case e := <-heard:
			events = append(events, e)
		case <-time.After(20 * time.Second):
			t.Fatalf("%s: no event", step)
		}
		if err := state.AwaitOf(t.Context(), watchOpen(t), objects, 10*time.Second); err != nil {
			t.Fatalf("%s: %v", step, err)
		}
		time.Sleep(200 * time.Millisecond) // for a dump that should not come
		if got := counter.dumps.Load() - before; got != 0 {
			t.Errorf("%s: got %d dumps, want none", step, got)
		}
		for len(heard) > 0 {
			<-heard
		}
	}
	return events
}

func TestWatchNeedsNoDumpForARouteWithNetlink(t *testing.T) {
	needNetlink(t)
	h := newHost(t)
	h.grow(t, lab.Small, 3)
	h.sh(t, "sysctl net.fibs=2", "sleep 1")
	h.inside(t, func() {
		watchWithoutDumps(t, h, core.RouteObjects,
			"route add 198.19.0.0/24 10.0.0.2", "route add 198.19.1.0/24 10.0.0.2", "route change 198.19.0.0/24 10.0.0.6",
			"route add 198.19.2.1 10.0.0.2 -mtu 1300 -weight 4", "route add 198.19.3.0/24 -iface epair0a", "route add 198.19.4.0/24 -iface lo0 -fib 1",
			"route add 198.19.5.0/24 127.0.0.1 -blackhole", "route add -6 2001:2::/64 ::1 -reject", "route add default 10.0.0.2",
			"route delete 198.19.1.0/24", "route delete 198.19.3.0/24", "route delete 198.19.5.0/24")
	})
}

func TestWatchHearsOfALearnedARPEntryWithNetlink(t *testing.T) {
	needNetlink(t)
	h := newHost(t)
	h.sh(t, quietHost, "ifconfig epair0 create", "jail -c name=peer vnet persist", "ifconfig epair0b vnet peer",
		"ifconfig epair0a inet 192.0.2.1/24", "jexec peer ifconfig epair0b inet 192.0.2.2/24", "sleep 1")
	h.inside(t, func() {
		events := watchWithoutDumps(t, h, core.NeighborObjects, "ping -c1 192.0.2.2", "arp -d 192.0.2.2",
			"arp -s 192.0.2.5 2:0:0:0:0:5", "arp -s 192.0.2.5 2:0:0:0:0:5 pub", "arp -s 192.0.2.6 2:0:0:0:0:6 temp")
		learned := events[0].Neighbor.Row()
		if learned.State != core.NeighborReachable {
			t.Errorf("got the state %v, want reachable", learned.State)
		}
		if learned.Expires.Value < 10*time.Minute {
			t.Errorf("it expires in %v, want about 20 minutes", learned.Expires)
		}
		if events[0].Inferred {
			t.Error("the entry was inferred, want it announced")
		}
		h.sh(t, "jail -r peer") // left to the end of the suite, it would wait for every other jail to go
	})
}

func TestWatchPollsForForwardingEntriesAndStacks(t *testing.T) {
	h := newHost(t)
	h.sh(t, quietHost, "ifconfig epair0 create", "ifconfig bridge0 create addm epair0a")
	h.inside(t, func() {
		const objects = core.ForwardingObjects | core.StackObjects
		library := watchOpen(t)
		state := watchInBackground(t, library, core.WatchOptions{Objects: objects, PollInterval: 50 * time.Millisecond}, nil)
		for i, step := range []string{"ifconfig bridge0 static epair0a 2:0:0:0:0:1", "sysctl net.inet.ip.forwarding=1", "ifconfig bridge0 flushall"} {
			h.sh(t, step)
			if err := state.AwaitOf(t.Context(), library, objects, 20*time.Second); err != nil {
				t.Fatalf("after %q: %v", step, err)
			}
			if got := state.Count([]core.EventType{core.EventAdded, core.EventChanged, core.EventRemoved}[i]); got != 1 {
				t.Errorf("after %q: got %d such events, want 1", step, got)
			}
		}
	})
}
