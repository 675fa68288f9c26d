package core

import (
	"iter"
	"net/netip"
)

// addressIndex groups addresses by link. It is most of a listing's memory, so
// it holds them packed.
type addressIndex struct {
	blocks [][]packedAddress
	count  int32
	chains map[int]addressChain
}

type addressChain struct{ first, last, length int32 }

// packedAddress holds the usual address in a third of its size.
type packedAddress struct {
	// unusual is the whole address, if the other fields cannot hold it.
	unusual           *Address
	label             string
	flags             AddressFlags
	addr              [16]byte
	broadcast         [4]byte
	next              int32 // the link's address after this one
	bits              uint8
	scope             Scope
	is4, hasBroadcast bool
}

func pack(a *Address) packedAddress {
	addr := a.Prefix.Addr()
	p := packedAddress{label: a.Label, flags: a.Flags, addr: addr.As16(), bits: uint8(a.Prefix.Bits()), scope: a.Scope, is4: addr.Is4()}
	if p.hasBroadcast = a.Broadcast.Is4(); p.hasBroadcast {
		p.broadcast = a.Broadcast.As4()
	}
	// Comparing the outcome stays right when Address gains a field.
	unpacked := Address{LinkIndex: a.LinkIndex, LinkName: a.LinkName}
	if p.unpack(&unpacked); unpacked != *a {
		p.unusual = new(*a)
	}
	return p
}

func (p *packedAddress) unpack(a *Address) {
	if p.unusual != nil {
		*a = *p.unusual
		return
	}
	addr := netip.AddrFrom16(p.addr)
	if p.is4 {
		addr = addr.Unmap()
	}
	a.Prefix, a.Label, a.Flags, a.Scope = netip.PrefixFrom(addr, int(p.bits)), p.label, p.flags, p.scope
	if p.hasBroadcast {
		a.Broadcast = netip.AddrFrom4(p.broadcast)
	}
}

func (x *addressIndex) collect(addresses iter.Seq2[Address, error]) error {
	x.chains = map[int]addressChain{}
	// Addresses come in runs on one link, and only a run's ends need the map.
	var link int
	var chain addressChain
	defer func() { x.chains[link] = chain }()
	for address, err := range addresses {
		if err != nil {
			return err
		}
		if address.LinkIndex != link {
			x.chains[link] = chain
			link, chain = address.LinkIndex, x.chains[address.LinkIndex]
		}
		if chain.length == 0 {
			chain.first = x.count
		} else {
			x.at(chain.last).next = x.count
		}
		chain.last = x.count
		chain.length++
		x.blocks = appendToBlocks(x.blocks, pack(&address))
		x.count++
	}
	return nil
}

func (x *addressIndex) at(position int32) *packedAddress {
	return &x.blocks[position/blockLen][position%blockLen]
}

func (x *addressIndex) join(link *Link) JoinedLink {
	return JoinedLink{*link, x, x.chains[link.Index]}
}
