package wire

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/netlink"
)

// Decoder decodes the bodies of messages. Each method overwrites its row and
// reports whether the message was one: the kernel uses the same message types
// for other things, such as a bridge's forwarding table.
type Decoder struct {
	Order Order
	// With says which optional parts of a link to decode.
	With core.LinkParts

	// OldIPv6Counters is set for a kernel before Linux 6.15.
	OldIPv6Counters bool
	// Strings is set for a dump, whose rows may share their allocations.
	Strings *blocks.Strings

	table      netlink.Table
	spareStats []core.LinkStats
	// These seldom differ from one row to the next, so they are not allocated anew.
	qdisc, kind, masterKind, broadcast, label, neighborAddr repeated
	// plainInfo is the last IFLA_LINKINFO that held only a kind, as a veth's does.
	plainInfo, plainKind string
}

// attrsOf returns the decoder's one table, with the attributes in b.
func (d *Decoder) attrsOf(b []byte) *netlink.Table {
	d.table.Read(netlink.Order(d.Order), b)
	return &d.table
}

func optional32(t *netlink.Table, kind uint8) core.Optional[uint32] {
	return core.Optional[uint32]{Value: t.Uint32(kind), Valid: t.Has(kind)}
}

// ipAddr reads an address of one of the two IP families, or gives none if there is none.
func ipAddr(t *netlink.Table, kind, family uint8) netip.Addr {
	switch value := t.Value(kind); {
	case len(value) == 4 && family == familyIPv4:
		return netip.AddrFrom4([4]byte(value))
	case len(value) == 16 && family == familyIPv6:
		return netip.AddrFrom16([16]byte(value))
	case t.Has(kind):
		t.Fail(malformed("address has the wrong length"))
	}
	return netip.Addr{}
}

type repeated string

func (r *repeated) string(b []byte) string {
	if string(*r) != string(b) {
		*r = repeated(b)
	}
	return string(*r)
}

// shared is string for a value that may differ in every row.
func (r *repeated) shared(room *blocks.Strings, b []byte) string {
	if string(*r) != string(b) {
		*r = repeated(room.Copy(b))
	}
	return string(*r)
}
