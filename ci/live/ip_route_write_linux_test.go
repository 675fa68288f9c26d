package live

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// routingState is what a release of ip shows of a host's routing, less the
// timers, and the multicast routes, which come in the order that links get a carrier.
func routingState(ip string) string {
	return "{ " + strings.ReplaceAll("ip -d route show table all; ip -d rule; ip -6 -d rule; ip -d nexthop", "ip ", ip+" ") +
		"; } | sed -E '/^multicast ff00/d; s/[0-9]+sec/Nsec/; s/unbalanced_time [0-9.]+//'"
}

// awaitCarriers waits for the kernel, which reports a carrier a little late.
const awaitCarriers = "for i in $(seq 100); do ip route show table all | grep -q linkdown || break; sleep 0.05; done"

func routingTwins(t *testing.T, ip ipRelease, setup ...string) twins {
	t.Helper()
	w := newTwins(t)
	for _, h := range [...]*host{w.theirs, w.ours} {
		h.batch(t, slices.Concat(routingLinks, setup)...)
		h.sh(t, awaitCarriers)
	}
	w.state = routingState(ip.path)
	return w.against(ip)
}

// routingSame runs lines that are native in that release. One that starts with
// a version, such as 615, is so only from that release on.
func routingSame(t *testing.T, w twins, ip ipRelease, lines ...string) {
	t.Helper()
	for _, line := range lines {
		words := strings.Fields(line)
		if since, err := strconv.Atoi(words[0]); err == nil && since > 0 {
			words = words[1:]
			if ip.version < since {
				continue
			}
		}
		w.same(t, append([]string{"ip"}, words...)...)
	}
}

// routingShown compares listings in each of ip's layouts.
func routingShown(t *testing.T, h *host, listings ...string) {
	t.Helper()
	for _, listing := range listings {
		for _, options := range []string{"", "-d", "-j", "-d -j -p", "-d -o", "-c -d"} {
			h.sameWithStderr(t, strings.Fields("ip "+options+" "+listing)...)
		}
	}
}

func TestIPRouteWrites(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := routingTwins(t, ip, routingObjects...)
		routingSame(t, w, ip,
			"route add default via 10.0.0.254", "r a default via 10.0.0.253", "route append default via 10.0.0.253",
			"route prepend 0/0 via 10.0.1.253 proto dhcp", "route change default via 10.0.0.9", "route chg 10.99/16 dev a0",
			"route replace 10.99/16 dev a0", "route del default", "route del default via 10.0.0.77", "route add via 2001:db8::2 default",
			"-6 route add default dev a1 metric 5 pref high expires 9000", "route add 2001:db8:5::/48 from 2001:db8:6::/48 oif a0 realms 3",
			"route add 10.1.0.0/16 from 10.2.0.0/16 dev a0 pref low expires 5", "route add 10.1.0.1/16 dev a0", "route add 10.2.0.0/16 dev nope",
			"route add 10.2.0.0/16 via 10.9.9.9", "route add 10.2.0.0/16 via 10.9.9.9 dev a0 onlink src 10.0.0.1 tos 0x10 realms 3/4 table 70000",
			"route add to local 10.3.0.1 dev lo", "route add local 10.3.0.2 dev lo table main", "route add brd 10.3.0.255 dev a0",
			"route add multicast 225.0.0.0/8 dev a0", "route add black 10.4.0.0/16", "route add unreachable 2001:db8:4::/48 table 0",
			"route add throw 10.4.1.0/24 t 7 pro 99 m 3", "route add nat 10.4.2.0/24 via 10.0.0.2", "route del local 10.3.0.1 dev lo",
			"route del blackhole 10.4.0.0/16", "route add 10.5.0.0/16 via inet6 2001:db8::2 dev a0", "route add 10.5.1.0/24 dev a0 scope host",
			"route add 10.6.0.0/16 dev a0 mtu lock 1300 advmss 1200 rtt 1.5s rttvar 20ms rto_min 3sec window 9 initcwnd 10 initrwnd lock 11 "+
				"hoplimit 5 features ecn quickack 1 congctl lock reno ssthresh lock 4 cwnd 3 reordering 2 fastopen_no_cookie 1",
			"route del 10.6.0.0/16 mtu 1301", "route add 10.6.1.0/24 dev a0 mtu lock 0 rtt 100", "608 route add 10.6.2.0/24 dev a0 features tcp_usec_ts",
			"617 route add 10.6.3.0/24 features tcp_usec_ts ecn dev a0",
			"route add 10.7.0.0/16 nexthop via 10.0.0.2 weight 256 realms 4 nexthop dev a1 nexthop via 10.9.9.9 dev a0 onlink",
			"route add default table 8 nexthop via 2001:db8::2 nexthop via 2001:db8:1::2", "route del default table 8 via 2001:db8::2",
			"route add 10.7.1.0/24 nexthop dev nope", "route add 10.8.0.0/16 nhid 10", "route add 10.8.1.0/24 nhid 99", "route add 10.8.2.0/24 nhid 4",
			"route add 10.8.3.0/24 nhid 5", "route add 10.8.4.0/24 nhid 14", "route add 2001:db8:8::/48 nhid 13", "route del 10.8.0.0/16 nhid 1",
			"route add 10.9.0.0/16 encap ip id 5 dst 10.0.0.9 src 10.0.0.1 ttl 4 tos 0x10 key csum seq dev a0",
			"route add 10.9.1.0/24 nexthop encap ip6 id 6 dst ::9 hoplimit 2 tc 8 dev a0 nexthop encap ip id 7 dev a1",
		)
		listings := []string{"route", "-6 route", "route show table all", "route show dev a0", "route get 10.9.0.1", "route get 10.8.0.1 fibmatch"}
		routingShown(t, w.ours, listings...)
		w.sh(t, "echo 0 >/proc/sys/net/ipv4/nexthop_compat_mode")
		routingShown(t, w.ours, append(listings, "route show via 10.0.0.2", "route show dev lo")...)
		routingSame(t, w, ip, "route flush 10.8.3.0/24")
		w.sh(t, "echo 1 >/proc/sys/net/ipv4/nexthop_compat_mode")
		routingSame(t, w, ip,
			"route flush", "route flush table 99", "-s route flush 10.77.0.0/16", "-s route flush table 70000", "-s -s -j route flush root 10.6.0.0/16",
			"-s -s route flush root 10.9.0.0/16", "route flush root 10.8.0.0/15", "nexthop flush", "route flush dev a1", "-6 route flush proto boot",
			"-s route flush table all",
		)
	})
}

func TestIPRule(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := routingTwins(t, ip, "route add default via 10.0.1.2 table 9")
		routingSame(t, w, ip,
			"rule add", "rule del", "rule add from all", "ru a from 10.1.0.0/16 to 10.2.0.1 table 70000 prio 10 proto static", "rule add not tos 0x10 lookup 5",
			"rule add pref 11 fwmark 0", "rule add pref 11 fwmark 0/0xffffffff", "rule add pref 12 fwmark 5/0xff iif a0 oif gone goto 99",
			"rule add pref 12 fwmark 5/0xff iif a0 oif gone goto 99", "rule add pref 13 goto 1", "rule add pref 14 uidrange 0-9 type nop",
			"rule add pref 15 ipproto udp sport 5 dport 50-60 lookup 9", "rule add pref 16 tun_id 9 suppress_prefixlength 0 sup_group 3 realms 3/4",
			"rule add pref 17 l3mdev iif gone", "rule add pref 18 to 10.9.0.0/16 blackhole", "rule add pref 19 ipproto 200 realms 5 prohibit table 3",
			"rule add from 2001:db8::/32", "-6 rule add from 2001:db8::/32 to ::1 unreachable", "rule add dport 9-3",
			"613 rule add pref 20 dscp 10", "613 rule add pref 20 dscp 63", "614 -6 rule add flowlabel 0x12", "614 -6 rule add flowlabel 0x10/0xf0",
			"615 rule add pref 21 sport 0x100/0xff00 dscp 8/0x38", "rule del pref 77", "rule del not tos 0x10",
		)
		routingShown(t, w.ours, "rule", "-6 rule")
		for _, words := range []string{
			"rule list pref 12", "rule ls not", "rule show from 10.0.0.0/8", "rule show 10.2.0.0/24", "rule show to all", "rule show fwmark 5", "rule show fwmark 0/0xffffffff",
			"rule show iif a0", "rule show oif a0", "rule show lookup 9", "rule show l3mdev", "rule show uidrange 0-9", "rule show ipproto udp", "rule show sport 5",
			"rule show dport 50-60", "rule show dport 50", "rule show tun_id 9", "rule show tos 0", "rule show proto static", "-6 rule show to ::1",
			"route get 192.0.2.1 ipproto udp sport 5 dport 55", "route get 192.0.2.1 ipproto tcp sport 5 dport 55", "route get 192.0.2.1 ipproto 47",
		} {
			w.ours.sameWithStderr(t, strings.Fields("ip "+words)...)
		}
		routingSame(t, w, ip, "613 rule show dscp 10", "614 -6 rule show flowlabel 0x12", "615 rule show sport 0x100/0xff00", "615 rule show sport 256",
			"rule flush proto static", "-j rule flush iif a0", "rule flush", "-6 rule flush")
	})
}

func TestIPNextHop(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := routingTwins(t, ip, "link set b0 master br0")
		routingSame(t, w, ip, routingObjects...)
		routingSame(t, w, ip,
			"nexthop add id 1 blackhole", "nexthop replace id 1 via 10.0.0.3 dev a0 proto 99", "nexthop add dev a0", "-6 nexthop add id 20 dev b0",
			"nexthop add id 21 dev nope", "nexthop add id 21 via 10.0.0.2", "nexthop add id 21 group 1/99", "-4 nexthop add id 21 group 1",
			"nexthop add id 22 group 1/2 type mpath", "nexthop add id 23 group 1 type resilient", "nexthop replace id 14 group 1,2/2 type resilient idle_timer 7",
			"612 nexthop add id 24 group 1,1000/2,65535", "nexthop del id 12", "nexthop del id 12", "nexthop flush id 11", "nexthop flush id 11",
		)
		routingShown(t, w.ours, "nexthop", "nexthop get id 10", "nexthop show id 99")
		for _, words := range []string{
			"-4 nexthop", "-6 nexthop list", "nexthop show groups", "-6 nexthop show groups", "nexthop show dev a0", "nexthop show dev lo",
			"nexthop show master br0", "nexthop show dev a0 master br0", "nexthop show protocol 99", "nexthop show dev nope", "-s nexthop show dev a1",
		} {
			w.ours.sameWithStderr(t, strings.Fields("ip "+words)...)
		}
		routingSame(t, w, ip, "nexthop flush protocol 99", "nexthop flush dev a1", "-6 nexthop flush", "nexthop flush", "nexthop flush")
	})
}

func TestIPRoutingFromASnapshot(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost, "echo 0 >/proc/sys/net/ipv4/nexthop_compat_mode")
	h.batch(t, slices.Concat(routingLinks, routingObjects, routingObjectRoutes, []string{"route add default nhid 10", "rule add fwmark 5 lookup 52"})...)
	h.sh(t, awaitCarriers)
	file := publicFile(t, "")
	if r := h.ifkit(t, "snapshot", file); r.status != 0 {
		t.Fatalf("got %+v, want a snapshot", r)
	}
	for _, line := range []string{"ip route", "ip -d route show table 52", "ip -6 -j route show table 52", "ip route show dev a0", "ip rule", "ip nexthop show dev a0", "route -n"} {
		argv := strings.Fields(line)
		if want, got := h.real(t, argv...), h.ifkit(t, append([]string{"--from", file}, argv...)...); got != want {
			t.Errorf("%s:\n%s", line, difference(want, got))
		}
	}
}

func TestIPRoutingWithoutPrivilege(t *testing.T) {
	t.Parallel()
	w := newTwins(t, "ip link set lo up", "ip route add 10.1.0.0/16 dev lo", "ip nexthop add id 1 blackhole")
	w.state = routingState("ip")
	routingSame(t, w.asUser(), ipRelease{}, "route add 10.2.0.0/16 dev lo", "route flush 10.1.0.0/16", "rule add lookup 5", "rule flush", "nexthop flush")
}

func TestIPRoutingBatch(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		file := publicFile(t, strings.Join(slices.Concat(routingObjects, routingObjectRoutes, []string{
			"rule add pref 5 lookup 52", "route add 10.1.0.0/16 via 10.0.0.2 metric 5 proto bgp", "route add 10.1.0.0/16 via 10.0.0.2 metric 5",
			"route add 10.2.0.0/16 dev nope", "link add late up type bridge", "route add 10.3.0.0/16 dev late table 7", "route add 10.4.0.0/16 dev a0 table 7",
			"route flush table 7", "route del 10.1.0.0/16", "rule del pref 6", "nexthop del id 1", "",
		}), "\n"))
		routingTwins(t, ip).same(t, "ip", "-batch", file)
		routingTwins(t, ip).same(t, "ip", "-force", "-batch", file)
	})
}

// A long batch is applied in parts.
func TestIPRouteBatchFailsInOrderAcrossItsParts(t *testing.T) {
	t.Parallel()
	var lines []string
	for i := range 9000 {
		lines = append(lines, fmt.Sprintf("route add 11.%d.%d.0/24 via 10.0.0.2 dev a0", i>>8, i&255))
	}
	lines[4000], lines[4200], lines[8500] = lines[0], "route add 12.0.0.0/8 dev nope", lines[1]
	file, ip := publicFile(t, strings.Join(lines, "\n")+"\n"), ipRelease{path: needTool(t, "ip")}
	routingTwins(t, ip).same(t, "ip", "-batch", file)
	routingTwins(t, ip).same(t, "ip", "-force", "-batch", file)
}

// The kernel of a VM has MPLS, segment routing and VRFs.
func TestIPRouteEncapsulationsInVM(t *testing.T) {
	t.Parallel()
	needLinkType(t, "vrf")
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := routingTwins(t, ip, "link add red up type vrf table 10", "link set a1 master red")
		file := publicFile(t, `route add 10.1.0.0/16 encap mpls 100/1048575 ttl 5 via 10.0.0.2
route add 10.2.0.0/16 nexthop encap mpls 16 via 10.0.0.2 nexthop encap mpls 17 via 10.0.0.3
route add 10.3.0.0/16 encap seg6 mode encap segs 2001:db8::5,2001:db8::6 hmac 0xab dev a0
route add 2001:db8:3::/48 encap seg6 mode inline segs 2001:db8::5 dev a0
nexthop add id 1 encap mpls 200 via 10.0.0.2 dev a0
nexthop add id 2 dev a1
route add 10.4.0.0/16 nhid 1
route add 10.5.0.0/16 dev a1 vrf red
route add 10.6.0.0/16 encap mpls 18 via 10.0.0.2
route flush 10.6.0.0/16
`)
		if r := w.same(t, "ip", "-batch", file); r.status != 0 {
			t.Fatalf("got %+v, want success", r)
		}
		// No -d: from 6.10 on, ip cannot ask a kernel before 6.9 for one next hop.
		for _, words := range []string{"-c route show table all", "-j route show table all", "nexthop show vrf red"} {
			w.ours.sameWithStderr(t, strings.Fields("ip "+words)...)
		}
		w.sh(t, "modprobe mpls_router", "echo 100 >/proc/sys/net/mpls/platform_labels", "ip -M route add 16 via inet 10.0.0.2 dev a0")
		if r := w.ours.handingOver().sameWithStderr(t, "ip", "route", "show", "table", "all", "dev", "a0"); !strings.Contains(r.stdout, "\n16 via") {
			t.Errorf("got %q, want the MPLS route", r.stdout)
		}
	})
}
