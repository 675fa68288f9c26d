package printer

import (
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/setting"
)

// netkitSpan is the releases that know the kind.
var netkitSpan = profile.Span{Since: 608}

func (d *detailPrinter) netkit() {
	d.show(detail{asText, &setting.NetkitMode, "", "", 0})
	if primary, ok := d.number(&setting.NetkitPrimary); ok {
		d.out.word("type", "type ", [...]string{"peer", "primary"}[min(primary, 1)], " ")
	}
	d.show(
		detail{asText, &setting.NetkitPolicy, "", "", 0},
		detail{asText, &setting.NetkitPeerPolicy, "", "peer policy", 612},
		detail{asText, &setting.NetkitScrub, "", "", 615},
		detail{asText, &setting.NetkitPeerScrub, "", "peer scrub", 615},
	)
}
