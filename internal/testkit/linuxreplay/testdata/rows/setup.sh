# Links, addresses and neighbours in each state that ip prints differently.
# New links make no addresses and no traffic of their own.
(cd /proc/sys/net/ipv6/conf/default; echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations)
ip link set lo up
unshare -n sleep 1000 &
far=$!
sleep 1
ip -batch - <<END
link add a0 type veth peer name a1
link add b0 type veth peer name b1
link add c0 type veth peer name c1 netns $far
link add d0 type veth peer name d1
link add mv0 link a0 type macvlan mode bridge
link add mv1 link b1 type macvlan mode source
link add vx0 type vxlan id 7 group 239.1.1.1 dev a0 dstport 4789 ttl 9 tos 0x10 srcport 100 200 df set
link add i0 type ifb
tuntap add tun0 mode tun user 0 group 54321
link add br0 address 02:00:0a:00:00:b0 type bridge mcast_snooping 0 group_fwd_mask 8 priority 256
link set b0 master br0
link set d0 master br0
link set a0 up
link set a1 up
link set b0 up
link set c0 up
link set mv0 up
link set a0 alias "the uplink, to \rack 7"
link set a1 group 7 promisc on allmulticast on arp off dynamic on txqueuelen 0
link set d1 mode dormant
link set mv1 protodown on protodown_reason 3 on protodown_reason 0 on
link property add dev a0 altname uplink altname a-name-that-is-longer-than-15
address add 192.0.2.1/24 brd + dev a0
address add 192.0.2.2/24 dev a0 label a0:1
address add 198.51.100.1 peer 198.51.100.2/31 dev a0 metric 70
address add 203.0.113.1/28 dev a1 valid_lft 9000 preferred_lft 0 scope link noprefixroute
address add 203.0.113.65/28 dev b1 scope 17
address add 2001:db8::1/64 dev a0 nodad
address add 2001:db8:1::1 peer 2001:db8:1::2/128 dev a1 metric 5 home
address add 2001:db8:2::1/64 dev c0 valid_lft 9000 preferred_lft 8000 mngtmpaddr
address add ::1.2.3.4/96 dev d0
address add fe80::1/64 dev b0
address add 10.1.0.1/16 dev br0
neigh add 10.0.0.2 lladdr 02:00:00:00:01:02 dev a0
neigh add 10.0.0.3 lladdr 02:00:00:00:01:03 dev a0 nud stale proto zebra
neigh add 10.0.0.4 lladdr 02:00:00:00:01:04 dev a0 nud noarp
neigh add 10.0.0.5 dev a0 nud failed
neigh add 10.0.0.6 dev a0 nud none
neigh add 10.0.1.2 lladdr 02:00:00:00:02:02 dev b0 nud noarp extern_learn
neigh add 2001:db8::2 lladdr 02:00:00:00:03:02 dev b0 router
neigh add ::1.2.3.4 lladdr 02:00:00:00:03:03 dev b0 nud stale
neigh add proxy 10.0.0.9 dev a0
neigh add proxy 2001:db8::9 dev a0 router
END
# These need iproute2 6.17 or later: NEWEST_IP names one.
"${NEWEST_IP:-ip}" -batch - <<END
address add 192.0.2.65/28 dev a1 proto 77
address add fe80::2/64 dev b0 proto 3
neigh add 10.0.0.7 lladdr 02:00:00:00:01:07 dev a0 nud stale extern_valid
END
bash -c 'for i in {1..40}; do printf %30000s >/dev/udp/127.0.0.1/9; echo >/dev/udp/::1/9; done 2>/dev/null' || true
sleep 3 # for carriers, and for the multicast reports of new addresses
