package wire

import (
	"encoding/binary"
	"fmt"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// VLAN returns a VLAN's settings and the name of its parent, if it has one.
func (q *Inquiry) VLAN() (kind core.Settings, parent string) {
	const size = bsdkernel.NameSize + 4
	data := q.data(getVLAN, size)
	if data == nil {
		q.Unreadable("VLAN settings")
		return nil, ""
	}
	parent = q.cString(data[:bsdkernel.NameSize])
	return q.VLANWith(q.Uint16(data[16:]), q.Uint16(data[18:])), parent
}

// VLANWith returns the settings of a VLAN whose tag is known.
func (q *Inquiry) VLANWith(id, etherType uint16) core.Settings {
	kind := append(make(core.Settings, 0, 3), text(setting.BSDVLANProtocol, vlanProtocol(etherType)), number(setting.BSDVLANID, id))
	if value := q.value(getPCP, ifreq); value != nil {
		kind = append(kind, number(setting.BSDVLANPCP, value[0]))
	}
	return kind
}

func vlanProtocol(etherType uint16) string {
	switch etherType {
	case 0x8100:
		return "802.1Q"
	case 0x88a8:
		return "802.1ad"
	}
	return fmt.Sprintf("0x%04x", etherType)
}

// TunnelEnds adds a tunnel's outer addresses, if it has them.
func (q *Inquiry) TunnelEnds(kind *core.Settings) {
	for _, size := range [...]int{ifreq, ifreq6} {
		if local := q.ipText(q.value(getTunnelLocal, size)); local != "" {
			if remote := q.ipText(q.value(getTunnelRemote, size)); remote != "" {
				*kind = append(*kind, text(setting.BSDTunnelLocal, local), text(setting.BSDTunnelRemote, remote))
			}
			return
		}
	}
}

// TunnelFIB adds the routing table of a tunnel's outer packets.
func (q *Inquiry) TunnelFIB(kind *core.Settings) {
	if value := q.value(getTunnelFIB, ifreq); value != nil {
		*kind = append(*kind, number(setting.BSDTunnelFIB, q.Uint32(value)))
	}
}

func (q *Inquiry) tunnelNumber(kind *core.Settings, d *setting.Definition, request uint8) {
	if data := q.data(request, 4); data != nil {
		*kind = append(*kind, number(d, q.Uint32(data)))
	} else {
		q.Unreadable(d.Name)
	}
}

// GIF adds a gif tunnel's options.
func (q *Inquiry) GIF(kind *core.Settings) { q.tunnelNumber(kind, setting.BSDGIFFlags, getGIFOptions) }

// GRE adds a GRE tunnel's options.
func (q *Inquiry) GRE(kind *core.Settings) {
	q.tunnelNumber(kind, setting.BSDGREKey, getGREKey)
	q.tunnelNumber(kind, setting.BSDGREFlags, getGREOptions)
	q.tunnelNumber(kind, setting.BSDGREPort, getGREPort)
}

// IPsec adds the number that ties a tunnel to its security associations.
func (q *Inquiry) IPsec(kind *core.Settings) {
	q.tunnelNumber(kind, setting.BSDIPsecRequest, getIPsecRequest)
}

// SixToFour adds the settings of an stf interface.
func (q *Inquiry) SixToFour(kind *core.Settings) {
	const getNetwork, size = 2, 12
	data := q.driverData(getNetwork, size)
	if data == nil {
		return // a kernel without 6rd has none
	}
	length := q.Uint32(data[8:])
	if length == 0 {
		length = 32
	}
	*kind = append(*kind, text(setting.BSDSixToFourNetwork, fmt.Sprintf("%s/%d", ip4Text(data), length)), text(setting.BSDSixToFourRelay, ip4Text(data[4:])))
}

// VXLAN adds a VXLAN's settings, once it has an ID.
func (q *Inquiry) VXLAN(kind *core.Settings) {
	const getConfig, size, localAt, remoteAt, noID = 0, 84, 4, 32, 1 << 24
	data := q.driverData(getConfig, size)
	if data == nil {
		q.Unreadable("VXLAN settings")
	}
	if data == nil || q.Uint32(data) >= noID {
		return
	}
	*kind = append(*kind, number(setting.BSDVXLANID, q.Uint32(data)))
	if local := q.ipText(data[localAt:]); local != "" {
		*kind = append(*kind, text(setting.BSDTunnelLocal, local))
	}
	if remote := q.ipText(data[remoteAt:]); remote != "" {
		*kind = append(*kind, text(setting.BSDTunnelRemote, remote))
	}
	*kind = append(*kind,
		number(setting.BSDVXLANLocalPort, binary.BigEndian.Uint16(data[localAt+2:])), number(setting.BSDVXLANRemotePort, binary.BigEndian.Uint16(data[remoteAt+2:])),
		number(setting.BSDVXLANLearned, q.Uint32(data[64:])), number(setting.BSDVXLANMaxEntries, q.Uint32(data[68:])), number(setting.BSDVXLANAgeing, q.Uint32(data[72:])),
		number(setting.BSDVXLANPortMin, q.Uint16(data[76:])), number(setting.BSDVXLANPortMax, q.Uint16(data[78:])),
		number(setting.BSDVXLANLearning, data[80]), number(setting.BSDVXLANTTL, data[81]))
}
