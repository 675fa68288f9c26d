package live

import (
	"strings"
	"testing"
)

// nativePrelude gives a script the link e0 with 192.0.2.2/24, whose other end is
// o0 in the namespace "other".
const nativePrelude = `
await() { for _ in $(seq 400); do eval "$1" && return; sleep 0.05; done; echo "never: $1" >&2; exit 1; }
status() { "$@" >./out 2>&1 && echo 0 || echo $?; }
send() { bash -c "echo x >/dev/udp/$1/9" 2>/dev/null || true; }
ip link set lo up; ip netns add other
ip link add e0 up type veth peer name o0 netns other; ip -n other link set o0 up
ip address add 192.0.2.2/24 dev e0; await 'ip link show e0 | grep -q "state UP"'
unplug() { ip -n other link set o0 down; await 'ip link show e0 | grep -q DOWN'; }
both() { ifkit snapshot ./s; ifkit "$@" || true; ifkit --from ./s "$@" || true; }
`

// nativeScript runs a script after the prelude, in a directory of its own.
func nativeScript(t *testing.T, h *host, script string) result {
	t.Helper()
	return nativeAlone(t, h.env("DIR="+t.TempDir()), `cd "$DIR"`+nativePrelude+script)
}

type nativeCase struct{ name, script, want string }

func runNativeCases(t *testing.T, cases []nativeCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			h := newHost(t)
			h.sh(t, quietHost)
			r := nativeScript(t, h, c.script)
			if got := strings.Join(strings.Fields(r.stdout), " "); got != c.want {
				t.Errorf("\n got %s\nwant %s\n%s", got, c.want, r.stderr)
			}
		})
	}
}

func TestCheckGoesByTheWayThatTrafficTakes(t *testing.T) {
	const verdicts = "; both check | grep -o '^[A-Z]*: [0-9]* problem'"
	const ok, warning, critical = "OK: 0 problem OK: 0 problem", "WARNING: 1 problem WARNING: 1 problem", "CRITICAL: 1 problem CRITICAL: 1 problem"
	const second = `ip link add e1 up type veth peer name o1; ip link set o1 up; ip address add 198.51.100.2/24 dev e1
await 'ip link show e1 | grep -q "state UP"'; ip route add default via 198.51.100.1 metric 50; `
	runNativeCases(t, []nativeCase{
		{"a dead gateway under traffic", `ip route add default via 192.0.2.1; while :; do send 192.0.2.1; sleep 0.05; done &
await 'ip neigh | grep -q INCOMPLETE'; status ifkit check`, "2"},
		{"a slow gateway", `ip route add default via 192.0.2.1; echo 30 >/proc/sys/net/ipv4/neigh/e0/mcast_solicit; send 192.0.2.1
ifkit snapshot ./s; (sleep 1; ip -n other address add 192.0.2.1/24 dev o0) & status ifkit check; status ifkit --from ./s check`, "0 1"},
		{"a failover", `ip -n other address add 192.0.2.100/24 dev o0; send 192.0.2.100; await 'ip neigh | grep -q REACHABLE'
ip -n other address flush dev o0; ip address add 192.0.2.100/24 dev e0` + verdicts, warning},
		{"an idle link", second + "unplug" + verdicts, ok},
		{"a default without a gateway", "ip route add default dev e0; unplug" + verdicts, critical},
		{"a dead spare", second + "ip route add default via 192.0.2.1 metric 99; unplug" + verdicts, warning},
		{"a dead first choice", second + "ip route add default via 192.0.2.1 metric 9; unplug" + verdicts, critical},
		{"one that the kernel avoids", second + `echo 1 >/proc/sys/net/ipv4/conf/all/ignore_routes_with_linkdown
ip route add default via 192.0.2.1 metric 9; unplug` + verdicts, warning},
		{"behind a next-hop object", `ip nexthop add id 1 via 192.0.2.1 dev e0; ip route add default nhid 1; echo 0 >/proc/sys/net/ipv4/nexthop_compat_mode
ip neigh add 192.0.2.1 dev e0 nud failed` + verdicts, critical},
		{"in a table for a source", second + "ip route add default via 192.0.2.1 table 7; ip rule add from 192.0.2.2 lookup 7; unplug" + verdicts, critical},
		{"in a table for forwarded traffic", second + `echo 1 >/proc/sys/net/ipv4/ip_forward; ip route add default via 192.0.2.1 table 7
ip rule add iif e1 lookup 7; unplug` + verdicts, critical},
		{"in a table without a rule", second + "ip route add default via 192.0.2.1 table 7; unplug" + verdicts, warning},
		{"IPv6 from one source", `ip address add 2001:db8:1::2/64 dev e0; ip route add default from 2001:db8:1::/64 via fe80::1 dev e0; unplug` + verdicts, critical},
		{"a trunk", `for n in $(seq 20); do ip link add m$n link e0 up type macvlan; ip address add 10.0.$n.2/24 dev m$n; ip route add 10.$n.0.0/16 via 10.0.$n.1; done
unplug; await '! ip link | grep -q "state UP"'` + verdicts, critical},
		{"a lost network", "ip route del 192.0.2.0/24" + verdicts, critical},
		{"a lost rule", "ip route add default via 192.0.2.1; ip rule add pref 100 lookup 52; ip rule del pref 32766" + verdicts, critical},
		{"a lost local rule", "ip rule add pref 100 lookup 52; ip rule del pref 0" + verdicts, critical},
		{"a VPN", second + `ip route add default dev e0 table 7; ip rule add not fwmark 7 lookup 7; ip rule add lookup main suppress_prefixlength 0` + verdicts, ok},
		{"every namespace", `ip -n other address add 192.0.2.1/24 dev o0; ip -n other route flush dev o0
ifkit check --all-netns | grep -o '^critical: in other: the network of 192.0.2.1/24'`, "critical: in other: the network of 192.0.2.1/24"},
	})
}

func TestFindAndTheSummaryGoByTheKernelsAnswer(t *testing.T) {
	runNativeCases(t, []nativeCase{
		{"a policy table", "ip route add default via 192.0.2.1 table 201; ip rule add lookup 201; both | grep ^Default | uniq -c",
			"2 Default via 192.0.2.1 on e0 (route 0.0.0.0/0, table 201)"},
		{"a VPN's halves", "ip route add default via 192.0.2.1; ip route add 0.0.0.0/1 dev e0; ip route add 128.0.0.0/1 dev e0; both | grep ^Default | uniq -c",
			"2 Default on e0 (route 128.0.0.0/1, table 254)"},
		{"a local prefix", `ip route add local 198.51.100.0/24 dev lo; ip route add 198.51.100.0/25 via 192.0.2.1
{ both find 198.51.100.5; both find 198.51.100.200; } | grep -o 'table [0-9]*'`, "table 254 table 254 table 255 table 255"},
		{"a source prefix", `ip address add 2001:db8:1::2/64 dev e0; ip route add default from 2001:db8:1::/64 via fe80::1 dev e0
both find 2001:db8:ffff::1 | grep -c 'via fe80::1.*from 2001:db8:1::2'`, "2"},
		{"a reject route", "ip route add unreachable 203.0.113.0/24; ifkit snapshot ./s; status ifkit find 203.0.113.1; status ifkit --from ./s find 203.0.113.1", "1 1"},
		{"a learned MAC", `ip link add br0 up type bridge; ip link set e0 master br0; ip -n other link set o0 address 02:00:00:00:00:77
ip -n other address add 192.0.2.1/24 dev o0; await 'ip -n other neigh replace 192.0.2.9 dev o0 use; bridge fdb | grep -q 00:77'
both find 0200.0000.0077 | grep -c '00:77  *e0  *br0.*learned'`, "2"},
		{"names from iproute2's files", `mkdir ./etc; echo '201 uplink' >./etc/rt_tables; echo '77 mine' >./etc/rt_protos; mount --bind ./etc /etc/iproute2
ip route add 10.0.0.0/8 dev e0 table 201 proto 77; ifkit routes --table uplink --protocol mine -H -o destination`, "10.0.0.0/8"},
	})
}

func TestNativeCommandsKnowVRFsInVM(t *testing.T) {
	needLinkType(t, "vrf")
	const red = `ip link add red up type vrf table 10; ip link set e0 master red; await 'ip link show e0 | grep -q "state UP"'
ip route add default via 192.0.2.1 vrf red; ifkit snapshot ./s
`
	runNativeCases(t, []nativeCase{{"red", red + `for from in "" "--from ./s"; do
ifkit $from find 192.0.2.2 | grep -o 'local.*table 10)'; ifkit $from find 203.0.113.1 --vrf red | grep -o 'via 192.0.2.1'; status ifkit $from check; done
ifkit routes --vrf red -4 -H -o gateway | head -1; unplug; both check | grep -o ^CRITICAL`,
		strings.Repeat("local on e0 (route 192.0.2.2/32, table 10) via 192.0.2.1 0 ", 2) + "192.0.2.1 CRITICAL CRITICAL"}})
}

func TestListingsMissNoRowWhileTheHostChanges(t *testing.T) {
	runNativeCases(t, []nativeCase{{"neighbours", `lines() { for n in $(seq $2); do echo "neigh $1 10.$3.$((n/250)).$((n%250+1)) lladdr 02:00:00:00:00:01 dev e0"; done; }
lines add 2000 1 | ip -batch -; { lines add 500 2; lines del 500 2; } >./churn
while :; do ip -batch ./churn; done &
for _ in $(seq 10); do
	ifkit neighbors --prefix 10.1.0.0/16 -H -o address >./rows 2>./warning
	[ -s ./warning ] || [ "$(wc -l <./rows) $(sort -u ./rows | wc -l)" = "2000 2000" ] || echo wrong
done; echo done`, "done"}})
}

func TestAllNamespacesOfAContainerHost(t *testing.T) {
	const many = `for n in $(seq $count); do echo "netns add n$n"; echo "link add v$n type veth peer name eth0 netns n$n"; done | ip -batch -
ulimit -n 64; ifkit links --all-netns eth0 -H -o parent | grep -c ^v; ifkit find eth0 --all-netns | grep -c ' v[0-9]'`
	runNativeCases(t, []nativeCase{
		{"few descriptors for 20", "count=20; " + many, "20 20"},
		{"as few for 80", "count=80; " + many, "80 80"},
		{"a mounted one and a process", `touch "$PWD/only mounted"; unshare --net="$PWD/only mounted" true
unshare --net sleep 600 & await "[ \$(cat /proc/$!/comm) = sleep ]"
ifkit links lo --all-netns -H -o netns,process --csv | sed "s/pid:[0-9]*/pid/; s|$PWD|DIR|"; ifkit --netns "$PWD/only mounted" links -H -o name
ifkit metrics --all-netns | grep -c 'netns_info{.*process="sleep"'; ifkit top --all-netns -c1 -i1ms --jsonl lo | grep -c '"netns"'`,
			"self,sh other, pid,sleep DIR/only mounted, lo 1 4"},
		{"some that come and go", `while :; do ip netns add brief; ip netns del brief; unshare --net true; done &
for _ in $(seq 40); do status ifkit links --all-netns; done | uniq`, "0"},
	})
}
