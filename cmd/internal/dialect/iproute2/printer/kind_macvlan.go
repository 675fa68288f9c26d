package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) macvlan() {
	d.show(
		detail{asText, &setting.MACVLANMode, "", "", 0},
		detail{asMark, &setting.MACVLANNoPromiscuous, "nopromisc", "", 0},
		detail{asMark, &setting.MACVLANNoDestination, "nodst", "", 0},
		detail{asNumber, &setting.MACVLANBroadcastQueueLength, "bcqueuelen", "", 0},
		detail{asNumber, &setting.MACVLANUsedBroadcastQueueLength, "usedbcqueuelen", "", 0},
		detail{asSigned, &setting.MACVLANBroadcastCutoff, "bclim", "", 604},
	)
	if d.text(&setting.MACVLANMode) != "source" {
		return
	}
	var sources uint64
	for _, value := range d.settings {
		if value.Name == setting.MACVLANSource.Name {
			sources++
		}
	}
	d.out.uint("macaddr_count", "remotes (", sources, ") ")
	if sources > 0 {
		d.list("macaddr_data", &setting.MACVLANSource, " ")
	}
}
