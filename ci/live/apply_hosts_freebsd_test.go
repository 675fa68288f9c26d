package live

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestApplyMakesOneRandomHostIntoAnother(t *testing.T) {
	applyTwoHosts(t, chosenSeeds(t, 1, 2), 1000, randomFreeBSDHost)
}

func TestApplyUndoesAFailureOfEachWrite(t *testing.T) {
	applyTwoHosts(t, chosenSeeds(t, 3), 1, randomFreeBSDHost)
}

func TestApplyMakesOneRandomRouterIntoAnother(t *testing.T) {
	applyTwoHosts(t, chosenSeeds(t, 1, 2), 7, randomRouter)
}

// Each pair is the least that shows what a random one once did.
func TestApplyMakesOneGivenHostIntoAnother(t *testing.T) {
	const trunk = "ifconfig epair0 create; ifconfig epair0a ether 2:0:0:0:0:a; ifconfig epair0b ether 2:0:0:0:0:b; ifconfig epair0a up; "
	const network = trunk + "ifconfig epair0a inet6 fd00::1/64; "
	for name, hosts := range map[string]struct{ a, b string }{
		"a tunnel without ends": {"ifconfig gif0 create", "ifconfig gif0 create tunnel 192.0.2.1 192.0.2.2"},
		"one hop on a new link": {
			network + "ifconfig epair0a.5 create inet6 fe80::7/64; route -6 add default fd00::9; route -6 add default fe80::9%epair0a.5",
			trunk,
		},
		"hops that are not in order": {network, network + "route -6 add default fd00::9; route -6 add default fd00::8"},
		"two hops through one gateway": {
			network + "route -6 add fd07::/64 fd00::9 -mtu 1300; route -6 add fd07::/64 fd00::9",
			network + "route -6 add fd07::/64 fd00::9; route -6 add fd07::/64 fd00::9 -mtu 1300",
		},
		"another IPv6 neighbour": {network + "ndp -s fd00::7 2:0:0:0:0:1", network + "ndp -s fd00::7 2:0:0:0:0:2"},
		"piles of IPv6 neighbours": {
			network + "ndp -s fd00::7 2:0:0:0:0:1 proxy; ndp -s fd00::7 2:0:0:0:0:2",
			network + "ndp -s fd00::7 2:0:0:0:0:3; ndp -s fd00::7 2:0:0:0:0:2; ndp -s fd00::7 2:0:0:0:0:2 proxy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			scripts := []string{hosts.a, hosts.b}
			applyTwoHosts(t, []uint64{0}, 1, func(t testing.TB, h *host, _ *dice) {
				h.sh(t, quietHost, "sysctl net.fibs=2", scripts[0])
				scripts = scripts[1:]
			})
		})
	}
}

// randomFreeBSDHost draws from few names and numbers, so that two hosts have much
// to disagree about. A command that the kernel refuses is just not part of the host.
func randomFreeBSDHost(t testing.TB, h *host, d *dice) {
	const pair = `end=$(ifconfig epair create); ifconfig $end name %[1]s0; ifconfig ${end%%a}b name %[1]s1`
	d.maybe(100, pair, "a")
	d.maybe(70, pair, "b")
	d.maybe(80, "ifconfig bridge create name br0; ifconfig br0 %s", d.pick("timeout 600", "maxaddr 100", "priority 4096"))
	d.maybe(60, "ifconfig vlan create vlan %s vlandev a1 name v10", d.pick("10", "10", "11"))
	d.maybe(50, "ifconfig gif create name gif7; ifconfig gif7 tunnel 192.0.2.1 192.0.2.%s", d.pick("2", "3"))
	d.maybe(40, "ifconfig lagg create name agg; ifconfig agg laggproto %s laggport b1", d.pick("failover", "roundrobin"))
	for _, port := range []string{"a0", "b0"} {
		d.maybe(50, "ifconfig br0 addm %s", port)
		d.maybe(40, "ifconfig br0 %s %s", d.pick("-learn", "sticky", "private"), port)
		d.maybe(40, "ifconfig br0 static %s 02:00:00:00:01:%s", port, d.pick("01", "02"))
	}
	for i, link := range []string{"a1", "br0", "v10", "agg"} {
		mtu := "mtu 1400"
		if link == "a1" {
			mtu = "mtu 9000" // a lower one would leave its VLAN with an MTU that cannot be set
		}
		d.maybe(30, "ifconfig %s %s", link, d.pick(mtu, "description uplink", "staticarp"))
		for range 2 {
			d.maybe(55, "ifconfig %s inet 10.0.%d.%s/24 alias", link, i, d.pick("1", "2"))
		}
		d.maybe(35, "ifconfig %s inet6 fd00:%d::1/64", link, i)
		d.maybe(85, "ifconfig %s up", link)
	}
	for range 4 {
		n := d.IntN(3)
		d.maybe(70, "route add %s 10.0.%d.9 %s", d.pick("default", "10.8.0.0/16", "10.9.0.0/16"), n, d.pick("", "", "-mtu 1300"))
		d.maybe(30, "route -6 add fd07::/64 fd00:%d::9", n)
		d.maybe(30, "arp -s 10.0.%d.7 02:00:00:00:00:%s", n, d.pick("01", "02"))
	}
	d.maybe(40, "route add 10.7.0.0/16 127.0.0.1 %s", d.pick("-blackhole", "-reject"))
	d.maybe(50, "sysctl net.inet.ip.forwarding=1")
	h.sh(t, quietHost)
	d.run(t, h)
}

// randomRouter has the names that drivers give, tunnels, two FIBs and several next hops.
func randomRouter(t testing.TB, h *host, d *dice) {
	d.maybe(100, "ifconfig epair0 create; ifconfig epair0a ether 02:00:00:00:00:0%s; ifconfig epair0b ether 02:00:00:00:00:0b", d.pick("a", "c"))
	d.maybe(80, "ifconfig vlan1 create vlan %s vlandev epair0a", d.pick("5", "6", "5 vlanproto 802.1ad"))
	d.maybe(70, "ifconfig epair0a.7 create; ifconfig epair0a.7 vlanpcp %s", d.pick("0", "3"))
	d.maybe(40, "ifconfig vlan0 create vlan 9 vlandev vlan1")
	d.maybe(50, "ifconfig bridge1 create; ifconfig bridge1 addm epair0b; ifconfig bridge1 %s", d.pick("ifpathcost epair0b 7", "ifpathcost epair0b 2000", "edge epair0b", "ifpriority epair0b 64", "proto stp", "-discover epair0b"))
	d.maybe(60, "ifconfig gre0 create; ifconfig gre0 tunnel 192.0.2.1 192.0.2.%s; ifconfig gre0 %s", d.pick("4", "5"), d.pick("grekey 7", "tunnelfib 1", "mtu 1400"))
	d.maybe(70, "ifconfig gre0 inet 10.1.0.1/32 10.1.0.%s", d.pick("2", "3"))
	d.maybe(50, "ifconfig gif0 create; ifconfig gif0 %s", d.pick("inet6 tunnel 2001:db8::1 2001:db8::2", "tunnel 192.0.2.1 192.0.2.6", "ignore_source"))
	links := []string{"epair0a", "vlan1", "epair0a.7"}
	for i, link := range links {
		d.maybe(25, "ifconfig %s %s", link, d.pick("fib 1", "inet6 accept_rtadv", "inet6 no_radr", "promisc", "link0"))
		d.maybe(85, "ifconfig %s inet 10.0.%d.1/%s", link, i, d.pick("24", "24", "25"))
		d.maybe(30, "ifconfig %s inet 10.0.%d.3/32 alias", link, i)
		d.maybe(60, "ifconfig %s inet6 fd00:%d::1/%s", link, i, d.pick("64", "64", "64 prefer_source", "80"))
		d.maybe(30, "ifconfig %s inet6 fe80::7/64", link)
		d.maybe(100, "ifconfig %s up", link)
	}
	for range 4 {
		n := d.IntN(len(links))
		d.maybe(70, "route add 10.8.0.0/16 10.0.%d.%s %s", n, d.pick("8", "9"), d.pick("", "", "-weight 3"))
		d.maybe(30, "route add %s -iface %s -fib %s", d.pick("10.9.0.0/16", "10.9.0.1"), links[n], d.pick("0", "1"))
		d.maybe(30, "route -6 add default %s", d.pick("fe80::9%"+links[n], "fd00:0::9"))
		d.maybe(25, "ndp -s fd00:%d::7 02:00:00:00:00:%s", n, d.pick("01", "02", "02 proxy"))
		d.maybe(25, "arp -s 10.0.%d.7 02:00:00:00:00:01 %s", n, d.pick("", "pub"))
	}
	d.maybe(50, "route -6 add fd09::/32 ::1 %s", d.pick("-blackhole", "-reject"))
	d.maybe(50, "sysctl net.inet6.ip6.forwarding=1")
	h.sh(t, quietHost, "sysctl net.fibs=2")
	d.run(t, h)
}

func (d *dice) run(t testing.TB, h *host) {
	script := strings.Join(d.lines, "\n")
	t.Logf("a host is built by:\n%s\n%s", script, h.real(t, "sh", "-c", script).stderr)
}

// unconfigured matches what the kernel sets by itself, or derives from a link's index.
var unconfigured = regexp.MustCompile(`(?m)flags=\w+<| scopeid \w+| port \d+|link#\d+|^\t(hwaddr|status:|media:|options=|root id|.*fe80::).*\n|^\tid \S+|^fe80::.*\n|^ff02::.*\n|,RUNNING|,LOWER_UP|,OACTIVE|,ACTIVE|ACTIVE| +$`)

var neighborLine = regexp.MustCompile(`^(?:\? \()?([^ )]+).* permanent`)

// configuredState is what can be configured of a host, as the system's tools print it.
func configuredState(t testing.TB, h *host) string {
	all := h.sh(t, "ifconfig -a; netstat -rn; netstat -rnF 1 2>/dev/null || true; (arp -an; ndp -an) | grep permanent || true",
		"ifconfig br0 addr 2>&1 | grep STATIC || true; sysctl net.inet.ip.forwarding net.inet6.ip6.forwarding")
	var lines []string
	link := ""
	for line := range strings.Lines(unconfigured.ReplaceAllString(all, "")) {
		// The kernel's entry for an own address does not always come back with its link.
		if entry := neighborLine.FindStringSubmatch(line); entry != nil && regexp.MustCompile(`\tinet6? `+regexp.QuoteMeta(entry[1])+` `).MatchString(all) {
			continue
		}
		if !strings.HasPrefix(line, "\t") {
			link, _, _ = strings.Cut(line, " ")
		}
		lines = append(lines, link+" "+strings.Join(strings.Fields(line), " "))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
