# MPLS and segment routing, which take the kernel of the Linux VM.
# New links make no addresses and no traffic of their own.
(cd /proc/sys/net/ipv6/conf/default; echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations)
ip -batch - <<END
link set lo up
link add a0 up type veth peer name b0
link set b0 up
link add a1 up type veth peer name b1
link set b1 up
address add 10.0.0.1/24 dev a0
address add 10.0.1.1/24 dev a1
address add 2001:db8::1/64 dev a0 nodad
route add 10.1.0.0/16 encap mpls 100/1048575 ttl 5 via 10.0.0.2
route add 10.2.0.0/16 nexthop encap mpls 16 via 10.0.0.2 nexthop encap mpls 17 via 10.0.1.2
route add 10.3.0.0/16 encap seg6 mode encap segs 2001:db8::5,2001:db8::6 hmac 0xab dev a0
route add 2001:db8:3::/48 encap seg6 mode inline segs 2001:db8::5 dev a0
nexthop add id 1 encap mpls 200 via 10.0.0.2 dev a0
route add 10.4.0.0/16 nhid 1
END
sleep 3 # for carriers, and for the multicast reports of new addresses
