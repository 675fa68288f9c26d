#!/bin/sh
# Builds the host of the recording "busy" and records it into the directory $1.
# It changes the network, so run it in a throw-away VM.
set -eu
[ "${IFKIT_THROWAWAY_VM:-}" = 1 ] || { echo "not in a throw-away VM" >&2; exit 1; }
sysctl net.inet6.ip6.dad_count=0
ifconfig lo0 inet 127.0.0.1/8 up
ifconfig epair0 create
ifconfig epair0a ether 02:00:00:00:00:0a description "to the core"
ifconfig epair0a inet 192.0.2.1/24
ifconfig epair0a inet6 2001:db8::1/64
ifconfig epair0a inet6 2001:db8::2/64 deprecated
ifconfig epair0b ether 02:00:00:00:00:0b up
ifconfig vlan7 create vlan 7 vlandev epair0a inet 10.0.7.1/24 mtu 1400
ifconfig bridge0 create ether 02:00:00:00:00:0c addm epair0b
ifconfig bridge0 inet 10.0.8.1/24
ifconfig tap0 create ether 02:00:00:00:00:0d
ifconfig lagg0 create
ifconfig lagg0 laggproto failover laggport tap0
ifconfig gif0 create tunnel 192.0.2.1 192.0.2.99
ifconfig gif0 inet 10.0.9.1/32 10.0.9.2
ifconfig tun0 create name uplink
route -q add default 192.0.2.254
route -q add 10.20.0.0/16 192.0.2.9
route -q add 10.20.0.0/16 10.0.7.9 -weight 3
route -q add 10.66.0.0/16 127.0.0.1 -reject
route -q -6 add fe80::/10 ::1 -reject
route -q -6 add default fe80::99%epair0a
route -q add 10.30.0.0/16 -iface vlan7 -fib 1
arp -s 192.0.2.5 02:00:00:00:00:05 temp
arp -s 10.0.8.5 02:00:00:00:00:06 pub
ndp -s 2001:db8::5 02:00:00:00:00:07 proxy
sleep 15 # until the new addresses have been announced, and the counters rest

cat > /tmp/commands <<END
arp -n -i bridge0 -a
arp -n -i vlan7 192.0.2.5
ndp -n 2001:db8::5
ifconfig vlan7
ifconfig epair0a inet6
ifconfig -l -u
ifconfig nope0
netstat -rn -F 1
netstat -rn -6
route -n get default
route -n get 10.20.1.1
END
cat > /tmp/exchanges <<END
arp -s 10.0.7.6 02:00:00:00:00:08
arp -S 10.0.7.6 02:00:00:00:00:09 temp pub
arp -s 10.0.8.6 auto pub
arp -d 10.0.8.6
arp -d 10.20.0.1
arp -n -d -a
ndp -s fe80::6%epair0a 02:00:00:00:00:0e
ndp -n -d fe80::6%epair0a
ndp -s 2001:db8:9::1 02:00:00:00:00:0f
ndp -s ::1 02:00:00:00:00:0f
ndp -cn
END
record -commands /tmp/commands -exchanges /tmp/exchanges "$1"
