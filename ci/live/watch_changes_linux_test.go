package live

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// reversibleChange is a change to the host of everyChangeHost, and the way back.
type reversibleChange struct {
	do, undo string
	// want has the differences that do makes, as summarizeEvents spells them. One that
	// ends in * may come any number of times.
	want []string
	// undoAtOnce is for a change that would alter what another does.
	undoAtOnce bool
	// silent is for one that the kernel does not announce, so that only polling finds it.
	silent bool
}

// everyChangeHost follows watchPairs. Each change has links or rows of its own.
const everyChangeHost = `echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6
ip -batch - <<END
link add xbr address 02:00:00:00:01:00 up type bridge mcast_snooping 0
link add xp up master xbr type veth peer name xpp
link set xpp up
link add xq address 02:00:00:00:02:00 up type veth peer name xqp
link set xqp up
link add xv up type vxlan id 7 dstport 4789
link add xd up type ifb
link add xe up type veth peer name xep
link set xep up
link add xf up type ifb
link add xg up type ifb
address add 10.3.0.1/32 dev xf
address add 10.4.0.1/32 dev xg
route add 10.30.0.0/16 dev xd
route add 10.31.0.0/16 dev xe
route add 10.32.0.0/16 dev xf
route add 10.33.0.0/16 via 10.0.0.2
route add 10.34.0.0/16 via 10.0.0.2
route add 10.35.0.0/16 via 10.0.0.2
route append 10.35.0.0/16 via 10.0.0.3
route add 10.38.0.0/16 dev xg
route add fd33::/64 via fd00::2
nexthop add id 1 via 10.0.0.2 dev xa
nexthop add id 2 via 10.0.0.3 dev xa
nexthop add id 3 via 10.0.1.2 dev xb
nexthop add id 4 group 2/3
nexthop add id 5 via fd00::2 dev xa
nexthop add id 6 via 10.0.0.6 dev xa
route add 10.36.0.0/16 nhid 1
route add 10.37.0.0/16 nhid 4
route add fd36::/64 nhid 5
route add 10.39.0.0/16 nhid 6
neigh add 10.0.0.20 dev xa lladdr 02:00:00:00:00:20
rule add pref 500 table 1
rule add pref 500 table 2
rule add pref 600 iif xlate table 3
END
bridge fdb add 02:00:00:00:03:00 dev xv dst 10.0.0.2
bridge fdb add 02:00:00:00:03:01 dev xp master static`

// everyChange returns a change of each kind that the model holds, with random values.
func everyChange(random *rand.Rand) []reversibleChange {
	n := 30 + random.IntN(60)
	change := func(do, undo string, want ...string) reversibleChange {
		fill := strings.NewReplacer("NN", fmt.Sprint(n)).Replace
		return reversibleChange{do: fill(do), undo: fill(undo), want: want}
	}
	added := func(command string, want ...string) reversibleChange {
		return change(command, strings.NewReplacer(" add ", " del ", " append ", " del ", " prepend ", " del ").Replace(command), want...)
	}
	set := func(command, to, back string, want ...string) reversibleChange {
		return change(strings.Replace(command, "?", to, 1), strings.Replace(command, "?", back, 1), want...)
	}
	atOnce := func(c reversibleChange) reversibleChange {
		c.undoAtOnce = true
		return c
	}
	silent := func(c reversibleChange) reversibleChange {
		c.silent = true
		return atOnce(c)
	}
	const (
		details          = "changed links [details]"
		plusRoute        = "added routes"
		minusRoute       = "removed routes"
		plusRule         = "added rules"
		plusEntry        = "added forwarding_entries"
		forwardingOfHost = "changed stacks [forwarding]"
	)
	return []reversibleChange{
		change("ip link add xnew type ifb", "ip link del xnew", "added links"),
		change("ip link add xlate type ifb", "ip link del xlate", "added links", "changed rules [flags]"),
		set("ip link set xq mtu ?", "14NN", "1500", "changed links [mtu]"),
		set("ip link set xq alias ?", "aNN", `""`, "changed links [alias]"),
		set("ip link set xq address 02:00:00:00:02:?", "NN", "00", "changed links [mac]"),
		set("ip link set xq txqueuelen ?", "NN", "1000", "changed links [queue_length]"),
		set("ip link set xq group ?", "NN", "0", "changed links [group]"),
		set("ip link set xq promisc ?", "on", "off", "changed links [details flags]"),
		set("ip link set xq multicast ?", "off", "on", "changed links [flags]"),
		silent(set("ip link set xq gso_max_segs ?", "NN", "65535", details)),
		added("ip link property add dev xq altname altNN", "changed links [alt_names]"),
		change("ip link set xd down", "ip link set xd up; ip route add 10.30.0.0/16 dev xd", "changed links [flags state]", minusRoute),
		set("ip link set xep ?", "down", "up", "changed links [flags state]", "changed links [flags parent_down state]", "changed routes [flags]"),
		set("ip link set xbr type bridge ageing_time ?", "NN00", "30000", details),
		set("ip link set xv type vxlan ttl ?", "NN", "0", details),
		set("bridge link set dev xp hairpin ?", "on", "off", details),
		set("ip link set xp type bridge_slave flood ?", "off", "on", details),
		atOnce(change("ip link set xqp master xbr", "ip link set xqp nomaster", "changed links [details master master_index master_kind]", plusEntry+"*")),
		atOnce(set("echo ? >/proc/sys/net/ipv4/conf/xq/forwarding", "1", "0", details)),
		atOnce(set("echo ? >/proc/sys/net/ipv6/conf/xq/forwarding", "1", "0", details)),
		atOnce(set("echo ? >/proc/sys/net/ipv4/ip_forward", "1", "0", forwardingOfHost, details+"*")),
		atOnce(set("echo ? >/proc/sys/net/ipv6/conf/all/forwarding", "1", "0", forwardingOfHost, details+"*", plusRoute+"*")),

		added("ip address add 10.5.0.NN/32 dev xb", "added addresses", plusRoute),
		added("ip address add fd05::NN/128 dev xb nodad noprefixroute", "added addresses", plusRoute),
		change("ip address flush dev xf", "ip address add 10.3.0.1/32 dev xf; ip route add 10.32.0.0/16 dev xf", "removed addresses", minusRoute, minusRoute),
		added("ip address add 10.4.0.NN/32 dev xg", "added addresses", plusRoute),
		added("ip neigh add 10.0.0.NN dev xa lladdr 02:00:00:00:00:NN", "added neighbors"),
		added("ip neigh add fd00::NN dev xa lladdr 02:00:00:00:00:NN", "added neighbors"),
		silent(added("ip neigh add proxy 10.0.1.NN dev xb", "added neighbors")),
		set("ip neigh replace 10.0.0.20 dev xa lladdr 02:00:00:00:00:?", "NN", "20", "changed neighbors [mac]"),

		added("ip route add 10.NN.1.0/24 via 10.0.0.2 table NN", plusRoute),
		added("ip route add blackhole fdNN:1::/64 metric NN", plusRoute),
		added("ip route add 10.NN.2.0/24 nexthop via 10.0.0.2 nexthop via 10.0.1.2 weight NN", plusRoute),
		added("ip route add 10.NN.3.0/24 encap ip id NN dst 10.0.0.9 dev xa", plusRoute),
		added("ip route prepend 10.34.0.0/16 via 10.0.0.NN", plusRoute),
		set("ip route replace 10.33.0.0/16 via 10.0.0.?", "NN", "2", "changed routes [gateway]"),
		set("ip route replace fd33::/64 via fd00::2 mtu ?", "13NN", "0", "changed routes [mtu]"),
		set("r='10.35.0.0/16 via 10.0.0.2'; ip route del $r; ip route ? $r", "append", "prepend", minusRoute, plusRoute),

		change("ip nexthop add id NN via 10.0.1.NN dev xb", "ip nexthop del id NN", "added nexthops"),
		set("ip nexthop replace id 1 via 10.0.0.? dev xa", "NN", "2", "changed nexthops [gateway]", "changed routes [gateway]"),
		set("ip nexthop replace id 5 via fd00::? dev xa", "NN", "2", "changed nexthops [gateway]", "changed routes [gateway]"),
		set("ip nexthop replace id 2 via 10.0.0.? dev xa", "NN", "3", "changed nexthops [gateway]", "changed routes [multipath]"),
		set("ip nexthop replace id 4 group 2,?/3", "NN", "1", "changed nexthops [group]", "changed routes [multipath]"),
		change("ip nexthop del id 6", "ip nexthop add id 6 via 10.0.0.6 dev xa; ip route add 10.39.0.0/16 nhid 6", "removed nexthops", minusRoute),

		added("ip rule add pref NN to 10.NN.0.0/16 blackhole", plusRule),
		added("ip -6 rule add pref NN fwmark NN ipproto tcp dport NN table NN", plusRule),
		set("r='pref 500 table ?'; ip rule del $r; ip rule add $r", "1", "2", "removed rules", plusRule),

		added("bridge fdb add 02:00:00:00:04:NN dev xp master static", plusEntry+"*"), // one for each VLAN too
		added("bridge fdb append 00:00:00:00:00:00 dev xv dst 10.0.0.NN", plusEntry),
		added("bridge fdb append 00:00:00:00:00:00 dev xv dst 10.0.1.NN", plusEntry),
		set("bridge fdb replace 02:00:00:00:03:00 dev xv dst 10.0.0.?", "NN", "2", "changed forwarding_entries [remote]"),
		added("bridge fdb add 02:00:00:00:05:NN dev xp master dynamic"), // a learned entry is no difference
	}
}
