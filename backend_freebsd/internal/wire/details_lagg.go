package wire

import (
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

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
	protocol := q.word("lagg protocol", q.Uint32(call.Arg[valueAt:]), LaggProtocols()...)
	kind = core.Settings{text(setting.BSDLaggProtocol, protocol)}
	if protocol == "lacp" {
		kind = q.appendLACP(kind, call.Arg[countAt+4:])
	}
	for i := range min(q.Uint32(call.Arg[countAt:]), mostPorts) {
		entry := call.Buffer[i*laggPortSize:]
		port := core.Settings{number(setting.BSDLaggPortFlags, q.Uint32(entry[36:]))}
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
		for bit, layer := range LaggHashLayers() {
			if q.Uint32(value)&(1<<bit) != 0 {
				layers = append(layers, layer)
			}
		}
		kind = append(kind, text(setting.BSDLaggHash, strings.Join(layers, ",")))
	}
	value := q.value(getLaggOptions, valueAt+24)
	if value == nil {
		q.Unreadable("lagg options")
		return kind
	}
	return append(kind, number(setting.BSDLaggFlags, q.Uint32(value)), number(setting.BSDLaggActivePorts, q.Uint32(value[8:])),
		number(setting.BSDLaggFlapping, q.Uint32(value[12:])), number(setting.BSDLaggFlowShift, q.Uint32(value[16:])), number(setting.BSDLaggRoundRobinLimit, q.Uint32(value[20:])))
}

func (q *Inquiry) appendLACP(s core.Settings, peers []byte) core.Settings {
	for i, side := range [...]*setting.LACPSide{&setting.BSDActor, &setting.BSDPartner} {
		peer := peers[i*lacpSize/2:]
		s = append(s, number(side.Priority, q.Uint16(peer)), text(side.MAC, macText(peer[2:])),
			number(side.Key, q.Uint16(peer[8:])), number(side.PortPriority, q.Uint16(peer[10:])),
			number(side.Port, q.Uint16(peer[12:])), number(side.State, peer[14]))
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

// LaggPortRequest encodes a struct lagg_reqport.
func LaggPortRequest(lagg, port string) []byte {
	request := make([]byte, laggPortSize)
	copy(request, lagg)
	copy(request[valueAt:], port)
	return request
}

// LaggRequest encodes a struct lagg_reqall that sets a protocol.
func (l Layout) LaggRequest(lagg string, protocol uint32) []byte {
	request := make([]byte, bsdkernel.Padded(valueAt+3*l.WordSize+4+lacpSize, l.WordSize))
	copy(request, lagg)
	l.PutUint32(request[valueAt:], protocol)
	return request
}

// LaggProtocols names the LAGG_PROTO_ constants, by number.
func LaggProtocols() []string {
	return []string{"none", "roundrobin", "failover", "loadbalance", "lacp", "broadcast"}
}

// LaggHashLayers names the LAGG_F_HASH constants, by bit.
func LaggHashLayers() []string { return []string{"l2", "l3", "l4"} }
