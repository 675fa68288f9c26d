package printer

import "github.com/ifkit/ifkit/internal/setting"

func (d *detailPrinter) geneve() {
	d.show(detail{asMark, &setting.TunnelExternal, "", "", 0}, detail{asNumber, &setting.GeneveID, "", "", 0})
	d.overlayEnd(&setting.TunnelRemote, "")
	d.overlayTTL(&setting.TunnelTTL, &setting.GeneveTTLInherit)
	d.tos(&setting.TunnelTOS)
	d.dontFragment(&setting.GeneveDontFragment)
	d.show(
		detail{asUsedHex, &setting.TunnelFlowLabel, "label", "flowlabel", 0},
		detail{asNumber, &setting.GeneveRemotePort, "port", "dstport", 0},
		detail{asNegatable, &setting.GeneveUDPChecksum, "udp_csum", "udpcsum", 0},
		detail{asNegatable, &setting.GeneveZeroChecksumTx, "udp_zero_csum6_tx", "udp6zerocsumtx", 0},
		detail{asNegatable, &setting.GeneveZeroChecksumRx, "udp_zero_csum6_rx", "udp6zerocsumrx", 0},
		detail{asMark, &setting.GeneveInnerProtocolInherit, "inner_proto_inherit", "innerprotoinherit", 518},
	)
}
