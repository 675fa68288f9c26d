#!/bin/sh
# Builds the host of the recordings "firewall" and "firewall14", and records it
# into the directory $1. It changes the network, so run it in a throw-away VM.
set -eu
[ "${IFKIT_THROWAWAY_VM:-}" = 1 ] || { echo "not in a throw-away VM" >&2; exit 1; }
sysctl net.inet6.ip6.dad_count=0 net.inet.carp.allow=0 net.inet.ip.forwarding=1
for n in 0 1 2; do ifconfig epair$n create; done
ifconfig epair0a name igb0
ifconfig igb0 ether 02:00:00:00:00:0a description WAN
ifconfig igb0 inet 192.0.2.1/24
ifconfig igb0 inet6 2001:db8::1/64
ifconfig igb0 inet6 2001:db8::2/64 deprecated
ifconfig igb0 inet6 2001:db8::3/64 pltime 36000 vltime 72000
ifconfig igb0 inet vhid 10 advskew 50 pass secret 192.0.2.10/32 alias
ifconfig igb0 inet6 vhid 11 advbase 3 pass secret 2001:db8::10/64 alias
ifconfig igb0.1000 create inet 192.168.100.1/24 mtu 1400 vlanpcp 3
ifconfig igb0.100 create inet 192.168.10.1/24 description guests
ifconfig vlan9 create vlan 9 vlandev igb0 vlanproto 802.1ad name a-very-long-nam
ifconfig a-very-long-nam inet6 2001:db8:9::1/64
ifconfig igb0.100 group inside
ifconfig igb0.1000 group inside
ifconfig bridge0 create ether 02:00:00:00:00:0c addm epair1a addm epair1b sticky epair1b
ifconfig bridge0 static epair1a 02:00:00:00:01:01
ifconfig lagg0 create laggproto failover laggport epair2a
ifconfig gif0 create tunnel 192.0.2.1 192.0.2.99
ifconfig gif0 inet 10.0.9.1/32 10.0.9.2
ifconfig tun0 create name ovpns1
ifconfig lo0 -rxcsum
if [ "$(sysctl -n kern.osreldate)" -ge 1400097 ]; then
	ifconfig igb0 vhid 10 peer 192.0.2.2
	ifconfig pfsync0 syncpeer 2001:db8:ffff::4 maxupd 9 defer
else
	ifconfig pfsync0 syncpeer 192.0.2.3 maxupd 9 defer
fi
route -q add default 192.0.2.254
route -q add 10.20.0.0/16 192.0.2.9
route -q add 10.20.0.0/16 192.168.100.9 -weight 3
route -q add 10.21.0.0/16 192.168.10.9 -mtu 1300 -proto1
route -q add 10.66.0.0/16 127.0.0.1 -reject
route -q add 10.67.0.0/16 127.0.0.1 -blackhole
route -q -6 add 2001:db8:67::/48 ::1 -blackhole
route -q -6 add fe80::/10 ::1 -reject
route -q add 10.30.0.0/16 -iface igb0.1000 -fib 1
arp -s 192.168.100.5 02:00:00:00:00:15 pub
arp -s 192.0.2.5 02:00:00:00:00:05
ndp -s 2001:db8::5 02:00:00:00:00:07 proxy
ndp -s fe80::5%igb0 02:00:00:00:00:17
sleep 20 # until the new addresses have been announced, and the counters rest

cat > /tmp/commands <<END
arp -n -i igb0.1000 -a
ndp -n fe80::5%igb0
ifconfig -mv igb0
ifconfig -a inet
ifconfig -a ether
ifconfig -l ether
ifconfig -l link
ifconfig -g inside
ifconfig -a -g in?ide -G none
ifconfig -a -G [!av]*
ifconfig -n wlan0
netstat --libxo json -nWr
netstat --libxo json,pretty -rn -F 1
netstat --libxo xml,pretty -rn
netstat -i -n -W -b -d --libxo json
netstat -in --libxo xml
netstat -inbd
route -n get 10.67.0.1
route -n get 10.20.1.1
route -n get -6 fe80::77%igb0
END
if [ "$(sysctl -n kern.osreldate)" -ge 1400097 ]; then
	printf 'ifconfig %s\n' -Lmv '-D -a' '-f cidr,ether:dotted igb0' >> /tmp/commands
fi
record -commands /tmp/commands "$1"
