package core

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/internal/row"
)

// Validate implements [Change].
func (c PutAddress) Validate() error {
	return cmp.Or(c.Mode.validate(Replace), c.Address.validate(), needUnmapped(c.Address.Prefix.Addr(), c.Address.Peer))
}

// Validate implements [Change].
func (c DeleteAddress) Validate() error { return c.Address.validate() }

// Validate implements [Change].
func (c PutNeighbor) Validate() error {
	return cmp.Or(c.Mode.validate(Replace), needOneFamily(c.Neighbor.Addr), needUnmapped(c.Neighbor.Addr))
}

// Validate implements [Change].
func (c DeleteNeighbor) Validate() error { return needOneFamily(c.Neighbor.Addr) }

// Validate implements [Change].
func (c PutRoute) Validate() error {
	r := &c.Route
	err := cmp.Or(c.Mode.validate(Prepend), r.validate(), needWhole(r.Omitted),
		needUnmappedPrefix(r.Destination), needUnmappedPrefix(r.Source), needUnmapped(r.PreferredSource))
	// An IPv6 route may lead to an IPv4 router that way, as 6PE does.
	if r.Destination.Addr().Is4() {
		for hop := range r.Hops() {
			err = cmp.Or(err, needUnmapped(hop.Gateway))
		}
	}
	return err
}

// Validate implements [Change].
func (c DeleteRoute) Validate() error { return c.Route.validate() }

// validate takes the last mode that the change has.
func (m PutMode) validate(last PutMode) error {
	if m > last {
		return fmt.Errorf("%q is not a mode of this change", m)
	}
	return nil
}

func (a *Address) validate() error {
	if !a.Prefix.IsValid() {
		return errors.New("no valid prefix")
	}
	return cmp.Or(needLink(a.LinkIndex), needOneFamily(a.Prefix.Addr(), a.Peer, a.Broadcast), needNoNUL(a.Label))
}

func (r *Route) validate() error {
	if !r.Destination.IsValid() {
		return errors.New("no valid destination")
	}
	return needOneFamily(r.Destination.Addr(), r.Source.Addr(), r.PreferredSource)
}

func needLink(index int) error {
	if index <= 0 || index > math.MaxInt32 {
		return fmt.Errorf("%d is not a link's index", index)
	}
	return nil
}

func needLinkOrNone(index int) error {
	if index == 0 {
		return nil
	}
	return needLink(index)
}

// A kernel would cut the text at the NUL, and act on another name.
func needNoNUL(texts ...string) error {
	for _, text := range texts {
		if strings.Contains(text, "\x00") {
			return fmt.Errorf("%q holds a NUL byte", text)
		}
	}
	return nil
}

func needOneFamily(addr netip.Addr, optional ...netip.Addr) error {
	if !addr.IsValid() {
		return errors.New("no IP address")
	}
	for _, other := range optional {
		if other.IsValid() && other.BitLen() != addr.BitLen() {
			return fmt.Errorf("%v and %v are of different families", addr, other)
		}
	}
	return nil
}

// needWhole refuses to write a row that was not read whole.
func needWhole(omitted string) error {
	if omitted != "" {
		return fmt.Errorf("its %s would be lost: %w", omitted, errors.ErrUnsupported)
	}
	return nil
}

// needUnmapped refuses what netip.AddrFromSlice makes of a 16-byte net.IP. The
// kernel would take it as IPv6.
func needUnmapped(addrs ...netip.Addr) error {
	for _, addr := range addrs {
		if addr.Is4In6() {
			return fmt.Errorf("%w: %v is an IPv4 address in IPv6 form; use Unmap", row.ErrUnintended, addr)
		}
	}
	return nil
}

// needUnmappedPrefix admits the prefix of all such addresses, which hosts often reject by a route.
func needUnmappedPrefix(prefix netip.Prefix) error {
	if prefix.Bits() == 96 && prefix == prefix.Masked() {
		return nil
	}
	return needUnmapped(prefix.Addr())
}
