# The kinds of link that every kernel of the tests has, with unusual settings.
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
link set mv1 type macvlan macaddr add 02:00:00:00:01:01
link set mv1 type macvlan macaddr add 02:00:00:00:01:02
link add vx0 type vxlan id 7 group 239.1.1.1 dev a0 dstport 4789 ttl 9 tos 0x10 srcport 100 200 df set
link add vx1 type vxlan id 8 remote 2001:db8::9 local 2001:db8::1 dstport 4790 nolearning ttl inherit tos inherit flowlabel 0x123 ageing none maxaddress 5 proxy rsc l2miss l3miss udp6zerocsumtx
link add vx2 type vxlan external dstport 4791 gbp
link add i0 type ifb
tuntap add tun0 mode tun user 0 group 54321
tuntap add tap0 mode tap multi_queue vnet_hdr
link add br0 address 02:00:0a:00:00:b0 type bridge mcast_snooping 0 group_fwd_mask 8 priority 256
link set b0 master br0
link set d0 master br0
link set b0 type bridge_slave hairpin on cost 7 group_fwd_mask 0x4009 backup_port d0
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
END
sleep 3 # for carriers, and for the multicast reports of new addresses
