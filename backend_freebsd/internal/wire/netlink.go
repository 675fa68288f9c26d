package wire

import (
	"encoding/binary"
	"net/netip"

	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
)

// The message types of NETLINK_ROUTE.
const (
	NetlinkNewLink        = 16 // RTM_NEWLINK
	netlinkGetLink        = 18 // RTM_GETLINK
	NetlinkNewAddress     = 20 // RTM_NEWADDR
	netlinkGetAddress     = 22 // RTM_GETADDR
	NetlinkNewRoute       = 24 // RTM_NEWROUTE
	NetlinkDeleteRoute    = 25 // RTM_DELROUTE
	NetlinkNewNeighbor    = 28 // RTM_NEWNEIGH
	NetlinkDeleteNeighbor = 29 // RTM_DELNEIGH
	netlinkGetNeighbor    = 30 // RTM_GETNEIGH
)

// Its multicast groups.
const (
	GroupNeighbors = 3  // RTNLGRP_NEIGH
	GroupRoutes4   = 7  // RTNLGRP_IPV4_ROUTE
	GroupRoutes6   = 11 // RTNLGRP_IPV6_ROUTE
)

// The sizes of the structures that start its messages.
const (
	linkHeader     = 16 // struct ifinfomsg
	addressHeader  = 8  // struct ifaddrmsg
	neighborHeader = 12 // struct ndmsg
	routeHeader    = 12 // struct rtmsg
	genericHeader  = 4  // struct genlmsghdr
)

// Order is the byte order of the kernel's netlink messages.
func (l Layout) Order() netlink.Order { return netlink.Order(l.BigEndian) }

// attrs walks what follows a message's fixed header, or fails if that is cut short.
func (l Layout) attrs(body []byte, header int) netlink.Attrs {
	attrs := l.Order().Attrs(body[min(header, len(body)):])
	if len(body) < header {
		attrs.Fail(netlink.Malformed("short header"))
	}
	return attrs
}

// NetlinkStatus reads the end of a reply. Unlike Linux, FreeBSD sends a positive error number.
func (l Layout) NetlinkStatus(m netlink.Message) error {
	if len(m.Body) < 4 {
		return netlink.Malformed("short status")
	}
	if code := int32(l.Uint32(m.Body)); code != 0 {
		return bsdkernel.Errno(max(code, -code))
	}
	return nil
}

// indexedRequest starts with a header that has the family at 0 and a link's index at 4.
func indexedRequest(kind uint16, header, family, index int) netlink.Message {
	body := make([]byte, header)
	body[0] = byte(family)
	binary.NativeEndian.PutUint32(body[4:], uint32(index))
	return netlink.Message{Type: kind, Flags: netlink.FlagRequest | netlink.FlagDump, Body: body}
}

// LinksRequest asks for one link, or with 0 for all.
func LinksRequest(index int) netlink.Message {
	request := indexedRequest(netlinkGetLink, linkHeader, 0, index)
	if index != 0 {
		request.Flags = netlink.FlagRequest
	}
	return request
}

// Addresses6Request asks for the IPv6 addresses of one link, or with 0 of all.
func Addresses6Request(index int) netlink.Message {
	return indexedRequest(netlinkGetAddress, addressHeader, bsdkernel.AFInet6, index)
}

// NeighborsRequest asks for a link's neighbours of one family, or with 0 of both.
func NeighborsRequest(index, family int) netlink.Message {
	return indexedRequest(netlinkGetNeighbor, neighborHeader, family, index)
}

// NeighborRequest asks for one neighbour.
func NeighborRequest(index int, addr netip.Addr) netlink.Message {
	family := bsdkernel.AFInet6
	if addr.Is4() {
		family = bsdkernel.AFInet
	}
	request := NeighborsRequest(index, family)
	body := netlink.Builder(request.Body)
	body.Addr(neighborAddress, addr)
	request.Flags, request.Body = netlink.FlagRequest, body
	return request
}
