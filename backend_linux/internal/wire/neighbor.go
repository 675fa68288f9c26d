package wire

import (
	"time"

	"github.com/ifkit/ifkit/core"
)

const neighborHeaderLen = 12 // struct ndmsg

// Neighbour attributes.
const (
	neighborAddr         = 1  // NDA_DST
	neighborHardwareAddr = 2  // NDA_LLADDR
	neighborAges         = 3  // NDA_CACHEINFO
	neighborProbes       = 4  // NDA_PROBES
	neighborProtocol     = 12 // NDA_PROTOCOL
	neighborMoreFlags    = 15 // NDA_FLAGS_EXT
)

// tick is the unit of the kernel's timers as user space sees them.
const tick = 10 * time.Millisecond

// Neighbor decodes an ARP or IPv6 neighbour entry.
func (d *Decoder) Neighbor(body []byte, n *core.Neighbor) (bool, error) {
	if len(body) < neighborHeaderLen {
		return false, malformed("short neighbour header")
	}
	family := body[0]
	if !isIP(family) {
		return false, nil
	}
	t := d.attrsOf(body[neighborHeaderLen:])
	*n = core.Neighbor{}
	n.LinkIndex, n.State, n.Flags = int(int32(d.Order.Uint32(body[4:]))), core.NeighborState(d.Order.Uint16(body[8:])), core.NeighborFlags(body[10])
	n.Addr, n.Probes = ipAddr(t, neighborAddr, family), optional32(t, neighborProbes)
	if !n.Addr.IsValid() {
		t.Fail(malformed("neighbour has no address"))
	}
	n.HardwareAddr = core.HardwareAddr(d.neighborAddr.shared(d.Strings, t.Value(neighborHardwareAddr)))
	if ages := t.Sized(neighborAges, 16); ages != nil { // struct nda_cacheinfo
		n.Confirmed, n.Used, n.Updated = d.age(ages), d.age(ages[4:]), d.age(ages[8:])
		n.References = d.Order.Uint32(ages[12:])
	}
	if t.Has(neighborProtocol) || t.Has(neighborMoreFlags) {
		n.Protocol = core.Protocol(t.Uint8(neighborProtocol))
		n.Flags |= core.NeighborFlags(uint16(t.Uint32(neighborMoreFlags))) << 8
	}
	return true, t.Err
}

func (d *Decoder) age(b []byte) core.Optional[time.Duration] {
	return core.Some(time.Duration(d.Order.Uint32(b)) * tick)
}

// NeighborTable decodes a table's size. The kernel follows each table with
// messages about its links, which are not tables.
func (d *Decoder) NeighborTable(body []byte, t *core.NeighborTable) (ok bool, err error) {
	const headerLen, attrLimit, attrConfig = 4, 4, 5 // struct ndtmsg, NDTA_THRESH3, NDTA_CONFIG
	if len(body) < headerLen {
		return false, malformed("short neighbour table header")
	}
	*t = core.NeighborTable{Family: core.IPv4}
	if body[0] == familyIPv6 {
		t.Family = core.IPv6
	}
	attrs := d.Order.Attrs(body[headerLen:])
	for attrs.Next() {
		switch {
		case attrs.Type == attrLimit:
			t.Limit = core.Some(int(int32(attrs.Uint32())))
		case attrs.Type == attrConfig && attrs.Holds(8):
			t.Entries, ok = int(int32(d.Order.Uint32(attrs.Data[4:]))), isIP(body[0])
		}
	}
	return ok, attrs.Err
}
