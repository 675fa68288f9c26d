package ifkit

import (
	"context"
	"net"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/mirror"
)

// Interfaces returns every link with its addresses, in linear time. It replaces
// [net.Interfaces] with [net.Interface.Addrs] on each, which is quadratic.
//
// Unlike [Host.LinksWithAddresses], it is right on a host that keeps changing.
// Only if changes come faster than they can be read does it return its best
// answer together with [core.ErrInterrupted].
func (h *Host) Interfaces(ctx context.Context) ([]core.Interface, error) {
	return h.InterfacesWith(ctx, 0)
}

// InterfacesWith is Interfaces with parts that cost extra, such as [core.WithStats].
func (h *Host) InterfacesWith(ctx context.Context, with core.LinkParts) ([]core.Interface, error) {
	const objects = core.LinkObjects | core.AddressObjects
	var interfaces []core.Interface
	undisturbed, err := mirror.Undisturbed(ctx, h.source(), objects, func() (err error) {
		interfaces, err = h.listInterfaces(ctx, with)
		return err
	})
	if err != nil {
		return nil, err
	}
	if undisturbed {
		return interfaces, nil
	}
	const attempts = 3
	snapshot := new(core.Snapshot)
	for attempt := 0; attempt < attempts && !snapshot.Consistent; attempt++ {
		snapshot, err = h.Snapshot(ctx, core.SnapshotOptions{Objects: objects, With: with})
		if err != nil {
			return nil, err
		}
	}
	still, err := Open(FromSnapshot(snapshot))
	if err != nil {
		return nil, err
	}
	interfaces, err = still.listInterfaces(ctx, with)
	if err == nil && !snapshot.Consistent {
		err = core.ErrInterrupted
	}
	return interfaces, err
}

func (h *Host) listInterfaces(ctx context.Context, with core.LinkParts) ([]core.Interface, error) {
	return core.CollectInterfaces(h.JoinedLinks(ctx, core.LinkFilter{With: with}, core.AddressFilter{With: with}))
}

// NetInterface returns the link as package net describes it. Use [NetAddrs]
// instead of the result's Addrs method, which reads the whole host each time.
func NetInterface(link core.Link) net.Interface {
	converted := net.Interface{Index: link.Index, MTU: int(link.MTU), Name: link.Name}
	for _, flag := range [...]struct {
		ours   core.LinkFlags
		theirs net.Flags
	}{
		{core.LinkUp, net.FlagUp}, {core.LinkBroadcast, net.FlagBroadcast}, {core.LinkLoopback, net.FlagLoopback},
		{core.LinkPointToPoint, net.FlagPointToPoint}, {core.LinkMulticast, net.FlagMulticast}, {core.LinkRunning, net.FlagRunning},
	} {
		if link.Flags&flag.ours != 0 {
			converted.Flags |= flag.theirs
		}
	}
	// Package net shows neither an address of zeros nor an IP tunnel's endpoint.
	switch mac := net.HardwareAddr(link.HardwareAddr); link.Type {
	case core.LinkTypeIPIP, core.LinkTypeSIT, core.LinkTypeGRE, core.LinkTypeIP6Tunnel, core.LinkTypeIP6GRE:
	default:
		if slices.ContainsFunc(mac, func(b byte) bool { return b != 0 }) {
			converted.HardwareAddr = mac
		}
	}
	return converted
}

// NetAddrs returns the addresses as [net.Interface.Addrs] does: each is a
// [*net.IPNet].
func NetAddrs(addresses []core.Address) []net.Addr {
	var converted []net.Addr
	for i := range addresses {
		prefix := addresses[i].Prefix
		ip := prefix.Addr().As16()
		converted = append(converted, &net.IPNet{IP: ip[:], Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())})
	}
	return converted
}
