package core

import (
	"math"
	"net/netip"

	"github.com/ifkit/ifkit/internal/blocks"
)

// addressIndex groups addresses by link. It is most of a listing's memory, and
// each new page costs a fault, so it holds them packed.
type addressIndex struct {
	packed blocks.Queue[packedAddress]
	chains blocks.Index[addressChain]
	// A packedAddress refers to these by position, and so holds no pointer.
	labels  blocks.Queue[string]
	unusual blocks.Queue[Address]
}

type addressChain struct{ first, last, length int32 }

// packedAddress holds the usual address in a fifth of its size.
type packedAddress struct {
	// addr is an IPv6 address, or an IPv4 address and its broadcast address.
	addr [16]byte
	next int32 // the link's address after this one
	// extra is the position of the label plus 1, or that of the unusual address.
	extra  int32
	flags  uint32
	form   packedForm
	bits   uint8
	scope  Scope
	origin AddressOrigin
}

type packedForm uint8

const (
	packedIPv6 packedForm = iota
	packedIPv4
	packedIPv4WithBroadcast
	packedUnusual
)

// isUsual reports whether a packedAddress holds all of the address. A test
// fails for a field of Address that is neither packed nor looked at here.
func (a *Address) isUsual() bool {
	return a.Prefix.IsValid() && !a.Peer.IsValid() && !a.Netmask.IsValid() &&
		(!a.Broadcast.IsValid() || a.Broadcast.Is4() && a.Prefix.Addr().Is4()) &&
		a.Flags <= math.MaxUint32 && a.Metric|a.ListOrder|uint32(a.VirtualHost) == 0 &&
		!a.ValidFor.Valid && !a.PreferredFor.Valid && a.Granted == nil && a.Stats == nil
}

func (x *addressIndex) add(a *Address) {
	chain, position := x.chains.Put(a.LinkIndex), int32(x.packed.Len())
	if chain.length == 0 {
		chain.first = position
	} else {
		x.packed.At(int(chain.last)).next = position
	}
	chain.last = position
	chain.length++

	p := x.packed.Add(&packedAddress{})
	if !a.isUsual() {
		p.form, p.extra = packedUnusual, int32(x.unusual.Len())
		x.unusual.Add(a)
		return
	}
	p.flags, p.bits, p.scope, p.origin = uint32(a.Flags), uint8(a.Prefix.Bits()), a.Scope, a.Origin
	if a.Label != "" {
		if count := x.labels.Len(); count == 0 || *x.labels.At(count - 1) != a.Label {
			x.labels.Add(&a.Label)
		}
		p.extra = int32(x.labels.Len())
	}
	addr := a.Prefix.Addr()
	if !addr.Is4() {
		p.addr = addr.As16()
		return
	}
	p.form, *(*[4]byte)(p.addr[:]) = packedIPv4, addr.As4()
	if a.Broadcast.IsValid() {
		p.form, *(*[4]byte)(p.addr[4:]) = packedIPv4WithBroadcast, a.Broadcast.As4()
	}
}

// unpack fills in an address that is zero.
func (x *addressIndex) unpack(p *packedAddress, a *Address) {
	switch p.form {
	case packedUnusual:
		*a = *x.unusual.At(int(p.extra))
		return
	case packedIPv6:
		a.Prefix = netip.PrefixFrom(netip.AddrFrom16(p.addr), int(p.bits))
	case packedIPv4WithBroadcast:
		a.Broadcast = netip.AddrFrom4([4]byte(p.addr[4:]))
		fallthrough
	case packedIPv4:
		a.Prefix = netip.PrefixFrom(netip.AddrFrom4([4]byte(p.addr[:])), int(p.bits))
	}
	a.Flags, a.Scope, a.Origin = AddressFlags(p.flags), p.scope, p.origin
	if p.extra != 0 {
		a.Label = *x.labels.At(int(p.extra) - 1)
	}
}

// attach gives the row the addresses of its link.
func (x *addressIndex) attach(row *JoinedLink) *JoinedLink {
	row.index, row.chain = x, addressChain{}
	if chain := x.chains.Get(row.Index); chain != nil {
		row.chain = *chain
	}
	return row
}
