package wire

import "github.com/ifkit/ifkit/core"

// Decoder decodes the bodies of messages. Each method overwrites its row and
// reports whether the message was one: the kernel uses the same message types
// for other things, such as a bridge's forwarding table.
type Decoder struct {
	Order Order
	// With says which optional parts of a link to decode.
	With core.LinkParts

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
