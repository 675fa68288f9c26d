package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) ip6tnl() {
	d.show(tunnelExternal)
	d.payload("ipip6", "ip6ip6", "")
	d.ipv6Header()
	d.show(detail{asMark, &setting.TunnelMobileIPv6, "ip6_tnl_f_mip6_dev", "mip6", 0})
	d.ipv6Routing()
	d.udpEncapsulation()
}
