package wire

import "github.com/ifkit/ifkit/core"

// NamespaceID decodes the number of a network namespace, absent if it has none.
func (d *Decoder) NamespaceID(body []byte, id *core.Optional[int32]) (bool, error) {
	const headerLen, attrID = 4, 1 // struct rtgenmsg, NETNSA_NSID
	if len(body) < headerLen {
		return false, malformed("short namespace header")
	}
	*id = core.Optional[int32]{}
	attrs := d.Order.Attrs(body[headerLen:])
	for attrs.Next() {
		if attrs.Type == attrID && int32(attrs.Uint32()) >= 0 {
			*id = core.Some(int32(attrs.Uint32()))
		}
	}
	return true, attrs.Err
}
