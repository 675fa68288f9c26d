package printer

import (
	"cmp"
	"net/netip"

	"github.com/ifkit/ifkit/internal/setting"
)

func (d *detailPrinter) ipip() {
	d.show(tunnelExternal)
	d.payload("ipip", "ip6ip", "mplsip")
	d.ipv4Header()
	d.show(detail{asNegatable, &setting.TunnelPathMTUDiscovery, "pmtudisc", "", 0}, detail{asMark, &setting.SITISATAP, "", "", 0})
	if d.isOn(&setting.SIT6RDPrefixLength) {
		prefix, _ := specificAddr(d.text(&setting.SIT6RDPrefix))
		d.out.text("6rd-prefix ")
		d.address("prefix", cmp.Or(prefix, netip.IPv6Unspecified()), "/")
		length, _ := d.number(&setting.SIT6RDPrefixLength)
		d.out.uint("prefixlen", "", length, " ")
		if relay, ok := specificAddr(d.text(&setting.SIT6RDRelayPrefix)); ok {
			d.out.text("6rd-relay_prefix ")
			d.address("relay_prefix", relay, "/")
			length, _ = d.number(&setting.SIT6RDRelayPrefixLength)
			d.out.uint("relay_prefixlen", "", length, " ")
		}
	}
	d.show(tunnelMark)
	d.udpEncapsulation()
}
