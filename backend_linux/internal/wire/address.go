package wire

import (
	"math"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
)

const addressHeaderLen = 8 // struct ifaddrmsg

// Address attributes.
const (
	addressFarEnd    = 1  // IFA_ADDRESS
	addressLocal     = 2  // IFA_LOCAL
	addressLabel     = 3  // IFA_LABEL
	addressBroadcast = 4  // IFA_BROADCAST
	addressLifetimes = 6  // IFA_CACHEINFO
	addressFlags     = 8  // IFA_FLAGS
	addressMetric    = 9  // IFA_RT_PRIORITY
	AddressOrigin    = 11 // IFA_PROTO
)

// Address decodes an IP address.
func (d *Decoder) Address(body []byte, a *core.Address) (bool, error) {
	if len(body) < addressHeaderLen {
		return false, malformed("short address header")
	}
	family := body[0]
	if !isIP(family) {
		return false, nil
	}
	*a = core.Address{
		Flags:     core.AddressFlags(body[2]),
		Scope:     core.Scope(body[3]),
		LinkIndex: int(int32(d.Order.Uint32(body[4:]))),
	}
	var local, farEnd netip.Addr
	attrs := d.Order.Attrs(body[addressHeaderLen:])
	for attrs.Next() {
		switch attrs.Type {
		case addressFarEnd:
			farEnd = attrs.Addr(family)
		case addressLocal:
			local = attrs.Addr(family)
		case addressLabel:
			a.Label = d.label.shared(d.Strings, attrs.Text())
		case addressBroadcast:
			a.Broadcast = attrs.Addr(family)
		case addressFlags:
			a.Flags = core.AddressFlags(attrs.Uint32())
		case addressMetric:
			a.Metric = attrs.Uint32()
		case AddressOrigin:
			a.Origin = core.AddressOrigin(attrs.Uint8())
		case addressLifetimes:
			if attrs.Holds(8) {
				a.PreferredFor, a.ValidFor = lifetime(d.Order.Uint32(attrs.Data)), lifetime(d.Order.Uint32(attrs.Data[4:]))
			}
		}
	}
	// With no peer, IPv4 sends the address in both attributes, and IPv6 in one.
	if !local.IsValid() {
		local = farEnd
	} else if farEnd != local {
		a.Peer = farEnd
	}
	a.Prefix = netip.PrefixFrom(local, int(body[1]))
	if !a.Prefix.IsValid() {
		attrs.Fail(malformed("address has no valid prefix"))
	}
	return true, attrs.Err
}

func lifetime(seconds uint32) core.Optional[time.Duration] {
	if seconds == math.MaxUint32 {
		return core.Optional[time.Duration]{}
	}
	return core.Some(time.Duration(seconds) * time.Second)
}
