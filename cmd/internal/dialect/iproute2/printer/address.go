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
		if local.Is4() {
			e.literal("family", `"inet"`, "    inet ")
		} else {
			e.literal("family", `"inet6"`, "    inet6 ")
		}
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
	p.printAddressTraits(addressTraits{address.Flags, address.Scope, address.Origin, local.Is6()})
	if address.Label != "" {
		e.name("label", "", address.Label, "")
	}
	if !e.json && !p.Oneline && !address.ValidFor.Valid && !address.PreferredFor.Valid {
		e.Str("\n       valid_lft forever preferred_lft forever\n") // the usual case, in one piece
		return
	}
	e.breakLine()
	p.printLifetime("valid_life_time", "       valid_lft ", address.ValidFor)
	p.printLifetime("preferred_life_time", " preferred_lft ", address.PreferredFor)
	e.text("\n")
}

// addressTraits is an address from its scope up to its label.
type addressTraits struct {
	flags  core.AddressFlags
	scope  core.Scope
	origin core.AddressOrigin
	ipv6   bool
}

func (p *Printer) printAddressTraits(traits addressTraits) {
	e := &p.out
	if p.addressTraits.replay(e, &traits) {
		return
	}
	start := e.Mark()
	e.name("scope", "scope ", p.names.Scopes.Name(uint32(traits.scope)), " ")
	p.printAddressFlags(traits.flags, traits.ipv6)
	if traits.origin != 0 && p.from(604) {
		e.name("protocol", "proto ", p.names.AddressProtocols.Name(uint32(traits.origin)), " ")
	}
	p.addressTraits.record(e, &traits, start)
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
