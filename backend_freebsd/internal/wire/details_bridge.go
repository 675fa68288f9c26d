package wire

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// The commands of the bridge driver that read.
const (
	bridgeCacheSize   = 5  // BRDGGCACHE
	bridgeMembers     = 6  // BRDGGIFS
	bridgeAddresses   = 7  // BRDGRTS
	bridgeTimeout     = 10 // BRDGGTO
	bridgeTree        = 25 // BRDGPARAM
	bridgeTaggedVLANs = 33 // BRDGGIFVLANSET
	bridgeFlags       = 34 // BRDGGFLAGS
	bridgeUntagged    = 36 // BRDGGDEFPVID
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
	data := q.driverData(bridgeTree, 40+2*q.TimeSize())
	if data == nil {
		q.Unreadable("bridge settings")
		return nil
	}
	// An ID is a priority of 16 bits above a hardware address.
	own, root := q.Uint64(data[16:]), q.Uint64(data[24:])
	mac := func(id uint64) string { return macText(binary.BigEndian.AppendUint64(nil, id<<16)) }
	return q.appendBridgeVLANs(core.Settings{
		text(setting.BSDBridgeMAC, mac(own)), number(setting.BSDBridgePriority, q.Uint16(data[6:])),
		number(setting.BSDBridgeHello, data[2]), number(setting.BSDBridgeForwardDelay, data[3]), number(setting.BSDBridgeMaxAge, data[1]),
		number(setting.BSDBridgeHoldCount, data[0]), q.treeProtocol(setting.BSDBridgeProtocol, data[4]),
		number(setting.BSDBridgeMaxAddresses, cache[0]), number(setting.BSDBridgeAgeing, cache[1]),
		text(setting.BSDBridgeRootMAC, mac(root)), number(setting.BSDBridgeRootPriority, uint16(root>>48)),
		number(setting.BSDBridgeRootCost, q.Uint32(data[12:])), number(setting.BSDBridgeRootPort, q.Uint16(data[8:])&0xfff),
	})
}

func (q *Inquiry) treeProtocol(d *setting.Definition, value uint8) core.Setting {
	return text(d, q.word("spanning tree protocol", uint32(value), "stp", "-", "rstp"))
}

// BridgeMembers returns a bridge's ports, then those that only get its copies.
func (q *Inquiry) BridgeMembers() []core.LinkMember {
	list, read := q.bridgeList(bridgeMembers, MemberSize)
	if !read {
		q.Unreadable("bridge members")
	}
	var members []core.LinkMember
	for entry := range slices.Chunk(list, MemberSize) {
		members = append(members, q.bridgeMember(entry))
	}
	return members
}

// MemberSize is the size of struct ifbreq.
const MemberSize = 80

// bridgeList returns a copy of the whole entries behind a struct ifbifconf or ifbaconf.
func (q *Inquiry) bridgeList(command uint64, entrySize int) (list []byte, read bool) {
	header := 2 * q.WordSize
	for size := 16 * entrySize; size <= 8*maxBuffer; size *= 8 {
		call := q.driverRequest(command, header, header+size)
		call.InnerAt, call.InnerOffset = q.WordSize, header
		q.PutUint32(call.Buffer, uint32(size))
		if !q.send(call) {
			break
		}
		// A list that fills the buffer may have been cut to fit.
		if filled := q.Uint32(call.Buffer); filled < uint32(size) {
			return bytes.Clone(call.Buffer[header:][:filled-filled%uint32(entrySize)]), true
		}
	}
	return nil, false
}

func (q *Inquiry) bridgeMember(entry []byte) core.LinkMember {
	const spanningTree = 1 << 2
	flags := q.Uint32(entry[16:])
	port := core.Settings{
		number(setting.BSDPortFlags, flags), number(setting.BSDPortMaxAddresses, q.Uint32(entry[40:])), number(setting.BSDPortNumber, entry[28]),
		number(setting.BSDPortPriority, entry[29]), number(setting.BSDPortCost, q.Uint32(entry[24:])),
	}
	if flags&spanningTree != 0 {
		port = append(port, q.treeProtocol(setting.BSDPortProtocol, entry[30]),
			text(setting.BSDPortRole, q.word("spanning tree role", uint32(entry[31]), "disabled", "root", "designated", "alternate", "backup")),
			text(setting.BSDPortState, q.word("spanning tree state", uint32(entry[32]),
				"disabled", "listening", "learning", "forwarding", "blocking", "discarding")))
	}
	if q.Release >= bsdkernel.Release15 {
		port = q.appendPortVLANs(port, entry)
	}
	return core.LinkMember{Name: q.cString(entry[:bsdkernel.NameSize]), Settings: port}
}

// IsSpan reports whether a bridge only copies its frames to the member.
func IsSpan(member core.LinkMember) bool {
	const span = 1 << 3
	flags, _ := member.Settings.Lookup(setting.BSDPortFlags.Name)
	return flags.Number&span != 0
}
