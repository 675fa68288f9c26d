// Package portable is a read-only backend of links and addresses, for the
// systems whose kernels ifkit cannot ask. It has what package net knows.
package portable

import (
	"context"
	"errors"
	"iter"
	"net"
	"net/netip"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// Backend implements backend.Backend.
type Backend struct {
	Name core.System
	// Interfaces and Addrs are those of package net.
	Interfaces func() ([]net.Interface, error)
	Addrs      func(*net.Interface) ([]net.Addr, error)
}

func (b *Backend) System() core.System { return b.Name }

func (*Backend) Behavior() *backend.Behavior {
	return &backend.Behavior{Lacks: core.NeighborObjects | core.RouteObjects}
}

func (*Backend) MainTable() uint32 { return 0 }

func (*Backend) Close() error { return nil }

func (b *Backend) NameSource() core.NameSource {
	return core.NameSource{All: func(ctx context.Context) iter.Seq2[core.LinkRef, error] {
		return func(yield func(core.LinkRef, error) bool) {
			for link, err := range b.Links(ctx, core.LinkFilter{}) {
				if !yield(link.Ref(), err) {
					return
				}
			}
		}
	}}
}

func (b *Backend) interfaces(ctx context.Context) ([]net.Interface, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return b.Interfaces()
}

// Links refuses to list counters and details rather than make them up.
func (b *Backend) Links(ctx context.Context, filter core.LinkFilter) iter.Seq2[core.Link, error] {
	if filter.With&(core.WithStats|core.WithDetails) != 0 {
		return refuse[core.Link](b, "list counters or details of links")
	}
	return func(yield func(core.Link, error) bool) {
		all, err := b.interfaces(ctx)
		if err != nil {
			yield(core.Link{}, &core.Error{Op: "list links", Err: err})
		}
		for i := range all {
			if !yield(linkOf(&all[i]), nil) {
				return
			}
		}
	}
}

func linkOf(i *net.Interface) core.Link {
	link := core.Link{
		Index: i.Index, Name: i.Name, MTU: uint32(max(i.MTU, 0)), HardwareAddr: core.HardwareAddr(i.HardwareAddr),
		State: core.LinkStateDown, Type: core.LinkTypeVoid,
	}
	for theirs, ours := range map[net.Flags]core.LinkFlags{
		net.FlagUp: core.LinkUp, net.FlagBroadcast: core.LinkBroadcast, net.FlagLoopback: core.LinkLoopback,
		net.FlagPointToPoint: core.LinkPointToPoint, net.FlagMulticast: core.LinkMulticast, net.FlagRunning: core.LinkRunning,
	} {
		if i.Flags&theirs != 0 {
			link.Flags |= ours
		}
	}
	if i.Flags&net.FlagUp != 0 {
		link.State = core.LinkStateUnknown // on some systems "running" says nothing of a carrier
	}
	const ethernetAddrLen = 6
	if i.Flags&net.FlagLoopback != 0 {
		link.Type = core.LinkTypeLoopback
	} else if len(i.HardwareAddr) == ethernetAddrLen {
		link.Type = core.LinkTypeEthernet
	}
	return link
}

func (b *Backend) Addresses(ctx context.Context, filter core.AddressFilter) iter.Seq2[core.Address, error] {
	return func(yield func(core.Address, error) bool) {
		all, err := b.interfaces(ctx)
		for i := 0; i < len(all) && err == nil; i++ {
			if filter.LinkIndex != 0 && filter.LinkIndex != all[i].Index {
				continue
			}
			var addrs []net.Addr
			addrs, err = b.Addrs(&all[i])
			for _, addr := range addrs {
				if address, ok := addressOf(&all[i], addr); ok && !yield(address, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(core.Address{}, &core.Error{Op: "list addresses", Err: err})
		}
	}
}

func addressOf(i *net.Interface, from net.Addr) (core.Address, bool) {
	var network net.IPNet
	switch from := from.(type) {
	case *net.IPNet:
		network = *from
	case *net.IPAddr: // an anycast address on Windows
		network.IP = from.IP
	}
	addr, ok := netip.AddrFromSlice(network.IP)
	addr = addr.Unmap()
	ones, bits := network.Mask.Size()
	a := core.Address{LinkIndex: i.Index, LinkName: i.Name, Prefix: netip.PrefixFrom(addr, addr.BitLen()-(bits-ones))}
	if addr.IsLoopback() {
		a.Scope = core.ScopeHost
	} else if addr.Is6() && addr.IsLinkLocalUnicast() {
		a.Scope = core.ScopeLink
	}
	return a, ok
}

func (b *Backend) Neighbors(context.Context, core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return refuse[core.Neighbor](b, "list neighbours")
}

func (b *Backend) Routes(context.Context, core.RouteFilter) iter.Seq2[core.Route, error] {
	return refuse[core.Route](b, "list routes")
}

func (b *Backend) RouteTo(context.Context, core.RouteQuery) (core.Route, error) {
	return core.Route{}, b.unsupported("find a route")
}

func (b *Backend) NeighborTables(context.Context) ([]core.NeighborTable, error) {
	return nil, b.unsupported("list neighbour tables")
}

func (b *Backend) Apply(_ context.Context, changes []core.Change, keepGoing bool) []*core.ChangeError {
	return backend.Refuse(changes, keepGoing, b.limit(), errors.ErrUnsupported)
}

func (b *Backend) limit() string {
	return "on " + string(b.Name) + " ifkit only reads links and addresses"
}

func (b *Backend) unsupported(op string) error {
	return &core.Error{Op: op, Reason: b.limit(), Err: errors.ErrUnsupported}
}

func refuse[T core.Row](b *Backend, op string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { yield(*new(T), b.unsupported(op)) }
}
