package iproute2

import (
	"math"
	"time"

	"github.com/ifkit/ifkit/core"
)

// printAddressEvent writes an address as "ip monitor" does.
func (s *session) printAddressEvent(address *core.Address, deleted bool) {
	if deleted {
		s.out.literal("deleted", "true", "Deleted ")
	}
	s.printAddress(address, true)
}

func (s *session) printAddress(address *core.Address, withLink bool) {
	e, local := &s.out, address.Prefix.Addr()
	if !s.brief {
		if withLink {
			e.int("index", "", int64(address.LinkIndex), ": ")
			e.linkName("dev", "", address.LinkName, address.LinkIndex, "")
		}
		e.word("family", "    ", familyName(core.FamilyOf(local)), " ")
	}
	e.addr("local", "", local, "")
	if address.Peer.IsValid() && address.Peer != local {
		e.addr("address", " peer ", address.Peer, "")
	}
	e.int("prefixlen", "/", int64(address.Prefix.Bits()), " ")
	if address.Metric != 0 {
		e.uint("metric", "metric ", uint64(address.Metric), " ")
	}
	if s.brief {
		return
	}
	if address.Broadcast.IsValid() {
		e.addr("broadcast", "brd ", address.Broadcast, " ")
	}
	e.name("scope", "scope ", s.scopes.name(uint32(address.Scope)), " ")
	if address.Flags != core.AddressPermanent {
		s.printAddressFlags(address.Flags, local.Is6())
	}
	if address.Label != "" {
		e.name("label", "", address.Label, "")
	}
	e.breakLine()
	s.printLifetime("valid_life_time", "       valid_lft ", address.ValidFor)
	s.printLifetime("preferred_life_time", " preferred_lft ", address.PreferredFor)
	e.text("\n")
}

func (s *session) printAddressFlags(flags core.AddressFlags, ipv6 bool) {
	e := &s.out
	// Flags above 32 bits are not Linux's, and ip shows "permanent" by its absence.
	flags = flags&math.MaxUint32 ^ core.AddressPermanent
	for _, flag := range &addressFlags {
		word := flag.word
		if flags&flag.bit == 0 || word == "secondary" && ipv6 {
			continue
		}
		if flags &^= flag.bit; flag.bit == core.AddressPermanent {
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

func (s *session) printLifetime(key, before string, lifetime core.Optional[time.Duration]) {
	if lifetime.Valid {
		s.out.int(key, before, int64(max(lifetime.Value, 0)/time.Second), "sec")
		return
	}
	s.out.text(before)
	s.out.literal(key, "4294967295", "forever")
}
