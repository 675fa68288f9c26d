package core

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strings"
)

// Validate implements [Change].
func (c AddLink) Validate() error {
	if c.Kind == "" {
		return errors.New("no kind of link")
	}
	if c.Peer != nil {
		return cmp.Or(c.validateEnd(), c.Peer.validateEnd())
	}
	return c.validateEnd()
}

func (c *AddLink) validateEnd() error {
	return cmp.Or(needLinkOrNone(c.Parent), needLinkOrNone(c.Master), needNoNUL(c.Name, c.Kind))
}

// Validate implements [Change].
func (c SetLink) Validate() error {
	return cmp.Or(needLink(c.Index), needLinkOrNone(c.Master.Value), needNoNUL(c.Name, c.Alias.Value))
}

// Validate implements [Change].
func (c DeleteLink) Validate() error { return needLink(c.Index) }

// Validate implements [Change].
func (c PutAddress) Validate() error { return c.Address.validate() }

// Validate implements [Change].
func (c DeleteAddress) Validate() error { return c.Address.validate() }

// Validate implements [Change].
func (c PutNeighbor) Validate() error { return needOneFamily(c.Neighbor.Addr) }

// Validate implements [Change].
func (c DeleteNeighbor) Validate() error { return needOneFamily(c.Neighbor.Addr) }

// Validate implements [Change].
func (c PutRoute) Validate() error { return c.Route.validate() }

// Validate implements [Change].
func (c DeleteRoute) Validate() error { return c.Route.validate() }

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
	if r.Omitted != "" {
		return fmt.Errorf("its %s would be lost: %w", r.Omitted, errors.ErrUnsupported)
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
