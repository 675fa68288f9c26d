# A route of each shape that ip prints differently.
# New links make no addresses and no traffic of their own.
(cd /proc/sys/net/ipv6/conf/default; echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations)
ip link set lo up
echo 1 >/proc/sys/net/ipv4/ip_forward
ip -batch - <<END
link add a0 up type veth peer name b0
link set b0 up
link add a1 up type veth peer name b1
link set b1 up
link add dead up type veth peer name deadpeer
address add 10.0.0.1/24 dev a0
address add 10.0.1.1/24 dev a1 metric 7
address add 10.0.2.1/24 dev dead
address add 2001:db8::1/64 dev a0 nodad
address add 2001:db8:1::1/64 dev a1 nodad
route add default via 10.0.0.254 proto dhcp src 10.0.0.1 metric 100
route add default via 2001:db8::fe pref high expires 900000
route add 10.1.0.0/16 nexthop via 10.0.0.2 weight 3 realm 4 nexthop via 10.0.1.2 nexthop via 10.0.2.2
route add 2001:db8:2::/48 nexthop via 2001:db8::2 nexthop via 2001:db8:1::2 weight 256
route add 10.2.0.0/16 via inet6 2001:db8::2 dev a0
route add 10.2.1.0/24 nexthop via inet6 2001:db8::2 dev a0 nexthop dev a1
nexthop add id 1 via 10.0.0.3 dev a0
nexthop add id 2 via 10.0.1.3 dev a1
nexthop add id 3 group 1/2,5
route add 10.3.0.0/16 nhid 1
route add 10.3.1.0/24 nhid 3
route add blackhole 10.4.0.0/16
route add unreachable 10.4.1.0/24 metric 5
route add prohibit 10.4.2.1
route add throw 10.4.3.0/24 table 7
route add unreachable 2001:db8:4::/48
route add blackhole ::1.2.3.4
route add local 2001:db8:5::1 dev lo table main
route add local 10.5.5.0/24 dev lo table main
route add 10.5.0.0/16 via 10.9.9.9 dev a0 onlink table 70000 proto 99
route add 10.6.0.0/16 tos 0x14 via 10.0.0.2 realms 3/4
route add 10.7.0.0/16 dev a0 mtu lock 1300 advmss 1200 rtt 1500ms rttvar 20ms rto_min 3s window 9 initcwnd 10 initrwnd 11 hoplimit 5 features ecn quickack 1 congctl reno ssthresh lock 4 cwnd 3 reordering 2 fastopen_no_cookie 1
route add 10.8.0.0/16 dev a0 scope 100 proto bird
route add 2001:db8:8::/48 dev a1 mtu 1400 pref low table 7
route add 10.9.0.0/16 encap ip id 5 dst 10.0.0.9 ttl 4 tos 0x14 key csum seq dev a0
route add 10.9.1.0/24 nexthop encap ip6 id 6 src ::8 dst ::9 hoplimit 2 dev a0 nexthop dev a1
route add 2001:db8:9::/48 from 2001:db8:6::/48 dev a0
rule add fwmark 77 table 70000
END
"${NEWEST_IP:-ip}" route add 10.7.1.0/24 dev a0 features ecn tcp_usec_ts # needs 6.17
sleep 3 # for carriers, and for the multicast reports of new addresses
