package live

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// ipTicking finds what changes between two runs of ip: timers and lifetimes.
var ipTicking = regexp.MustCompile(`(_timer"?:? *)[0-9.]+|(_lft )[0-9]+|(_life_time": ?)[0-9]{1,9}\b`)

func ipSteady(r result) result {
	if strings.Contains(r.stdout, "_timer") || strings.Contains(r.stdout, "dynamic") {
		r.stdout = ipTicking.ReplaceAllString(r.stdout, "$1$2$3")
	}
	return r
}

// ipSame compares "ip OPTIONS COMMAND" for each of the options and commands.
func ipSame(t *testing.T, h *host, options []string, commands ...string) {
	t.Helper()
	for _, option := range options {
		for _, command := range commands {
			h.sameAfter(t, ipSteady, strings.Fields("ip "+option+" "+command)...)
		}
	}
}

// ipSample keeps every fifth of a long list under emulation, where a command
// takes a hundred times as long. The machine's own kernel gets them all.
func ipSample(all ...string) []string {
	if os.Getenv("IFKIT_VM_ACCEL") != "tcg" {
		return all
	}
	var kept []string
	for group := range slices.Chunk(all, 5) {
		kept = append(kept, group[0])
	}
	return kept
}

var (
	ipPlain       = []string{""}
	ipTextAndJSON = []string{"", "-j"}
	ipStyles      = []string{"", "-j", "-j -p", "-o", "-br", "-br -j", "-c", "-c -br", "-s", "-s -s", "-j -s -s", "-4", "-6"}
	ipDetailed    = []string{"-d", "-d -j", "-d -j -p", "-d -o -s", "-d -4", "-d -6", "-d -c"}
)

// ipMixedHost has every kind of link that any kernel of the suite's has.
func ipMixedHost(t *testing.T) *host {
	h := newHost(t)
	h.sh(t, quietHost, "ip netns add far")
	h.batch(t,
		"link add a0 type veth peer name a1",
		"link add b0 type veth peer name b1",
		"link add c0 type veth peer name c1 netns far",
		"link add d0 type veth peer name d1",
		"link add mv0 link a0 type macvlan mode bridge",
		"link add mv1 link b1 type macvlan mode source",
		"link set mv1 type macvlan macaddr add 02:00:00:00:01:01",
		"link set mv1 type macvlan macaddr add 02:00:00:00:01:02",
		"link add vx0 type vxlan id 7 group 239.1.1.1 dev a0 dstport 4789 ttl 9 tos 0x10 srcport 100 200 df set",
		"link add vx1 type vxlan id 8 remote 2001:db8::9 local 2001:db8::1 dstport 4790 nolearning ttl inherit tos inherit flowlabel 0x123 ageing none maxaddress 5 proxy rsc l2miss l3miss udp6zerocsumtx",
		"link add vx2 type vxlan external dstport 4791 gbp",
		"link add i0 type ifb",
		"tuntap add tun0 mode tun user 0 group 54321",
		"tuntap add tap0 mode tap multi_queue vnet_hdr",
		"link add br0 address 02:00:0a:00:00:b0 type bridge mcast_snooping 0 group_fwd_mask 8 priority 256",
		"link set b0 master br0", "link set d0 master br0",
		"link set b0 type bridge_slave hairpin on cost 7 group_fwd_mask 0x4009 backup_port d0",
		"link set a0 up", "link set a1 up", "link set b0 up", "link set c0 up", "link set mv0 up",
		`link set a0 alias "the uplink, to \rack 7"`,
		"link set a1 group 7 promisc on allmulticast on arp off dynamic on txqueuelen 0",
		"link set d1 mode dormant", "link set mv1 protodown on protodown_reason 3 on protodown_reason 0 on",
		"link property add dev a0 altname uplink altname a-name-that-is-longer-than-15",
		"address add 192.0.2.1/24 brd + dev a0",
		"address add 192.0.2.2/24 dev a0 label a0:1",
		"address add 198.51.100.1 peer 198.51.100.2/31 dev a0 metric 70",
		"address add 203.0.113.1/28 dev a1 valid_lft 9000 preferred_lft 0 scope link noprefixroute",
		"address add 203.0.113.65/28 dev b1 scope 17",
		"address add 2001:db8::1/64 dev a0 nodad",
		"address add 2001:db8:1::1 peer 2001:db8:1::2/128 dev a1 metric 5 home",
		"address add 2001:db8:2::1/64 dev c0 valid_lft 9000 preferred_lft 8000 mngtmpaddr",
		"address add ::1.2.3.4/96 dev d0", "address add fe80::1/64 dev b0", "address add 10.1.0.1/16 dev br0",
	)
	h.sh(t, "sleep 1.1") // the kernel reports a carrier up to a second late
	return h
}

func TestIPListsEveryStyle(t *testing.T) {
	t.Parallel()
	h := ipMixedHost(t)
	ipSame(t, h, ipSample(slices.Concat(ipDetailed, ipStyles)...), "link", "address", "link show a0", "address show dev c0")
	ipSame(t, h, ipSample(
		"-0", "-0 -s", "-0 -br", "-0 -o", "-0 -d", "-f inet", "-family inet6", "-f link", "-6 -o", "-6 -br",
		"-6 -j", "-4 -j", "-4 -o -j", "-o -j", "-o -s -s", "-o -br", "-o -c", "-br -s", "-br -d", "-h -s", "-h -iec -s -s",
		"--json", "--oneline", "--brief --", "-c=auto", "-color=never", "-col=always -j", "-p", "-stat", "-det",
	), "link", "address")
	ipSame(t, h.env("COLORFGBG=15;0"), []string{"-c", "-br -c"}, "link", "address")
	ipSame(t, h.asUser(), []string{"", "-d -s", "-j"}, "link", "address", "address show a0")
	ipSame(t, h.viaLink(), ipPlain, "addr show primary a0", "addr show secondary a0", "--json addr", "-o addr", "-br -c addr", "-o link", "-d -s link")
	ipSame(t, h.viaLink(), ipPlain, "a", "ad l", "a s", "addr lst", "l", "li sh", "l l", "link ls")
	ipSame(t, h, []string{"-n far", "-netns far -j", "-n far -6"}, "link", "address")
}

func TestIPListsAsEachReleaseDoes(t *testing.T) {
	t.Parallel()
	h := ipMixedHost(t)
	eachIP(t, func(t *testing.T, ip ipRelease) {
		ipSame(t, h.against(ip), ipSample(slices.Concat(ipDetailed[:2], ipStyles)...), "link", "address")
		for _, colors := range []string{"15;0", "0;15"} {
			ipSame(t, h.against(ip).env("COLORFGBG="+colors), []string{"-c"}, "address")
		}
	})
}

func TestIPLinkCounters(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	needTool(t, "bash")
	h.sh(t, `bash -c 'for i in {1..40}; do printf %30000s >/dev/udp/127.0.0.1/9; echo >/dev/udp/::1/9; done' || true`)
	if r := h.same(t, "ip", "-s", "-h", "link"); !regexp.MustCompile(`\d[kM] `).MatchString(r.stdout) {
		t.Errorf("no traffic was counted:\n%s", r.stdout)
	}
	ipSame(t, h, []string{"-s", "-s -s", "-s -h", "-s -h -iec", "-s -j -p", "-4 -s"}, "link", "address")

	// An ip and a kernel on different sides of 6.15 disagree on IPv6's counters, so the kernel's file is the judge.
	var links []struct {
		Stats64 struct{ Rx, Tx struct{ Bytes uint64 } }
	}
	if err := json.Unmarshal([]byte(h.ifkit(t, "ip", "-6", "-s", "-j", "address").stdout), &links); err != nil || len(links) != 1 {
		t.Fatalf("got %d links, want lo: %v", len(links), err)
	}
	want := h.sh(t, `awk '/^Ip6(In|Out)Octets/ { print $2 }' /proc/net/dev_snmp6/lo`)
	if got := fmt.Sprintf("%d\n%d\n", links[0].Stats64.Rx.Bytes, links[0].Stats64.Tx.Bytes); got != want {
		t.Errorf("got IPv6 bytes %q, want %q", got, want)
	}
}

func TestIPListsVirtualKinds(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"vlan", "dummy", "bond", "vrf", "wireguard"} {
		needLinkType(t, kind)
	}
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t,
		"link add d0 up type dummy", "link add d1 type dummy", "link add d2 type dummy", "link add d3 type dummy", "link add d4 type dummy",
		"link add link d0 name d0.5 up type vlan id 5",
		"link add link d0 name d0.6 type vlan id 6 protocol 802.1ad reorder_hdr off",
		"link add link d0.6 name d0.6.7 type vlan id 7 gvrp on loose_binding on ingress-qos-map 1:2 3:4 egress-qos-map 5:6",
		"link add link d0 name d0.8 type vlan id 8 mvrp on bridge_binding on",
		"link add bond0 type bond mode active-backup arp_interval 60000 arp_ip_target 192.0.2.8,192.0.2.9 ns_ip6_target 2001:db8::8 arp_validate all",
		"link add bond1 type bond mode 802.3ad lacp_rate fast xmit_hash_policy layer3+4", "link add bond2 type bond",
		"link set d1 master bond0", "link set d2 master bond0", "link set d3 master bond1",
		"link set bond0 type bond primary d2", "link set d1 type bond_slave prio -3 queue_id 1",
		"link add red up type vrf table 70", "link set d4 vrf red", "link add wg0 type wireguard",
		"address add 192.0.2.1/24 dev d0.5", "address add 2001:db8::1/64 dev wg0", "address add 10.0.0.1/8 dev d4",
	)
	h.sh(t, "sleep 1.1")
	ipSame(t, h, []string{"", "-j", "-br", "-d", "-d -j", "-d -o", "-6"}, "link", "address")
	ipSame(t, h, ipTextAndJSON, "link show vrf red", "address show vrf red", "link show type vlan", "link show type bond_slave", "link show vrf d0")
}

func TestIPListsTunnels(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"gre", "sit", "ipip", "ip6tnl"} {
		needLinkType(t, kind)
	}
	h := newHost(t)
	h.batch(t,
		"link add g1 type gre local 192.0.2.1 remote 192.0.2.2", "link add s1 type sit local 192.0.2.1 remote 192.0.2.3",
		"link add p1 type ipip local 192.0.2.1 remote 192.0.2.4 dev lo", "link add t1 type ip6tnl local 2001:db8::1 remote 2001:db8::2",
		"link add gt1 type gretap local 192.0.2.1 remote 192.0.2.5",
		"address add 10.0.0.1 peer 10.0.0.2 dev g1", "address add 2001:db8:1::1/64 dev s1",
	)
	ipSame(t, h, []string{"", "-j", "-br", "-c", "-6", "-4"}, "link", "address")
	ipSame(t, h, ipTextAndJSON, "-6 -d address", "-d link")
}

func TestIPListsManyVLANs(t *testing.T) {
	needLinkType(t, "vlan")
	h := newHost(t)
	h.sh(t, quietHost)
	h.grow(t, lab.VLANs, 1500)
	ipSame(t, h, ipTextAndJSON, "address")
	if r := h.same(t, "ip", "-d", "link"); strings.Count(r.stdout, "vlan protocol") != 1500 {
		t.Errorf("the host has %d VLANs, want 1500", strings.Count(r.stdout, "vlan protocol"))
	}
}

func TestIPOddNames(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	run := func(argv ...string) {
		if r := h.real(t, append([]string{"ip"}, argv...)...); r.status != 0 {
			t.Fatalf("%q: %+v", argv, r)
		}
	}
	add := func(names ...string) {
		for _, name := range names {
			run("link", "add", "name", name, "type", "bridge")
			run("address", "add", "192.0.2.1/24", "dev", name)
			h.sameWithStderr(t, "ip", "address", "show", "dev", name)
			h.sameWithStderr(t, "ip", "link", "show", name)
		}
	}
	add("123", "up", "dev", "-x", "a@b", `q"\x`, "🦀", "if1", "fifteen-letters")
	run("link", "set", "dev", "up", "alias", "two\nlines\tand \"quotes\" \x7f é")
	ipSame(t, h, ipSample(ipStyles...), "link", "address")

	ipv4 := h.real(t, "ip", "-4", "-br", "address")
	for i := range 20 {
		run("link", "property", "add", "dev", "123", "altname", strings.Repeat(string(rune('a'+i)), 120))
	}
	h.sameWithStderr(t, "ip", "address", "show", strings.Repeat("t", 120))
	ipSame(t, h, []string{"", "-j -p", "-o"}, "link", "address")
	// Under -4, ip itself may lose so large a link and all that follow it.
	if got := h.ifkit(t, "ip", "-4", "-br", "address"); got != ipv4 {
		t.Error(difference(ipv4, got))
	}

	add("e\x1b[31m", "bad\xff\xfe")
	ipSame(t, h, []string{"", "-br", "-o"}, "link", "address")
	var links []struct{ Ifname string }
	if err := json.Unmarshal([]byte(h.ifkit(t, "ip", "-j", "address").stdout), &links); err != nil {
		t.Fatal(err)
	}
	if got := links[len(links)-2].Ifname + " " + links[len(links)-1].Ifname; got != "e\x1b[31m bad\\xff\\xfe" {
		t.Errorf("the last two names are %q", got)
	}
}
