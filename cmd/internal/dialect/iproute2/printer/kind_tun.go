package printer

import (
	"os/user"
	"strconv"

	"github.com/ifkit/ifkit/internal/setting"
)

func (d *detailPrinter) tun() {
	d.show(
		detail{asText, &setting.TunType, "", "", 0},
		detail{asOnOff, &setting.TunPacketInfo, "pi", "", 0},
		detail{asOnOff, &setting.TunVirtioHeader, "vnet_hdr", "", 0},
	)
	if multi, ok := d.number(&setting.TunMultiQueue); ok {
		d.out.boolean("multi_queue", multi != 0, "multi_queue ", "")
	}
	d.show(
		detail{asNumber, &setting.TunQueues, "numqueues", "", 0},
		detail{asNumber, &setting.TunDisabledQueues, "numdisabled", "", 0},
		detail{asOnOff, &setting.TunPersistent, "persist", "", 0},
	)
	if owner, ok := d.lookup(&setting.TunOwner); ok {
		if account, err := user.LookupId(strconv.FormatUint(owner.Number, 10)); err == nil {
			owner.Text = account.Username
		}
		d.showValue(&detail{asText, &setting.TunOwner, "user", "", 0}, owner)
	}
	if owner, ok := d.lookup(&setting.TunGroup); ok {
		if group, err := user.LookupGroupId(strconv.FormatUint(owner.Number, 10)); err == nil {
			owner.Text = group.Name
		}
		d.showValue(&detail{asText, &setting.TunGroup, "group", "", 0}, owner)
	}
}
