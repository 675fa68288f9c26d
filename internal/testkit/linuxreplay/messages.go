package linuxreplay

import (
	"encoding/binary"
	"iter"
)

// The replay has its own few lines of framing, so that a fault in the
// product's cannot cancel itself out.

var order = binary.LittleEndian

const (
	headerLen = 16

	typeError = 2 // NLMSG_ERROR
	typeDone  = 3 // NLMSG_DONE

	getLink          = 18  // RTM_GETLINK
	getAddress       = 22  // RTM_GETADDR
	getRoute         = 26  // RTM_GETROUTE
	getNeighbor      = 30  // RTM_GETNEIGH
	getRule          = 34  // RTM_GETRULE
	getNeighborTable = 66  // RTM_GETNEIGHTBL
	getNetconf       = 82  // RTM_GETNETCONF
	getNextHop       = 106 // RTM_GETNEXTHOP

	flagRequest = 0x1   // NLM_F_REQUEST
	flagDump    = 0x300 // NLM_F_DUMP

	familyBridge  = 7   // AF_BRIDGE
	neighborProxy = 0x8 // NTF_PROXY

	linkName       = 3  // IFLA_IFNAME
	linkMask       = 29 // IFLA_EXT_MASK
	linkProperties = 52 // IFLA_PROP_LIST
	linkAltName    = 53 // IFLA_ALT_IFNAME

	linkHeaderLen = 16 // struct ifinfomsg
)

// message is a header and a body.
type message []byte

func (m message) kind() uint16 { return order.Uint16(m[4:]) }
func (m message) isDump() bool { return order.Uint16(m[6:])&flagDump == flagDump }
func (m message) body() []byte { return m[headerLen:] }

func newMessage(kind, flags uint16, body []byte) message {
	m := order.AppendUint32(nil, uint32(headerLen+len(body)))
	m = order.AppendUint16(order.AppendUint16(m, kind), flags)
	return append(append(m, make([]byte, 8)...), body...)
}

func messages(datagram []byte) iter.Seq[message] {
	return func(yield func(message) bool) {
		for rest := datagram; len(rest) >= headerLen; {
			size := int(order.Uint32(rest))
			if !yield(rest[:size]) {
				return
			}
			rest = rest[min(align(size), len(rest)):]
		}
	}
}

// attributes yields each attribute's type, without its flags, and value.
func attributes(data []byte) iter.Seq2[uint16, []byte] {
	const typeMask = 0x3fff
	return func(yield func(uint16, []byte) bool) {
		for rest := data; len(rest) >= 4; {
			size := int(order.Uint16(rest))
			if !yield(order.Uint16(rest[2:])&typeMask, rest[4:size]) {
				return
			}
			rest = rest[min(align(size), len(rest)):]
		}
	}
}

func align(size int) int { return (size + 3) &^ 3 }

// Dump is a table that every recording holds.
type Dump struct {
	Name string
	kind uint16
	body []byte
}

// Request returns the message that asks a kernel for the whole table.
func (d Dump) Request() []byte { return newMessage(d.kind, flagRequest|flagDump, d.body) }

// Dumps lists the tables.
var Dumps = []Dump{
	{"links", getLink, linkDump(0, 1)},                   // RTEXT_FILTER_VF
	{"bridge_ports", getLink, linkDump(familyBridge, 4)}, // RTEXT_FILTER_BRVLAN_COMPRESSED
	{"addresses", getAddress, make([]byte, 8)},
	{"neighbors", getNeighbor, make([]byte, 12)},
	{"proxies", getNeighbor, []byte{10: neighborProxy, 11: 0}},
	{"forwarding_entries", getNeighbor, []byte{0: familyBridge, 11: 0}},
	{"neighbor_tables", getNeighborTable, make([]byte, 4)},
	{"routes", getRoute, make([]byte, 12)},
	{"rules", getRule, make([]byte, 12)},
	{"nexthops", getNextHop, make([]byte, 8)},
	{"netconf", getNetconf, make([]byte, 4)},
}

func linkDump(family, mask byte) []byte {
	return []byte{0: family, linkHeaderLen: 8, 0, linkMask, 0, mask, 0, 0, 0}
}

// answers reports whether the table has the rows that a dump asks for.
func (d Dump) answers(request message) bool {
	body := request.body()
	isProxy := func(body []byte) bool { return d.kind == getNeighbor && len(body) > 10 && body[10]&neighborProxy != 0 }
	return d.kind == request.kind() && (d.body[0] == familyBridge) == (body[0] == familyBridge) && isProxy(d.body) == isProxy(body)
}
