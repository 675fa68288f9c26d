# Each thing that net-tools prints in a way of its own. A link has one IPv6 address, as a replay lacks their order.
# New links make no addresses and no traffic of their own.
(cd /proc/sys/net/ipv6/conf/default; echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations)
ip link set lo up
ip -batch - <<END
link add a0 address 02:00:00:00:00:a0 type veth peer name a1 address 02:00:00:00:00:a1
link add br10 address 02:00:00:00:00:b0 type bridge
link add br9 address 02:00:00:00:00:b9 type bridge
link add ifb0 address 02:00:00:00:00:c0 type ifb
tuntap add t0 mode tun
tuntap add t1 mode tun
link set a0 up
link set a1 up promisc on allmulticast on
link set t0 up
link set ifb0 dynamic on txqueuelen 0 mtu 100000
link property add dev a0 altname other
address add 10.0.0.1/24 dev a0
address add 10.0.0.2/24 dev a0 label a0:10
address add 10.0.0.3/24 dev a0 label a0:9
address add 10.0.1.1/25 brd + dev a0 label a0:x
address add 10.0.2.1/24 dev a0 label a0:9
address add 10.0.3.1/24 dev a1 label a1:5
address add 10.0.4.1/24 dev br9 label br9:0
address add 10.9.0.1 peer 10.9.0.2 dev t0
address add 10.9.1.1/30 dev t1
address add fe80::1/64 dev a0
address add fe80::2/64 dev a1
address add 2001:db9::1 peer 2001:db9::2 dev t0
address add 2001:dba::1/64 dev br9 noprefixroute preferred_lft 0
neigh add 10.0.0.11 lladdr 02:00:00:00:00:11 dev a0
neigh add 10.0.0.12 lladdr 02:00:00:00:00:12 dev a0 nud noarp
neigh add 10.0.0.13 lladdr 02:00:00:00:00:13 dev a0 nud reachable
neigh add 10.0.0.14 lladdr 02:00:00:00:00:14 dev a0 nud stale
neigh add 10.0.0.15 dev a0 nud none
neigh add 10.0.0.16 dev a0 nud failed
neigh add 10.0.0.17 dev a0 nud incomplete
neigh add 10.0.0.11 lladdr 02:00:00:00:01:11 dev a1
neigh add 2001:db8::11 lladdr 02:00:00:00:00:11 dev a0
neigh add 127.0.0.5 lladdr 00:00:00:00:00:01 dev lo
neigh add 10.9.0.2 lladdr 01:02 dev t0
neigh add proxy 10.0.0.40 dev a0
neigh add proxy 10.0.0.41 dev t0
neigh add proxy 2001:db8::40 dev a0
route add default via 10.0.0.254 metric 4000000000 mtu 1400 advmss 1300 window 5000 rtt 100ms
route add 0.0.0.0/1 dev a0
route add blackhole 10.5.0.0/16
route add unreachable 10.6.0.1
route add prohibit 10.7.0.0/16 metric 7
route add throw 10.8.0.0/16
route add 10.10.0.0/16 nexthop via 10.0.0.9 nexthop via 10.0.3.9
route add 10.11.0.0/16 via inet6 fe80::9 dev a0
route add local 10.12.0.0/16 dev lo table main
route add multicast 224.0.0.0/4 dev a0
route add 10.14.0.0/16 dev a0 table 7
route add broadcast 10.13.0.1 dev a0 table main
route add 10.17.0.0/16 tos 0x10 dev a0
route add 169.254.0.0/16 dev a0
route add 10.18.0.1 via 10.0.0.11
nexthop add id 1 via 10.0.0.9 dev a0
nexthop add id 2 blackhole
route add 10.15.0.0/16 nhid 1
route add 10.16.0.0/16 nhid 2
nexthop add id 3 via fe80::8 dev a0
nexthop add id 4 via fe80::9 dev a1
nexthop add id 5 group 3/4
route add 2001:a::/32 nhid 5
route add ::/0 via fe80::9 dev a0 expires 500
route add blackhole 2001:1::/32
route add unreachable 2001:2::/32
route add throw 2001:6::/32
route add 2001:4::1 dev a0 table 7
route add 2001:3::/32 nexthop via fe80::8 dev a0 nexthop via fe80::9 dev a1
route add ::/0 dev a0 table 300
route add local 2001:9::/32 dev lo
END
sleep 3 # for carriers, and for the multicast reports of new addresses
