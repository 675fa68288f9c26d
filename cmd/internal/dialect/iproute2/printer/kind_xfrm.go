package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) xfrm() {
	if d.from(601) && d.isOn(&setting.TunnelExternal) {
		d.show(tunnelExternal)
	} else {
		d.show(detail{asHex, &setting.XFRMID, "if_id", "", 0})
	}
}
