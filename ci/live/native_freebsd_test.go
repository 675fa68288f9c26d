package live

import (
	"fmt"
	"strings"
	"testing"
)

const (
	nativeOddities = `ifconfig $(ifconfig bridge create) addm lan10
v=$(ifconfig vlan create); ifconfig $v vlan 2 vlandev lan2; ifconfig $v inet 198.51.100.1/24; ifconfig $v name "$(printf 'a\377\033\\x41')"
ifconfig lan2 inet6 fe80::2/64 alias; ifconfig lan2 inet6 2001:db8::3/64 vltime 3600 pltime 1800 alias
arp -s 192.0.2.77 02:00:00:00:01:77 pub; arp -s 192.0.2.5 02:00:00:00:01:05 temp
route add 10.0.0.0/8 192.0.2.1; route add 10.0.0.0/8 192.0.2.5; route add 10.9.0.0/16 127.0.0.1 -blackhole`
	nativeChanges = `ifconfig lan10 mtu 1400; arp -S 192.0.2.1 02:00:00:00:01:02; arp -s 192.0.2.8 02:00:00:00:01:08`
	nativeFaults  = `ifconfig lan2 inet6 fe80::9/64 alias; sysctl net.inet6.ip6.dad_count=1; ifconfig lan10 inet6 fe80::9/64 -ifdisabled
sleep 3; arp -d 192.0.2.1; ping -n -c 1 -t 1 192.0.2.1 || true`
)

func nativeHost(t *testing.T) *host {
	t.Helper()
	h := newHost(t)
	h.sh(t, quietHost, `a=$(ifconfig epair create); ifconfig $a name lan2; ifconfig ${a%a}b name lan10`,
		`ifconfig lan2 ether 02:00:00:00:00:02 description "to rack" up; ifconfig lan10 ether 02:00:00:00:00:0a up`,
		"ifconfig lan2 inet 192.0.2.2/24; ifconfig lan2 inet6 2001:db8::2/64 -ifdisabled",
		"arp -s 192.0.2.1 02:00:00:00:01:01; ndp -s 2001:db8::1 02:00:00:00:01:01; route add default 192.0.2.1")
	return h
}

func TestNativeFIB(t *testing.T) {
	h := nativeHost(t)
	if strings.TrimSpace(h.sh(t, "sysctl -n net.fibs")) == "1" {
		h.sh(t, "sysctl net.fibs=2")
	}
	h.sh(t, "route add 172.16.0.0/12 -iface lan10 -fib 1")
	nativeExpect(t, h, map[string]string{
		"routes -H --prefix 172.16.0.0/12":                                   "",
		"--fib 1 routes -H -o table,destination,link --prefix 172.16.0.0/12": "1 172.16.0.0/12 lan10",
		"--fib 1 find 172.16.0.1":                                            "Route taken 172.16.0.1: on lan10 (route 172.16.0.0/12, table 1)",
	})
	if want, got := h.real(t, "setfib", "1", "netstat", "-rn"), h.env("IFKIT_STYLE=host").ifkit(t, "--fib", "1", "netstat", "-rn"); got != want {
		t.Error(difference(want, got))
	}
	if r := h.ifkit(t, "--fib", "9999", "routes"); r.status != 2 || !strings.Contains(r.stderr, "9999") {
		t.Errorf("a FIB that does not exist: %+v", r)
	}
}

func TestNativeJail(t *testing.T) {
	h := newHost(t)
	h.sh(t, "jail -c name=web vnet persist", "jexec web ifconfig lo0 inet 192.0.2.9/32")
	for _, jail := range []string{"web", strings.TrimSpace(h.sh(t, "jls -j web jid"))} {
		nativeExpect(t, h, map[string]string{fmt.Sprint("--jail ", jail, " addrs -4 -H -o link,prefix"): "lo0 192.0.2.9/32"})
	}
	if want, got := h.real(t, "jexec", "web", "ifconfig", "-a"), h.env("IFKIT_STYLE=host").ifkit(t, "--jail", "web", "ifconfig", "-a"); got != want {
		t.Error(difference(want, got))
	}
	for want, r := range map[string]result{
		`no jail "absent"`:         h.ifkit(t, "--jail", "absent", "links"),
		"not permitted":            h.asUser().ifkit(t, "--jail", "web", "links"),
		"redirect standard output": h.ifkit(t, "--jail", "web", "snapshot", "web.json"),
		"FreeBSD has --jail":       h.ifkit(t, "--netns", "web", "links"),
	} {
		if r.status != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("got %+v, want %q", r, want)
		}
	}
	// Left to the end of the suite, it would wait for every other jail to go.
	h.sh(t, "jail -r web")
}

func TestTopAndMetricsSeeRealTraffic(t *testing.T) {
	h := nativeHost(t)
	h.sh(t, "ping -n -q -c 3 -i 0.1 -t 1 192.0.2.1 || true")
	const outPackets = 7 // of netstat's columns
	sent := strings.Fields(strings.Split(h.sh(t, "netstat -n -I lan2 -f link"), "\n")[1])[outPackets]
	metrics := h.ifkit(t, "metrics")
	for _, want := range []string{
		`node_network_transmit_packets_total{device="lan2"} ` + sent,
		`node_network_mtu_bytes{device="lan10"} 1500`,
		`node_network_carrier{device="lan2"} 1`,
	} {
		if metrics.status != 0 || sent == "0" || !strings.Contains(metrics.stdout, want+"\n") {
			t.Errorf("got %+v, want %s", metrics, want)
		}
	}
	h.sh(t, "ping -n -q -i 0.05 -t 20 127.0.0.1 >/dev/null 2>&1 &")
	top := h.ifkit(t, "top", "--count", "1", "--interval", "2s", "--limit", "1")
	if _, busiest, _ := strings.Cut(top.stdout, "\n"); top.status != 0 || !strings.HasPrefix(busiest, "lo0 ") {
		t.Errorf("got %+v, want lo0 as the busiest link", top)
	}
}
