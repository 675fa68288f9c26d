//go:build linux

package linux

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

func (p *planner) planLink(change core.Change) (plan, error) {
	switch c := change.(type) {
	case core.AddLink:
		return p.planAddLink(&c)
	case core.SetLink:
		return single(setLink(&c, &p.namespaces))
	case core.ConfigureLink:
		return plan{steps: func(ctx context.Context) error { return p.backend.configureLink(ctx, &c) }}, nil
	case core.DeleteLink:
		return single(linkWrite(unix.RTM_DELLINK, c.Index, 0, 0), nil)
	case core.AddAltName:
		return single(altNameRequest(unix.RTM_NEWLINKPROP, unix.NLM_F_CREATE|unix.NLM_F_EXCL|unix.NLM_F_APPEND, c.Index, c.Name), nil)
	case core.DeleteAltName:
		return single(altNameRequest(unix.RTM_DELLINKPROP, 0, c.Index, c.Name), nil)
	case core.PutBridgeVLAN:
		return single(&request{kind: newBridgeVLAN, body: wire.EncodeBridgeVLAN(c.Index, c.VLAN)}, nil)
	case core.DeleteBridgeVLAN:
		return single(&request{kind: deleteBridgeVLAN, body: wire.EncodeBridgeVLAN(c.Index, c.VLAN)}, nil)
	}
	return plan{}, errOtherChange
}

// linkWrite starts a request with a struct ifinfomsg.
func linkWrite(kind uint16, index int, flagsOn, flagsOff core.LinkFlags) *request {
	header := linkHeader(index)
	binary.NativeEndian.PutUint32(header[8:], uint32(flagsOn))           // ifi_flags
	binary.NativeEndian.PutUint32(header[12:], uint32(flagsOn|flagsOff)) // ifi_change
	return &request{kind: kind, body: header}
}

// linkToChange reads a link with its details, by its index or else its name.
func (b *Backend) linkToChange(ctx context.Context, index int, name string) (core.Link, error) {
	for link, err := range b.Links(ctx, core.LinkFilter{Index: index, Name: name, With: core.WithDetails}) {
		return link, err
	}
	return core.Link{}, refusal{errno: unix.ENODEV}
}

// switchableFlags are those that the kernel takes from a request, but for IFF_UP.
const switchableFlags = unix.IFF_DEBUG | unix.IFF_NOTRAILERS | unix.IFF_NOARP | unix.IFF_PROMISC | unix.IFF_ALLMULTI |
	unix.IFF_MULTICAST | unix.IFF_PORTSEL | unix.IFF_AUTOMEDIA | unix.IFF_DYNAMIC

func setLink(c *core.SetLink, namespaces *openNamespaces) (*request, error) {
	on, off := c.FlagsOn, c.FlagsOff
	if other := (on | off) &^ switchableFlags; other != 0 {
		return nil, fmt.Errorf("%v is not a mode that FlagsOn and FlagsOff can switch: %w", other, errors.ErrUnsupported)
	}
	if up, ok := c.Up.Get(); ok && up {
		on |= core.LinkUp
	} else if ok {
		off |= core.LinkUp
	}
	r := linkWrite(unix.RTM_NEWLINK, c.Index, on, off)
	if c.Name != "" {
		r.body.String(unix.IFLA_IFNAME, c.Name)
	}
	if c.HardwareAddr != "" {
		r.body.Bytes(unix.IFLA_ADDRESS, []byte(c.HardwareAddr))
	}
	if mtu, ok := c.MTU.Get(); ok {
		r.body.Uint32(unix.IFLA_MTU, mtu)
	}
	if length, ok := c.QueueLength.Get(); ok {
		r.body.Uint32(unix.IFLA_TXQLEN, length)
	}
	if alias, ok := c.Alias.Get(); ok {
		r.body.Bytes(unix.IFLA_IFALIAS, []byte(alias)) // a NUL would count against its limit
	}
	if master, ok := c.Master.Get(); ok {
		r.body.Uint32(unix.IFLA_MASTER, uint32(master))
	}
	if group, ok := c.Group.Get(); ok {
		r.body.Uint32(unix.IFLA_GROUP, group)
	}
	r.body.NonZero(unix.IFLA_NET_NS_PID, uint32(c.NamespacePID))
	if c.Namespace != "" {
		descriptor, err := namespaces.open(c.Namespace)
		if err != nil {
			return nil, err
		}
		r.body.Uint32(unix.IFLA_NET_NS_FD, descriptor)
	}
	return r, nil
}

func altNameRequest(kind, flags uint16, index int, name string) *request {
	r := linkWrite(kind, index, 0, 0)
	r.flags = flags
	list := r.body.Begin(unix.IFLA_PROP_LIST | netlink.Nested)
	r.body.String(unix.IFLA_ALT_IFNAME, name)
	r.body.End(list)
	return r
}
