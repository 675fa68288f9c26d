package wire

import (
	"encoding/binary"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The commands of the bridge driver.
const (
	bridgeCacheSize = 5
	bridgeMembers   = 6
	bridgeTimeout   = 10
	bridgeTree      = 25
)

// Bridge returns a bridge's own settings.
func (q *Inquiry) Bridge() core.Settings {
	var cache [2]uint32
	for i, command := range [...]uint64{bridgeCacheSize, bridgeTimeout} {
		data := q.driverData(command, 4)
		if data == nil {
			q.Unreadable("bridge settings")
			return nil
		}
		cache[i] = q.Uint32(data)
	}
	// The kernel wants its own size from a 32-bit process too.
	data := q.driverData(bridgeTree, 40+2*q.timeSize())
	if data == nil {
		q.Unreadable("bridge settings")
		return nil
	}
	// An ID is a priority of 16 bits above a hardware address.
	own, root := q.Uint64(data[16:]), q.Uint64(data[24:])
	mac := func(id uint64) string { return macText(binary.BigEndian.AppendUint64(nil, id<<16)) }
	return core.Settings{
		text("bridge_mac", mac(own)), number("priority", q.Uint16(data[6:])),
		number("hello_seconds", data[2]), number("forward_delay_seconds", data[3]), number("max_age_seconds", data[1]),
		number("hold_count", data[0]), q.treeProtocol(data[4]),
		number("max_addresses", cache[0]), number("ageing_seconds", cache[1]),
		text("root_mac", mac(root)), number("root_priority", uint16(root>>48)),
		number("root_path_cost", q.Uint32(data[12:])), number("root_port", q.Uint16(data[8:])&0xfff),
	}
}

func (q *Inquiry) treeProtocol(value uint8) core.Setting {
	return text("stp_protocol", q.word("spanning tree protocol", uint32(value), "stp", "-", "rstp"))
}

// BridgeMembers returns a bridge's ports, then those that only get its copies.
func (q *Inquiry) BridgeMembers() []core.LinkMember {
	const entrySize = 80
	header := 2 * q.WordSize
	for size := 16 * entrySize; size <= maxBuffer; size *= 8 {
		call := q.driverRequest(bridgeMembers, header, header+size)
		call.InnerAt, call.InnerOffset = q.WordSize, header
		q.PutUint32(call.Buffer, uint32(size))
		if !q.send(call) {
			break
		}
		// A list that fills the buffer may have been cut to fit.
		if filled := q.Uint32(call.Buffer); filled < uint32(size) {
			var members []core.LinkMember
			for list := call.Buffer[header:][:filled]; len(list) >= entrySize; list = list[entrySize:] {
				members = append(members, q.bridgeMember(list))
			}
			return members
		}
	}
	q.Unreadable("bridge members")
	return nil
}

func (q *Inquiry) bridgeMember(entry []byte) core.LinkMember {
	const spanningTree = 1 << 2
	flags := q.Uint32(entry[16:])
	port := core.Settings{
		number("flags", flags), number("max_addresses", q.Uint32(entry[40:])), number("number", entry[28]),
		number("priority", entry[29]), number("cost", q.Uint32(entry[24:])),
	}
	if flags&spanningTree != 0 {
		port = append(port, q.treeProtocol(entry[30]),
			text("stp_role", q.word("spanning tree role", uint32(entry[31]), "disabled", "root", "designated", "alternate", "backup")),
			text("stp_state", q.word("spanning tree state", uint32(entry[32]),
				"disabled", "listening", "learning", "forwarding", "blocking", "discarding")))
	}
	return core.LinkMember{Name: q.cString(entry[:bsdkernel.NameSize]), Settings: port}
}

// IsSpan reports whether a bridge only copies its frames to the member.
func IsSpan(member core.LinkMember) bool {
	const span = 1 << 3
	flags, _ := member.Settings.Lookup("flags")
	return flags.Number&span != 0
}

const (
	lacpSize     = 32
	laggPortSize = 2*bsdkernel.NameSize + 8 + lacpSize
)

// Lagg returns the settings and the ports of a link aggregation.
func (q *Inquiry) Lagg() (kind core.Settings, members []core.LinkMember) {
	const mostPorts = 32
	// No kernel translates this structure for a 32-bit process, so it is laid
	// out for the kernel.
	w := q.WordSize
	sizeAt, pointerAt, countAt := valueAt+w, valueAt+2*w, valueAt+3*w
	if q.BigEndian {
		pointerAt += w - q.PointerSize
	}
	call := q.requestInto(getLagg, bsdkernel.Padded(countAt+4+lacpSize, w), pointerAt, mostPorts*laggPortSize)
	q.PutUint(call.Arg[sizeAt:], w, uint64(len(call.Buffer)))
	if !q.send(call) {
		q.Unreadable("lagg settings")
		return nil, nil
	}
	protocol := q.word("lagg protocol", q.Uint32(call.Arg[valueAt:]), "none", "roundrobin", "failover", "loadbalance", "lacp", "broadcast")
	kind = core.Settings{text("lagg_protocol", protocol)}
	if protocol == "lacp" {
		kind = q.appendLACP(kind, call.Arg[countAt+4:])
	}
	for i := range min(q.Uint32(call.Arg[countAt:]), mostPorts) {
		entry := call.Buffer[i*laggPortSize:]
		port := core.Settings{number("flags", q.Uint32(entry[36:]))}
		if protocol == "lacp" {
			port = q.appendLACP(port, entry[40:])
		}
		members = append(members, core.LinkMember{Name: q.cString(entry[16:32]), Settings: port})
	}
	return q.appendLaggOptions(kind), members
}

func (q *Inquiry) appendLaggOptions(kind core.Settings) core.Settings {
	if value := q.value(getLaggHash, valueAt+4); value != nil {
		var layers []string
		for bit, layer := range [...]string{"l2", "l3", "l4"} {
			if q.Uint32(value)&(1<<bit) != 0 {
				layers = append(layers, layer)
			}
		}
		kind = append(kind, text("hash", strings.Join(layers, ",")))
	}
	value := q.value(getLaggOptions, valueAt+24)
	if value == nil {
		q.Unreadable("lagg options")
		return kind
	}
	return append(kind, number("lagg_flags", q.Uint32(value)), number("active_ports", q.Uint32(value[8:])),
		number("flapping", q.Uint32(value[12:])), number("flowid_shift", q.Uint32(value[16:])), number("rr_limit", q.Uint32(value[20:])))
}

func (q *Inquiry) appendLACP(s core.Settings, peers []byte) core.Settings {
	for i, side := range [...]string{"actor", "partner"} {
		peer := peers[i*lacpSize/2:]
		s = append(s, number(side+"_priority", q.Uint16(peer)), text(side+"_mac", macText(peer[2:])),
			number(side+"_key", q.Uint16(peer[8:])), number(side+"_port_priority", q.Uint16(peer[10:])),
			number(side+"_port", q.Uint16(peer[12:])), number(side+"_state", peer[14]))
	}
	return s
}

// LaggOf returns the name of the aggregation that the interface is a port of.
func (q *Inquiry) LaggOf() string {
	call := q.request(getLaggPort, laggPortSize)
	copy(call.Arg[valueAt:], call.Arg[:valueAt])
	if !q.send(call) {
		return ""
	}
	return q.cString(call.Arg[:valueAt])
}
