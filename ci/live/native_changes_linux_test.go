package live

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// A toggle is two commands that undo each other, with the lines that each must give.
type toggle struct{ do, undo, done, undone string }

// rowToggle adds and removes one row.
func rowToggle(command, line string) toggle {
	return toggle{fmt.Sprintf(command, "add"), fmt.Sprintf(command, "del"), "+ " + line, "- " + line}
}

// fieldToggle moves one field between two values.
func fieldToggle(command string, first, second any, line, firstShown, secondShown string) toggle {
	return toggle{
		fmt.Sprintf(command, second), fmt.Sprintf(command, first),
		fmt.Sprintf("~ %s %s -> %s", line, firstShown, secondShown), fmt.Sprintf("~ %s %s -> %s", line, secondShown, firstShown),
	}
}

func everyKindOfChange() []toggle {
	const mac, otherMAC = "02:00:00:00:00:11", "02:00:00:00:00:98"
	return []toggle{
		fieldToggle("ip link set lan10 mtu %d", 1500, 1400, "link lan10: mtu", "1500", "1400"),
		fieldToggle("ip link set port type bridge_slave hairpin %s", "off", "on", "link port: details.port.hairpin", "0", "1"),
		fieldToggle("echo %d >/proc/sys/net/ipv4/conf/lan2/forwarding", 0, 1, "link lan2: details.device.ipv4_forwarding", "0", "1"),
		rowToggle("ip address %s 198.51.100.7/32 dev br0 noprefixroute", "address 198.51.100.7/32 on br0: noprefixroute\n? route 198.51.100.7/32 local on br0 table 255: protocol kernel"),
		fieldToggle("ip neigh replace 192.0.2.11 lladdr %s dev lan2 nud noarp", mac, otherMAC, "neighbor 192.0.2.11 on lan2: mac", mac, otherMAC),
		rowToggle("ip route %s 10.0.0.0/8 via 192.0.2.1 table 7", "route 10.0.0.0/8 via 192.0.2.1 on lan2 table 7: protocol boot"),
		rowToggle("ip -6 route %s 2001:db8:9::/48 via 2001:db8::1", "route 2001:db8:9::/48 via 2001:db8::1 on lan2: protocol boot metric 1024"),
		fieldToggle("ip route replace 10.5.0.0/16 encap ip id %d dst 192.0.2.9 dev vx0", 5, 9, "route 10.5.0.0/16 on vx0: encapsulation.id", "5", "9"),
		rowToggle("ip rule %s pref 9 to 10.9.0.0/16 blackhole", "rule ipv4 9: to 10.9.0.0/16 blackhole"),
		rowToggle("ip -6 rule %s pref 9 fwmark 1 lookup 7", "rule ipv6 9: mark 0x1 lookup 7"),
		fieldToggle("ip nexthop replace id 1 via %s dev lan2", "192.0.2.1", "192.0.2.7", "nexthop 1: gateway", "192.0.2.1", "192.0.2.7"),
		rowToggle("bridge fdb %s 02:00:00:00:00:05 dev vx0 dst 192.0.2.5", "fdb 02:00:00:00:00:05 on vx0: remote 192.0.2.5 permanent"),
	}
}

func TestDiffAndWatchReportEachChangeAndNothingElse(t *testing.T) {
	h := nativeHost(t)
	h.batch(t, "link add br0 up type bridge mcast_snooping 0", "link add port master br0 type veth peer name far", "link add vx0 up type vxlan id 5 dstport 4789",
		"route add 10.5.0.0/16 encap ip id 5 dst 192.0.2.9 dev vx0", "nexthop add id 1 via 192.0.2.1 dev lan2",
		"neigh add 192.0.2.11 lladdr 02:00:00:00:00:11 dev lan2 nud noarp")
	h.sh(t, "until ip link show br0 | grep -q 'state DOWN'; do sleep 0.05; done")

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = read.Close() }()
	watch := h.ifkitCommand(ctx, "watch")
	watch.Stdout = write
	h.start(t, watch)
	_ = write.Close() // the child has its own
	watched := bufio.NewScanner(read)
	next := func() string {
		if !watched.Scan() {
			t.Fatal("the watch printed no further line")
		}
		line, _, _ := strings.Cut(watched.Text(), "  [moved from")
		return strings.Join(strings.Fields(line)[1:], " ")
	}
	if got := next(); got != "* synced" {
		t.Fatalf("got %q, want the watch to start in silence", got)
	}

	toggles, random := everyKindOfChange(), rand.New(rand.NewPCG(1, 2))
	for _, at := range slices.Concat(random.Perm(len(toggles)), random.Perm(len(toggles))) {
		step := toggles[at]
		toggles[at] = toggle{step.undo, step.do, step.undone, step.done}
		want := strings.Split(strings.ReplaceAll(step.done, "?", step.done[:1]), "\n")
		slices.Sort(want)
		before := nativeSnapshot(t, h)
		h.sh(t, step.do)
		var byDiff, byWatch []string
		for line := range strings.Lines(h.ifkit(t, "diff", before).stdout) {
			byDiff = append(byDiff, strings.Join(strings.Fields(line), " "))
		}
		for range want {
			byWatch = append(byWatch, next())
		}
		for command, got := range map[string][]string{"diff": byDiff, "watch": byWatch} {
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Fatalf("%s after %q:\n got %q\nwant %q", command, step.do, got, want)
			}
		}
	}
}

func TestWatchCanBeNarrowed(t *testing.T) {
	const changes = ` >./w & await 'grep -qs synced ./w'
ip link set e0 mtu 1400; ip route add 10.1.0.0/16 dev e0; ip route add 10.2.0.0/16 dev e0 table 7; ip route add 2001:db8::/32 dev e0 table 7
ip route add 10.2.3.0/24 dev lo table 7; ip route add 10.2.9.0/24 dev e0 table 7; await 'grep -q 10.2.9.0 ./w'; awk 'NR > 1 { print $4 }' ./w`
	runNativeCases(t, []nativeCase{
		{"by an alternative name", "ip link property add dev e0 altname enp0s3; ifkit watch -4 enp0s3" + changes, "e0: 10.1.0.0/16 10.2.0.0/16 10.2.9.0/24"},
		{"by table and family", "ifkit watch --only routes -4 --table 7" + changes, "10.2.0.0/16 10.2.3.0/24 10.2.9.0/24"},
		{"by prefix", "ifkit watch --only routes --prefix 10.2.0.0/20" + changes, "10.2.3.0/24 10.2.9.0/24"},
	})
}

func TestDiffIsSilentAfterARenumbering(t *testing.T) {
	runNativeCases(t, []nativeCase{{"a reboot", `boot() { ip netns add $1; ip netns add $1-peer; ip -n $1 netns set $1-peer $2
ip -n $1 -batch - <<EOF
link add eth0 index $(($2+1)) address 02:00:00:00:00:01 type veth peer name p index $(($2+2)) netns $1-peer
link add vx0 index $(($2+3)) address 02:00:00:00:00:02 type vxlan id 5 dstport 4789 dev eth0
address add 192.0.2.2/24 dev eth0
EOF
ip netns exec $1 bridge fdb add 02:00:00:00:00:05 dev vx0 dst 192.0.2.5 via eth0
ifkit --netns $1 snapshot ./$2; ip netns del $1; ip netns del $1-peer; }
boot a 10; boot a 20; status ifkit diff ./10 ./20; cat ./out`, "0"}})
}
