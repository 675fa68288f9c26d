package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) vrf()     { d.show(detail{asNumber, &setting.VRFTable, "", "", 0}) }
func (d *detailPrinter) vrfPort() { d.show(detail{asNumber, &setting.VRFPortTable, "", "", 0}) }
