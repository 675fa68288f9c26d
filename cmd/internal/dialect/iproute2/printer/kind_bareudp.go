package printer

import "github.com/ifkit/ifkit/internal/setting"

// BareUDPEtherTypes are ip's names for what a bareudp tunnel is made to carry.
var BareUDPEtherTypes = [...]struct {
	Name   string
	Number uint64
}{{"ip", 0x0800}, {"ipv6", 0x86dd}, {"mpls_uc", 0x8847}, {"mpls_mc", 0x8848}, {"teb", 0x6558}}

func (d *detailPrinter) bareUDP() {
	d.show(detail{asNumber, &setting.BareUDPRemotePort, "dstport", "", 0})
	if etherType, ok := d.number(&setting.BareUDPEtherType); ok {
		d.etherType(etherType)
	}
	d.show(detail{asNumber, &setting.BareUDPSourcePortMin, "srcportmin", "", 0})
	d.out.boolean("multiproto", d.isOn(&setting.BareUDPMultiProtocol), "multiproto ", "nomultiproto ")
}

func (d *detailPrinter) etherType(number uint64) {
	e := &d.out
	for _, known := range &BareUDPEtherTypes {
		if known.Number == number {
			e.word("ethertype", "ethertype ", known.Name, " ")
			return
		}
	}
	d.unsureOf(&setting.BareUDPEtherType)
	e.begin("ethertype", "ethertype ")
	e.Byte('[')
	e.Uint(number)
	e.Byte(']')
	e.end(" ")
}
