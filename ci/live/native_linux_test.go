package live

import (
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

const (
	nativeOddities = `ip link add br0 type bridge; ip link add "$(printf 'a\377\033\\x41')" master br0 type veth peer name 網卡
ip link property add dev lan2 altname uplink
ip address add 192.0.2.3/24 dev lan2 label lan2:1 valid_lft 3600 preferred_lft 1800
ip address add 203.0.113.1 peer 203.0.113.2 dev lan10; ip address add fe80::2/64 dev lan2
ip neigh add proxy 192.0.2.77 dev lan2; ip neigh add 192.0.2.5 lladdr 02:00:00:00:01:05 dev lan2 nud stale
ip route add 10.0.0.0/8 nexthop via 192.0.2.1 weight 2 nexthop via 192.0.2.5; ip route add blackhole 10.9.0.0/16
ip route add 172.16.0.0/12 via inet6 2001:db8::1 dev lan2 table 7 mtu 1400`
	nativeChanges = `ip link set lan10 mtu 1400
ip neigh replace 192.0.2.1 lladdr 02:00:00:00:01:02 dev lan2; ip neigh add 192.0.2.8 lladdr 02:00:00:00:01:08 dev lan2`
	nativeFaults = `ip address add fe80::9/64 dev lan2 nodad; echo 1 >/proc/sys/net/ipv6/conf/lan10/accept_dad; ip address add fe80::9/64 dev lan10
ip neigh del 192.0.2.1 dev lan2; ip neigh add 192.0.2.1 dev lan2 use`
)

func nativeHost(t *testing.T) *host {
	t.Helper()
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t, "link add lan2 address 02:00:00:00:00:02 type veth peer name lan10 address 02:00:00:00:00:0a",
		`link set lan2 up alias "to rack"`, "link set lan10 up", "address add 192.0.2.2/24 dev lan2", "address add 2001:db8::2/64 dev lan2",
		"neigh add 192.0.2.1 lladdr 02:00:00:00:01:01 dev lan2", "neigh add 2001:db8::1 lladdr 02:00:00:00:01:01 dev lan2",
		"route add default via 192.0.2.1")
	h.sh(t, `until [ "$(ip link | grep -c 'state UP')" = 2 ]; do sleep 0.05; done`)
	return h
}

// nativeAlone runs a script that sees only its own processes, and so only the test's namespaces.
func nativeAlone(t *testing.T, h *host, script string) result {
	t.Helper()
	return h.env("PATH="+systemPath+":"+binDir).real(t, "unshare", "--pid", "--fork", "--mount-proc", "sh", "-ec", script)
}

func TestNativeNamespaces(t *testing.T) {
	h := newHost(t)
	// The veths of a, b, c and d all have one index, so only the kernel can say which are pairs.
	h.sh(t, "for n in a b c d; do ip netns add $n; done; touch /run/netns/unmounted",
		"ip -n a link add name ad index 7 type veth peer name da index 8 netns d", "ip -n b link add bc index 7 type veth peer name cb index 8 netns c",
		"ip link add v0 type veth peer name eth0 netns a", "ip link add link v0 name mv netns b type macvlan", "ip -n a address add 192.0.2.9/24 dev eth0")
	const held = `unshare --net sleep 600 & pid=$!
until [ "$(readlink /proc/$pid/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.01; done
ip link add v1 type veth peer name box netns $pid
`
	const columns = " -H -o netns,name,parent,parent_netns --csv"
	for script, want := range map[string]string{
		"ifkit links --all-netns --kind veth,macvlan" + columns:                                        "self,v0,eth0,a self,v1,box,pid:2 a,ad,da,d a,eth0,v0,self b,bc,cb,c b,mv,v0,self c,cb,bc,b d,da,ad,a pid:2,box,v1,self",
		"ifkit --all-netns links da" + columns:                                                         "d,da,ad,a",
		"ifkit links 'v?'" + columns:                                                                   ",v0,eth0,a ,v1,box,pid:2",
		"ifkit --netns a links --kind veth" + columns:                                                  ",ad,da,d ,eth0,v0,self",
		"for n in $pid pid:$pid /proc/$pid/ns/net; do ifkit --netns $n links box" + columns + "; done": ",box,v1,self ,box,v1,self ,box,v1,self",
		"ifkit --netns a ip -o -4 address show eth0 | grep -o 192.0.2.9":                               "192.0.2.9",
		"ifkit find 192.0.2.9 --all-netns | grep -c '^  a  *eth0'":                                     "2",
		"ifkit --netns absent links 2>&1 || echo $?":                                                   `ifkit links: no network namespace "absent" in /var/run/netns 2`,
	} {
		r := nativeAlone(t, h, held+script+"\nip link del v1")
		if got := strings.Join(strings.Fields(r.stdout), " "); got != want || r.status != 0 {
			t.Errorf("%s:\n got %s\nwant %s\n%s", script, got, want, r.stderr)
		}
	}

	r := nativeAlone(t, h, "setpriv --reuid 65534 --regid 65534 --clear-groups ifkit links --all-netns"+columns)
	if r.status != 2 || !strings.Contains(r.stdout, "self,v0,") || !strings.Contains(r.stderr, "4 of 5 namespaces are not shown") {
		t.Errorf("without root: %+v", r)
	}
}

func TestNativeCheckFindsAnAddressOnTwoLinks(t *testing.T) {
	h := nativeHost(t)
	h.batch(t, "address add 192.0.2.2/24 dev lan10")
	if r := h.ifkit(t, "check"); r.status != 1 || !strings.Contains(r.stdout, "192.0.2.2 is on both") {
		t.Errorf("got %+v", r)
	}
}

func TestOddNamesSurviveJQ(t *testing.T) {
	h := nativeHost(t)
	if lab.ThrowawayVM() {
		t.Skip("the guest has no jq")
	}
	h.sh(t, nativeOddities)
	edited := h.real(t, "jq", "--sort-keys", "--ascii-output", ".", nativeSnapshot(t, h)).stdout
	if got, want := h.stdin(edited).ifkit(t, "--from", "-", "ip", "-br", "link"), h.real(t, "ip", "-br", "link"); got != want {
		t.Error(difference(want, got))
	}
}
