package wire

import (
	"bytes"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// The types of nv(9) that the network stack sends.
const (
	nvBool   = 2   // NV_TYPE_BOOL
	nvNumber = 3   // NV_TYPE_NUMBER
	nvList   = 5   // NV_TYPE_NVLIST
	nvListUp = 255 // NV_TYPE_NVLIST_UP, which ends a nested list
)

// nvPair is one value. The name of one in a nested list is "outer.inner".
type nvPair struct {
	name   string
	kind   uint8
	number uint64
	data   []byte
}

// nvlist asks with a struct ifreq_nv_req. The pairs hold until the next request.
func (q *Inquiry) nvlist(request uint8) (pairs []nvPair, read bool) {
	const lengthAt, pointerAt, size = valueAt + 4, valueAt + 8, 16 << 10
	call := q.requestInto(request, ifreq, pointerAt, size)
	q.PutUint32(call.Arg[valueAt:], size)
	if !q.send(call) || q.Uint32(call.Arg[lengthAt:]) > size {
		return nil, false
	}
	return unpackNVList(call.Buffer[:q.Uint32(call.Arg[lengthAt:])])
}

// unpackNVList gives nothing for a list that is damaged.
func unpackNVList(packed []byte) (pairs []nvPair, valid bool) {
	const headerSize, magic, bigEndian = 19, 0x6c, 0x80 // a pair's header is as long as a list's
	if len(packed) < headerSize || packed[0] != magic {
		return nil, false
	}
	order := bsdkernel.ABI{BigEndian: packed[2]&bigEndian != 0}
	prefixes := []string{""}
	for rest := packed[headerSize:]; len(rest) > 0; {
		if len(rest) < headerSize {
			return nil, false
		}
		kind, nameSize, dataSize := rest[0], int(order.Uint16(rest[1:])), order.Uint64(rest[3:])
		if kind == nvList {
			dataSize = headerSize // its pairs follow as ours do
		}
		rest = rest[headerSize:]
		if nameSize > len(rest) || dataSize > uint64(len(rest)-nameSize) {
			return nil, false
		}
		name := prefixes[len(prefixes)-1] + string(bytes.TrimRight(rest[:nameSize], "\x00"))
		pair := nvPair{name: name, kind: kind, data: rest[nameSize:][:dataSize]}
		rest = rest[nameSize+len(pair.data):]
		switch {
		case kind == nvList:
			prefixes = append(prefixes, name+".")
			continue
		case kind == nvListUp && len(prefixes) > 1:
			prefixes = prefixes[:len(prefixes)-1]
			continue
		case kind == nvBool && dataSize == 1:
			pair.number = uint64(pair.data[0])
		case kind == nvNumber && dataSize == 8:
			pair.number = order.Uint64(pair.data)
		case kind == nvListUp, kind == nvBool, kind == nvNumber:
			return nil, false
		}
		pairs = append(pairs, pair)
	}
	return pairs, true
}
