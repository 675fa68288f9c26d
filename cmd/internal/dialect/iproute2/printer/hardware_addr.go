package printer

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// The link types of amateur radio.
const (
	linkTypeNetROM core.LinkType = 0   // ARPHRD_NETROM
	linkTypeAX25   core.LinkType = 3   // ARPHRD_AX25
	linkTypeROSE   core.LinkType = 270 // ARPHRD_ROSE
)

// hardwareAddr writes a link-layer address, which for a tunnel is an IP
// address. It and the text after it are coloured.
func (e *emitter) hardwareAddr(key, before string, value core.HardwareAddr, linkType core.LinkType, after string) {
	if len(value) == 6 && e.isPlain() {
		e.Str(before)
		e.MAC(value)
		e.Str(after)
		return
	}
	e.begin(key, before)
	e.paint(colorMAC)
	switch {
	case len(value) == 4 && (linkType == core.LinkTypeIPIP || linkType == core.LinkTypeSIT || linkType == core.LinkTypeGRE):
		e.Addr(netip.AddrFrom4([4]byte([]byte(value))))
	case len(value) == 16 && (linkType == core.LinkTypeIP6Tunnel || linkType == core.LinkTypeIP6GRE):
		e.Addr(netip.AddrFrom16([16]byte([]byte(value))))
	case len(value) == 7 && (linkType == linkTypeAX25 || linkType == linkTypeNetROM) && e.radioAddrs:
		e.callSign(value)
	case len(value) == 5 && linkType == linkTypeROSE && e.radioAddrs:
		for i := range len(value) {
			e.Buf = append(e.Buf, '0'+value[i]>>4, '0'+value[i]&0xf)
		}
	default:
		e.MAC(value)
	}
	e.end(after)
	e.unpaint(colorMAC)
}

// callSign writes six characters and a station's number, each shifted by a bit.
func (e *emitter) callSign(value core.HardwareAddr) {
	sign := make([]byte, 0, 6)
	for i := range 6 {
		if c := value[i] >> 1; c != ' ' {
			sign = append(sign, c)
		}
	}
	switch {
	case len(sign) == 0 || sign[0] == 0 || sign[0] == '-':
		e.Byte('*')
		return
	case e.json:
		e.Buf = e.strings.Append(e.Buf, string(sign))
	default:
		e.Name(string(sign))
	}
	e.Byte('-')
	e.Uint(uint64(value[6] >> 1 & 0xf))
}
