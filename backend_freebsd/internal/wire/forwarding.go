package wire

import (
	"slices"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The types of a bridge's address.
const (
	addressTypeMask = 3 // IFBAF_TYPEMASK
	addressDynamic  = 0 // IFBAF_DYNAMIC
	addressStatic   = 1 // IFBAF_STATIC
	addressSticky   = 2 // IFBAF_STICKY
)

// bridgeAddress gives the layout of struct ifbareq: a name, a long, and from
// flagsAt on the flags, the address and the VLAN.
func (l Layout) bridgeAddress() (flagsAt, vlanAt, size int) {
	flagsAt = bsdkernel.NameSize + l.WordSize
	return flagsAt, flagsAt + 8, bsdkernel.Padded(flagsAt+10, l.WordSize)
}

// BridgeAddresses returns a bridge's entries. They have the names of their
// ports and no indexes.
func (q *Inquiry) BridgeAddresses() (entries []core.ForwardingEntry, read bool) {
	flagsAt, vlanAt, size := q.bridgeAddress()
	list, read := q.bridgeList(bridgeAddresses, size)
	for raw := range slices.Chunk(list, size) {
		entry := core.ForwardingEntry{
			HardwareAddr: core.HardwareAddr(q.text.Copy(raw[flagsAt+1:][:6])), LinkName: q.cString(raw[:bsdkernel.NameSize]),
			VLAN: q.Uint16(raw[vlanAt:]), State: core.ForwardingStateStatic,
		}
		if entry.VLAN == 1 && q.Release < bsdkernel.Release14 {
			entry.VLAN = 0 // that kernel files untagged frames under VLAN 1
		}
		switch raw[flagsAt] & addressTypeMask {
		case addressDynamic:
			seconds := min(q.Uint(raw[bsdkernel.NameSize:], q.WordSize), 1<<32)
			entry.State, entry.Expires = core.ForwardingStateLearned, core.Some(time.Duration(seconds)*time.Second)
		case addressSticky:
			entry.Flags = core.ForwardingFlagsSticky
		}
		entries = append(entries, entry)
	}
	return entries, read
}

// BridgeAddressRequest encodes an entry, on the port that its LinkName names.
func (l Layout) BridgeAddressRequest(entry *core.ForwardingEntry) []byte {
	flagsAt, vlanAt, size := l.bridgeAddress()
	request := make([]byte, size)
	copy(request[:bsdkernel.NameSize-1], entry.LinkName)
	switch {
	case entry.Flags&core.ForwardingFlagsSticky != 0:
		request[flagsAt] = addressSticky
	case entry.State != core.ForwardingStateLearned:
		request[flagsAt] = addressStatic
	}
	copy(request[flagsAt+1:][:6], entry.HardwareAddr)
	l.PutUint16(request[vlanAt:], entry.VLAN)
	return request
}
