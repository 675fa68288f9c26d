package wire

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// Generic netlink's own family, which numbers the others.
const (
	controlFamily = 0x10 // GENL_ID_CTRL
	controlGet    = 3    // CTRL_CMD_GETFAMILY
	controlID     = 1    // CTRL_ATTR_FAMILY_ID
	controlName   = 2    // CTRL_ATTR_FAMILY_NAME
)

// The family "carp".
const (
	carpGet = 1 // CARP_NL_CMD_GET

	carpID       = 1  // CARP_NL_VHID
	carpState    = 2  // CARP_NL_STATE
	carpBase     = 3  // CARP_NL_ADVBASE
	carpSkew     = 4  // CARP_NL_ADVSKEW
	carpLink     = 6  // CARP_NL_IFINDEX
	carpPeer     = 7  // CARP_NL_ADDR
	carpPeer6    = 8  // CARP_NL_ADDR6
	carpVersion  = 10 // CARP_NL_VERSION
	carpPriority = 11 // CARP_NL_VRRP_PRIORITY
	carpInterval = 12 // CARP_NL_VRRP_ADV_INTER

	versionVRRP = 3 // CARP_VERSION_VRRPv3
)

// CARPFamilyRequest asks for the number of the family "carp".
func CARPFamilyRequest() netlink.Message {
	body := netlink.Builder{controlGet, 0, 0, 0}
	body.String(controlName, "carp")
	return netlink.Message{Type: controlFamily, Flags: netlink.FlagRequest, Body: body}
}

// FamilyNumber decodes the answer.
func (l Layout) FamilyNumber(body []byte) (uint16, error) {
	attrs := l.attrs(body, genericHeader)
	for attrs.Next() {
		if attrs.Type == controlID {
			return attrs.Uint16(), attrs.Err
		}
	}
	return 0, netlink.Malformed("a family without a number")
}

// VirtualHostsRequest asks for the CARP and VRRP groups of a link.
func VirtualHostsRequest(family uint16, index int) netlink.Message {
	body := netlink.Builder{carpGet, 0, 0, 0}
	body.Uint32(carpLink, uint32(index))
	return netlink.Message{Type: family, Flags: netlink.FlagRequest | netlink.FlagDump, Body: body}
}

// VirtualHost decodes one group. It passes over the key, which root is sent.
func (l Layout) VirtualHost(body []byte) (core.VirtualHost, error) {
	var (
		id, state, base, skew uint32
		peer, peer6           netip.Addr
		version, priority     uint8
		interval              uint16
	)
	attrs := l.attrs(body, genericHeader)
	for attrs.Next() {
		switch attrs.Type {
		case carpID:
			id = attrs.Uint32()
		case carpState:
			state = attrs.Uint32()
		case carpBase:
			base = attrs.Uint32()
		case carpSkew:
			skew = attrs.Uint32()
		case carpPeer:
			peer = attrs.IP()
		case carpPeer6:
			peer6 = attrs.IP()
		case carpVersion:
			version = attrs.Uint8()
		case carpPriority:
			priority = attrs.Uint8()
		case carpInterval:
			interval = attrs.Uint16()
		}
	}
	host, valid := virtualHost(id, state, base, skew)
	if !valid {
		attrs.Fail(netlink.Malformed("a CARP group's ID, state or timing is out of range"))
	}
	host.Peer, host.Peer6 = peer, peer6
	if version == versionVRRP {
		host.VRRP, host.Priority, host.Interval = true, priority, interval
	}
	return host, attrs.Err
}
