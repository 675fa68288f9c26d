package live

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// kindBases are links for the others to rest on, with the same indexes on every host.
var kindBases = []string{
	"link add u0 index 100 address 02:00:00:00:00:a0 type veth peer name u1 index 101 address 02:00:00:00:00:a1",
	"link add u2 index 102 address 02:00:00:00:00:a2 type veth peer name u3 index 103 address 02:00:00:00:00:a3",
}

// kindsEverywhere are links of the kinds that every kernel of the tests has.
var kindsEverywhere = []string{
	"ifb0 type ifb",
	"br0 type bridge priority 7 mcast_querier 1 mcast_query_interval 9000 mcast_hash_max 512 nf_call_iptables 0",
	"br1 type bridge",
	"mv0 link u0 type macvlan mode source nodst bcqueuelen 77",
	"mt0 link u0 type macvtap mode bridge",
	"vx0 link u1 type vxlan id 1 dstport 4789 remote 2001:db8::1 flowlabel 0x123 remcsumtx remcsumrx ttl inherit",
	"vx1 type vxlan id 2 dstport 4790 group 239.1.1.1 dev u0 gbp nolearning srcport 10 20",
	"vx2 type vxlan external dstport 4791",
}

// kindsInVM use every option that ifkit parses for the other kinds, in every release.
var kindsInVM = []string{
	"ipip0 type ipip remote 192.0.2.1 local 192.0.2.2 dev u0 ttl 9 tos 10 fwmark 7 mode ipip",
	"ipip1 type ipip remote 192.0.2.3 local any nopmtudisc tos inherit encap gue encap-sport auto encap-dport 5555 encap-csum encap-remcsum",
	"ipip2 type ipip mode mplsip external",
	"sit1 type sit remote 192.0.2.4 mode ip6ip encap fou encap-sport 7 encap-dport 8",
	"sit2 type sit local 192.0.2.5 isatap ttl inherit",
	"sit3 type sit local 192.0.2.6 6rd-prefix 2001:db8::/32 6rd-relay_prefix 192.0.0.0/8",
	"gre1 type gre remote 192.0.2.7 local 192.0.2.2 key 0 seq csum ttl 5 tos 8 dev u0 fwmark 0x10",
	"gre2 type gre remote 192.0.2.8 ikey 1.2.3.4 okey 5 iseq ocsum nopmtudisc ignore-df",
	"gre3 type gre remote 239.1.1.1 local 192.0.2.2",
	"gre4 type gre external",
	"tap1 type gretap remote 192.0.2.9 oseq icsum encap fou encap-dport 9 encap-udp6-csum",
	"ers1 type erspan remote 192.0.2.10 seq key 7 erspan 123",
	"ers2 type erspan remote 192.0.2.11 seq key 8 erspan_ver 2 erspan_dir egress erspan_hwid 7",
	"gre61 type ip6gre remote 2001:db8::1 local 2001:db8::2 key 9 csum hoplimit 3 tclass 0x28 flowlabel 12345 encaplimit 2 fwmark 3 dev u0",
	"tap61 type ip6gretap remote 2001:db8::3 tos inherit flowlabel inherit dscp inherit encaplimit none fwmark inherit allow-localremote",
	"tap62 type ip6gretap external",
	"ers61 type ip6erspan remote 2001:db8::4 seq key 1 erspan_ver 2 erspan_dir ingress erspan_hwid 1",
	"ers62 type ip6erspan remote 2001:db8::5 seq key 2 erspan 9",
	"tnl1 type ip6tnl remote 2001:db8::6 local ::1.2.3.4 mode ipip6 ttl inherit encap gue encap-dport 6 noencap-udp6-csum",
	"tnl2 type ip6tnl remote 2001:db8::7 mode ip6ip6 tclass inherit dscp inherit allow-localremote dev u1",
	"tnl3 type ip6tnl external",
	"vti1 type vti remote 192.0.2.12 local 192.0.2.2 key 5 fwmark 6 dev u0",
	"vti61 type vti6 remote 2001:db8::8 ikey 1 okey 2",
	"xf1 type xfrm if_id 0x2a dev u0",
	"gen1 type geneve id 1 remote 192.0.2.13 ttl 4 tos inherit df set dstport 6082 udpcsum",
	"gen2 type geneve vni 2 remote 2001:db8::9 ttl inherit flowlabel 0x55 udp6zerocsumtx noudp6zerocsumrx",
	"gen3 type geneve external dstport 6083",
	"ipv1 link u2 type ipvlan mode l2 private",
	"ipv2 link u3 type ipvtap",
	"sec1 link u0 type macsec",
	"sec2 link u0 type macsec port 11 cipher gcm-aes-256 icvlen 12 encrypt on protect off replay on window 9 validate check encodingsa 2",
	"sec3 link u1 type macsec sci 0102030405060708",
	"sec5 link u1 type macsec port 3 send_sci off end_station on",
	"vl1 link u0 type vlan id 5 mvrp on",
	"red type vrf table 7",
	"bond1 type bond",
	"bond2 type bond mode 802.3ad lacp_rate fast lacp_active off xmit_hash_policy layer3+4 ad_select count min_links 1 ad_actor_sys_prio 9 ad_user_port_key 3 ad_actor_system 02:00:00:00:00:b0",
	"bond3 type bond mode 1 arp_interval 200 arp_ip_target 192.0.2.1,192.0.2.2 arp_validate all arp_all_targets all primary u1 primary_reselect better fail_over_mac active num_grat_arp 2",
	"bond4 type bond mode balance-tlb miimon 50 updelay 100 downdelay 150 tlb_dynamic_lb 0 lp_interval 3 resend_igmp 4 all_slaves_active 1",
	"dum1 type dummy",
}

// kindsSince need a later release of ip.
var kindsSince = []struct {
	version int
	line    string
}{
	{518, "gen4 type geneve id 4 remote 192.0.2.14 innerprotoinherit"},
	{518, "bond5 type bond mode active-backup arp_interval 100 ns_ip6_target 2001:db8::1,2001:db8::2 arp_missed_max 5"},
	{519, "vx3 type vxlan external vnifilter dstport 4792"},
	{601, "xf2 type xfrm external"},
	{601, "sec4 link u1 type macsec port 2 cipher gcm-aes-xpn-128"},
	{601, "br2 type bridge no_linklocal_learn 1 vlan_filtering 1 mcast_vlan_snooping 1"},
}

// needTunnelDrivers loads the UDP encapsulations, which no request loads by itself.
func needTunnelDrivers(t *testing.T) {
	t.Helper()
	if !lab.ThrowawayVM() {
		t.Skip("this needs every tunnel driver, and loads kernel modules; the Linux VM runs it")
	}
	scratchHost(t).sh(t, "modprobe fou", "modprobe fou6")
}

func linkAdditions(links ...[]string) (lines []string) {
	for _, link := range slices.Concat(links...) {
		lines = append(lines, "link add "+link)
	}
	return lines
}

func kindTwins(t *testing.T, ip ipRelease) twins {
	w := newTwins(t, "ip netns add far")
	w.theirs.batch(t, kindBases...)
	w.ours.batch(t, kindBases...)
	// The kernel makes up an IPv6 tunnel's permanent address.
	w.state = ipLinkState + ` | sed -E 's/permaddr [^ ]+//'`
	return w.against(ip)
}

// sameBatch runs the lines on both twins, of which the kernel may refuse that many.
func sameBatch(t *testing.T, w twins, lines []string, mostRefused int) {
	t.Helper()
	r := w.same(t, "ip", "-force", "-batch", publicFile(t, strings.Join(lines, "\n")+"\n"))
	if refused := strings.Count(r.stderr, "Command failed"); refused > mostRefused {
		t.Errorf("the kernel refused %d lines, want at most %d:\n%s", refused, mostRefused, r.stderr)
	}
}

var detailOptions = []string{"-d", "-d -j", "-d -d -o"}

func TestIPLinkKinds(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := kindTwins(t, ip)
		lines := append(linkAdditions(kindsEverywhere),
			"link set u2 master br0", "link set u3 master br0 promisc on allmulticast on multicast off arp off group 9",
			"link set u2 type bridge_slave hairpin on cost 2 learning off flood off isolated on backup_port u3 group_fwd_mask 8",
			"link set u3 up type bridge_slave priority 9 guard on", "link set br0 type bridge stp_state 0 forward_delay 200 mcast_querier 0",
			"link property add dev u2 altname one altname two", "link set two arp off arp on", "link property del dev one altname two",
		)
		sameBatch(t, w, lines, 0)
		ipSame(t, w.ours, detailOptions, "link")
		ipWrites(t, w,
			"link set u2 type bridge_slave nobackup_port", "link set u2 type bridge_slave priority 99", "link set u2 type bridge_slave backup_port nope",
			"link set u0 type bridge_slave hairpin on", "link set u0 type bridge priority 1", "link set br0 type bridge hello_time 1",
			"link set u0 promisc maybe", "link set u0 group nope", "link set u0 group 1 group 2", "link set u0:1 allmulticast on",
			"link property add dev u0 altname one", "link property del dev u0 altname one", "link property add dev nope altname x",
			"link set u0 netns 2147483647", "link add x0 type vxlan", "link add x0 link u0 type veth peer name x1 master br0",

			"link add x2 type gre remote 2001:db8::1", "link add x2 type gre key high", "link add x2 type gre ttl 256", "link add x2 type gre dev nope",
			"link add x2 type gre remote 239.1.1.1", "link add x2 type ipip ttl 1 nopmtudisc", "link add x2 type erspan erspan_ver 3",
			"link add x2 type ip6tnl dscp 1", "link add x2 type geneve remote 192.0.2.1", "link add x2 type geneve id 1", "link add x2 type geneve id 1 external",
			"link add x2 type bareudp dstport 1", "link add x2 type vrf table nope", "link add x2 type bond miimon soon", "link add x2 type bond primary nope",
			"link add x2 link u0 type macsec send_sci on scb on",
		)
	})
}

func TestIPLinkKindsInVM(t *testing.T) {
	t.Parallel()
	needTunnelDrivers(t)
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w, lines := kindTwins(t, ip), linkAdditions(kindsInVM)
		for _, later := range kindsSince {
			if ip.version >= later.version {
				lines = append(lines, "link add "+later.line)
			}
		}
		lines = append(lines, "link add dum2 master bond2 type dummy", "link set dum1 master red")
		sameBatch(t, w, lines, 0)
		ipSame(t, w.ours, detailOptions[:2], "link")
	})
}

func TestIPLinkNetkitInVM(t *testing.T) {
	t.Parallel()
	if r := scratchHost(t).real(t, "ip", "link", "add", "type", "netkit"); r.status != 0 {
		t.Skip("netkit needs Linux 6.7: give the VM a later kernel with -linux-deb")
	}
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := kindTwins(t, ip)
		w.sh(t, "ip link add type netkit")
		if ip.version >= 608 {
			ipWrites(t, w, "link add k0 type netkit mode l2 blackhole peer forward name k1 mtu 1300", "link add k2 type netkit peer blackhole")
		}
		ipSame(t, w.ours, detailOptions[:2], "link")
	})
}

// randomTunnel makes up a tunnel, which the kernel may refuse.
func (r *ipRandom) randomTunnel(n int) string {
	ends := fmt.Sprintf("remote 192.0.2.%d %s", n+1, r.some("local 198.51.100.1", "dev u0"))
	ends6 := fmt.Sprintf("remote 2001:db8::%d %s", n+1, r.some("local 2001:db8:1::1", "dev u0"))
	ipv4 := r.some(r.pick("ttl 7", "nopmtudisc"), r.pick("tos inherit", "tos 1c"), "fwmark 9")
	ipv6 := r.some("hoplimit 7", r.pick("tclass inherit", "tclass 1c"), r.pick("flowlabel inherit", "flowlabel abc"), "dscp inherit",
		r.pick("encaplimit none", "encaplimit 1"), r.pick("fwmark inherit", "fwmark 9"), "allow-localremote")
	udp := r.pick("", "", "encap fou encap-dport 9 "+r.some("encap-sport 8", "encap-csum", "noencap-udp6-csum"))
	gre := r.pick("", "key 7", r.some("ikey 1", "okey 10.0.0.2")) + " " + r.pick("seq", "csum", r.some("iseq", "oseq", "icsum", "ocsum"))
	return fmt.Sprintf("link add r%d %s type ", n, r.some("mtu 1300", "txqueuelen 9")) + strings.Join([][]string{
		{r.pick("ipip", "sit"), ends, ipv4, udp, r.some("mode " + r.pick("any", "ipip"))},
		{r.pick("gre", "gretap", "erspan"), ends, ipv4, udp, gre},
		{r.pick("ip6gre", "ip6gretap", "ip6erspan"), ends6, ipv6, udp, gre},
		{"ip6tnl", ends6, ipv6, udp, r.some("mode " + r.pick("any", "ipip6", "ip6ip6"))},
		{r.pick("vti "+ends, "vti6 "+ends6), r.some("ikey 3", "okey 4", "fwmark 5")},
		{"geneve", fmt.Sprint("id ", n), "remote " + r.pick("192.0.2.1", "2001:db8::1"), r.some(r.pick("ttl inherit", "ttl 3"), "tos 4", "df inherit", "udpcsum")},
		{"bond", fmt.Sprint("mode ", r.IntN(7)), r.some("miimon 10", "updelay 20", "lacp_rate fast", "arp_interval 5", "xmit_hash_policy 2")},
	}[r.IntN(7)], " ")
}

func TestIPOnRandomKindsInVM(t *testing.T) {
	t.Parallel()
	needTunnelDrivers(t)
	eachIP(t, func(t *testing.T, ip ipRelease) {
		r, lines := &ipRandom{Rand: rand.New(rand.NewPCG(uint64(ip.version), 1))}, make([]string, 60)
		for n := range lines {
			lines[n] = r.randomTunnel(n)
		}
		w := kindTwins(t, ip)
		sameBatch(t, w, lines, len(lines)/2)
		ipSame(t, w.ours, detailOptions[:2], "link")
	})
}
