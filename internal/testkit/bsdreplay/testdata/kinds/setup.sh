# The host of this recording: a throw-away VM with four FIBs.
sysctl net.inet6.ip6.dad_count=0 net.inet.carp.allow=0
for n in 0 1 2 3 4 5; do ifconfig epair90$n create; done
ifconfig epair900a name wan0
ifconfig wan0 ether 02:00:00:00:01:01 description 'the "uplink"' group outside metric 7 up
ifconfig wan0 inet 192.0.2.1/24
ifconfig wan0 inet6 -ifdisabled accept_rtadv defaultif
ifconfig wan0 inet6 2001:db8:1::1/64 prefer_source
ifconfig wan0 inet6 2001:db8:1::2/64 anycast
ifconfig wan0 inet6 2001:db8:1::3/64 deprecated
ifconfig wan0 inet6 2001:db8:1111:2222:3333:4444:5555:6666/112 autoconf
ifconfig wan0 inet 192.0.2.2/32 alias
ifconfig wan0 inet 192.0.2.7/32 vhid 7 advskew 100 pass secret alias
ifconfig wan0 vhid 8 advbase 3
ifconfig epair900b pcp 5 fib 1 staticarp promisc link1 -arp up
ifconfig epair900b description "$(jot -s '' -b 0123456789 90)"
for n in $(jot 20); do ifconfig epair900b group g${n}x; done
ifconfig wan0.7 create inet 10.0.7.1/24 mtu 1400 vlanpcp 3
ifconfig vlan901 create vlan 300 vlandev wan0 vlanproto 802.1ad
ifconfig vlan902 create
ifconfig bridge900 create addm epair901a stp epair901a addm epair901b private epair901b sticky epair901b span epair902a
ifconfig bridge900 ifmaxaddr epair901b 9 priority 4096 maxaddr 100
ifconfig bridge900 inet 172.16.0.1/16
ifconfig bridge900 down
ifconfig bridge901 create name a-very-long-nam
ifconfig lagg900 create laggproto lacp laggport epair903a laggport epair904a lagghash l2,l4
ifconfig lagg901 create laggproto roundrobin laggport epair905a up
ifconfig lagg901 name trunk -group lagg
ifconfig lagg902 create
ifconfig gif900 create tunnel 192.0.2.1 192.0.2.200 tunnelfib 2 ignore_source
ifconfig gif900 inet 10.8.0.1 10.8.0.2 netmask 255.255.255.252
ifconfig gif900 inet6 2001:db8:8::1 2001:db8:8::2 prefixlen 128
ifconfig gif901 create inet6 tunnel 2001:db8:1::1 2001:db8:9::1
ifconfig gif902 create inet6 tunnel fe80::ff:fe00:101%wan0 fe80::9%wan0
ifconfig gre900 create tunnel 192.0.2.1 192.0.2.201 grekey 42 enable_csum
ifconfig gre901 create udpencap udpport 50000
ifconfig tun create name vpn0
ifconfig vpn0 inet 10.9.0.1 10.9.0.2
ifconfig tap create name guest0
ifconfig guest0 inet 0.1.2.3/4
ifconfig edsc900 create
ifconfig disc900 create
ifconfig lo900 create inet 10.255.0.1/32
route add default 192.0.2.254
route add 0.0.0.0/1 192.0.2.253
route add 10.20.0.0/16 192.0.2.9
route add 10.20.0.0/16 192.0.2.10 -weight 3
route add -host 10.30.0.5 192.0.2.10 -mtu 1280 -proto1 -proto2
route add 10.40.0.0/16 -iface wan0.7 -nostatic
route add 10.66.0.0/16 127.0.0.1 -blackhole
route add 10.67.0.0/16 127.0.0.1 -reject
route add 10.68.0.0/16 -inet6 fe80::99%wan0
route add 10.70.0.0/16 -iface lo0 -fib 2
route -6 add default fe80::99%wan0
route -6 add fe80::/10 ::1 -reject
route -6 add ff02::/16 ::1 -reject
route -6 add ::ffff:0.0.0.0/96 ::1 -reject
route -6 add 2001:db8:aaaa:bbbb:cccc:dddd:eeee:0/112 2001:db8:1111:2222:3333:4444:5555:1
route -6 add 2001:db8:aaaa:bbbb:cccc:dddd:eeee:1 2001:db8:1::9
ifconfig vxlan create
ifconfig vxlan create vxlanid 42 vxlanlocal 192.0.2.1 vxlanremote 192.0.2.2 -vxlanlearn
ifconfig vxlan create vxlanid 43 vxlanlocal 2001:db8::1 vxlangroup ff05::1 vxlandev lo0
ifconfig vxlan create vxlanid 44
ifconfig stf create
ifconfig me create tunnel 192.0.2.1 192.0.2.202
ifconfig ipsec create reqid 100 tunnel 192.0.2.1 192.0.2.203
ifconfig pfsync0 syncdev epair905b syncpeer 192.0.2.3 maxupd 9 defer
ping -c 1 127.0.0.1
