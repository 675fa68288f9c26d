package wire

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
)

// Description returns the operator's description.
func (q *Inquiry) Description() string {
	const noMessage = 83 // ENOMSG
	p := q.PointerSize
	for size := uint64(128); size <= maxBuffer; {
		call := q.requestInto(getDescription, ifreq, valueAt+p, int(size))
		q.PutUint(call.Arg[valueAt:], p, size)
		if !q.send(call) {
			if q.Refusal == noMessage {
				return ""
			}
			break
		}
		needed := q.Uint(call.Arg[valueAt:], p)
		if needed <= size {
			return q.cString(call.Buffer)
		}
		size = max(needed, 2*size)
	}
	q.Unreadable("description")
	return ""
}

// Capabilities returns what the driver can do, and what it does.
func (q *Inquiry) Capabilities() (supported, enabled core.LinkCapabilities) {
	const namedList = 1 << 17
	value := q.value(getCapabilities, ifreq)
	if value == nil {
		q.Unreadable("capabilities")
		return 0, 0
	}
	supported, enabled = core.LinkCapabilities(q.Uint32(value)), core.LinkCapabilities(q.Uint32(value[4:]))
	if enabled&namedList != 0 {
		moreSupported, moreEnabled := q.namedCapabilities()
		supported, enabled = supported|moreSupported, enabled|moreEnabled
	}
	return supported, enabled
}

// namedCapabilities reads the list of a driver that has more than 32 bits of them.
func (q *Inquiry) namedCapabilities() (supported, enabled core.LinkCapabilities) {
	pairs, whole := q.nvlist(getNamedCapabilities)
	for _, pair := range pairs {
		var capability core.LinkCapabilities
		word := strconv.AppendQuote([]byte("["), strings.ToLower(pair.name))
		if pair.kind != nvBool || capability.UnmarshalJSON(append(word, ']')) != nil || capability == 0 {
			whole = false
			continue
		}
		supported |= capability
		if pair.number != 0 {
			enabled |= capability
		}
	}
	if !whole {
		q.Omit("named capabilities")
	}
	return supported, enabled
}

// PermanentAddr returns the address that an Ethernet interface came with, if
// any, and whether the interface is one.
func (q *Inquiry) PermanentAddr() (addr core.HardwareAddr, ethernet bool) {
	value := q.value(getPermanentAddr, ifreq)
	if value == nil {
		return "", false
	}
	return permanentAddr(value[2:8], &q.text), true
}

func permanentAddr(addr []byte, text *blocks.Strings) core.HardwareAddr {
	if len(bytes.TrimLeft(addr, "\x00")) == 0 {
		return ""
	}
	return core.HardwareAddr(text.Copy(addr))
}

// PCP adds the priority that an Ethernet interface gives untagged frames.
func (q *Inquiry) PCP(device *core.Settings) {
	const noPriority = 0xff // IFNET_PCP_NONE
	if value := q.value(getPCP, ifreq); value != nil && value[0] != noPriority {
		*device = append(*device, number(setting.BSDPCP, value[0]))
	}
}

// FIB adds the routing table of the packets that arrive.
func (q *Inquiry) FIB(device *core.Settings) {
	if value := q.value(getFIB, ifreq); value != nil {
		*device = append(*device, number(setting.BSDFIB, q.Uint32(value)))
	}
}

// Groups returns the interface's groups, apart from the one that holds all.
func (q *Inquiry) Groups() []string {
	groups, read := q.nameList(getGroups, 8)
	if !read {
		q.Unreadable("groups")
	}
	groups = slices.DeleteFunc(groups, func(group string) bool { return group == "all" })
	if len(groups) == 0 {
		return nil
	}
	return groups
}

// GroupMembers returns the interfaces of the group that Begin named, in the
// order in which they joined it.
func (q *Inquiry) GroupMembers() (members []string, read bool) {
	return q.nameList(getGroupMembers, 128)
}

// nameList asks with a struct ifgroupreq, and first makes room for that many names.
func (q *Inquiry) nameList(request uint8, room int) (names []string, read bool) {
	pointerAt := valueAt + q.PointerSize
	for size := room * bsdkernel.NameSize; size <= maxBuffer; size *= 16 {
		call := q.requestInto(request, pointerAt+bsdkernel.NameSize, pointerAt, size)
		q.PutUint32(call.Arg[valueAt:], uint32(size))
		if q.send(call) {
			// The kernel does not say how many it wrote.
			for name := range slices.Chunk(call.Buffer, bsdkernel.NameSize) {
				if name[0] != 0 {
					names = append(names, q.cString(name))
				}
			}
			return names, true
		}
		if q.Refusal != bsdkernel.EINVAL {
			break
		}
	}
	return nil, false
}

// Status returns the driver's own report.
func (q *Inquiry) Status() string {
	const textSize = 801
	return q.cString(q.value(getStatus, valueAt+textSize))
}

// ND6 adds the options of IPv6 neighbour discovery, and reports whether the
// interface has IPv6.
func (q *Inquiry) ND6(device *core.Settings) bool {
	const size, flagsAt = 72, valueAt + 20
	call := q.request(getND6, size)
	call.Family = bsdkernel.AFInet6
	if !q.send(call) {
		return false
	}
	*device = append(*device, number(setting.BSDND6Flags, q.Uint32(call.Arg[flagsAt:])))
	return true
}

// DefaultLink returns the index of the link that IPv6 uses when it knows no
// router, or 0. Every interface with IPv6 gives the same answer.
func (q *Inquiry) DefaultLink() (index int, known bool) {
	call := q.request(getDefaultLink, valueAt+q.WordSize)
	call.Family = bsdkernel.AFInet6
	known = q.send(call)
	return int(q.Uint(call.Arg[valueAt:], q.WordSize)), known
}

// word spells a value of an enum.
func (q *Inquiry) word(what string, value uint32, words ...string) string {
	if value < uint32(len(words)) {
		return words[value]
	}
	q.Omit(what)
	return "unknown"
}

// Transceiver notes a plugged-in module, whose memory ifkit does not decode.
func (q *Inquiry) Transceiver() {
	const size, eeprom, dataAt = 16, 0xa0, 8
	call := q.requestInto(getI2C, ifreq, valueAt, size)
	call.Buffer[0], call.Buffer[2] = eeprom, 1 // its first byte says what it is
	if q.send(call) && call.Buffer[dataAt] != 0 {
		q.Omit("transceiver")
	}
}
