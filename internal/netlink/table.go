package netlink

import (
	"encoding/binary"
	"math/bits"
)

// Table finds the attributes of one message by their type. For a message of many
// attributes it is several times faster than a walk with Attrs. It holds the types
// below 64, and of two attributes of one type the first, as ip does.
//
// A value too short for its type reads as zero and sets Err.
type Table struct {
	Err error

	order Order
	all   []byte
	// ends has where each type's header ends, or 0.
	ends [64]uint32
}

// Read replaces the table by the attributes in b.
func (t *Table) Read(order Order, b []byte) {
	t.Err, t.order, t.all, t.ends = nil, order, b, [64]uint32{}
	size, end := uint(len(b)), uint(0)
	for at := uint(0); at+AttrHeaderLen <= size; at = (end + 3) &^ 3 {
		header := binary.LittleEndian.Uint32(b[at : at+AttrHeaderLen : at+AttrHeaderLen])
		if order == BigEndian {
			header = bits.RotateLeft32(bits.ReverseBytes32(header), 16)
		}
		length, kind := uint(uint16(header)), header>>16&typeMask
		if length < AttrHeaderLen {
			break
		}
		if kind < uint32(len(t.ends)) && t.ends[kind] == 0 {
			t.ends[kind] = uint32(at + AttrHeaderLen)
		}
		end = at + length
	}
	if end > size || (end+3)&^3 < size {
		t.Err, t.ends = Malformed("attribute length does not fit the message"), [64]uint32{}
	}
}

// Has reports whether there is an attribute of the type.
func (t *Table) Has(kind uint8) bool { return t.ends[kind&63] != 0 }

// Value returns an attribute's value, or nil if there is none.
func (t *Table) Value(kind uint8) []byte {
	start := uint(t.ends[kind&63])
	if start == 0 {
		return nil
	}
	header := start - AttrHeaderLen
	return t.all[start : header+uint(t.order.Uint16(t.all[header:start]))]
}

// Text returns a value up to its NUL, without a copy.
func (t *Table) Text(kind uint8) []byte {
	value := t.Value(kind)
	for i, c := range value { // the texts are too short for bytes.IndexByte to pay
		if c == 0 {
			return value[:i]
		}
	}
	return value
}

// Uint32 reads a value, or gives 0 if there is none.
func (t *Table) Uint32(kind uint8) uint32 {
	start := uint(t.ends[kind&63])
	if start == 0 {
		return 0
	}
	if start+4 <= uint(len(t.all)) {
		attr := (*[8]byte)(t.all[start-AttrHeaderLen:])
		if t.order.Uint16(attr[:]) >= 8 {
			return t.order.Uint32(attr[AttrHeaderLen:])
		}
	}
	t.Fail(Malformed("attribute is too short"))
	return 0
}

// Uint8 reads a value, or gives 0 if there is none.
func (t *Table) Uint8(kind uint8) uint8 {
	start := uint(t.ends[kind&63])
	if start == 0 {
		return 0
	}
	if t.order.Uint16(t.all[start-AttrHeaderLen:start]) > AttrHeaderLen {
		return t.all[start]
	}
	t.Fail(Malformed("attribute is too short"))
	return 0
}

// Fail sets Err, unless it is set.
func (t *Table) Fail(err error) {
	if t.Err == nil {
		t.Err = err
	}
}
