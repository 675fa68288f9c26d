package netlink

import (
	"bytes"
	"net/netip"
)

// Attrs walks a list of attributes. A value too short for its type reads as
// zero and sets Err, so check that once, after the loop. A value that is
// longer than expected is a newer kernel's, and its start is read.
type Attrs struct {
	Type uint16
	Data []byte
	Err  error

	order Order
	rest  []byte
}

// AttrHeaderLen is the size of an attribute's header.
const AttrHeaderLen = 4

// Attrs starts a walk over b.
func (o Order) Attrs(b []byte) Attrs { return Attrs{order: o, rest: b} }

// typeMask leaves out the flags for a nest and for network byte order.
const typeMask = 0x3fff

// Next moves to the next attribute, and reports whether there is one.
func (a *Attrs) Next() bool {
	rest := a.rest
	if len(rest) < AttrHeaderLen {
		return a.end(rest)
	}
	length := int(a.order.Uint16(rest))
	if length < AttrHeaderLen || length > len(rest) {
		return a.end(rest)
	}
	a.Type, a.Data = a.order.Uint16(rest[2:])&typeMask, rest[AttrHeaderLen:length]
	a.rest = rest[min(Align(length), len(rest)):]
	return true
}

// Find moves to the next attribute of the type, and reports whether there is one.
func (a *Attrs) Find(kind uint16) bool {
	for a.Next() {
		if a.Type == kind {
			return true
		}
	}
	return false
}

// end ends the walk, which has failed if any bytes are left.
func (a *Attrs) end(left []byte) bool {
	if len(left) > 0 {
		a.Fail(Malformed("attribute length does not fit the message"))
	}
	return false
}

// Nested starts a walk inside the attribute. Pass its Err to Fail afterwards.
func (a *Attrs) Nested() Attrs { return a.order.Attrs(a.Data) }

// Fail ends the walk if err is not nil.
func (a *Attrs) Fail(err error) {
	if err != nil && a.Err == nil {
		a.Err, a.rest = err, nil
	}
}

// Holds reports whether the value has at least size bytes, and fails if not.
func (a *Attrs) Holds(size int) bool {
	if len(a.Data) < size {
		return a.tooShort()
	}
	return true
}

func (a *Attrs) tooShort() bool {
	a.Fail(Malformed("attribute is too short"))
	return false
}

// Uint8 reads the value.
func (a *Attrs) Uint8() uint8 {
	if !a.Holds(1) {
		return 0
	}
	return a.Data[0]
}

// Uint16 reads the value.
func (a *Attrs) Uint16() uint16 {
	if !a.Holds(2) {
		return 0
	}
	return a.order.Uint16(a.Data)
}

// Uint32 reads the value.
func (a *Attrs) Uint32() uint32 {
	if !a.Holds(4) {
		return 0
	}
	return a.order.Uint32(a.Data)
}

// Uint64 reads the value.
func (a *Attrs) Uint64() uint64 {
	if !a.Holds(8) {
		return 0
	}
	return a.order.Uint64(a.Data)
}

// Index reads a link's index.
func (a *Attrs) Index() int { return int(int32(a.Uint32())) }

// Text returns the value up to its NUL, without a copy.
func (a *Attrs) Text() []byte {
	if end := bytes.IndexByte(a.Data, 0); end >= 0 {
		return a.Data[:end]
	}
	return a.Data
}

// String reads the value up to its NUL.
func (a *Attrs) String() string { return string(a.Text()) }

// IP reads an address, whose length tells its family.
func (a *Attrs) IP() netip.Addr {
	addr, ok := netip.AddrFromSlice(a.Data)
	if !ok {
		a.Fail(Malformed("address has the wrong length"))
	}
	return addr
}
