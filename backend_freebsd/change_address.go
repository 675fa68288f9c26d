package freebsd

import (
	"context"
	"math"
	"time"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// findAddress returns the link, and its address of that IP if it has one.
func (w *writer) findAddress(ctx context.Context, a *core.Address) (link core.Link, found core.Address, err error) {
	query := interfaceQuery{index: a.LinkIndex, family: kernelFamily(core.FamilyOf(a.Prefix.Addr()))}
	err = w.eachInterface(ctx, query, func(raw *wire.Interface) error {
		link = w.layout.Link(raw, new(blocks.Strings))
		return nil
	}, func(raw *wire.InterfaceAddress) error {
		address, err := w.layout.Address(raw, link.Flags)
		if address.Prefix.Addr() == a.Prefix.Addr() {
			found = address
		}
		return err
	})
	if err == nil && link.Index == 0 {
		err = bsdkernel.ENXIO
	}
	return link, found, err
}

func (w *writer) putAddress(ctx context.Context, c *core.PutAddress) error {
	a := &c.Address
	link, old, err := w.findAddress(ctx, a)
	if err != nil {
		return err
	}
	ipv4 := a.Prefix.Addr().Is4()
	flags, lackingFlags := kernelAddressFlags(a)
	err = refuse(
		lacking{a.Label != "" && a.Label != link.Name, "address labels"},
		lacking{a.Netmask.IsValid(), "netmask with gaps that ifkit can set"},
		lacking{a.Metric != 0, "address metrics"},
		lacking{a.Scope != core.ScopeGlobal && a.Scope != wire.ScopeOf(a.Prefix.Addr()), "way to set an address's scope"},
		lacking{lackingFlags != 0, "way to set the address flag " + lackingFlags.String()},
		lacking{ipv4 && (a.ValidFor.Valid || a.PreferredFor.Valid), "lifetimes for IPv4 addresses"},
		lacking{a.Peer.IsValid() && link.Flags&core.LinkPointToPoint == 0, "peers but on point-to-point links"},
		lacking{a.Broadcast.IsValid() && (!ipv4 || link.Flags&core.LinkBroadcast == 0), "broadcast address on such a link"})
	if err != nil {
		return err
	}
	if err := checkMode(c.Mode, old.Prefix.IsValid()); err != nil {
		return err
	}
	// The kernel replaces an IPv4 address whole, but keeps the length and the peer of an IPv6 one.
	if c.Exact && !ipv4 && old.Prefix.IsValid() && (old.Prefix != a.Prefix || old.Peer != a.Peer) {
		if err := w.deleteAddress(ctx, &core.DeleteAddress{Address: old}); err != nil {
			return err
		}
	}
	// Both struct in_aliasreq and struct in6_aliasreq start with the name and three addresses.
	address := w.layout.IPSockaddr(a.Prefix.Addr(), link.Index)
	other := make(wire.Sockaddr, len(address))
	if a.Peer.IsValid() {
		other = w.layout.IPSockaddr(a.Peer, link.Index)
	} else if a.Broadcast.IsValid() {
		other = w.layout.IPSockaddr(a.Broadcast, 0)
	}
	arg := append(bsdkernel.Ifreq(link.Name)[:bsdkernel.NameSize], address...)
	arg = append(append(arg, other...), w.layout.MaskSockaddr(a.Prefix)...)
	if ipv4 {
		const addAddress = 43 // SIOCAIFADDR
		return w.write(bsdkernel.AFInet, addAddress, w.appendInts(arg, uint32(a.VirtualHost)))
	}
	timeSize := w.layout.TimeSize() // there is no 32-bit form of this request
	valid := lifetime(a.ValidFor, math.MaxUint32)
	arg = append(w.appendInts(arg, flags), make([]byte, 2*timeSize)...)
	arg = w.appendInts(arg, valid, lifetime(a.PreferredFor, valid), uint32(a.VirtualHost))
	const addAddress6 = 27 // SIOCAIFADDR_IN6
	return w.write(bsdkernel.AFInet6, addAddress6, append(arg, make([]byte, timeSize-4)...))
}

func lifetime(d core.Optional[time.Duration], absent uint32) uint32 {
	if !d.Valid {
		return absent
	}
	return uint32(min(max(d.Value/time.Second, 0), math.MaxUint32))
}

func kernelAddressFlags(a *core.Address) (kernel uint32, lacking core.AddressFlags) {
	lacking = a.Flags &^ core.AddressPermanent
	if a.Prefix.Addr().Is4() {
		return 0, lacking
	}
	for model, flag := range map[core.AddressFlags]uint32{
		core.AddressAnycast: 0x01, core.AddressDeprecated: 0x10, core.AddressNoDAD: 0x20,
		core.AddressAutoconf: 0x40, core.AddressPreferSource: 0x100,
	} {
		if lacking&model != 0 {
			kernel, lacking = kernel|flag, lacking&^model
		}
	}
	return kernel, lacking
}

func (w *writer) deleteAddress(ctx context.Context, c *core.DeleteAddress) error {
	link, old, err := w.findAddress(ctx, &c.Address)
	if err != nil {
		return err
	}
	// The kernel ignores the length, and takes 0.0.0.0 for the link's first address.
	if !old.Prefix.IsValid() || !c.AnyLength && old.Prefix != c.Address.Prefix || c.Address.Peer.IsValid() && c.Address.Peer != old.Peer {
		return bsdkernel.EADDRNOTAVAIL
	}
	const deleteAddress, in6IfreqSize = 25, 288 // SIOCDIFADDR and SIOCDIFADDR_IN6
	arg := bsdkernel.Ifreq(link.Name)
	if old.Prefix.Addr().Is6() {
		arg = append(arg, make([]byte, in6IfreqSize-len(arg))...)
	}
	address := w.layout.IPSockaddr(old.Prefix.Addr(), link.Index)
	copy(arg[bsdkernel.NameSize:], address)
	return w.write(address.Family(), deleteAddress, arg)
}

// write makes an ioctl that returns nothing.
func (w *writer) write(family int, number uint8, arg []byte) error {
	return w.ioctl(bsdkernel.Ioctl{Family: family, Request: bsdkernel.Request(bsdkernel.In, number, len(arg)), Arg: arg})
}

func (w *writer) appendInts(b []byte, values ...uint32) []byte {
	for _, value := range values {
		b = append(b, 0, 0, 0, 0)
		w.layout.PutUint32(b[len(b)-4:], value)
	}
	return b
}
