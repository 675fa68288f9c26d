package live

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// routeHost has a route of every shape that ip prints differently.
func routeHost(t *testing.T) *host {
	h := newHost(t)
	h.sh(t, quietHost, "echo 1 > /proc/sys/net/ipv4/ip_forward")
	h.batch(t,
		"link add a0 up type veth peer name b0", "link set b0 up", "link add a1 up type veth peer name b1",
		"link set b1 up", "link add dead up type veth peer name deadpeer",
		"address add 10.0.0.1/24 dev a0", "address add 10.0.1.1/24 dev a1 metric 7", "address add 10.0.2.1/24 dev dead",
		"address add 2001:db8::1/64 dev a0 nodad", "address add 2001:db8:1::1/64 dev a1 nodad",
		"route add default via 10.0.0.254 proto dhcp src 10.0.0.1 metric 100",
		"route add default via 2001:db8::fe pref high expires 900000",
		"route add 10.1.0.0/16 nexthop via 10.0.0.2 weight 3 realm 4 nexthop via 10.0.1.2 nexthop via 10.0.2.2",
		"route add 2001:db8:2::/48 nexthop via 2001:db8::2 nexthop via 2001:db8:1::2 weight 256",
		"route add 10.2.0.0/16 via inet6 2001:db8::2 dev a0",
		"route add 10.2.1.0/24 nexthop via inet6 2001:db8::2 dev a0 nexthop dev a1",
		"nexthop add id 1 via 10.0.0.3 dev a0", "nexthop add id 2 via 10.0.1.3 dev a1", "nexthop add id 3 group 1/2,5",
		"route add 10.3.0.0/16 nhid 1", "route add 10.3.1.0/24 nhid 3",
		"route add blackhole 10.4.0.0/16", "route add unreachable 10.4.1.0/24 metric 5", "route add prohibit 10.4.2.1",
		"route add throw 10.4.3.0/24 table 7", "route add unreachable 2001:db8:4::/48", "route add blackhole ::1.2.3.4",
		"route add local 2001:db8:5::1 dev lo table main", "route add local 10.5.5.0/24 dev lo table main",
		"route add 10.5.0.0/16 via 10.9.9.9 dev a0 onlink table 70000 proto 99",
		"route add 10.6.0.0/16 tos 0x10 via 10.0.0.2 realms 3/4",
		"route add 10.7.0.0/16 dev a0 mtu lock 1300 advmss 1200 rtt 1500ms rttvar 20ms rto_min 3s window 9 initcwnd 10 "+
			"initrwnd 11 hoplimit 5 features ecn quickack 1 congctl reno ssthresh lock 4 cwnd 3 reordering 2 fastopen_no_cookie 1",
		"route add 10.8.0.0/16 dev a0 scope 100 proto bird", "route add 2001:db8:8::/48 dev a1 mtu 1400 pref low table 7",
		"rule add fwmark 77 table 70000",
	)
	return h
}

func routeSame(t *testing.T, h *host, lines ...string) {
	for _, line := range lines {
		t.Run(line, func(t *testing.T) { h.sameWithStderr(t, strings.Fields("ip "+line)...) })
	}
}

func TestIPRouteShow(t *testing.T) {
	t.Parallel()
	h := routeHost(t)
	for _, options := range []string{"", "-4", "-6", "-j", "-j -p", "-o", "-c", "-s", "-br", "-6 -j", "-6 -c"} {
		routeSame(t, h, options+" route", options+" route show table all")
	}
	routeSame(t, h,
		"r", "r l", "ro ls", "r s", "route list 0/0", "route show default", "-6 route show default", "route show all",
		"route show table all default", "--oneline -6 route list table all", "-o -f inet route show table main",
		"-o -f inet6 route show table local", "route show table local", "route show table 7", "-6 route show table 7",
		"route show t 70000", "route show table 0", "route show table 99", "-6 route show table 99", "route show table nonsense",
		"route show dev a0", "-6 route show dev a0", "route show oif a1 table all", "route show dev nope", "route show iif a0",
		"route show proto kernel", "route show proto 99 table all", "route show proto all", "route show proto nonsense",
		"route show scope link", "route show scope 100", "route show scope all", "route show scope nonsense",
		"route show type blackhole", "route show type uni", "route show type local table all", "route show type nonsense",
		"route show via 10.0.0.2", "route show via 10.0.0.0/24", "route show via inet6 2001:db8::2", "route show via 0/0",
		"-6 route show via 2001:db8::fe", "route show src 10.0.0.1", "route show src 10.0.0.0/8", "route show metric 100",
		"route show metric 0", "route show tos 0x10", "route show tos 0", "route show realm 4", "route show realms 3/4",
		"route show realms 3/", "route show mark 0", "route show mark 1",
		"route show 10.4.0.0/16", "route show to exact 10.4.2.1", "route show root 10.4.0.0/16", "route show match 10.4.1.9",
		"route show root 10/8 match 10.4.1.9", "route show table all root ::/0", "route show match default",
		"route show root default", "route show from 0/0", "-6 route show from root ::/0", "route show 2001:db8::/64",
		"-6 route show 10.0.0.0/8", "route show nonsense", "route show dev", "route nonsense", "route show vrf a0",
		"-d route show root 10.4/16", "-d -6 route show table all", "-d -j route show root 10.0/16 table all",
	)
}

func TestIPRouteGet(t *testing.T) {
	t.Parallel()
	h := routeHost(t)
	for _, options := range []string{"", "-j", "-j -p", "-o", "-c", "-d"} {
		for _, question := range []string{"10.0.0.9", "10.0.0.1", "10.0.0.255", "8.8.8.8", "10.7.0.1", "2001:db8:1::9", "::1", "10.2.0.1"} {
			routeSame(t, h, options+" route get "+question)
		}
	}
	routeSame(t, h,
		"-4 route get 10.0.1.5", "-6 route get 2001:db8:9::1", "r g to 224.0.0.1", "route get 0.0.0.0", "route get 10.0.0.0/24",
		"route get 10.4.0.1", "route get 10.4.1.1", "route get 10.4.2.1", "route get 2001:db8:4::1",
		"route get 10.0.1.5 from 10.0.0.5 iif a0", "route get 8.8.8.8 from 10.0.1.1", "route get 8.8.8.8 oif a1",
		"route get 10.5.0.1 mark 77", "route get 8.8.8.8 mark 3 uid 12", "route get 10.6.0.1 tos 0x10",
		"route get 10.1.0.1 fibmatch", "route get fibmatch 2001:db8:2::1", "route get 2001:db8:1::9 from 2001:db8::9 iif a0",
		"route get", "route get nonsense", "route get 8.8.8.8 dev nope", "-6 route get 8.8.8.8", "route get 8.8.8.8 from 9.9.9.9",
	)
	routeSame(t, h.asUser(), "route get 8.8.8.8", "route")
}

func TestIPRouteOnAnEmptyHost(t *testing.T) {
	t.Parallel()
	routeSame(t, newHost(t), "route", "-j route", "-6 route", "route show table all", "route get 8.8.8.8")
}

func TestIPRouteAndNeighborsInAVRF(t *testing.T) {
	t.Parallel()
	needLinkType(t, "vrf")
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t, "link add red up type vrf table 10", "link add a0 up master red type veth peer name b0", "link set b0 up",
		"address add 10.0.0.1/24 dev a0", "address add 2001:db8::1/64 dev a0 nodad", "route add default via 10.0.0.2 vrf red",
		"neigh add 10.0.0.2 lladdr 2:0:0:0:0:2 dev a0", "neigh add 10.0.0.3 lladdr 2:0:0:0:0:3 dev b0")
	routeSame(t, h, "route show vrf red", "-6 route show vrf red", "route show vrf red type local", "route show table 10",
		"route get 8.8.8.8 vrf red", "neigh show vrf red", "neigh show nomaster")
}

// unprintable is an encapsulation that ifkit does not hold, and needs no module.
const unprintable = " encap ip id 1 vxlan_opts 5 "

func TestIPRouteNamesWhatItCannotShow(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.batch(t, "link set lo up", "route add 10.1.0.0/16"+unprintable+"dev lo", "route add 10.2.0.0/16 dev lo")
	r := h.ifkit(t, "ip", "route")
	if r.status != 1 {
		t.Errorf("got status %d, want 1", r.status)
	}
	if want := "IP encapsulation"; !strings.Contains(r.stderr, want) {
		t.Errorf("got stderr %q, want it to name the %s", r.stderr, want)
	}
	if got := strings.Count(r.stdout, "\n"); got != 2 {
		t.Errorf("got %d rows, want 2", got)
	}
}

// The first routes fill more than a listing may hold back, so it is too late to hand it over.
func TestIPRouteLeavesLateRowsToTheSystem(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost)
	lines := slices.Clone(routingLinks)
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("route add 11.%d.%d.0/24 via 10.0.0.2", i>>8, i&255), fmt.Sprintf("route add 2001:db8:2:%x::/64 dev a0", i))
	}
	h.batch(t, append(lines,
		"nexthop add id 1"+unprintable+"dev a0", "route add 12.0.0.0/16 nhid 1",
		"route add 13.0.0.0/16 dev a0", "route add 13.0.0.0/16"+unprintable+"dev a0 metric 1", "route add 13.0.0.0/16 encap ip id 2 dev a0 metric 2",
		"route add 13.0.0.0/16 metric 3 nexthop dev a0 nexthop"+unprintable+"dev a1", "route add 14.0.0.1"+unprintable+"dev a0",
		"route add 2001:db8:3::/48 from 2001:db8:4::/48"+unprintable+"dev a0", "route add 2001:db8:3::/48"+unprintable+"dev a1",
	)...)
	h.sh(t, awaitCarriers)
	eachIP(t, func(t *testing.T, ip ipRelease) {
		routingShown(t, h.against(ip).handingOver(), "route", "-6 route", "route show dev a0", "route show table all")
	})
}
