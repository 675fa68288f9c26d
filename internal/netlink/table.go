package netlink

import "encoding/binary"

// Table finds the attributes of one message by their type. It holds the types
// below 64, and of two attributes of one type the first, as ip does. A value too
// short for its type reads as zero and sets Err.
//
// Use one table for all the messages of a dump. A walk is slow because each
// attribute's place follows from the one before, but most messages have the
// same attributes in the same places as the last, and that is quick to check.
type Table struct {
	Err error

	order  Order
	all    []byte
	values [64]span
	// layout is every header of the last message, unless that was malformed.
	layout []placedHeader
}

// span is where a value lies. Its end is 0 for an attribute that is not there.
type span struct{ start, end uint32 }

type placedHeader struct{ at, bytes uint32 }

// Read replaces the table by the attributes in b.
func (t *Table) Read(order Order, b []byte) {
	same := len(b) == len(t.all) && order == t.order && len(t.layout) > 0 && hasLayout(b, t.layout)
	t.Err, t.order, t.all = nil, order, b
	if !same {
		t.walk()
	}
}

func hasLayout(b []byte, layout []placedHeader) bool {
	for _, header := range layout {
		at := uint(header.at)
		if binary.NativeEndian.Uint32(b[at:at+AttrHeaderLen:at+AttrHeaderLen]) != header.bytes {
			return false
		}
	}
	return true
}

func (t *Table) walk() {
	t.values = [64]span{}
	layout, rest := t.layout[:0], t.all
	for len(rest) > 0 {
		length := 0
		if len(rest) >= AttrHeaderLen {
			length = int(t.order.Uint16(rest))
		}
		if length < AttrHeaderLen || length > len(rest) {
			t.Err, t.layout = Malformed("attribute length does not fit the message"), nil
			return
		}
		at := uint32(len(t.all) - len(rest))
		if kind := t.order.Uint16(rest[2:]) & typeMask; kind < 64 && t.values[kind].end == 0 {
			t.values[kind] = span{at + AttrHeaderLen, at + uint32(length)}
		}
		layout = append(layout, placedHeader{at, binary.NativeEndian.Uint32(rest)})
		rest = rest[min(Align(length), len(rest)):]
	}
	t.layout = layout
}

// Has reports whether there is an attribute of the type.
func (t *Table) Has(kind uint8) bool { return t.values[kind&63].end != 0 }

// Value returns an attribute's value, which is empty if there is none.
func (t *Table) Value(kind uint8) []byte {
	value := t.values[kind&63]
	return t.all[value.start:value.end]
}

// Sized returns a value of at least that size, or nil.
func (t *Table) Sized(kind uint8, size int) []byte {
	if value := t.Value(kind); len(value) >= size {
		return value
	}
	t.failIfThere(kind)
	return nil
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
	if value := t.values[kind&63]; value.end-value.start >= 4 {
		start := uint(value.start)
		return t.order.Uint32(t.all[start : start+4 : start+4])
	}
	t.failIfThere(kind)
	return 0
}

// Uint8 reads a value, or gives 0 if there is none.
func (t *Table) Uint8(kind uint8) uint8 {
	if value := t.values[kind&63]; value.end != value.start {
		return t.all[value.start]
	}
	t.failIfThere(kind)
	return 0
}

func (t *Table) failIfThere(kind uint8) {
	if t.Has(kind) {
		t.Fail(Malformed("attribute is too short"))
	}
}

// Fail sets Err, unless it is set.
func (t *Table) Fail(err error) {
	if t.Err == nil {
		t.Err = err
	}
}
