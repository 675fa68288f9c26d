package bsdreplay

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The replay reads messages by itself, so that a fault in the backend's decoder
// is not cancelled out by the same fault here.
const (
	typeAt  = 3
	flagsAt = 8
	addrsAt = 12 // of a route message
	pidAt   = 16
	seqAt   = 20
	errnoAt = 24

	typeDelete    = 2
	typeGet       = 4
	typeInterface = 14

	slotDestination = 0
	slotGateway     = 1
	slotNetmask     = 2
	slotAddress     = 5

	// The positions in a MIB.
	familyAt, opAt, argAt, fibAt = 3, 4, 5, 6
)

// table answers a dump of one family or interface from the recorded whole.
func (k *Kernel) table(mib []int32) ([]byte, error) {
	key, whole := wholeTable(mib)
	k.mu.Lock()
	defer k.mu.Unlock()
	if reply, found := k.derived[key]; found {
		return reply, nil
	}
	if reply, found := k.recording.Sysctls[key]; found {
		return reply, nil
	}
	if all, found := k.recording.Sysctls[whole]; found {
		k.derived[key] = k.filter(all, mib)
		return k.derived[key], nil
	}
	if isDump(mib) && mib[opAt] == bsdkernel.OpHopGroups {
		return k.hopGroups(mib), nil
	}
	if len(mib) > 1 && mib[1] == bsdkernel.AFLink { // a link's original name
		return nil, bsdkernel.ENOENT
	}
	return nil, fmt.Errorf("sysctl %s: %w", key, ErrNotRecorded)
}

// wholeTable returns the key of a request, and of the dump that it is part of.
func wholeTable(mib []int32) (key, whole string) {
	if !isDump(mib) || mib[opAt] == bsdkernel.OpFlags || mib[opAt] == bsdkernel.OpHopGroups {
		return MIBKey(mib), MIBKey(mib)
	}
	if len(mib) == fibAt+1 && mib[fibAt] == 0 {
		mib = mib[:fibAt]
	}
	all := slices.Clone(mib)
	all[familyAt], all[argAt] = 0, 0
	return MIBKey(mib), MIBKey(all)
}

func isDump(mib []int32) bool {
	return len(mib) > argAt && slices.Equal(mib[:familyAt], bsdkernel.RouteMIB(0, 0, 0)[:familyAt])
}

func (k *Kernel) filter(all []byte, mib []int32) []byte {
	var kept []byte
	for m := range k.messages(all) {
		if k.selects(mib, m) {
			kept = append(kept, m...)
		}
	}
	return kept
}

// messages splits a table. Its last piece is whatever cannot be split.
func (k *Kernel) messages(table []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(table) > 0 {
			length := len(table)
			if length > typeAt && k.abi.Uint16(table) > typeAt {
				length = min(length, int(k.abi.Uint16(table)))
			}
			if !yield(table[:length:length]) {
				return
			}
			table = table[length:]
		}
	}
}

// selects keeps a damaged message, for the backend to find.
func (k *Kernel) selects(mib []int32, m []byte) bool {
	const shortestHeader = 20
	if len(m) < shortestHeader || int(k.abi.Uint16(m)) != len(m) {
		return true
	}
	var address []byte
	switch {
	case mib[opAt] == bsdkernel.OpRoutes:
		address = k.routeAddress(m, slotDestination)
	case mib[argAt] != 0 && mib[argAt] != int32(k.abi.Uint16(m[12:])):
		return false
	case m[typeAt] == typeInterface:
	case mib[opAt] == bsdkernel.OpInterfacesExtended:
		address = sockaddr(m, int(k.abi.Uint16(m[16:])), k.abi.Uint32(m[4:]), k.abi.PointerSize, slotAddress)
	default:
		address = sockaddr(m, shortestHeader, k.abi.Uint32(m[4:]), k.abi.WordSize, slotAddress)
	}
	return mib[familyAt] == 0 || len(address) < 2 || int32(address[1]) == mib[familyAt]
}

func (k *Kernel) routeAddress(m []byte, slot int) []byte {
	if len(m) < k.abi.RouteHeaderSize() {
		return nil
	}
	return sockaddr(m, k.abi.RouteHeaderSize(), k.abi.Uint32(m[addrsAt:]), k.abi.WordSize, slot)
}

// sockaddr returns the address in a slot, or nil.
func sockaddr(m []byte, at int, present uint32, align, slot int) []byte {
	for i := 0; i <= slot && at < len(m); i++ {
		switch {
		case present&(1<<i) == 0:
		case i == slot:
			return m[at:min(at+int(m[at]), len(m))]
		default:
			at += bsdkernel.Padded(int(m[at]), align)
		}
	}
	return nil
}

// field returns part of a socket address, with zeros for what it lacks.
func field(address []byte, at, size int) []byte {
	part := make([]byte, size)
	copy(part, address[min(at, len(address)):])
	return part
}

// findIndex answers SIOCGIFINDEX from the interface list.
func (k *Kernel) findIndex(ifreq []byte) error {
	table, err := k.table(bsdkernel.RouteMIB(bsdkernel.AFLink, bsdkernel.OpInterfaces, 0))
	if err != nil {
		return err
	}
	const linkAddrAt, nameLengthAt, nameAt = 168, 5, 8
	name, _, _ := bytes.Cut(ifreq[:bsdkernel.NameSize], []byte{0})
	for m := range k.messages(table) {
		if link := m[min(linkAddrAt, len(m)):]; len(link) > nameAt && int(link[nameLengthAt]) == len(name) && bytes.HasPrefix(link[nameAt:], name) {
			copy(ifreq[bsdkernel.NameSize:], m[12:14])
			return nil
		}
	}
	return bsdkernel.ENXIO
}

// changeNeighbors repeats an earlier command's write in the neighbour table. A
// new entry comes first among its link's, where the kernel goes by a hash.
func (k *Kernel) changeNeighbors(request []byte) {
	address := k.routeAddress(request, slotDestination)
	if request[typeAt] == typeGet || k.abi.Uint32(request[flagsAt:])&flagNeighbor == 0 || k.abi.Uint32(request[errnoAt:]) != 0 || len(address) < 2 {
		return
	}
	mib := bsdkernel.NeighborMIB(int(address[1]))
	table, _ := k.table(mib) // one that was not recorded starts empty
	var entry, changed []byte
	if request[typeAt] != typeDelete {
		entry = bytes.Clone(request)
		entry[typeAt] = typeGet
	}
	link := k.neighborLink(request)
	for m := range k.messages(table) {
		if k.neighborLink(m) == link {
			changed, entry = append(changed, entry...), nil
			if bytes.Equal(k.routeAddress(m, slotDestination), address) {
				continue
			}
		}
		changed = append(changed, m...)
	}
	k.derived[MIBKey(mib)] = append(changed, entry...)
}

func (k *Kernel) neighborLink(m []byte) uint16 {
	return k.abi.Uint16(field(k.routeAddress(m, slotGateway), 2, 2))
}
