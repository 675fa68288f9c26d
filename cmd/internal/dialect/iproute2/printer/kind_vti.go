package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) vti() {
	d.show(tunnelEnds...)
	d.keys(d.isOn(&setting.TunnelInputKey), d.isOn(&setting.TunnelOutputKey))
	d.show(tunnelMark)
}
