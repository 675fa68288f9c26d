package printer

import "github.com/ifkit/ifkit/internal/setting"

// This file has what several kinds of IP tunnel share.

var (
	tunnelExternal = detail{asMark, &setting.TunnelExternal, "", "", 0}
	tunnelMark     = detail{asUsedHex, &setting.TunnelMark, "fwmark", "", 0}

	tunnelEnds = []detail{
		{asEndpoint, &setting.TunnelRemote, "", "", 0},
		{asEndpoint, &setting.TunnelLocal, "", "", 0},
		{asLink, &setting.TunnelUnderlay, "link", "dev", 0},
	}
)

func (d *detailPrinter) tos(definition *setting.Definition) {
	const inherit = 1
	d.showOrWord(detail{asUsedHex, definition, "", "", 0}, inherit, "tos inherit ")
}

func (d *detailPrinter) ipv4Header() {
	d.show(tunnelEnds...)
	d.showOrWord(detail{asNumber, &setting.TunnelTTL, "", "", 0}, 0, "ttl inherit ")
	d.tos(&setting.TunnelTOS)
}

func (d *detailPrinter) ipv6Header() {
	d.show(tunnelEnds...)
	d.showOrWord(detail{asNumber, &setting.TunnelTTL, "", "hoplimit", 0}, 0, "hoplimit inherit ")
	if d.isOn(&setting.TunnelNoEncapsulationLimit) {
		d.out.literal("ip6_tnl_f_ign_encap_limit", "true", "encaplimit none ")
	} else {
		d.show(detail{asNumber, &setting.TunnelEncapsulationLimit, "encap_limit", "encaplimit", 0})
	}
	if d.isOn(&setting.TunnelTOSInherit) {
		d.out.literal("ip6_tnl_f_use_orig_tclass", "true", "tclass inherit ")
	} else {
		d.paddedHex(&setting.TunnelTOS, "tclass", 2)
	}
	if d.isOn(&setting.TunnelFlowLabelInherit) {
		d.out.literal("ip6_tnl_f_use_orig_flowlabel", "true", "flowlabel inherit ")
	} else {
		d.paddedHex(&setting.TunnelFlowLabel, "flowlabel", 5)
	}
	d.show(detail{asMark, &setting.TunnelCopyDSCP, "ip6_tnl_f_rcv_dscp_copy", "dscp inherit", 0})
}

func (d *detailPrinter) paddedHex(definition *setting.Definition, key string, digits int) {
	if n, ok := d.number(definition); ok {
		d.out.text(key)
		d.out.begin(key, " ")
		d.out.Str("0x")
		d.out.Hex(n, digits)
		d.out.end(" ")
	}
}

// ipv6Routing shows what decides the way of an IPv6 tunnel's own packets.
func (d *detailPrinter) ipv6Routing() {
	d.show(detail{asMark, &setting.TunnelAllowLocalRemote, "ip6_tnl_f_allow_local_remote", "allow-localremote", 0})
	if d.isOn(&setting.TunnelMarkInherit) {
		d.out.literal("ip6_tnl_f_use_orig_fwmark", "true", "fwmark inherit ")
	} else {
		d.show(tunnelMark)
	}
}

// payload shows what a tunnel carries, by the mode that ip names after it.
func (d *detailPrinter) payload(ipv4, ipv6, mpls string) {
	var mode string
	switch d.text(&setting.TunnelPayload) {
	case "any":
		mode = "any"
	case "ipv4":
		mode = ipv4
	case "ipv6":
		mode = ipv6
	case "mpls":
		mode = mpls
	}
	if mode != "" {
		d.out.word("proto", "", mode, " ")
	}
}

func (d *detailPrinter) udpEncapsulation() {
	kind, ok := d.lookup(&setting.TunnelUDPEncapsulation)
	if !ok || kind.Text == "none" {
		return
	}
	d.out.openObject("encap")
	if kind.Text == "" {
		d.out.literal("type", "null", "encap unknown ")
	} else {
		d.out.name("type", "encap ", kind.Text, " ")
	}
	d.showOrWord(detail{asNumber, &setting.TunnelUDPSourcePort, "sport", "encap-sport", 0}, 0, "encap-sport auto ")
	d.show(
		detail{asNumber, &setting.TunnelUDPRemotePort, "dport", "encap-dport", 0},
		detail{asNegatable, &setting.TunnelUDPChecksum, "csum", "encap-csum", 0},
		detail{asNegatable, &setting.TunnelUDP6Checksum, "csum6", "encap-csum6", 0},
		detail{asNegatable, &setting.TunnelRemoteChecksum, "remcsum", "encap-remcsum", 0},
	)
	d.out.closeObject()
}
