package live

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestApplyMakesOneRandomHostIntoAnother(t *testing.T) {
	t.Parallel()
	applyTwoHosts(t, chosenSeeds(t, 1, 2, 29, 65, 83, 97), 1000, func(t testing.TB, h *host, d *dice) { randomLinuxHost(t, h, d, false) })
}

func TestApplyUndoesAFailureOfEachWrite(t *testing.T) {
	t.Parallel()
	applyTwoHosts(t, chosenSeeds(t, 5), 1, func(t testing.TB, h *host, d *dice) { randomLinuxHost(t, h, d, false) })
}

func TestApplyBondsVLANsAndVRFsInVM(t *testing.T) {
	for _, kind := range []string{"vlan", "bond", "vrf", "gre", "dummy"} {
		needLinkType(t, kind)
	}
	applyTwoHosts(t, chosenSeeds(t, 1), 60, func(t testing.TB, h *host, d *dice) { randomLinuxHost(t, h, d, true) })
}

// randomLinuxHost draws from few names and numbers, so that two hosts have much
// to disagree about. A command that the kernel refuses is just not part of the host.
func randomLinuxHost(t testing.TB, h *host, d *dice, moreKinds bool) {
	links := []string{"a0", "a1", "b0", "b1", "br0", "br1", "mv0", "vx0"}
	masters := []string{"br0", "br0", "br1"}
	d.maybe(100, "link add a0 type veth peer name a1")
	d.maybe(70, "link add b0 type veth peer name b1")
	d.maybe(85, "link add br0 type bridge ageing_time %s %s", d.pick("30000", "1000"), d.pick("", "mcast_snooping 0", "priority 4096"))
	d.maybe(50, "link add br1 type bridge")
	if moreKinds {
		links, masters = append(links, "d0", "d1", "bond0", "v10", "red", "gre1"), append(masters, "red")
		d.lines = append(d.lines, "link add d0 type dummy", "link add d1 type dummy")
		d.maybe(85, "link add bond0 type bond mode %s miimon %s", d.pick("balance-rr", "active-backup", "802.3ad"), d.pick("0", "100"))
		d.maybe(70, "link set d0 master bond0")
		d.maybe(50, "link set d1 master bond0")
		d.maybe(80, "link add v10 link %s type vlan id %s", d.pick("bond0", "bond0", "a1"), d.pick("10", "10", "11"))
		d.maybe(60, "link add red type vrf table 10")
		d.maybe(60, "link add gre1 type gre local 192.0.2.1 remote %s ttl 9", d.pick("192.0.2.2", "192.0.2.3"))
		d.maybe(60, "link set br0 type bridge vlan_filtering 1")
	}
	d.maybe(50, "link add mv0 link %s type macvlan mode %s", d.pick("a1", "a1", "a1", "b1"), d.pick("bridge", "private"))
	d.maybe(70, "link add vx0 type vxlan id %s dstport 4789 ttl %s %s", d.pick("7", "7", "7", "8"), d.pick("8", "9"), d.pick("", "remote 192.0.2.9"))
	for _, port := range []string{"a0", "b0", "vx0"} {
		d.maybe(50, "link set %s master %s", port, d.pick(masters...))
		d.maybe(40, "link set %s type bridge_slave %s", port, d.pick("hairpin on", "cost 7", "learning off"))
	}
	for i, link := range links {
		d.maybe(20, "link set %s %s", link, d.pick("mtu 1400", "mtu 9000", "alias uplink", "txqueuelen 77", "promisc on", "allmulticast on", "group 3"))
		d.maybe(8, "link property add dev %s altname %s", link, d.pick("first-long-name", "second-long-name"))
		d.maybe(88, "link set %s up", link)
		for range 2 {
			d.maybe(50, "address add 10.0.%d.%s/24 dev %s %s", i, d.pick("1", "2"), link, d.pick("", "", "", "brd +", "metric 9"))
		}
		d.maybe(30, "address add fd00:%d::1/%s dev %s", i, d.pick("64", "64", "80"), link)
	}
	net := func() int { return d.IntN(4) }
	for id := 1; id <= 2; id++ {
		n := net()
		d.maybe(70, "nexthop add id %d via 10.0.%d.9 dev %s", id, n, links[n])
	}
	d.maybe(60, "nexthop add id 3 %s", d.pick("group 1/2", "group 1,3/2", "blackhole"))
	for range 6 {
		to, n := d.pick("default", "10.8.0.0/16", "10.8.0.0/16 table 52", "10.9.0.0/16 metric 5"), net()
		d.maybe(70, "route append %s", d.pick(
			fmt.Sprintf("%s via 10.0.%d.9", to, n), fmt.Sprintf("%s via 10.0.%d.8 mtu 1300 advmss 1200", to, n), to+" dev "+links[n], "blackhole "+to,
			fmt.Sprintf("%s via 10.0.%d.9 src 10.0.%d.1", to, n, n), to+" nhid "+d.pick("1", "3"),
			fmt.Sprintf("%s nexthop via 10.0.%d.9 nexthop via 10.0.%d.8 weight 2", to, n, net())))
		d.maybe(40, "route append %s", d.pick(fmt.Sprintf("fd07::/64 via fd00:%d::9", n), "unreachable fd08::/64", "fd09::/64 pref high dev "+links[n]))
		d.maybe(50, "rule add priority %s %s table 52", d.pick("100", "100", "200"), d.pick("", "from 10.1.0.0/16", "fwmark 7", "iif a0", "not to 10.2.0.0/16"))
		d.maybe(30, "neigh add 10.0.%d.7 dev %s lladdr 02:00:00:00:00:%s", n, links[n], d.pick("01", "02"))
	}
	d.maybe(30, "neigh add proxy 10.0.0.6 dev a0")
	h.sh(t, quietHost)
	// Even with -force, ip ends at the name of a link that is not there.
	made := map[string]bool{}
	namesNoLink := func(line string) bool {
		words := strings.Fields(line)
		own := []string{words[2], words[len(words)-1]} // the second for a veth
		isAdd := strings.HasPrefix(line, "link add")
		lacks := slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains(links, word) && !made[word] && (!isAdd || !slices.Contains(own, word))
		})
		if isAdd && !lacks {
			made[own[0]], made[own[1]] = true, true
		}
		return lacks
	}
	h.stdin(strings.Join(slices.DeleteFunc(d.lines, namesNoLink), "\n")+"\n").real(t, "ip", "-force", "-batch", "-")

	d.lines = nil
	for _, port := range []string{"a0", "b0", "vx0"} {
		d.maybe(50, "vlan add dev %s vid %s", port, d.pick("10", "10-12", "20 pvid untagged"))
		d.maybe(50, "fdb add 02:00:00:00:01:%s dev %s master static", d.pick("01", "02"), port)
		d.maybe(50, "fdb append 00:00:00:00:00:00 dev vx0 dst 192.0.2.%s", d.pick("5", "6"))
	}
	d.maybe(50, "fdb add 02:00:00:00:01:03 dev vx0 dst 192.0.2.%s", d.pick("5", "6"))
	h.stdin(strings.Join(slices.DeleteFunc(d.lines, namesNoLink), "\n")+"\n").real(t, "bridge", "-force", "-batch", "-")
	h.sh(t, "echo "+d.pick("0", "1")+" >/proc/sys/net/ipv4/ip_forward")
}

var (
	// unconfigured matches what the kernel sets by itself, or a moment later.
	unconfigured = regexp.MustCompile(`(?m)^\d+: | (state|qdisc|\w*_timer|port_id|port_no|designated_\w+|bridge_id|root_\w+|topology_change\w*|config_pending|` +
		`tso_max_\w+|promiscuity|allmulti|mii_status|link_failure_count|perm_hwaddr|permaddr|active_slave|ad_aggregator\w*|ad_num_ports|ad_actor_key|ad_partner_\w+|ad_actor_oper\w+) +\S+|` +
		`NO-CARRIER,|,LOWER_UP|,M-DOWN| linkdown| tentative`)
	kernelsOwn = regexp.MustCompile(`l3mdev-table|^(multicast|anycast|local|broadcast) .*proto kernel| self permanent$| master \S+ (permanent)?$`)
)

// configuredState is what can be configured of a host, as the system's tools print it.
func configuredState(t testing.TB, h *host) string {
	all := h.sh(t, `ip -o -d link; ip -o address; ip nexthop; ip neigh show nud permanent; ip neigh show proxy; bridge -o vlan; bridge fdb
cd /proc/sys/net; grep . ipv4/ip_forward ipv4/conf/*/forwarding
echo ORDERED; ip rule; ip route show table all`)
	var sorted []string
	for i, part := range strings.Split(unconfigured.ReplaceAllString(all, ""), "ORDERED\n") {
		lines := strings.Split(strings.ReplaceAll(part, "\n\t", " "), "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return kernelsOwn.MatchString(line) && !strings.Contains(line, " dst ") })
		if i == 0 {
			slices.Sort(lines)
		}
		sorted = append(sorted, lines...)
	}
	return strings.Join(sorted, "\n")
}
