# IPv6's own counters. Record only iproute2 6.15 and later, on Linux 6.15 or
# later: an ip and a kernel on different sides of that release disagree.
ip link set lo up
bash -c 'for i in {1..40}; do echo >/dev/udp/::1/9; done 2>/dev/null' || true
