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
	t := d.attrsOf(body[addressHeaderLen:])
	*a = core.Address{}
	a.Flags, a.Scope, a.LinkIndex = core.AddressFlags(body[2]), core.Scope(body[3]), int(int32(d.Order.Uint32(body[4:])))
	// With no peer, IPv4 sends the address in both attributes, and IPv6 in one.
	local := ipAddr(t, addressFarEnd, family)
	if t.Has(addressLocal) {
		farEnd := local
		local = ipAddr(t, addressLocal, family)
		if farEnd != local {
			a.Peer = farEnd
		}
	}
	a.Prefix = netip.PrefixFrom(local, int(body[1]))
	if !a.Prefix.IsValid() {
		t.Fail(malformed("address has no valid prefix"))
	}
	if t.Has(addressFlags) {
		a.Flags = core.AddressFlags(t.Uint32(addressFlags))
	}
	if t.Has(addressLabel) {
		a.Label = d.label.shared(d.Strings, t.Text(addressLabel))
	}
	if t.Has(addressBroadcast) {
		a.Broadcast = ipAddr(t, addressBroadcast, family)
	}
	if t.Has(addressMetric) || t.Has(AddressOrigin) {
		a.Metric, a.Origin = t.Uint32(addressMetric), core.AddressOrigin(t.Uint8(AddressOrigin))
	}
	if times := t.Sized(addressLifetimes, 8); times != nil { // struct ifa_cacheinfo
		a.PreferredFor, a.ValidFor = lifetime(d.Order.Uint32(times)), lifetime(d.Order.Uint32(times[4:]))
	}
	return true, t.Err
}

func lifetime(seconds uint32) core.Optional[time.Duration] {
	if seconds == math.MaxUint32 {
		return core.Optional[time.Duration]{}
	}
	return core.Some(time.Duration(seconds) * time.Second)
}
