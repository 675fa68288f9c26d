package wire

import (
	"encoding/binary"
	"fmt"
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// VLAN returns a VLAN's settings and the name of its parent, if it has one.
func (q *Inquiry) VLAN() (kind core.Settings, parent string) {
	const size = bsdkernel.NameSize + 4
	data := q.data(getVLAN, size)
	if data == nil {
		q.Unreadable("VLAN settings")
		return nil, ""
	}
	var protocol string
	switch etherType := q.Uint16(data[18:]); etherType {
	case 0x8100:
		protocol = "802.1Q"
	case 0x88a8:
		protocol = "802.1ad"
	default:
		protocol = fmt.Sprintf("0x%04x", etherType)
	}
	parent = q.cString(data[:bsdkernel.NameSize])
	kind = append(make(core.Settings, 0, 3), text("protocol", protocol), number("id", q.Uint16(data[16:])))
	if value := q.value(getPCP, ifreq); value != nil {
		kind = append(kind, number("pcp", value[0]))
	}
	return kind, parent
}

// TunnelEnds adds a tunnel's outer addresses, if it has them.
func (q *Inquiry) TunnelEnds(kind *core.Settings) {
	for _, size := range [...]int{ifreq, ifreq6} {
		if local := q.ipText(q.value(getTunnelLocal, size)); local != "" {
			if remote := q.ipText(q.value(getTunnelRemote, size)); remote != "" {
				*kind = append(*kind, text("local", local), text("remote", remote))
			}
			return
		}
	}
}

// TunnelFIB adds the routing table of a tunnel's outer packets.
func (q *Inquiry) TunnelFIB(kind *core.Settings) {
	if value := q.value(getTunnelFIB, ifreq); value != nil {
		*kind = append(*kind, number("tunnel_fib", q.Uint32(value)))
	}
}

func (q *Inquiry) tunnelNumber(kind *core.Settings, name string, request uint8) {
	if data := q.data(request, 4); data != nil {
		*kind = append(*kind, number(name, q.Uint32(data)))
	} else {
		q.Unreadable(name)
	}
}

// GIF adds a gif tunnel's options.
func (q *Inquiry) GIF(kind *core.Settings) { q.tunnelNumber(kind, "gif_flags", getGIFOptions) }

// GRE adds a GRE tunnel's options.
func (q *Inquiry) GRE(kind *core.Settings) {
	q.tunnelNumber(kind, "gre_key", getGREKey)
	q.tunnelNumber(kind, "gre_flags", getGREOptions)
	q.tunnelNumber(kind, "udp_port", getGREPort)
}

// IPsec adds the number that ties a tunnel to its security associations.
func (q *Inquiry) IPsec(kind *core.Settings) { q.tunnelNumber(kind, "reqid", getIPsecRequest) }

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
	*kind = append(*kind, text("ipv4_network", fmt.Sprintf("%s/%d", ip4Text(data), length)), text("border_relay", ip4Text(data[4:])))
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
	*kind = append(*kind, number("id", q.Uint32(data)))
	if local := q.ipText(data[localAt:]); local != "" {
		*kind = append(*kind, text("local", local))
	}
	if remote := q.ipText(data[remoteAt:]); remote != "" {
		*kind = append(*kind, text("remote", remote))
	}
	*kind = append(*kind,
		number("local_port", binary.BigEndian.Uint16(data[localAt+2:])), number("remote_port", binary.BigEndian.Uint16(data[remoteAt+2:])),
		number("fdb_n_learned", q.Uint32(data[64:])), number("max_entries", q.Uint32(data[68:])), number("ageing", q.Uint32(data[72:])),
		number("source_port_min", q.Uint16(data[76:])), number("source_port_max", q.Uint16(data[78:])),
		number("learning", data[80]), number("ttl", data[81]))
}

// PFSync adds the settings of the interface that shares pf's states.
func (q *Inquiry) PFSync(kind *core.Settings) {
	const size, peerAt = 28, bsdkernel.NameSize
	data := q.data(getPFSync, size)
	if data == nil {
		q.Unreadable("pfsync settings")
		return
	}
	if link := q.cString(data[:peerAt]); link != "" {
		*kind = append(*kind, text("sync_link", link))
	}
	if peer := netip.AddrFrom4([4]byte(data[peerAt:])); peer != netip.AddrFrom4([4]byte{224, 0, 0, 240}) {
		*kind = append(*kind, text("sync_peer", peer.String()))
	}
	flags := q.Uint32(data[24:])
	*kind = append(*kind, number("max_updates", q.Uint32(data[20:])), number("in_sync", flags&1), number("defer", flags>>1&1))
}
