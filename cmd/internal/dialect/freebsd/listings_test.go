package freebsd

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func TestIfconfigOnLinuxData(t *testing.T) {
	expect(t, linuxHost(), "ifconfig -mvL", `
lo: flags=49<UP,LOOPBACK,RUNNING> metric 0 mtu 65536
eth0: flags=8043<UP,BROADCAST,RUNNING,MULTICAST> metric 0 mtu 1500
	description: uplink
	ether 02:00:00:00:00:0a
	inet 192.0.2.1 netmask 0xffffff00 broadcast 192.0.2.255
	inet 169.254.0.2 netmask 0xffff0000
	inet6 2001:db8::1 prefixlen 64 temporary pltime infty vltime 90
	inet6 fe80::a%eth0 prefixlen 64 tentative scopeid 0x2
eth0.100-guests: flags=2<BROADCAST> metric 0 mtu 1500
	ether 02:00:00:00:00:0a
	vlan: 100 vlanproto: 802.1q parent interface: eth0
br0: flags=0<> metric 0 mtu 1500
	ether 02:00:00:00:00:0a
sit0: flags=80<NOARP> metric 0 mtu 1480
	lladdr c0.0.2.1
`)
	expect(t, linuxHost(), "ifconfig -ld ether", "eth0.100-guests br0\n")
	expect(t, linuxHost(), "ifconfig -u br0", "")
}

func TestIfconfigMediaOfARealCard(t *testing.T) {
	auto := core.Medium{Type: "Ethernet", Subtype: "autoselect"}
	fast := core.Medium{Type: "Ethernet", Subtype: "1000baseT", Options: []string{"full-duplex", "master"}, Instance: 1}
	host := &core.Snapshot{Links: []core.Link{
		{Index: 1, Name: "em0", Details: &core.LinkDetails{Media: &core.LinkMedia{
			Selected: fast, Active: &auto, Supported: []core.Medium{auto, fast}, Carrier: core.Some(false), DownReason: "no module",
		}}},
		{Index: 2, Name: "usbus0", Flags: core.LinkUnconfigurable},
	}}
	expect(t, host, "ifconfig -m", `
em0: flags=0<> metric 0 mtu 0
	media: Ethernet 1000baseT <full-duplex,master> instance 1 (autoselect)
	status: no carrier (no module)
	supported media:
		media autoselect
		media 1000baseT mediaopt full-duplex,master instance 1
`)
}

func TestIfconfigReportsWhatItLeavesOut(t *testing.T) {
	host := linuxHost()
	driver := core.Settings{{Name: "driver", Text: "x"}}
	host.Links[0].Details = &core.LinkDetails{Device: driver, Omitted: "wireless settings"}
	host.Links[1].Details = &core.LinkDetails{Device: driver}
	host.Addresses[0].VirtualHost = 7
	got := runOn(host, false, "ifconfig")
	if want := []string{"lo: wireless settings", "eth0: CARP state"}; !slices.Equal(got.omitted, want) || !strings.Contains(got.stdout, "sit0") {
		t.Errorf("omitted %q from:\n%s", got.omitted, got.stdout)
	}
}

func TestNetstatOnLinuxData(t *testing.T) {
	expect(t, linuxHost(), "netstat -rnW", `
Routing tables (fib: 254)

Internet:
Destination        Gateway            Flags   Nhop#    Mtu      Netif Expire
default            192.0.2.254        UGS         0              eth0
0.0.0.0/1          link#3             U           0   1400 eth0.100-guests
198.51.100.0/25    link#0             UB          0               ---
203.0.113.0/25     192.0.2.8          UG          0              eth0
203.0.113.0/25     192.0.2.9          UGS         0              eth0

Internet6:
Destination                       Gateway                       Flags   Nhop#    Mtu    Netif Expire
default                           fe80::9%eth0                  UG          0            eth0   1799
`)
	expect(t, linuxHost(), "netstat -nI eth0", `
Name    Mtu Network       Address              Ipkts Ierrs Idrop    Opkts Oerrs  Coll
eth0   1500 <Link#2>      02:00:00:00:00:0a 123456789012     1     2        7     3     4
eth0      - 192.0.2.0/24  192.0.2.1                -     -     -        -     -     -
eth0      - 2001:db8::/64 2001:db8::1              -     -     -        -     -     -
eth0      - fe80::%eth0/6 fe80::a%eth0             -     -     -        -     -     -
eth0      - 169.254.0.0/1 169.254.0.2              -     -     -        -     -     -
`)
}

func TestANetmaskWithGaps(t *testing.T) {
	host := &core.Snapshot{
		Links:     []core.Link{{Index: 1, Name: "em0", Flags: core.LinkUp}},
		Addresses: []core.Address{{LinkIndex: 1, Prefix: netip.MustParsePrefix("10.1.1.1/8"), Netmask: netip.MustParseAddr("255.0.255.0")}},
	}
	for line, want := range map[string]string{"ifconfig": "\tinet 10.1.1.1 netmask 0xff00ff00\n", "netstat -in4": " 10.0.1.0&0xff 10.1.1.1 "} {
		if got := runOn(host, false, strings.Fields(line)...).stdout; !strings.Contains(got, want) {
			t.Errorf("%s: no %q in:\n%s", line, want, got)
		}
	}
}

func TestNames(t *testing.T) {
	for line, want := range map[string]string{
		"netstat -r":          "default            a-router-with-a-lo UGS        eth0\n",
		"netstat -rW":         "default            a-router-with-a-long-name.test UGS      0 ",
		"netstat -r6":         "default            fe80::9%eth0       UG ",
		"netstat -i6":         " 2001:db8::/64 self.test ",
		"route get 200.0.0.1": "destination: default\n       mask: default\n    gateway: a-router-with-a-long-name.test\n",

		"route -n get a-router-with-a-long-name.test": "   route to: 192.0.2.254\n",
	} {
		if got := runOn(linuxHost(), false, strings.Fields(line)...); got.err != nil || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: error %v, and no %q in:\n%s", line, got.err, want, got.stdout)
		}
	}
}

func TestNetworkNames(t *testing.T) {
	got := parseNetworks(slices.All([]string{"# a 10", "net\t127 # c", "again 127", "half 10.0.0.128", "bad 1.x", "alone"}))
	if want := map[uint32]string{127: "net", 0x0a000080: "half"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRouteGetFindsADefaultRouteUnderALongerOne(t *testing.T) {
	expect(t, linuxHost(), "route -n get default", `
   route to: 0.0.0.0
destination: 0.0.0.0
       mask: 0.0.0.0
    gateway: 192.0.2.254
        fib: 254
  interface: eth0
      flags: <UP,GATEWAY,DONE,STATIC>
 recvpipe  sendpipe  ssthresh  rtt,msec    mtu        weight    expire
       0         0         0         0         0         0         0 `+"\n")
}

func TestWhatIsLeftToTheSystemsTool(t *testing.T) {
	for line, word := range map[string]string{
		"ifconfig eth0 up": "up", "ifconfig vlan9 create": "create", "ifconfig eth0 inet 192.0.2.2/24": "192.0.2.2/24",
		"ifconfig -C": "-C", "ifconfig -ak": "-k", "ifconfig --a": "--a", "ifconfig -a af_vlan": "af_vlan",
		"ifconfig -f addr:fqdn": "addr:fqdn", "ifconfig -f": "-f", "ifconfig eth0 -arp": "-arp",
		"netstat -rn --libxo html": "--libxo html", "netstat -rs": "-s", "netstat -ia": "-a", "netstat -i 5": "5",
		"netstat -r -f unix": "unix", "netstat -r -F 010": "010", "netstat -n": "netstat without -r or -i",
		"route add default 192.0.2.1": "add", "route -v get default": "-v", "route get 10.1": "10.1",
		"route get -fib all default": "-fib", "route get 10.0.0.0 -netmask 255.0.0.0": "-netmask",
	} {
		got := runOn(linuxHost(), false, strings.Fields(line)...)
		if refusal, ok := errors.AsType[*cli.NotNativeError](got.err); !ok || refusal.Word != word || got.stdout != "" {
			t.Errorf("%s: error %v, output %q", line, got.err, got.stdout)
		}
	}
}

func hostileHost() *core.Snapshot {
	const bad = "\x1b[2J\u202e"
	host := linuxHost()
	host.Links[1].Name, host.Links[1].Alias = bad, bad
	medium := core.Medium{Type: bad, Subtype: bad, Options: []string{bad}}
	var settings core.Settings
	for name := range strings.FieldsSeq(`local remote lagg_protocol hash max_addresses bridge_mac root_mac stp_protocol stp_role
		stp_state max_updates sync_link sync_peer local_port border_relay ipv4_network protocol id`) {
		settings = append(settings, core.Setting{Name: name, Text: bad})
	}
	host.Links[2].Details = &core.LinkDetails{
		Kind: settings, Groups: []string{bad}, Status: "\t" + bad + "\n", Members: []core.LinkMember{{Name: bad, Settings: settings}},
		Media:        &core.LinkMedia{Selected: medium, Active: &medium, Supported: []core.Medium{medium}, Carrier: core.Some(false), DownReason: bad},
		VirtualHosts: []core.VirtualHost{{State: bad}},
	}
	return host
}

func TestNamesAreEscapedOnlyOnATerminal(t *testing.T) {
	for _, line := range []string{"ifconfig -mv", "ifconfig -l", "netstat -rn", "netstat -rW", "netstat -in", "route -n get -6 default"} {
		argv := strings.Fields(line)
		if shown := runOn(hostileHost(), true, argv...).stdout; strings.ContainsAny(shown, "\x1b\u202e") || !strings.Contains(shown, `\x1b`) {
			t.Errorf("%s on a terminal: %q", line, shown)
		}
		if piped := runOn(hostileHost(), false, argv...).stdout; !strings.Contains(piped, "\x1b[2J") {
			t.Errorf("%s in a pipe: %q", line, piped)
		}
	}
}

func TestLACPPeersAreEscapedButKeepTheirLayout(t *testing.T) {
	host := &core.Snapshot{Links: []core.Link{{Index: 1, Name: "lagg0", Details: &core.LinkDetails{
		Kind: core.Settings{{Name: "lagg_protocol", Text: "lacp"}, {Name: "actor_mac", Text: "\x1b"}},
	}}}}
	if shown := runOn(host, true, "ifconfig", "-v").stdout; !strings.Contains(shown, "\tlag id: [(0000,\\x1b,0000,0000,0000),\n\t\t (") {
		t.Errorf("on a terminal: %q", shown)
	}
}

func TestAddressLinesAgainstPrintf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		addr := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.ByteRange(1, 255), 4, 4).Draw(t, "addr")))
		prefix := netip.PrefixFrom(addr, rapid.IntRange(1, 32).Draw(t, "length"))
		name := rapid.StringMatching(`[a-z]{1,15}`).Draw(t, "name")
		packets := rapid.Uint64().Draw(t, "packets")
		host := &core.Snapshot{
			Links:     []core.Link{{Index: 1, Name: name, Flags: core.LinkUp}},
			Addresses: []core.Address{{LinkIndex: 1, Prefix: prefix, Stats: &core.LinkStats{RxPackets: packets}}},
		}
		for line, want := range map[string]string{
			"ifconfig": fmt.Sprintf("\tinet %s netmask 0x%s\n", addr, net.CIDRMask(prefix.Bits(), 32)),
			"netstat -in4": fmt.Sprintf("%-5s%6s %-13.13s %-17s %8d %5s %5s %8d %5s %5s\n",
				name, "-", prefix.Masked(), addr, packets, "-", "-", 0, "-", "-"),
		} {
			if _, got, _ := strings.Cut(runOn(host, false, strings.Fields(line)...).stdout, "\n"); got != want {
				t.Fatalf("%s:\nwant %q\n got %q", line, want, got)
			}
		}
	})
}

func TestRowsAllocateNothing(t *testing.T) {
	allocations := func(routes int) float64 {
		host := linuxHost()
		host.Routes = slices.Repeat(host.Routes[:1], routes)
		return testing.AllocsPerRun(3, func() { runOn(host, false, "netstat", "-rnW") })
	}
	if few, many := allocations(100), allocations(5000); many > few+100 {
		t.Errorf("%v allocations for 100 routes, and %v for 5,000", few, many)
	}
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		"-m -v", "-f inet:cidr,ether:dash -L eth0 inet6", "-lu ether", "-rnW -F 254 -f inet", "-inbd -I eth0", "-r",
		"-n get default", "-6 get -net fe80::1%eth0/64 -fib 254", "get -host self.test", "get /", "-- -",
	} {
		f.Add(seed)
	}
	host := hostileHost()
	f.Fuzz(func(t *testing.T, line string) {
		for _, tool := range []string{"ifconfig", "netstat", "route"} {
			got := runOn(host, true, append([]string{tool}, strings.Split(line, " ")...)...)
			_, refused := errors.AsType[*cli.NotNativeError](got.err)
			_, exited := errors.AsType[*cli.ExitError](got.err)
			if got.err != nil && (got.stdout != "" || !refused && !exited) || strings.Contains(got.stdout, "\x1b") {
				t.Errorf("%s: error %v, output %q", tool, got.err, got.stdout)
			}
		}
	})
}

func FuzzNetworks(f *testing.F) {
	f.Add("your-net\t127\t# comment\nsubnet 0x7f.0.1 alias")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range parseNetworks(slices.All(strings.Split(text, "\n"))) {
			if name == "" || strings.ContainsAny(name, "# \t") {
				t.Errorf("a network is named %q", name)
			}
		}
	})
}
