package wire

import (
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// vlanCount is BRVLAN_SETSIZE.
const vlanCount = 4096

// appendBridgeVLANs adds nothing where the bridge cannot filter VLANs, as before 15.
func (q *Inquiry) appendBridgeVLANs(kind core.Settings) core.Settings {
	if q.Release < bsdkernel.Release15 {
		return kind
	}
	if data := q.driverData(bridgeFlags, 4); data != nil {
		kind = append(kind, number(setting.BSDBridgeFlags, q.Uint32(data)))
	}
	if data := q.driverData(bridgeUntagged, 4); data != nil {
		kind = append(kind, number(setting.BSDBridgeUntagged, q.Uint16(data)))
	}
	return kind
}

// appendPortVLANs takes a struct ifbreq, and asks for the port's tagged VLANs.
func (q *Inquiry) appendPortVLANs(port core.Settings, member []byte) core.Settings {
	const untaggedAt, protocolAt = 48, 50
	if etherType := q.Uint16(member[protocolAt:]); etherType != 0 {
		port = append(port, text(setting.BSDPortVLANProtocol, vlanProtocol(etherType)))
	}
	if untagged := q.Uint16(member[untaggedAt:]); untagged != 0 {
		port = append(port, number(setting.BSDPortUntagged, untagged))
	}
	setAt := q.vlanSetAt()
	call := q.driverRequest(bridgeTaggedVLANs, setAt+vlanCount/8, setAt+vlanCount/8)
	copy(call.Buffer, member[:bsdkernel.NameSize])
	if !q.send(call) {
		return port
	}
	has := func(id int) bool {
		bits := 8 * q.WordSize
		return id < vlanCount && q.Uint(call.Buffer[setAt+id/bits*q.WordSize:], q.WordSize)>>(id%bits)&1 != 0
	}
	var ranges []string
	for id := 1; id < vlanCount; id++ {
		if !has(id) {
			continue
		}
		first := id
		for has(id + 1) {
			id++
		}
		span := strconv.Itoa(first)
		if id > first {
			span += "-" + strconv.Itoa(id)
		}
		ranges = append(ranges, span)
	}
	if ranges == nil {
		return port
	}
	return append(port, text(setting.BSDPortTagged, strings.Join(ranges, ",")))
}

// vlanSetAt is the offset of the set in struct ifbif_vlan_req, after a name and an operation.
func (l Layout) vlanSetAt() int { return bsdkernel.NameSize + l.WordSize }

// The operations on a port's tagged VLANs.
const (
	VLANsSet    = 1 // BRDG_VLAN_OP_SET
	VLANsAdd    = 2 // BRDG_VLAN_OP_ADD
	VLANsDelete = 3 // BRDG_VLAN_OP_DEL
)

// TaggedVLANRequest encodes a struct ifbif_vlan_req.
func (l Layout) TaggedVLANRequest(port string, operation uint8, vlans []core.BridgeVLAN) []byte {
	request, bits := make([]byte, l.vlanSetAt()+vlanCount/8), 8*l.WordSize
	copy(request, port)
	request[bsdkernel.NameSize] = operation
	for _, vlan := range vlans {
		for id := int(vlan.First); id <= int(vlan.Last); id++ {
			word := request[l.vlanSetAt()+id/bits*l.WordSize:]
			l.PutUint(word, l.WordSize, l.Uint(word, l.WordSize)|1<<(id%bits))
		}
	}
	return request
}

// ParseVLANs reads a list such as "1-5,7".
func ParseVLANs(list string) (vlans []core.BridgeVLAN, valid bool) {
	for span := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 12)
		last, lastErr := strconv.ParseUint(to, 10, 12)
		if firstErr != nil || lastErr != nil || first == 0 || last < first {
			return nil, false
		}
		vlans = append(vlans, core.BridgeVLAN{First: uint16(first), Last: uint16(last)})
	}
	return vlans, true
}

// PortVLANs returns the VLANs that a port's settings name, the untagged one first.
func PortVLANs(port core.Settings) (vlans []core.BridgeVLAN) {
	if untagged, has := port.Lookup(setting.BSDPortUntagged.Name); has {
		id := uint16(untagged.Number)
		vlans = append(vlans, core.BridgeVLAN{First: id, Last: id, Untagged: true, Default: true})
	}
	list, _ := port.Lookup(setting.BSDPortTagged.Name)
	tagged, _ := ParseVLANs(list.Text) // appendPortVLANs wrote it
	return append(vlans, tagged...)
}
