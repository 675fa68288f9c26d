package live

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// bsdnetSetup makes a host with every sort of line that the tools print, and
// with no timer that would change one.
const bsdnetSetup = `
sysctl net.inet6.ip6.dad_count=0 net.inet.carp.allow=0 net.fibs=4
for n in 0 1 2 3 4 5; do ifconfig epair90$n create; done
ifconfig epair900a name wan0
ifconfig wan0 ether 02:00:00:00:01:01 description 'the "uplink"' group outside metric 7 up
ifconfig wan0 inet 192.0.2.1/24
ifconfig wan0 inet6 -ifdisabled accept_rtadv defaultif
ifconfig wan0 inet6 2001:db8:1::1/64 prefer_source
ifconfig wan0 inet6 2001:db8:1::2/64 anycast
ifconfig wan0 inet6 2001:db8:1::3/64 deprecated
ifconfig wan0 inet6 2001:db8:1111:2222:3333:4444:5555:6666/112 autoconf
ifconfig wan0 inet 192.0.2.2/32 alias
ifconfig wan0 inet 192.0.2.7/32 vhid 7 advskew 100 pass secret alias
ifconfig wan0 vhid 8 advbase 3
ifconfig wan0 inet6 vhid 9 pass secret 2001:db8:1::9:9/64 alias
ifconfig wan0.1000 create name wan0.1000-guest
ifconfig wan0.1000-guest inet 10.0.10.1/24
ifconfig epair900b pcp 5 fib 1 staticarp promisc link1 -arp up
ifconfig epair900b description "$(jot -s '' -b 0123456789 90)"
for n in $(jot 20); do ifconfig epair900b group g${n}x; done
ifconfig wan0.7 create inet 10.0.7.1/24 mtu 1400 vlanpcp 3
ifconfig vlan901 create vlan 300 vlandev wan0 vlanproto 802.1ad
ifconfig vlan902 create
ifconfig bridge900 create addm epair901a stp epair901a addm epair901b private epair901b sticky epair901b span epair902a
ifconfig bridge900 ifmaxaddr epair901b 9 priority 4096 maxaddr 100
ifconfig bridge900 inet 172.16.0.1/16
ifconfig bridge900 down
ifconfig bridge901 create name a-very-long-nam
ifconfig lagg900 create laggproto lacp laggport epair903a laggport epair904a lagghash l2,l4
ifconfig lagg901 create laggproto roundrobin laggport epair905a up
ifconfig lagg901 name trunk -group lagg
ifconfig lagg902 create
ifconfig gif900 create tunnel 192.0.2.1 192.0.2.200 tunnelfib 2 ignore_source
ifconfig gif900 inet 10.8.0.1 10.8.0.2 netmask 255.255.255.252
ifconfig gif900 inet6 2001:db8:8::1 2001:db8:8::2 prefixlen 128
ifconfig gif901 create inet6 tunnel 2001:db8:1::1 2001:db8:9::1
ifconfig gif902 create inet6 tunnel fe80::ff:fe00:101%wan0 fe80::9%wan0
ifconfig gre900 create tunnel 192.0.2.1 192.0.2.201 grekey 42 enable_csum
ifconfig gre901 create udpencap udpport 50000
ifconfig tun create name vpn0
ifconfig vpn0 inet 10.9.0.1 10.9.0.2
ifconfig tap create name guest0
ifconfig guest0 inet 0.1.2.3/4
ifconfig edsc900 create
ifconfig disc900 create
ifconfig lo900 create inet 10.255.0.1/32
route add default 192.0.2.254
route add 0.0.0.0/1 192.0.2.253
route add 10.20.0.0/16 192.0.2.9
route add 10.20.0.0/16 192.0.2.10 -weight 3
route add -host 10.30.0.5 192.0.2.10 -mtu 1280 -proto1 -proto2
route add 10.40.0.0/16 -iface wan0.7 -nostatic
route add 10.66.0.0/16 127.0.0.1 -blackhole
route add 10.67.0.0/16 127.0.0.1 -reject
route add 10.68.0.0/16 -inet6 fe80::99%wan0
route add 10.70.0.0/16 -iface lo0 -fib 2
route -6 add default fe80::99%wan0
route -6 add fe80::/10 ::1 -reject
route -6 add ff02::/16 ::1 -reject
route -6 add ::ffff:0.0.0.0/96 ::1 -reject
route -6 add 2001:db8:aaaa:bbbb:cccc:dddd:eeee:0/112 2001:db8:1111:2222:3333:4444:5555:1
route -6 add 2001:db8:aaaa:bbbb:cccc:dddd:eeee:1 2001:db8:1::9
`

func bsdnetHost(t *testing.T) *host {
	t.Helper()
	h := bsdHost(t)
	h.sh(t, bsdnetSetup)
	return h
}

// bsdnetSame compares each command line whole, as root and as nobody.
func bsdnetSame(t *testing.T, h *host, lines ...string) {
	t.Helper()
	for _, line := range lines {
		h.sameWithStderr(t, strings.Fields(line)...)
		h.asUser().sameWithStderr(t, strings.Fields(line)...)
	}
}

func TestBSDIfconfigListings(t *testing.T) {
	h := bsdnetHost(t)
	if got := h.ifkit(t, "ifconfig", "gre900").stdout; !strings.Contains(got, "\tgrekey: 0x2a (42)\n") {
		t.Errorf("got no key in:\n%s", got)
	}
	if netlinked() { // that tool asks for these without naming the link, and shows none
		h.sh(t, "ifconfig gre900 grekey 0 -enable_csum", "ifconfig gre901 -udpencap")
	}
	bsdnetSame(t, h, "ifconfig", "ifconfig -a", "ifconfig -m -v", "ifconfig -u", "ifconfig -d", "ifconfig -aLn",
		"ifconfig -a inet", "ifconfig -amv inet6", "ifconfig -a ether", "ifconfig -au link",
		"ifconfig -l", "ifconfig -lu", "ifconfig -l -d", "ifconfig -l ether", "ifconfig -l inet",
		"ifconfig -lu inet6", "ifconfig -l lladdr", "ifconfig wan0 inet", "ifconfig -u lagg902", "ifconfig -d wan0",
		"ifconfig -f inet:cidr,inet6:cidr,ether:dash", "ifconfig -f inet:dotted wan0",
		"ifconfig -g vlan", "ifconfig -g g7x", "ifconfig -g nope", "ifconfig -g all", "ifconfig -a -g g*", "ifconfig -a -g epair -G g1?x", "ifconfig -G lo")
	if netlinked() {
		h.sh(t, "ifconfig wan0 vhid 7 peer 192.0.2.8", "ifconfig epair900b allmulti || true")
		bsdnetSame(t, h, "ifconfig -Lmv", "ifconfig -D", "ifconfig -f cidr,ether:dotted", "ifconfig -f default wan0", "ifconfig epair903a ether")
	}
	h.env("IFCONFIG_FORMAT=inet:cidr,ether:dash").sameWithStderr(t, "ifconfig", "-f", "ether:colon", "wan0")
	for name := range strings.FieldsSeq(h.sh(t, "ifconfig -l")) {
		h.sameWithStderr(t, "ifconfig", "-mv", name)
	}

	listing := h.real(t, "ifconfig", "-m", "-v").stdout
	for _, line := range []string{"\thwaddr ", "\tpcp 5", "\tcarp: ", "\tlag id: ", "\ttunnel inet6 ", "role ", "DEFAULTIF"} {
		if !strings.Contains(listing, line) {
			t.Errorf("the lab shows no %q, so that line went untested", line)
		}
	}
}

func TestBSDIfconfigErrors(t *testing.T) {
	h := bsdHost(t)
	bsdnetSame(t, h, "ifconfig nope0", "ifconfig nope0 inet", "ifconfig a-name-that-is-far-too-long", "ifconfig -l -a",
		"ifconfig -lm", "ifconfig -ud", "ifconfig -a lo0", "ifconfig -l inet inet6")
	h.sameWithStderr(t, "ifconfig", "")
}

func TestBSDByItsOwnNameIfkitKeepsItsWording(t *testing.T) {
	h := newHost(t)
	const first = "lo0: flags=8049<UP,LOOPBACK,RUNNING,MULTICAST> metric 0 mtu 16384\n"
	if got := h.ifkit(t, "ifconfig", "lo0"); !strings.HasPrefix(got.stdout, first) {
		t.Errorf("got %+v, want it to start with %q", got, first)
	}
	if got := h.ifkit(t, "route", "-n", "get", "default"); got.status != 255 {
		t.Errorf("got %+v, want status 255", got)
	}
	h.env("IFKIT_STYLE=host").sameWithStderr(t, "ifconfig", "lo0")
}

func TestBSDIfconfigHandsOverWhatItLacks(t *testing.T) {
	h := newHost(t).handingOver()
	for _, line := range []string{"ifconfig -C", "ifconfig nope0", "ifconfig -n nope0", "ifconfig -z", "netstat -rn -F 99 --libxo json"} {
		h.sameWithStderr(t, strings.Fields(line)...)
	}
}

func TestBSDIfconfigStatusText(t *testing.T) {
	h := bsdHost(t)
	tap := strings.TrimSpace(h.sh(t, "ifconfig tap create"))
	// The shell holds the device open while both tools run.
	script := fmt.Sprintf("exec 3</dev/%[1]s; /sbin/ifconfig -m %[1]s; echo ==; %[2]s/ifconfig -m %[1]s", tap, binDir)
	want, got, _ := strings.Cut(h.sh(t, script), "==\n")
	if got != want || !strings.Contains(want, "Opened by PID") {
		t.Errorf("real:\n%sifkit:\n%s", want, got)
	}
}

func TestBSDIfconfigLifetimes(t *testing.T) {
	h := bsdHost(t)
	h.sh(t, "ifconfig lo0 inet6 2001:db8::1/64 pltime 5050 vltime 9050", "ifconfig lo0 inet6 2001:db8::2/64 pltime 7050")
	seconds := regexp.MustCompile(`(time \d\d)\d\d`)
	real := h.sameAfter(t, func(r result) result {
		r.stdout = seconds.ReplaceAllString(r.stdout, "${1}xx")
		return r
	}, "ifconfig", "-L", "lo0", "inet6")
	if !strings.Contains(real.stdout, " vltime ") {
		t.Errorf("no lifetimes in:\n%s", real.stdout)
	}
}

// Drivers that a small kernel lacks.
func TestBSDIfconfigOptionalDrivers(t *testing.T) {
	for kind, setup := range map[string][]string{
		"vxlan": {
			"ifconfig vxlan create",
			"ifconfig vxlan create vxlanid 42 vxlanlocal 192.0.2.1 vxlanremote 192.0.2.2 -vxlanlearn",
			"ifconfig vxlan create vxlanid 43 vxlanlocal 2001:db8::1 vxlangroup ff05::1 vxlandev lo0",
			"ifconfig vxlan create vxlanid 44",
		},
		"stf":   {"ifconfig stf create"},
		"me":    {"ifconfig me create tunnel 127.0.0.1 192.0.2.2"},
		"ipsec": {"ifconfig ipsec create reqid 100 tunnel 127.0.0.1 192.0.2.2"},
		"pflog": {"ifconfig pflog create"},
	} {
		t.Run(kind, func(t *testing.T) {
			h := bsdHost(t)
			if !slices.Contains(strings.Fields(h.sh(t, "ifconfig -C")), kind) {
				t.Skipf("this kernel cannot make interfaces of type %s in a jail", kind)
			}
			h.sh(t, setup...)
			for name := range strings.FieldsSeq(h.sh(t, "ifconfig -g "+kind)) {
				bsdnetSame(t, h, "ifconfig "+name, "ifconfig -m -v "+name)
			}
		})
	}
}

func TestBSDIfconfigPFSync(t *testing.T) {
	h := bsdHost(t)
	h.sh(t, "ifconfig epair900 create")
	if r := h.real(t, "ifconfig", "pfsync0"); r.status != 0 {
		t.Skipf("this kernel lacks pfsync: %s", r.stderr)
	}
	bsdnetSame(t, h, "ifconfig pfsync0")
	const unconfigured = "\tsyncpeer: 0.0.0.0 maxupd: 128 defer: off\n" // any change sets the default peer
	if got := h.real(t, filepath.Join(binDir, "ifkit"), "ifconfig", "pfsync0"); !strings.Contains(got.stdout, unconfigured) {
		t.Errorf("got %+v, want in it %q", got, unconfigured)
	}
	changes := []string{"maxupd 8", "syncpeer 192.0.2.2", "syncdev epair900a defer", "-syncpeer"}
	if netlinked() {
		changes = append(changes, "syncpeer 192.0.2.2", "syncpeer 2001:db8::2", "version 1301")
	}
	for _, change := range changes {
		h.sh(t, "ifconfig pfsync0 "+change)
		bsdnetSame(t, h, "ifconfig pfsync0")
	}
}

func TestBSDIfconfigManyInterfaces(t *testing.T) {
	h := bsdHost(t)
	h.grow(t, lab.VLANs, 300)
	h.sh(t, "ifconfig bridge900 create $(ifconfig -g vlan | head -100 | sed 's/^/addm /')")
	h.sameWithStderr(t, "ifconfig", "-m", "-v")
	h.sameWithStderr(t, "netstat", "-rnW")

	// The real tool stops at 102 members.
	h.sh(t, "ifconfig bridge900 $(ifconfig -g vlan | tail -50 | sed 's/^/addm /')")
	if members := strings.Count(h.ifkit(t, "ifconfig", "bridge900").stdout, "\tmember: "); members != 150 {
		t.Errorf("%d members are listed, not 150", members)
	}
}

func TestBSDIfconfigWhileInterfacesVanish(t *testing.T) {
	h := bsdHost(t)
	h.sh(t, `ifconfig epair900 create
		(while [ ! -e /tmp/stop.$$ ]; do
			for n in 1 2 3 4; do ifconfig epair900a.$n create inet6 2001:db8:$n::1/64; done
			for n in 1 2 3 4; do ifconfig epair900a.$n destroy; done
		done; rm /tmp/stop.$$) &
		status=0
		for n in $(jot 10); do `+binDir+`/ifconfig -m -v >/dev/null || status=1; done
		touch /tmp/stop.$$; wait; exit $status`)
}
