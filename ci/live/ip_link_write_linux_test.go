package live

import (
	"strings"
	"testing"
)

// ipLinkState hides timers, and the addresses that the kernel makes up: all but 02:00:00:….
const ipLinkState = `{ ip -d link; ip -n far -d link; } | sed -E 's/_timer +[0-9.]+//g
s/02:00:00:00:00:/fixed-/g; s/([0-9a-f]{1,2}:){5}[0-9a-f]{1,2}/MAC/g'`

func ipLinkTwins(t *testing.T) twins {
	w := newTwins(t, ipVethPair, "ip netns add far")
	w.state = ipLinkState
	return w
}

func TestIPLinkSet(t *testing.T) {
	t.Parallel()
	w := ipLinkTwins(t)
	w.sh(t, "ip link add br0 type bridge", "ip link add m0 type veth peer name m1", "ip link property add dev a1 altname other")
	ipWrites(t, w,
		"link set a0 up", "l s dev a0 down mtu 1400", "link set up a0 txqueuelen 7", "link change other qlen 0", "link set name a0 down",
		"link set a0 name z0", "link set z0 name z0", "link set dev z0 name a0 address 2:0:0:0:0:A alias uplink", "link set a0 master br0",
		"link set a0 nomaster", "link set m1 netns far", "-n far link set m1 up", "link set m0 netns /var/run/netns/far name m2",

		"link set", "link set up", "link set nope up", "link set a0 a1 up", "link set a0 mtu", "link set a0 mtu big", "link set a0 mtu 1", "link set a0 mtu 99999",
		"link set a0 mtu 1400 mtu 1500", "link set a0 name a1", "link set a0 name a/b", "link set a0 name sixteen-letters-x", "link set a0 name x name y",
		"link set a0 address 02:00:00", "link set a0 address 02:00:00:00:00:00:01", "link set a0 address 02:00:zz:00:00:01", "link set a0 address 01:00:00:00:00:01",
		"link set a0 address 02:00:100:00:00:01", "link set a0 master nope", "link set a0 master a1", "link set a0 vrf br0", "link set a0 netns nope",
		"link set a0 netns 2147483647", "link set lo netns far", "link set a0 alias "+strings.Repeat("x", 255), "link set a0 alias "+strings.Repeat("x", 256),
		"link set name z9 dev a0",
	)
	w.same(t, "ip", "link", "set", "a0", "alias", "")
	ipWrites(t, w.asUser(), "link set a0 up", "link del a0", "link add x0 type bridge")
}

func TestIPLinkAddAndDelete(t *testing.T) {
	t.Parallel()
	ipWrites(t, ipLinkTwins(t),
		"link add type veth", "link add b0 type veth peer b1", "link add b0 type veth peer b2",
		"link add name c0 up mtu 1300 txqueuelen 5 address 02:00:00:00:00:c0 type veth peer name c1 mtu 1200 address 02:00:00:00:00:c1 netns far",
		"link add dev br0 type bridge", "link add e0 master br0 type veth peer name e1",
		"link add br1 type bridge forward_delay 400 hello_time 100 max_age 1000 ageing 500 stp 1 priority 7 mcast_snooping 0 group_fwd_mask 8",
		"link add br2 type bridge vlan_filtering 1 vlan_protocol 802.1ad vlan_default_pvid 5", "link add br3 netns far type bridge",
		"link add link a0 mv0 type macvlan", "link add mv1 link a0 type macvlan mode bridge", "link add mv2 link a1 type macvlan mode passthru nopromisc",
		"link add vx0 type vxlan id 1", "link add vx1 type vxlan vni 2 dstport 4789 group 239.1.1.1 dev a0 ttl 5 tos 10 srcport 10 20 df inherit",
		"link add vx2 type vxlan id 3 dstport 0 remote 2001:db8::2 local 2001:db8::1 nolearning ttl inherit ageing none maxaddress 9 proxy rsc l2miss l3miss noudpcsum",
		"link add vx3 type vxlan external dstport 4790", "-6 link add vx4 type vxlan id 4 dstport 4791", "link add vx5 type vxlan id 1 dstport 0",

		"link add x0", "link add x0 type", "link add x0 name x1 type bridge", "link add sixteen-letters-x type bridge", "link add x0 type macvlan",
		"link add x0 link nope type macvlan", "link add x0 type bridge priority high", "link add x0 type bridge forward_delay 1 stp_state 1 hello_time 1",
		"link add x0 type vxlan dstport 1", "link add x0 type vxlan id 16777216", "link add x0 type vxlan id 9 group 239.1.1.1", "link add x0 type vxlan id 9 group 10.0.0.1",
		"link add x0 type vxlan id 9 dstport 1 dev nope", "link add x0 type vxlan id 9 external", "link add x0 type vxlan id 9 ttl 300",

		"link del b1", "link delete dev b0", "l d mv0 link a0 type macvlan", "link del lo", "link del", "link del a0",
	)
}

func TestIPLinkAddVLANAndDummy(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"vlan", "dummy", "vrf"} {
		needLinkType(t, kind)
	}
	w := ipLinkTwins(t)
	w.sh(t, "ip link add red type vrf table 7")
	ipWrites(t, w,
		"link add d0 type dummy", "link add d0 type dummy", "link add link d0 name d0.5 type vlan id 5", "link add link d0 name again type vlan id 5",
		"link add link d0 d0.6 type vlan proto 802.1ad id 0x6 reorder_hdr off gvrp on mvrp on loose_binding on bridge_binding on",
		"link add link d0 x0 type vlan id 4095", "link add link d0 x0 type vlan id 70000", "link add link d0 x0 type vlan", "link add x0 type vlan id 9",
		"link set d0 vrf red", "link del d0.5", "link del d0",
	)
}

func TestIPHandsOverWhatItLacks(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, ipVethPair)
	argv := []string{"ip", "link", "set", "a0", "mtu", "1300", "dynamic", "on"}
	if r := h.ifkit(t, argv...); r.status == 0 || !strings.Contains(r.stderr, `"dynamic"`) || strings.Contains(h.sh(t, "ip link"), "1300") {
		t.Errorf("want a refusal that names the word and changes nothing, got %+v", r)
	}
	if r := h.viaLink().env("IFKIT_NO_HANDOVER=").ifkit(t, argv...); r.status != 0 || !strings.Contains(h.sh(t, "ip link"), "DYNAMIC") {
		t.Errorf("want the system's ip to run it, got %+v", r)
	}
}
