package live

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/ci/internal/lab"
	"github.com/ifkit/ifkit/core"
)

func watchFurnish(t *testing.T, h *host, links int) {
	h.grow(t, lab.Links, links)
	var routes []string
	for i := range 1000 {
		routes = append(routes, fmt.Sprintf("route add blackhole 2001:db8:ffff:%x::/64", i), fmt.Sprintf("route add blackhole 203.0.%d.%d", i/250, i%250))
	}
	h.batch(t, routes...)
}

// watchPairs makes the veths xa and xb, with peers xap and xbp, all up.
func watchPairs(t *testing.T, h *host) {
	h.sh(t, quietHost)
	for i, name := range []string{"xa", "xb"} {
		h.batch(t, fmt.Sprintf("link add %s index %d up type veth peer name %[1]sp", name, 100+i), "link set "+name+"p up",
			fmt.Sprintf("address add 10.0.%d.1/24 dev %s", i, name), fmt.Sprintf("address add fd0%d::1/64 dev %s nodad", i, name))
	}
}

// The watch never polls here, so each step tests what it infers or reads again.
func TestWatchFollowsWhatLinuxDoesNotAnnounce(t *testing.T) {
	const multipath4, multipath6 = "route add 10.9.0.0/24 nexthop via 10.0.0.2 nexthop via 10.0.1.2 weight 3", "route add fd09::/64 nexthop via fd00::2 nexthop via fd01::2 weight 3"
	objectSteps := []string{
		"nexthop add id 1 via 10.0.0.2 dev xa", "nexthop add id 2 via 10.0.1.2 dev xb", "nexthop add id 3 group 1/2", "nexthop add id 4 via fd00::2 dev xa",
		"nexthop add id 5 via fd01::2 dev xb", "nexthop add id 6 group 4/5", "nexthop add id 7 blackhole",
		"route add 10.8.0.0/24 nhid 1", "route add 10.9.0.0/24 nhid 3", "route add fd08::/64 nhid 4", "route add fd09::/64 nhid 6", "route add 10.7.0.0/24 nhid 7",
		"nexthop replace id 7 via 10.0.0.7 dev xa onlink", "nexthop replace id 7 blackhole", "nexthop replace id 3 group 2", "nexthop replace id 3 group 1,4/2",
		"nexthop replace id 1 via 10.0.0.3 dev xa", "nexthop del id 1", "link set xbp down", "link set xap down", "link set lo down",
	}
	for name, steps := range map[string][]string{
		"link down":    {"route add 10.8.0.0/24 via 10.0.0.2", "route add 10.7.0.1 dev xa scope host", multipath4, multipath6, "link set xa down", "link set xa up", "link set xb down", "link set xa down"},
		"carrier":      {"route add 10.8.0.0/24 via 10.0.0.2", multipath4, multipath6, "link set xap down", "link set xap up"},
		"link deleted": {multipath4, multipath6, "link del xa", "link add xc index 100 type veth peer name xcp"},
		"last address": {"route add 10.8.0.0/24 dev xa", multipath4, "address del 10.0.0.1/24 dev xa", "address add 10.0.0.1/24 dev xa"},
		"source":       {"route add 10.8.0.0/24 dev xb src 10.0.0.1", "route add fd08::/64 dev xb src fd01::1", "address del 10.0.0.1/24 dev xa", "address del fd01::1/64 dev xb"},
		"secondaries":  {"address add 10.0.0.5/24 dev xa label xa:1", "address add 10.0.0.5/25 dev xa", "address add 10.0.0.5 peer 10.5.0.1 dev xa", "address del 10.0.0.1/24 dev xa"},
		"rename":       {"address add 10.0.0.5/24 dev xa label xa:1", "link set xa down", "link set xa name xc", "link set xc up", "link set xb down", "link set xb name xa"},
		"bridge":       {"link add xbr type bridge", "link set xap master xbr", "link set xbr name xbr1", "link del xbr1"},
		"peer moved":   {"netns add other", "link set xap netns other", "netns del other"},
		"same key": {
			"route add 10.8.0.0/24 via 10.0.0.2", "route append 10.8.0.0/24 via 10.0.0.3", "route prepend 10.8.0.0/24 via 10.0.1.2",
			"route append 10.8.0.0/24 via 10.0.0.2 proto static", "route append 10.8.0.0/24 via 10.0.0.2 mtu 1300",
			"route replace 10.8.0.0/24 via 10.0.1.9", "route del 10.8.0.0/24", "route change 10.8.0.0/24 dev xb", "route del 10.8.0.0/24 proto static",
		},
		"ipv6 siblings": {
			"route add fd08::/64 dev xb", "route append fd08::/64 via fd00::2", "route append fd08::/64 via fd01::2", "route append fd08::/64 via fd00::3",
			"route del fd08::/64 via fd00::2", "route del fd08::/64 via fd00::3", "route replace fd08::/64 nexthop via fd00::5 nexthop via fd00::6",
			"route replace fd08::/64 dev xa", "route replace fd08::/64 via fd01::7", "route del fd08::/64",
		},
		// Linux 6.1 leaves the second route out of dumps, as it lands between the new hops.
		"ipv6 hidden route": {
			"route add fd08::/64 via fd01::2", "route append fd08::/64 dev xb",
			"route replace fd08::/64 nexthop via fd00::5 nexthop via fd00::6", "route replace fd08::/64 dev xa",
		},
		"next-hop objects":            objectSteps,
		"objects without compat mode": objectSteps,
		"rules": {
			"rule add pref 5 goto 9", "rule add pref 9 iif xc table 2", "rule add pref 9 oif xa table 3",
			"link set xa down", "link set xa name xc", "link del xc", "rule del pref 9", "rule del pref 9",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHost(t)
			watchPairs(t, h)
			h.batch(t, "link set lo up")
			if name == "objects without compat mode" {
				h.sh(t, "echo 0 >/proc/sys/net/ipv4/nexthop_compat_mode")
			}
			library := watchOpen(t, ifkit.InNamespace(h.path()))
			const objects = core.AllObjects &^ core.NeighborObjects // only polling finds the multicast ones
			state := watchInBackground(t, library, core.WatchOptions{Objects: objects, PollInterval: time.Hour}, nil)
			for _, step := range steps {
				h.batch(t, step)
				if err := state.AwaitOf(t.Context(), library, objects, 10*time.Second); err != nil {
					t.Fatalf("after %q: %v", step, err)
				}
			}
		})
	}
}

func TestWatchPollsForSilentChanges(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	watchPairs(t, h)
	h.batch(t, "link add idle type veth")
	library := watchOpen(t, ifkit.InNamespace(h.path()))
	state := watchInBackground(t, library, core.WatchOptions{PollInterval: 20 * time.Millisecond}, nil)
	h.batch(t, "neigh add proxy 10.0.0.9 dev xa", "neigh add 10.0.0.8 dev xa nud incomplete", "link set idle alias unannounced", "address add fd05::1/64 dev idle nodad")
	if err := state.Await(t.Context(), library, time.Minute); err != nil {
		t.Fatal(err)
	}
}

func TestWatchKeepsTheKernelsOrderAndTheNames(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, "echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6")
	h.batch(t, "link add xa index 100 up type veth peer name xap", "link set xap up", "address add 10.0.0.1/32 dev xa")
	library := watchOpen(t, ifkit.InNamespace(h.path()))
	names := new(core.Names)
	var mu sync.Mutex
	var got []string
	watchInBackground(t, library, core.WatchOptions{Objects: core.RouteObjects, Names: names, PollInterval: time.Hour}, func(e core.Event) {
		mu.Lock()
		defer mu.Unlock()
		if r := e.Route.Row(); r != nil && r.Table == 7 {
			link, _ := names.Cached(r.LinkIndex)
			got = append(got, fmt.Sprintf("%v %v %s %s %v %v", e.Type, r.Destination, r.LinkName, link.Name, e.Inferred, e.Route.Fields()))
		} else if e.Object()&^core.RouteObjects != 0 {
			t.Errorf("a watch of routes gave %+v", e)
		}
	})
	var want []string
	for _, step := range [][2]string{
		{"route add 10.1.0.0/16 dev xa table 7", "added 10.1.0.0/16 xa xa false []"},
		{"route replace 10.1.0.0/16 dev xa mtu 1300 table 7", "changed 10.1.0.0/16 xa xa false [mtu]"},
		{"link set xa down", "removed 10.1.0.0/16 xa xa true []"},
		{"link set xa name xb\nlink set xb up\nroute add 10.2.0.1 dev xb scope host table 7", "added 10.2.0.1/32 xb xb false []"},
		{"link del xb", "removed 10.2.0.1/32 xb xb true []"},
		{"link add xc index 100 up type ifb\nroute add 10.3.0.0/16 dev xc table 7", "added 10.3.0.0/16 xc xc false []"},
	} {
		h.batch(t, step[0])
		want = append(want, step[1])
	}
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		mu.Lock()
		// The carrier follows in its own time.
		seen := slices.DeleteFunc(slices.Clone(got), func(line string) bool { return strings.HasSuffix(line, "[flags]") })
		mu.Unlock()
		if slices.Equal(seen, want) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(seen, "\n"), strings.Join(want, "\n"))
		}
	}
}

// A DHCP client flushes the address, which takes the route in silence, and restores both.
func TestWatchReportsEachReturnOfTheDefaultRoute(t *testing.T) {
	t.Parallel()
	const flaps = 20
	h := newHost(t)
	watchPairs(t, h)
	h.batch(t, "route add default via 10.0.0.2", "route add 10.9.0.0/24 dev xb")
	library := watchOpen(t, ifkit.InNamespace(h.path()))
	state := watchInBackground(t, library, core.WatchOptions{Objects: core.RouteObjects, DefaultRoutes: true, PollInterval: time.Hour}, nil)
	flap := []string{"address del 10.0.0.1/24 dev xa", "address add 10.0.0.1/24 dev xa", "route add default via 10.0.0.2"}
	h.batch(t, slices.Repeat(flap, flaps)...)
	watchUntil(t, func() string {
		got := [...]int{state.Count(core.EventPresent), state.Count(core.EventRemoved), state.Count(core.EventAdded)}
		if want := [...]int{1, flaps, flaps}; got != want {
			return fmt.Sprintf("got %v routes present, removed and added, want %v", got, want)
		}
		return ""
	})
}

func TestWatchEndsWhenItsHostIsClosed(t *testing.T) {
	t.Parallel()
	library, err := ifkit.Open(ifkit.InNamespace(newHost(t).path()))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var last error
	for event, err := range library.Watch(ctx, core.WatchOptions{PollInterval: time.Hour}) {
		last = err
		if event.Type == core.EventSynced {
			time.AfterFunc(10*time.Millisecond, func() { _ = library.Close() })
		}
	}
	if ctx.Err() != nil {
		t.Error("got a watch that lasted until its deadline, want one that Close woke")
	}
	if !errors.Is(last, fs.ErrClosed) {
		t.Errorf("got %v, want %v", last, fs.ErrClosed)
	}
}
