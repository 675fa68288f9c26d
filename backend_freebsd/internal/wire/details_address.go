package wire

import (
	"math"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// address6Flags has the model's flag for each IN6_IFF_ bit.
var address6Flags = [...]core.AddressFlags{
	core.AddressAnycast, core.AddressTentative, core.AddressDADFailed, core.AddressDetached,
	core.AddressDeprecated, core.AddressNoDAD, core.AddressAutoconf, core.AddressSecondary,
	core.AddressPreferSource,
}

// AddAddressFlags adds the kernel's flags of an IPv6 address.
func AddAddressFlags(a *core.Address, kernel uint32) {
	for bit, flag := range &address6Flags {
		if kernel&(1<<bit) != 0 {
			a.Flags |= flag
		}
	}
}

func (q *Inquiry) aboutAddress(number uint8, addr netip.Addr) []byte {
	call := q.request(number, ifreq6)
	call.Family = bsdkernel.AFInet6
	copy(call.Arg[valueAt:], q.IPSockaddr(addr, 0))
	if !q.send(call) {
		return nil
	}
	return call.Arg[valueAt:]
}

// AddressFlags adds the flags of an IPv6 address.
func (q *Inquiry) AddressFlags(a *core.Address) {
	if value := q.aboutAddress(getAddressFlags, a.Prefix.Addr()); value != nil {
		AddAddressFlags(a, q.Uint32(value))
	}
}

// Lifetimes adds the lifetimes of an IPv6 address.
func (q *Inquiry) Lifetimes(a *core.Address, uptime int64) {
	value := q.aboutAddress(getLifetimes, a.Prefix.Addr()) // struct in6_addrlifetime
	if value == nil {
		return
	}
	size := q.TimeSize()
	left := func(field []byte) core.Optional[time.Duration] {
		end := int64(q.Uint(field, size))
		if end == 0 {
			return core.Optional[time.Duration]{}
		}
		return core.Some(time.Duration(min(max(end-uptime, 0), 1<<32)) * time.Second)
	}
	setLifetimes(a, left(value), left(value[size:]), q.Uint32(value[2*size:]), q.Uint32(value[2*size+4:]))
}

// forever is ND6_INFINITE_LIFETIME.
const forever = math.MaxUint32

func setLifetimes(a *core.Address, validFor, preferredFor core.Optional[time.Duration], valid, preferred uint32) {
	a.ValidFor, a.PreferredFor = validFor, preferredFor
	if validFor.Valid {
		a.Flags &^= core.AddressPermanent
	}
	if validFor.Valid || preferredFor.Valid {
		a.Granted = &core.AddressLifetimes{Valid: lifetimeLess(valid, 0), Preferred: lifetimeLess(preferred, 0)}
	}
}

func lifetimeLess(lifetime, elapsed uint32) core.Optional[time.Duration] {
	if lifetime == forever {
		return core.Optional[time.Duration]{}
	}
	return core.Some(time.Duration(lifetime-min(elapsed, lifetime)) * time.Second)
}
