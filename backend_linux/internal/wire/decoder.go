package wire

import (
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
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

	spareStats []core.LinkStats
	// These seldom differ from one row to the next, so they are not allocated anew.
	qdisc, kind, masterKind, broadcast, label, neighborAddr repeated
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
