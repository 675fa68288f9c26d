package freebsd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// factsOf returns what netlink told of a link. It is nil without netlink, and
// for a link that changed between the two dumps; ioctls then tell the same.
func (r *detailReader) factsOf(ctx context.Context, link *core.Link) (*wire.LinkFacts, error) {
	if r.dumped == nil {
		r.dumped = map[int]*wire.LinkFacts{}
		b, text := r.backend, new(blocks.Strings)
		err := b.request(ctx, &b.routeNetlink, wire.LinksRequest(r.filter.Index), func(body []byte) error {
			facts, err := b.layout.LinkFacts(body, text)
			r.dumped[facts.Index] = &facts
			return err
		})
		if err != nil && err != errNoNetlink && !isGone(err) {
			return nil, err
		}
	}
	if facts := r.dumped[link.Index]; facts != nil && facts.Name == link.Name {
		return facts, nil
	}
	return nil, nil
}

// tellsParents reports whether netlink describes a VLAN, or with 0 any. That of
// 14.3 has the code, and by a slip never calls it. A failure counts as no.
func (b *Backend) tellsParents(ctx context.Context, index int) (tells bool) {
	var text blocks.Strings
	_ = b.request(ctx, &b.routeNetlink, wire.LinksRequest(index), func(body []byte) error {
		facts, err := b.layout.LinkFacts(body, &text)
		tells = tells || facts.EtherType != 0
		return err
	})
	return tells
}

// needsFacts spares a listing that wants only parents a dump that has none.
func (r *detailReader) needsFacts(ctx context.Context, link *core.Link, t wire.InterfaceType) bool {
	switch {
	case r.filter.With&(someDetails|core.WithAliases) != 0:
		return true
	case link.Kind == "vlan" && !r.parentsTold.Valid:
		r.parentsTold = core.Some(r.backend.tellsParents(ctx, link.Index))
	}
	// A lagg hides the kind of its ports.
	return link.Kind == "vlan" && r.parentsTold.Value || t.IsLagPort() && r.parentsTold.Or(true)
}

// readDumpedParent leaves out a parent that is outside this jail.
func (r *detailReader) readDumpedParent(ctx context.Context, link *core.Link, facts *wire.LinkFacts) error {
	if facts == nil || facts.Parent == 0 {
		return nil
	}
	if parent := r.dumped[facts.Parent]; parent != nil {
		link.Parent, link.ParentName = core.Some(parent.Index), parent.Name
		return nil
	}
	parent, err := r.names.ByIndex(ctx, facts.Parent)
	if err == nil {
		link.Parent, link.ParentName = core.Some(parent.Index), parent.Name
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// carpReader is what one listing has learned about CARP.
type carpReader struct {
	// absent is set if the kernel has no CARP.
	absent bool
	// family is CARP's number in generic netlink, or 0 if that cannot be used.
	family core.Optional[uint16]
	// ids holds the groups that each link's addresses are in, where ioctls must ask for each.
	ids map[int][]uint8
}

func (r *detailReader) readVirtualHosts(ctx context.Context, link *core.Link, t wire.InterfaceType) error {
	// A link's first group makes it promiscuous.
	if r.carp.absent || link.Flags&core.LinkPromiscuous == 0 || t != wire.Ethernet && t != wire.VLAN && t != wire.Bridge {
		return nil
	}
	if r.ask.Release < bsdkernel.Release14 {
		link.Details.VirtualHosts = r.ask.AllVirtualHosts()
		r.carp.absent = r.ask.Refusal == bsdkernel.EPROTONOSUPPORT
		return nil
	}
	b := r.backend
	if !r.carp.family.Valid {
		r.carp.family.Valid = true
		err := b.request(ctx, &b.genericNetlink, wire.CARPFamilyRequest(), func(body []byte) (err error) {
			r.carp.family.Value, err = b.layout.FamilyNumber(body)
			return err
		})
		if err == errNoNetlink || isGone(err) {
			r.carp.ids, err = b.virtualHostIDs(ctx, r.filter.Index)
		}
		if err != nil {
			return err
		}
	}
	if r.carp.family.Value == 0 {
		link.Details.VirtualHosts = r.ask.VirtualHosts(r.carp.ids[link.Index])
		return nil
	}
	err := b.request(ctx, &b.genericNetlink, wire.VirtualHostsRequest(r.carp.family.Value, link.Index), func(body []byte) error {
		host, err := b.layout.VirtualHost(body)
		if err != nil {
			r.ask.Omit("CARP state")
		} else {
			link.Details.VirtualHosts = append(link.Details.VirtualHosts, host)
		}
		return nil
	})
	if isGone(err) {
		return nil
	}
	return err // ENXIO drops a link that has gone
}

func (b *Backend) virtualHostIDs(ctx context.Context, index int) (map[int][]uint8, error) {
	ids := map[int][]uint8{}
	err := b.eachInterface(ctx, interfaceQuery{index: index, extended: true}, func(*wire.Interface) error { return nil }, func(raw *wire.InterfaceAddress) error {
		a, err := b.layout.Address(raw, 0)
		if a.VirtualHost != 0 && !slices.Contains(ids[raw.Index], a.VirtualHost) {
			ids[raw.Index] = append(ids[raw.Index], a.VirtualHost)
		}
		return err
	})
	return ids, err
}

// addressCompleter is linkCompleter for addresses. EADDRNOTAVAIL drops one too.
func (b *Backend) addressCompleter(ctx context.Context, filter core.AddressFilter) func(*core.Address, *wire.InterfaceAddress) error {
	if filter.With&(core.WithStats|someDetails) == 0 {
		return nil
	}
	ask := wire.Inquiry{Layout: b.layout, Ioctl: b.ioctl}
	var dumped map[wire.AddressKey]wire.AddressFacts
	var uptime int64
	return func(a *core.Address, raw *wire.InterfaceAddress) (err error) {
		a.Netmask = wire.MaskWithGaps(raw, a.Prefix.Addr())
		if filter.With&core.WithStats != 0 {
			a.Stats = b.layout.Stats(raw.Data)
		}
		if filter.With&someDetails == 0 || !a.Prefix.Addr().Is6() {
			return nil
		}
		if dumped == nil {
			dumped, err = b.addressFacts(ctx, filter.LinkIndex)
			if err != nil {
				return err
			}
			uptime = b.kernel.Clock().Uptime
		}
		ask.Begin(a.LinkName)
		ask.Refusal = 0
		facts := dumped[wire.AddressKey{Link: a.LinkIndex, Addr: a.Prefix.Addr()}]
		if facts.Flags.Valid {
			wire.AddAddressFlags(a, facts.Flags.Value)
		} else {
			ask.AddressFlags(a)
		}
		if ask.Refusal == 0 && filter.With&core.WithDetails != 0 && !facts.AddLifetimes(a, uptime) {
			ask.Lifetimes(a, b.kernel.Clock().Uptime)
		}
		// After ENXIO the link may only have a new name, so the address stays.
		if ask.Refusal != 0 && ask.Refusal != bsdkernel.ENXIO {
			return ask.Refusal
		}
		return cmp.Or(ask.Err, ctx.Err())
	}
}

// addressFacts is empty without netlink.
func (b *Backend) addressFacts(ctx context.Context, index int) (map[wire.AddressKey]wire.AddressFacts, error) {
	dumped := map[wire.AddressKey]wire.AddressFacts{}
	err := b.request(ctx, &b.routeNetlink, wire.Addresses6Request(index), func(body []byte) error {
		key, facts, err := b.layout.AddressFacts(body)
		dumped[key] = facts
		return err
	})
	if err == errNoNetlink || isGone(err) {
		err = nil
	}
	return dumped, err
}
