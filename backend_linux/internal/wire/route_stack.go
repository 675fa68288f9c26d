package wire

import (
	"math"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// TypeNewStack is RTM_NEWNETCONF.
const TypeNewStack = 80

const (
	stackHeaderLen  = 4 // struct netconfmsg, padded
	stackLink       = 1 // NETCONFA_IFINDEX
	stackForwarding = 2 // NETCONFA_FORWARDING

	stackAllLinks = math.MaxUint32 // NETCONFA_IFINDEX_ALL
)

// Stack decodes what is set for all links of an IP version. The same message
// tells of single links and of other switches, and is then none.
func (d *Decoder) Stack(body []byte, s *core.Stack) (bool, error) {
	if len(body) < stackHeaderLen {
		return false, malformed("short netconf header")
	}
	*s = core.Stack{Family: modelFamily(body[0])}
	ofAllLinks, hasForwarding := false, false
	attrs := d.Order.Attrs(body[stackHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case stackLink:
			ofAllLinks = attrs.Uint32() == stackAllLinks
		case stackForwarding:
			s.Forwarding, hasForwarding = attrs.Uint32() != 0, true
		}
	}
	return isIP(body[0]) && ofAllLinks && hasForwarding, attrs.Err
}

// AddStackQuery writes the body of an RTM_GETNETCONF.
func AddStackQuery(b *netlink.Builder, family core.Family) {
	*b = append(*b, familyNumber(family), 0, 0, 0)
	b.Uint32(stackLink, stackAllLinks)
}
