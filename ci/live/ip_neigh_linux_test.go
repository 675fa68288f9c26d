package live

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

var neighSetup = []string{
	"ip link add br0 address 02:00:00:00:00:10 up type bridge",
	"ip link add a0 address 02:00:00:00:00:01 up type veth peer name b0 address 02:00:00:00:00:02",
	"ip link set b0 up master br0",
	"ip neigh add 10.0.0.2 lladdr 02:00:00:00:01:02 dev a0",
	"ip neigh add 10.0.0.3 lladdr 02:00:00:00:01:03 dev a0 nud stale proto zebra",
	"ip neigh add 10.0.0.4 lladdr 02:00:00:00:01:04 dev a0 nud noarp",
	"ip neigh add 10.0.0.5 dev a0 nud failed",
	"ip neigh add 10.0.0.6 dev a0 nud none",
	"ip neigh add 10.0.1.2 lladdr 02:00:00:00:02:02 dev b0 nud noarp extern_learn",
	"ip neigh add 2001:db8::2 lladdr 02:00:00:00:03:02 dev b0 router",
	"ip neigh add ::1.2.3.4 lladdr 02:00:00:00:03:03 dev br0 nud stale",
	"ip neigh add proxy 10.0.0.9 dev a0",
	"ip neigh add proxy 10.0.0.10",
	"ip neigh add proxy 2001:db8::9 dev a0 router",
}

// A proxy entry on no link outlives its namespace, and may turn up in a new one.
const neighCleanup = "ip neigh flush proxy"

func TestIPNeighborShow(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost)
	h.sh(t, neighSetup...)
	defer h.sh(t, neighCleanup)
	for _, options := range []string{"", "-4", "-6", "-0", "-f inet", "-j", "-j -p", "-o", "-c", "-s", "-s -j", "-br", "-br -c", "-br -j"} {
		routeSame(t, h, options+" neigh", options+" neigh show nud all", options+" neigh show proxy", options+" neigh show dev a0")
	}
	routeSame(t, h,
		"n", "neighbor", "neighbour list", "n s 10.0.0.2", "n s to 10.0.0.0/30", "n s 10.0.0.2 dev a0", "n s 10.0.0.2 dev b0",
		"n s 10.0.0.4 dev a0", "n s proxy 10.0.0.9 dev a0", "n s default", "n s 2001:db8::/32", "-4 n s 2001:db8::2",
		"n s nud perm", "n s nud stale nud failed", "n s nud none", "n s nud 4", "n s nud 3", "n s nud nonsense",
		"n s proto zebra", "n s proto all", "n s proto nonsense", "n s unused", "n s master br0", "n s nomaster",
		"n s master nope", "n s vrf a0", "n s dev nope", "n s dev a0 dev b0", "n s nonsense", "n nonsense", "n s dev",
		"n get 10.0.0.2 dev a0", "-br n get 10.0.0.4 dev a0", "n get dev b0 to 2001:db8::2", "n get proxy 10.0.0.9 dev a0",
		"n get 10.0.0.77 dev a0", "n get proxy 10.0.0.77 dev a0", "n get 10.0.0.2", "n get 10.0.0.2 dev nope",
		"n get 10.0.0.2 10.0.0.3 dev a0", "n s 10.0.0.2 dev a0 unused", "-s n s 10.0.0.2 dev a0", "-s n get 10.0.0.2 dev a0",
	)
	routeSame(t, h.asUser(), "neigh")
	eachIP(t, func(t *testing.T, ip ipRelease) {
		routeSame(t, h.against(ip), "neigh show nud all", "-s neigh", "-j neigh", "-c neigh", "-br neigh", "neigh show proxy")
	})

	// ip 6.1 ignores -j here; later versions print this.
	var rows []struct{ Dst, Dev string }
	r := h.ifkit(t, "ip", "-j", "n", "get", "10.0.0.2", "dev", "a0")
	if err := json.Unmarshal([]byte(r.stdout), &rows); err != nil || len(rows) != 1 || rows[0].Dev != "a0" {
		t.Errorf("ip -j neigh get: %v: %+v", err, r)
	}
}

func TestIPNeighborWrites(t *testing.T) {
	t.Parallel()
	w := newTwins(t, neighSetup...)
	defer w.sh(t, neighCleanup)
	w.state = "ip neigh show nud all | grep -v ^ff02 | sort; ip neigh show proxy | sort"
	for _, line := range []string{"n add 10.0.0.30 lladdr 2:0:0:0:0:1 dev a0", "n del 10.0.0.2 dev a0", "n flush dev a0"} {
		w.asUser().same(t, strings.Fields("ip "+line)...)
	}
	for _, line := range []string{
		"n add 10.0.0.20 lladdr 02:00:00:00:04:0A dev a0", "n add 10.0.0.20 lladdr 02:00:00:00:04:0a dev a0",
		"n change 10.0.0.20 ll 2:0:0:0:4:b dev a0 nud stale", "n chg 10.0.0.21 lladdr 2:0:0:0:4:b dev a0",
		"n replace to 10.0.0.21 lladdr 2:0:0:0:4:c dev a0 proto 77 extern_learn nud noarp",
		"n r 2001:db8::21 lladdr 2:0:0:0:4:d dev a0 router", "n add 10.0.0.22 lladdr null dev a0 nud failed",
		"n add 10.0.0.23 dev a0", "n add 10.0.0.23 lladdr 2:0 dev a0", "n add 10.0.0.23 lladdr zz dev a0",
		"n add 10.0.0.23 lladdr 2:0:0:0:4:d dev nope", "n add 10.0.0.23 lladdr 2:0:0:0:4:d", "n add dev a0",
		"n add 10.0.0.23 10.0.0.24 dev a0", "n add 10.0.0.23 dev a0 nud nonsense", "n add nonsense dev a0",
		"n add 10.0.0.23 dev a0 lladdr 2:0:0:0:4:d lladdr 2:0:0:0:4:e", "-6 n add 10.0.0.23 dev a0",
		"n add proxy 10.0.0.40 dev b0", "n del proxy 10.0.0.40 dev b0", "n del proxy 10.0.0.40 dev b0", "n del proxy 10.0.0.10",
		"n del 10.0.0.20 dev a0", "n del 10.0.0.20 dev a0", "n d 10.0.0.21 lladdr 2:0:0:0:4:c dev a0",
		"n flush", "n flush dev nope", "-s n flush 10.9/16", "-s -4 n flush dev a0", "-s -4 n flush dev b0", "n flush proxy dev a0",
		"-s -6 n flush nud permanent dev b0", "n flush nud all", "n flush all",
	} {
		t.Run(line, func(t *testing.T) { w.same(t, strings.Fields("ip "+line)...) })
	}
}

func TestIPNeighborFlushOfManyLeavesNone(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	lines := []string{"link add a0 up type veth peer name b0", "neigh add 10.1.0.1 lladdr 02:00:00:00:00:01 dev b0"}
	for i := range 30000 {
		lines = append(lines, fmt.Sprintf("neigh add 10.0.%d.%d lladdr 02:00:00:00:00:01 dev a0", i>>8, i&0xff))
	}
	if r := h.stdin(strings.Join(lines, "\n")).ifkit(t, "ip", "-batch", "-"); r != (result{}) {
		t.Fatalf("%+v", r)
	}
	if r := h.ifkit(t, "ip", "neigh", "flush", "dev", "a0", "nud", "permanent"); r != (result{}) {
		t.Errorf("%+v", r)
	}
	if left := h.sh(t, "ip -4 neigh show nud all"); left != "10.1.0.1 dev b0 lladdr 02:00:00:00:00:01 PERMANENT \n" {
		t.Errorf("left: %.300s", left)
	}
}
