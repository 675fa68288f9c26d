# A policy rule of each shape that ip prints differently. The last ones need ip 6.15.
ip link set lo up
"${NEWEST_IP:-ip}" -batch - <<END
rule add pref 10 not from 10.1.0.0/16 to 10.2.0.1 tos 0x14 iif lo oif gone lookup 70000 proto static
rule add pref 11 fwmark 0/0xffffffff blackhole
rule add pref 12 fwmark 5/0xff uidrange 1-9 goto 99
rule add pref 12 fwmark 6 goto 14
rule add pref 13 ipproto 200 sport 80 dport 1000-2000 tun_id 9 suppress_prefixlength 0 suppress_ifgroup 3 realms 3/4
rule add pref 14 realms 5 nop
rule add pref 15 l3mdev
rule add pref 16 dscp 5
rule add pref 17 sport 0x100/0xff00 dscp 8/0x38
END
"${NEWEST_IP:-ip}" -6 -batch - <<END
rule add pref 20 from 2001:db8::/32 to ::1 prohibit
rule add pref 21 flowlabel 0x12
rule add pref 22 flowlabel 0x10/0xf0
END
