package printer

import (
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

// forever ends the text of an address that never expires.
const forever = "\n       valid_lft forever preferred_lft forever\n"

// Address writes an address, after its link if withLink is set.
func (p *Printer) Address(address *core.Address, withLink bool) {
	e, local := &p.out, address.Prefix.Addr()
	if withLink && !p.Brief {
		e.int("index", "", int64(address.LinkIndex), ": ")
		e.linkName("dev", "", address.LinkName, address.LinkIndex, "")
	}
	switch {
	case p.Brief:
	case e.json:
		e.word("family", "", FamilyName(core.FamilyOf(local)), "")
	case local.Is4():
		e.Str("    inet ")
	default:
		e.Str("    inet6 ")
	}
	if e.isPlain() {
		e.Addr(local)
	} else {
		e.addr("local", "", local, "")
	}
	if address.Peer.IsValid() && address.Peer != local {
		e.addr("address", " peer ", address.Peer, "")
	}
	traits := addressTraits{uint32(address.Flags), address.Scope, address.Origin, uint8(address.Prefix.Bits()), local.Is6()}
	if address.Metric != 0 || address.Broadcast.IsValid() || p.Brief {
		p.printNetwork(address)
		traits.length = lengthPrinted
	}
	if p.Brief {
		return
	}
	if !p.addressTraits.replay(e, &traits) {
		p.printAddressTraits(traits)
	}
	if address.Label != "" && e.json {
		e.name("label", "", address.Label, "")
	} else if address.Label != "" {
		e.Name(address.Label)
	}
	if !e.json && !p.Oneline && !address.ValidFor.Valid && !address.PreferredFor.Valid {
		e.Str(forever)
		return
	}
	e.breakLine()
	p.printLifetime("valid_life_time", "       valid_lft ", address.ValidFor)
	p.printLifetime("preferred_life_time", " preferred_lft ", address.PreferredFor)
	e.text("\n")
}

func (p *Printer) printNetwork(address *core.Address) {
	e := &p.out
	e.int("prefixlen", "/", int64(address.Prefix.Bits()), " ")
	if address.Metric != 0 {
		e.uint("metric", "metric ", uint64(address.Metric), " ")
	}
	if address.Broadcast.IsValid() && !p.Brief {
		e.addr("broadcast", "brd ", address.Broadcast, " ")
	}
}

// addressTraits is an address from its prefix's length up to its label.
type addressTraits struct {
	flags  uint32 // those above are not Linux's
	scope  core.Scope
	origin core.AddressOrigin
	length uint8
	ipv6   bool
}

// lengthPrinted is the length in traits that start at the scope.
const lengthPrinted = 254

func (p *Printer) printAddressTraits(traits addressTraits) {
	e := &p.out
	start := e.Mark()
	if traits.length != lengthPrinted {
		e.uint("prefixlen", "/", uint64(traits.length), " ")
	}
	e.name("scope", "scope ", p.names.Scopes.Name(uint32(traits.scope)), " ")
	p.printAddressFlags(core.AddressFlags(traits.flags), traits.ipv6)
	if traits.origin != 0 && p.from(604) {
		e.name("protocol", "proto ", p.names.AddressProtocols.Name(uint32(traits.origin)), " ")
	}
	p.addressTraits.record(e, &traits, start)
}

func (p *Printer) printAddressFlags(flags core.AddressFlags, ipv6 bool) {
	e := &p.out
	flags ^= core.AddressPermanent // ip shows it by its absence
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
