package printer

import (
	"math"
	"time"

	"github.com/ifkit/ifkit/core"
)

// AddressEvent writes an address as "ip monitor" does.
func (p *Printer) AddressEvent(address *core.Address, deleted bool) {
	if deleted {
		p.out.literal("deleted", "true", "Deleted ")
	}
	p.Address(address, true)
}

// Address writes an address, after its link if withLink is set.
func (p *Printer) Address(address *core.Address, withLink bool) {
	e, local := &p.out, address.Prefix.Addr()
	if !p.Brief {
		if withLink {
			e.int("index", "", int64(address.LinkIndex), ": ")
			e.linkName("dev", "", address.LinkName, address.LinkIndex, "")
		}
		e.word("family", "    ", FamilyName(core.FamilyOf(local)), " ")
	}
	e.addr("local", "", local, "")
	if address.Peer.IsValid() && address.Peer != local {
		e.addr("address", " peer ", address.Peer, "")
	}
	e.int("prefixlen", "/", int64(address.Prefix.Bits()), " ")
	if address.Metric != 0 {
		e.uint("metric", "metric ", uint64(address.Metric), " ")
	}
	if p.Brief {
		return
	}
	if address.Broadcast.IsValid() {
		e.addr("broadcast", "brd ", address.Broadcast, " ")
	}
	e.name("scope", "scope ", p.names.Scopes.Name(uint32(address.Scope)), " ")
	if address.Flags != core.AddressPermanent {
		p.printAddressFlags(address.Flags, local.Is6())
	}
	if address.Label != "" {
		e.name("label", "", address.Label, "")
	}
	e.breakLine()
	p.printLifetime("valid_life_time", "       valid_lft ", address.ValidFor)
	p.printLifetime("preferred_life_time", " preferred_lft ", address.PreferredFor)
	e.text("\n")
}

func (p *Printer) printAddressFlags(flags core.AddressFlags, ipv6 bool) {
	e := &p.out
	// Flags above 32 bits are not Linux's, and ip shows "permanent" by its absence.
	flags = flags&math.MaxUint32 ^ core.AddressPermanent
	for _, flag := range &addressFlags {
		word := flag.Word
		if flags&flag.Bit == 0 || word == "secondary" && ipv6 {
			continue
		}
		flags &^= flag.Bit
		if flag.Bit == core.AddressPermanent {
			word = "dynamic"
		}
		e.literal(word, "true", word)
		e.text(" ")
	}
	if flags != 0 {
		e.begin("ifa_flags", "flags ")
		e.Hex(uint64(flags), 2)
		e.end(" ")
	}
}

func (p *Printer) printLifetime(key, before string, lifetime core.Optional[time.Duration]) {
	if lifetime.Valid {
		p.out.int(key, before, int64(max(lifetime.Value, 0)/time.Second), "sec")
		return
	}
	p.out.text(before)
	p.out.literal(key, "4294967295", "forever")
}
