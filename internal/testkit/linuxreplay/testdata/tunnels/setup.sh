# Tunnels, bonds and the other kinds that need the Linux VM, with a kernel from 6.7 for netkit.
(cd /proc/sys/net/ipv6/conf/default; echo 1 >addr_gen_mode; echo 0 >accept_dad; echo 0 >router_solicitations)
modprobe fou
modprobe fou6
ip -batch - <<END
link add u0 type veth peer name u1
link add u2 type veth peer name u3
link add ipip0 type ipip remote 192.0.2.1 local 192.0.2.2 dev u0 ttl 9 tos 10 fwmark 7 mode ipip
link add ipip1 type ipip remote 192.0.2.3 local any nopmtudisc tos inherit encap gue encap-sport auto encap-dport 5555 encap-csum encap-remcsum
link add ipip2 type ipip mode mplsip external
link add sit1 type sit remote 192.0.2.4 mode ip6ip encap fou encap-sport 7 encap-dport 8
link add sit2 type sit local 192.0.2.5 isatap ttl inherit
link add sit3 type sit local 192.0.2.6 6rd-prefix 2001:db8::/32 6rd-relay_prefix 192.0.0.0/8
link add gre1 type gre remote 192.0.2.7 local 192.0.2.2 key 0 seq csum ttl 5 tos 8 dev u0 fwmark 0x10
link add gre2 type gre remote 192.0.2.8 ikey 1.2.3.4 okey 5 iseq ocsum nopmtudisc ignore-df
link add gre3 type gre remote 239.1.1.1 local 192.0.2.2
link add gre4 type gre external
link add tap1 type gretap remote 192.0.2.9 oseq icsum encap fou encap-dport 9 encap-udp6-csum
link add ers1 type erspan remote 192.0.2.10 seq key 7 erspan 123
link add ers2 type erspan remote 192.0.2.11 seq key 8 erspan_ver 2 erspan_dir egress erspan_hwid 7
link add gre61 type ip6gre remote 2001:db8::1 local 2001:db8::2 key 9 csum hoplimit 3 tclass 0x28 flowlabel 12345 encaplimit 2 fwmark 3 dev u0
link add tap61 type ip6gretap remote 2001:db8::3 tos inherit flowlabel inherit dscp inherit encaplimit none fwmark inherit allow-localremote
link add tap62 type ip6gretap external
link add ers61 type ip6erspan remote 2001:db8::4 seq key 1 erspan_ver 2 erspan_dir ingress erspan_hwid 1
link add ers62 type ip6erspan remote 2001:db8::5 seq key 2 erspan 9
link add tnl1 type ip6tnl remote 2001:db8::6 local ::1.2.3.4 mode ipip6 ttl inherit encap gue encap-dport 6 noencap-udp6-csum
link add tnl2 type ip6tnl remote 2001:db8::7 mode ip6ip6 tclass inherit dscp inherit allow-localremote dev u1
link add tnl3 type ip6tnl external
link add vti1 type vti remote 192.0.2.12 local 192.0.2.2 key 5 fwmark 6 dev u0
link add vti61 type vti6 remote 2001:db8::8 ikey 1 okey 2
link add xf1 type xfrm if_id 0x2a dev u0
link add gen1 type geneve id 1 remote 192.0.2.13 ttl 4 tos inherit df set dstport 6082 udpcsum
link add gen2 type geneve vni 2 remote 2001:db8::9 ttl inherit flowlabel 0x55 udp6zerocsumtx noudp6zerocsumrx
link add gen3 type geneve external dstport 6083
link add ipv1 link u2 type ipvlan mode l2 private
link add ipv2 link u3 type ipvtap
link add sec1 link u0 type macsec
link add sec2 link u0 type macsec port 11 cipher gcm-aes-256 icvlen 12 encrypt on protect off replay on window 9 validate check encodingsa 2
link add sec3 link u1 type macsec sci 0102030405060708
link add sec5 link u1 type macsec port 3 send_sci off end_station on
link add vl1 link u0 type vlan id 5 mvrp on
link add red type vrf table 7
link add bond1 type bond
link add bond2 type bond mode 802.3ad lacp_rate fast lacp_active off xmit_hash_policy layer3+4 ad_select count min_links 1 ad_actor_sys_prio 9 ad_user_port_key 3 ad_actor_system 02:00:00:00:00:b0
link add bond3 type bond mode 1 arp_interval 200 arp_ip_target 192.0.2.1,192.0.2.2 arp_validate all arp_all_targets all primary u1 primary_reselect better fail_over_mac active num_grat_arp 2
link add bond4 type bond mode balance-tlb miimon 50 updelay 100 downdelay 150 tlb_dynamic_lb 0 lp_interval 3 resend_igmp 4 all_slaves_active 1
link add dum1 type dummy
link add gen4 type geneve id 4 remote 192.0.2.14 innerprotoinherit
link add bond5 type bond mode active-backup arp_interval 100 ns_ip6_target 2001:db8::1,2001:db8::2 arp_missed_max 5
link add vx3 type vxlan external vnifilter dstport 4792
link add xf2 type xfrm external
link add sec4 link u1 type macsec port 2 cipher gcm-aes-xpn-128
link add br2 type bridge no_linklocal_learn 1 vlan_filtering 1 mcast_vlan_snooping 1
link add vl2 link u0 type vlan id 6 protocol 802.1ad ingress-qos-map 1:2 egress-qos-map 3:4 5:6
link add type netkit
link add dum2 master bond2 type dummy
link add dum3 master br2 type dummy
link add dum4 master bond3 type dummy
link set dum1 master red
END
