# Next-hop objects of each shape, and routes that the kernel lists with only their IDs.
# New links make no addresses and no traffic of their own.
(cd /proc/sys/net/ipv6/conf/default; echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations)
echo 0 >/proc/sys/net/ipv4/nexthop_compat_mode
"${NEWEST_IP:-ip}" -batch - <<END
link set lo up
link add a0 up type veth peer name b0
link set b0 up
link add a1 up type veth peer name b1
link set b1 up
address add 10.0.0.1/24 dev a0
address add 10.0.1.1/24 dev a1
address add 2001:db8::1/64 dev a0 nodad
nexthop add id 1 via 10.0.0.2 dev a0 proto bgp
nexthop add id 2 via 10.9.9.9 dev a1 onlink
nexthop add id 3 via 2001:db8::2 dev a0
nexthop add id 4 blackhole
nexthop add id 5 encap ip id 5 dst 10.0.0.9 dev a0
nexthop add id 6 via 10.0.0.7 fdb
nexthop add id 10 group 1,3/2/5
nexthop add id 11 group 1/2 type resilient buckets 8 idle_timer 30 unbalanced_timer 60
nexthop add id 12 group 6 fdb
route add default nhid 1
route add 10.1.2.0/24 nhid 2
route add 10.1.4.0/24 nhid 4
route add 10.1.5.0/24 nhid 5
route add 10.1.10.0/24 nhid 10 mtu 1400
route add 2001:db8:a::/48 nhid 3
END
sleep 3 # for carriers, and for the multicast reports of new addresses
