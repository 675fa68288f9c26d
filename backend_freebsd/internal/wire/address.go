package wire

import (
	"net/netip"

	"github.com/ifkit/ifkit/core"
)

// InterfaceAddress is an RTM_NEWADDR or RTM_DELADDR message.
type InterfaceAddress struct {
	Index int
	// Data is the struct if_data of a message from NET_RT_IFLISTL, or nil.
	Data      []byte
	Sockaddrs Sockaddrs
}

// InterfaceAddress decodes an RTM_NEWADDR or RTM_DELADDR. Extended says that it
// is from NET_RT_IFLISTL.
func (l Layout) InterfaceAddress(m Message, extended bool, into *InterfaceAddress) error {
	const headerSize = 20
	if err := needHeader(m, headerSize); err != nil {
		return err
	}
	into.Index, into.Data = int(l.Uint16(m[12:])), nil
	addresses, align := []byte(m[headerSize:]), l.WordSize
	if extended {
		var err error
		into.Data, addresses, err = l.extendedHeader(m)
		if err != nil {
			return err
		}
		align = l.PointerSize // the one message that is padded for the process
	}
	return into.Sockaddrs.split(addresses, l.Uint32(m[4:]), align)
}

// Address returns the address as the model has it, without its link's name.
// Its Prefix is not valid if it is not an IP address. The link's flags tell a
// peer from a broadcast address.
func (l Layout) Address(a *InterfaceAddress, linkFlags core.LinkFlags) (core.Address, error) {
	if a.Sockaddrs[SlotAddress] == nil {
		return core.Address{}, malformed("an address message for link %d has no address", a.Index)
	}
	addr, _, err := l.IP(a.Sockaddrs[SlotAddress])
	if err != nil || !addr.IsValid() {
		return core.Address{}, err
	}
	length := addr.BitLen()
	if mask := a.Sockaddrs[SlotNetmask]; mask != nil {
		length, _ = prefixLength(mask, addr)
	}
	address := core.Address{LinkIndex: a.Index, Prefix: netip.PrefixFrom(addr, length), Flags: core.AddressPermanent, Scope: ScopeOf(addr)}
	if a.Data != nil {
		address.VirtualHost = a.Data[dataVirtualHost]
	}
	other, _, err := l.IP(a.Sockaddrs[SlotBroadcast])
	switch {
	case other.BitLen() != addr.BitLen() || other.IsUnspecified():
	case linkFlags&core.LinkPointToPoint != 0:
		address.Peer = other
	case linkFlags&core.LinkBroadcast != 0 && addr.Is4():
		address.Broadcast = other
	}
	return address, err
}

// ScopeOf returns the scope that Linux would give the address.
func ScopeOf(addr netip.Addr) core.Scope {
	switch raw := addr.As16(); {
	case addr.IsLoopback():
		return core.ScopeHost
	case Scoped(addr):
		return core.ScopeLink
	case raw[0] == 0xfe && raw[1]&0xc0 == 0xc0:
		return core.ScopeSite
	}
	return core.ScopeGlobal
}

// MaskWithGaps returns the netmask of an IPv4 address, if no prefix length says
// the same.
func MaskWithGaps(a *InterfaceAddress, addr netip.Addr) netip.Addr {
	field := a.Sockaddrs[SlotNetmask]
	if _, contiguous := prefixLength(field, addr); contiguous || !addr.Is4() {
		return netip.Addr{}
	}
	var mask [4]byte
	copy(mask[:], field[inetAt:])
	return netip.AddrFrom4(mask)
}
