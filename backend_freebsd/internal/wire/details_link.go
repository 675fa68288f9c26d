package wire

import (
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Description returns the operator's description.
func (q *Inquiry) Description() string {
	const noMessage = 83 // ENOMSG
	p := q.PointerSize
	for size := uint64(128); size <= maxBuffer; {
		call := q.requestInto(getDescription, ifreq, valueAt+p, int(size))
		q.PutUint(call.Arg[valueAt:], p, size)
		if !q.send(call) {
			if q.Refusal == noMessage {
				return ""
			}
			break
		}
		needed := q.Uint(call.Arg[valueAt:], p)
		if needed <= size {
			return q.cString(call.Buffer)
		}
		size = max(needed, 2*size)
	}
	q.Unreadable("description")
	return ""
}

// Capabilities returns what the driver can do, and what it does.
func (q *Inquiry) Capabilities() (supported, enabled core.LinkCapabilities) {
	const namedList = 1 << 17
	value := q.value(getCapabilities, ifreq)
	if value == nil {
		q.Unreadable("capabilities")
		return 0, 0
	}
	supported, enabled = core.LinkCapabilities(q.Uint32(value)), core.LinkCapabilities(q.Uint32(value[4:]))
	if enabled&namedList != 0 {
		q.Omit("named capabilities")
	}
	return supported, enabled
}

// Ethernet returns the address that the interface came with, if any, and adds
// the priority that it gives untagged frames.
func (q *Inquiry) Ethernet(device *core.Settings) (permanent core.HardwareAddr) {
	const noPriority = 0xff
	value := q.value(getPermanentAddr, ifreq)
	if value == nil {
		return ""
	}
	if addr := value[2:8]; [6]byte(addr) != [6]byte{} {
		permanent = core.HardwareAddr(q.text.Copy(addr))
	}
	if value = q.value(getPCP, ifreq); value != nil && value[0] != noPriority {
		*device = append(*device, number("pcp", value[0]))
	}
	return permanent
}

// FIB adds the routing table of the packets that arrive.
func (q *Inquiry) FIB(device *core.Settings) {
	if value := q.value(getFIB, ifreq); value != nil {
		*device = append(*device, number("fib", q.Uint32(value)))
	}
}

// Groups returns the interface's groups, apart from the one that holds all.
func (q *Inquiry) Groups() (groups []string) {
	pointerAt := valueAt + q.PointerSize
	for size := 8 * bsdkernel.NameSize; size <= maxBuffer; size *= 16 {
		call := q.requestInto(getGroups, pointerAt+bsdkernel.NameSize, pointerAt, size)
		q.PutUint32(call.Arg[valueAt:], uint32(size))
		if q.send(call) {
			// The kernel does not say how many it wrote.
			for names := call.Buffer; len(names) > 0; names = names[bsdkernel.NameSize:] {
				if name := names[:bsdkernel.NameSize]; name[0] != 0 && string(name[:4]) != "all\x00" {
					groups = append(groups, q.cString(name))
				}
			}
			return groups
		}
		if q.Refusal != bsdkernel.EINVAL {
			break
		}
	}
	q.Unreadable("groups")
	return nil
}

// Status returns the driver's own report.
func (q *Inquiry) Status() string {
	const textSize = 801
	return q.cString(q.value(getStatus, valueAt+textSize))
}

// ND6 adds the options of IPv6 neighbour discovery, and reports whether the
// interface has IPv6.
func (q *Inquiry) ND6(device *core.Settings) bool {
	const size, flagsAt = 72, valueAt + 20
	call := q.request(getND6, size)
	call.Family = bsdkernel.AFInet6
	if !q.send(call) {
		return false
	}
	*device = append(*device, number("nd6_flags", q.Uint32(call.Arg[flagsAt:])))
	return true
}

// DefaultLink returns the index of the link that IPv6 uses when it knows no
// router, or 0. Every interface with IPv6 gives the same answer.
func (q *Inquiry) DefaultLink() (index int, known bool) {
	call := q.request(getDefaultLink, valueAt+q.WordSize)
	call.Family = bsdkernel.AFInet6
	known = q.send(call)
	return int(q.Uint(call.Arg[valueAt:], q.WordSize)), known
}

// VirtualHosts returns the interface's CARP groups. It never reads their keys.
func (q *Inquiry) VirtualHosts() (hosts []core.VirtualHost) {
	// Always room for all: given too little, the kernel releases a lock that it does not hold.
	const size, most = 40, 255
	call := q.requestInto(getCARP, ifreq, valueAt, most*size)
	q.PutUint32(call.Buffer, most)
	if !q.send(call) {
		return nil
	}
	for i := range min(q.Uint32(call.Buffer), most) {
		entry := call.Buffer[i*size:]
		if id := uint8(q.Uint32(entry[4:])); id != 0 {
			hosts = append(hosts, core.VirtualHost{
				ID: id, State: q.word("CARP state", q.Uint32(entry[8:]), "init", "backup", "master"),
				AdvertSkew: uint8(q.Uint32(entry[12:])), AdvertBase: uint8(q.Uint32(entry[16:])),
			})
		}
	}
	return hosts
}

// word spells a value of an enum.
func (q *Inquiry) word(what string, value uint32, words ...string) string {
	if value < uint32(len(words)) {
		return words[value]
	}
	q.Omit(what)
	return "unknown"
}

// Transceiver notes a plugged-in module, whose memory ifkit does not decode.
func (q *Inquiry) Transceiver() {
	const size, eeprom, dataAt = 16, 0xa0, 8
	call := q.requestInto(getI2C, ifreq, valueAt, size)
	call.Buffer[0], call.Buffer[2] = eeprom, 1 // its first byte says what it is
	if q.send(call) && call.Buffer[dataAt] != 0 {
		q.Omit("transceiver")
	}
}

var address6Flags = [...]core.AddressFlags{
	core.AddressAnycast, core.AddressTentative, core.AddressDADFailed, core.AddressDetached,
	core.AddressDeprecated, core.AddressNoDAD, core.AddressAutoconf, core.AddressSecondary,
	core.AddressPreferSource,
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
		for bit, flag := range &address6Flags {
			if q.Uint32(value)&(1<<bit) != 0 {
				a.Flags |= flag
			}
		}
	}
}

// Lifetimes adds what remains of the lifetimes of an IPv6 address.
func (q *Inquiry) Lifetimes(a *core.Address, uptime int64) {
	value := q.aboutAddress(getLifetimes, a.Prefix.Addr())
	if value == nil {
		return
	}
	left := func(field []byte) core.Optional[time.Duration] {
		end := int64(q.Uint(field, q.timeSize()))
		if end == 0 {
			return core.Optional[time.Duration]{}
		}
		return core.Some(time.Duration(min(max(end-uptime, 0), 1<<32)) * time.Second)
	}
	if a.ValidFor, a.PreferredFor = left(value), left(value[q.timeSize():]); a.ValidFor.Valid {
		a.Flags &^= core.AddressPermanent
	}
}
