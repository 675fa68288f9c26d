package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) ipvlan() {
	d.show(detail{asText, &setting.IPVLANMode, "", " mode", 0})
	switch isolation := d.text(&setting.IPVLANIsolation); isolation {
	case "bridge", "private", "vepa":
		d.out.literal(isolation, "true", isolation)
		d.out.text(" ")
	}
}
