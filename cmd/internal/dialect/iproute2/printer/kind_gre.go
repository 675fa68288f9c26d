package printer

import "github.com/ifkit/ifkit/internal/setting"

var (
	greFlags = []detail{
		{asMark, &setting.GREInputSequence, "iseq", "", 0},
		{asMark, &setting.GREOutputSequence, "oseq", "", 0},
		{asMark, &setting.GREInputChecksum, "icsum", "", 0},
		{asMark, &setting.GREOutputChecksum, "ocsum", "", 0},
	}

	erspanDetails = []detail{
		{asNumber, &setting.ERSPANIndex, "", "", 0},
		{asNumber, &setting.ERSPANVersion, "erspan_ver", "", 0},
		{asText, &setting.ERSPANDirection, "erspan_dir", "", 0},
		{asHex, &setting.ERSPANHardwareID, "erspan_hwid", "", 0},
	}
)

func (d *detailPrinter) gre() {
	d.show(tunnelExternal)
	d.ipv4Header()
	if discovers, ok := d.number(&setting.TunnelPathMTUDiscovery); ok {
		d.out.boolean("pmtudisc", discovers != 0, "", "nopmtudisc ")
	}
	d.show(detail{asMark, &setting.GREIgnoreDontFragment, "ignore_df", "ignore-df", 0})
	d.greHeader()
	d.show(tunnelMark)
	d.show(erspanDetails...)
	d.udpEncapsulation()
}

func (d *detailPrinter) gre6() {
	d.show(tunnelExternal)
	d.ipv6Header()
	d.greHeader()
	d.ipv6Routing()
	d.show(erspanDetails...)
	d.udpEncapsulation()
}

func (d *detailPrinter) greHeader() {
	d.keys(d.isOn(&setting.GREInputKeyed), d.isOn(&setting.GREOutputKeyed))
	d.show(greFlags...)
}

func (d *detailPrinter) keys(input, output bool) {
	if input {
		d.show(detail{asDotted, &setting.TunnelInputKey, "ikey", "", 0})
	}
	if output {
		d.show(detail{asDotted, &setting.TunnelOutputKey, "okey", "", 0})
	}
}
