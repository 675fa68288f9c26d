package live

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// nettoolsListings are the listings that need no names.
var nettoolsListings = []string{
	"arp -an", "arp -n", "arp -nv", "ifconfig", "ifconfig -a", "ifconfig -s", "ifconfig -a -s", "netstat -i", "netstat -ia",
	"netstat -ie", "netstat -rn", "netstat -rn6", "route -n", "route -nee", "route -6 -n",
}

// nettoolsSetup has each thing that the tools print in a way of its own.
var nettoolsSetup = []string{
	"link add a0 address 02:00:00:00:00:a0 type veth peer name a1 address 02:00:00:00:00:a1",
	"link add br10 address 02:00:00:00:00:b0 type bridge", "link add br9 address 02:00:00:00:00:b9 type bridge",
	"link add ifb0 address 02:00:00:00:00:c0 type ifb", "tuntap add t0 mode tun", "tuntap add t1 mode tun",
	"link set a0 up", "link set a1 up promisc on allmulticast on", "link set t0 up",
	"link set ifb0 dynamic on txqueuelen 0 mtu 100000", "link property add dev a0 altname other",
	"address add 10.0.0.1/24 dev a0", "address add 10.0.0.2/24 dev a0 label a0:10", "address add 10.0.0.3/24 dev a0 label a0:9",
	"address add 10.0.1.1/25 brd + dev a0 label a0:x", "address add 10.0.2.1/24 dev a0 label a0:9",
	"address add 10.0.3.1/24 dev a1 label a1:5", "address add 10.0.4.1/24 dev br9 label br9:0", "address add 10.9.0.1 peer 10.9.0.2 dev t0",
	"address add 10.9.1.1/30 dev t1", "address add 2001:db8::1/64 dev a0", "address add fe80::1/64 dev a0", "address add fec0::1/64 dev a0",
	"address add ::1.2.3.4/96 dev a1", "address add ::ffff:1.2.3.4/96 dev a1", "address add fe80::2/64 dev a1",
	"address add 2001:db9::1 peer 2001:db9::2 dev t0", "address add 2001:dba::1/64 dev br9 noprefixroute preferred_lft 0",
	"neigh add 10.0.0.11 lladdr 02:00:00:00:00:11 dev a0", "neigh add 10.0.0.12 lladdr 02:00:00:00:00:12 dev a0 nud noarp",
	"neigh add 10.0.0.13 lladdr 02:00:00:00:00:13 dev a0 nud reachable", "neigh add 10.0.0.14 lladdr 02:00:00:00:00:14 dev a0 nud stale",
	"neigh add 10.0.0.15 dev a0 nud none", "neigh add 10.0.0.16 dev a0 nud failed", "neigh add 10.0.0.17 dev a0 nud incomplete",
	"neigh add 10.0.0.11 lladdr 02:00:00:00:01:11 dev a1", "neigh add 2001:db8::11 lladdr 02:00:00:00:00:11 dev a0",
	"neigh add 127.0.0.5 lladdr 00:00:00:00:00:01 dev lo", "neigh add 10.9.0.2 lladdr 01:02 dev t0",
	"neigh add proxy 10.0.0.40 dev a0", "neigh add proxy 10.0.0.41 dev t0", "neigh add proxy 2001:db8::40 dev a0",
	"route add default via 10.0.0.254 metric 4000000000 mtu 1400 advmss 1300 window 5000 rtt 100ms", "route add 0.0.0.0/1 dev a0",
	"route add blackhole 10.5.0.0/16", "route add unreachable 10.6.0.1", "route add prohibit 10.7.0.0/16 metric 7", "route add throw 10.8.0.0/16",
	"route add 10.10.0.0/16 nexthop via 10.0.0.9 nexthop via 10.0.3.9", "route add 10.11.0.0/16 via inet6 fe80::9 dev a0",
	"route add local 10.12.0.0/16 dev lo table main", "route add multicast 224.0.0.0/4 dev a0", "route add 10.14.0.0/16 dev a0 table 7",
	"route add broadcast 10.13.0.1 dev a0 table main", "route add 10.17.0.0/16 tos 0x10 dev a0", "route add 169.254.0.0/16 dev a0",
	"route add 10.18.0.1 via 10.0.0.11", "nexthop add id 1 via 10.0.0.9 dev a0", "nexthop add id 2 blackhole",
	"route add 10.15.0.0/16 nhid 1", "route add 10.16.0.0/16 nhid 2",
	"nexthop add id 3 via fe80::8 dev a0", "nexthop add id 4 via fe80::9 dev a1", "nexthop add id 5 group 3/4",
	"route add 2001:a::/32 nhid 5", "route add ::/0 via fe80::9 dev a0 expires 500", "route add blackhole 2001:1::/32",
	"route add unreachable 2001:2::/32", "route add throw 2001:6::/32", "route add 2001:4::1 dev a0 table 7",
	"route add 2001:3::/32 nexthop via fe80::8 dev a0 nexthop via fe80::9 dev a1", "route add ::/0 dev a0 table 300",
	"route add local 2001:9::/32 dev lo", "route add 2001:db8:1111:2222:3333:4444:5555:6666 via 2001:db8::1111:2222:3333:4444",
}

func nettoolsHost(t *testing.T) *host {
	t.Helper()
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t, nettoolsSetup...)
	return h
}

var (
	nettoolsReferences = regexp.MustCompile(`(?m)^(\S+/\d+ +\S+ +\S+ +-?\d+ +)\d+( +0 )`)
	nettoolsLeftovers  = regexp.MustCompile(`(unspec (?:[0-9A-F]{2}-){4})(?:[0-9A-F]{2}-){4}`)
)

// nettoolsComparable hides the reference counts of IPv6 routes, which netlink lacks.
func nettoolsComparable(r result) result {
	r.stdout = nettoolsReferences.ReplaceAllString(r.stdout, "${1}0$2")
	return r
}

func nettoolsSame(t *testing.T, h *host, lines ...string) {
	t.Helper()
	for _, line := range lines {
		h.sameAfter(t, nettoolsComparable, strings.Fields(line)...)
	}
}

func nettoolsSameIfInet6(t *testing.T, h *host) {
	t.Helper()
	want, got := h.real(t, "cat", "/proc/net/if_inet6"), h.ifkit(t, "if_inet6")
	if got != want || want.stdout == "" {
		t.Errorf("if_inet6:\n%s", difference(want, got))
	}
}

func TestNettoolsListings(t *testing.T) {
	t.Parallel()
	h := nettoolsHost(t)
	nettoolsSame(t, h, nettoolsListings...)
	nettoolsSame(t, h.asUser().viaLink(), nettoolsListings...)
	nettoolsSameIfInet6(t, h)
	nettoolsSame(t, h,
		"arp -ne", "arp -nae", "arp --all --numeric", "arp --num --verb", "arp -an -i a0", "arp -nia1", "arp -n --device=t0", "arp -n --dev lo",
		"arp -ni other", "arp -ni br9", "arp -ni missing", "arp -nvi a1", "arp -ni *", "arp -n 10.0.0.11", "arp 10.0.0.11 -an -i a1",
		"arp -n -- 10.0.0.40", "arp -n 10.0.0.12", "arp -n 10.0.0.99", "arp -an 10.0.0.99", "arp -anv 10.0.0.99", "arp -n 10.11", "arp -n 012.0.0.0xb",
		"arp -n default", "arp -n 10.0.0.300", "arp -n 2001:db8::11", "arp -n -H ether", "arp -an -t ax25", "arp -n --hw-type fddi",
		"arp -n -H loop", "arp -n -H what", "arp -n -A inet", "arp -n -p inet6", "arp -Dn",
		"ifconfig a0", "ifconfig -a a1", "ifconfig -v br9", "ifconfig a0:9", "ifconfig a0:77", "ifconfig other", "ifconfig other:1", "ifconfig t1",
		"ifconfig -s a0", "ifconfig -s a0:x", "ifconfig missing", "ifconfig -s missing", "ifconfig :1", "ifconfig a_name_that_is_too_long", "ifconfig -x",
		"netstat -in", "netstat -iW -4", "netstat --interfaces --all", "netstat -iee", "netstat -rnW", "netstat -nr -4", "netstat -rne", "netstat -rnee",
		"netstat -rn -6 -4", "netstat --route --numeric-hosts -A inet6", "netstat -rnav",
		"route -4n", "route -ne", "route -n -A inet6", "route --numeric --inet6", "route -n -A inet,inet6", "route -nFv", "route -6ne")
	for _, line := range []string{"arp -Z", "arp --zap", "arp -i", "arp --device"} {
		h.sameAfter(t, func(r result) result {
			r.stderr, _, _ = strings.Cut(r.stderr, "\n") // The usage follows.
			return r
		}, strings.Fields(line)...)
	}
}

func TestNettoolsOnAnEmptyHost(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	nettoolsSame(t, h, nettoolsListings...)
	h.sh(t, "ip link set lo down")
	nettoolsSame(t, h, nettoolsListings...)
}

func TestNettoolsCounters(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, "ip link add a0 type veth", "ip link set a0 up", "ip link set veth0 up")
	h.sh(t, `bash -c 'for i in 1 2 3 4 5 6 7 8; do printf %999s x >/dev/udp/127.0.0.1/9; done'`)
	if out := h.sameAfter(t, nettoolsComparable, "ifconfig").stdout; !strings.Contains(out, " KiB)") {
		t.Errorf("no traffic was counted:\n%s", out)
	}
	nettoolsSame(t, h, "netstat -i")
}

func TestNettoolsOddNames(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost)
	names := []string{"123", "up", "dev", "-x", "a@b", `q"\x`, "😀", "e\x1b[1m", "\xff\xfe", "fifteen_letters", "e01", "e1", "e4294967297", "e"}
	for i, name := range names {
		h.env("N="+name).sh(t, `ip link add name "$N" type bridge`, `ip link set dev "$N" up`,
			fmt.Sprintf(`ip address add 10.0.%d.1/24 dev "$N"; ip address add 2001:db8:%[1]d::1/64 dev "$N"`, i),
			fmt.Sprintf(`ip neigh add 10.0.%d.2 lladdr 02:00:00:00:00:01 dev "$N"`, i))
	}
	// Debian's ifconfig counts nothing on a link with a name of 15 bytes.
	h.sh(t, "ip link del fifteen_letters", "ip link add fifteen_letters type bridge", "ip neigh add 10.1.0.2 lladdr 02:00:00:00:00:01 dev fifteen_letters")
	nettoolsSame(t, h, nettoolsListings...)
	nettoolsSame(t, h, "ifconfig fifteen_letters_and_more", "arp -ni fifteen_letters_and_more")
	nettoolsSameIfInet6(t, h)
	for _, name := range names {
		h.sameAfter(t, nettoolsComparable, "ifconfig", name)
		h.sameWithStderr(t, "arp", "-an", "-i", name)
	}
}

func TestNettoolsRandomHosts(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(words ...string) string { return words[random.IntN(len(words))] }
			var lines []string
			for i := range 40 {
				name := fmt.Sprint(pick("e", "eth", "eth0.", "e-", "", "E", "br1x"), pick("", "0", "00"), i*37%101)
				lines = append(lines, fmt.Sprintf("link add name %s mtu %d type %s", name, 1280+random.IntN(220), pick("bridge", "ifb", "veth")),
					fmt.Sprintf("link set dev %s %s %s", name, pick("up", "up", "down"), pick("promisc on", "arp on", "multicast off", "dynamic on")))
				for j := range random.IntN(4) {
					lines = append(lines,
						fmt.Sprintf("address add 10.%d.%d.1/%d dev %s %s", i, j, 22+random.IntN(9), name,
							pick("", "brd +", "label "+name+":"+pick("1", "01", "10", "2", "b", ""))),
						fmt.Sprintf("address add %s:%x::%x/%d dev %s", pick("2001:db8", "fe80:0", "fec0:0"), i, j+1, 48+random.IntN(81), name),
						fmt.Sprintf("neigh add 10.%d.%d.2 lladdr 02:00:00:00:%02x:%02x dev %s nud %s", i, j, i, j, name, pick("permanent", "stale", "noarp", "failed")),
						fmt.Sprintf("route add %s 172.16.%d.%d/%d metric %d", pick("blackhole", "prohibit"), i, j*64, 26+random.IntN(7), random.Uint32()))
				}
			}
			h := newHost(t)
			h.sh(t, quietHost)
			h.batch(t, lines...)
			nettoolsSame(t, h, nettoolsListings...)
			nettoolsSameIfInet6(t, h)
		})
	}
}

func TestNettoolsManyVLANs(t *testing.T) {
	needLinkType(t, "vlan")
	h := newHost(t)
	h.grow(t, lab.VLANs, 1500)
	if r := h.same(t, "arp", "-an"); strings.Count(r.stdout, "\n") != 1500 {
		t.Errorf("arp -an has %d lines", strings.Count(r.stdout, "\n"))
	}
	nettoolsSame(t, h, "arp -n", "arp -an -i vlan750", "netstat -rn", "route -6n", "ifconfig vlan1499")
	nettoolsSameIfInet6(t, h)
	// The real ifconfig takes seconds here, so nothing may count packets meanwhile.
	h.sh(t, "echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6")
	time.Sleep(time.Second)
	nettoolsSame(t, h, "ifconfig -a", "netstat -i")
}

func TestNettoolsLinkTypes(t *testing.T) {
	t.Parallel()
	const ends4, ends6 = " local 192.0.2.1 remote 192.0.2.2", " local 2001:db8::1 remote 2001:db8::2"
	for _, kind := range []string{
		"veth", "bridge", "ifb", "macvlan", "vxlan id 5 dstport 4789", "dummy", "vlan id 5", "bond", "vrf table 5", "wireguard",
		"gre" + ends4, "gre local 192.0.2.1", "gretap" + ends4, "sit" + ends4, "ipip" + ends4, "ipip local 192.0.2.1", "ip6tnl" + ends6, "ip6gre local 2001:db8::1",
	} {
		t.Run(kind, func(t *testing.T) {
			needLinkType(t, strings.Fields(kind)[0])
			h := newHost(t)
			h.sh(t, "echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6", "ip link add base type veth peer name far", "ip link set base up")
			parent := ""
			if strings.Contains(kind, "vlan") {
				parent = "link base"
			}
			h.sh(t, "ip link add x0 "+parent+" type "+kind, "ip link set x0 up", "ip address add 10.0.0.1/24 dev x0", "ip neigh add proxy 10.0.0.3 dev x0",
				"ip neigh add 10.0.0.2 dev x0 lladdr 01:02:03:04:05:06:07:08:09:0a:0b:0c:0d:0e:0f:10")
			if kind == "bond" {
				h.sh(t, "ip link set far master x0")
			}
			for _, line := range []string{"arp -an", "arp -n", "ifconfig -a", "netstat -ia"} {
				h.sameAfter(t, func(r result) result {
					// The real tool prints four bytes of its stack after GRE's address.
					r.stdout = nettoolsLeftovers.ReplaceAllString(r.stdout, "$1")
					return nettoolsComparable(r)
				}, strings.Fields(line)...)
			}
		})
	}
}

func TestNettoolsFromASnapshot(t *testing.T) {
	t.Parallel()
	h := nettoolsHost(t)
	h.sh(t, "ip link set a0 down; ip link set t0 down; ip link set a1 down") // No counter moves.
	h.batch(t, "address add 2001:db8:1::1/64 dev br9", "address add 2001:db8:1::2/64 dev br9", "address add 2001:db8:1::3/64 dev br9")
	snapshot := publicFile(t, h.ifkit(t, "snapshot").stdout)
	for _, line := range append([]string{"if_inet6"}, nettoolsListings...) {
		want, got := h.ifkit(t, strings.Fields(line)...), h.ifkit(t, strings.Fields("--from "+snapshot+" "+line)...)
		if got != want || want.status != 0 {
			t.Errorf("%s:\n%s", line, difference(want, got))
		}
	}
}
