//go:build linux

package linux

import (
	"errors"
	"fmt"

	"github.com/vishvananda/netlink/nl"
	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

func addLink(c *core.AddLink, namespaces *openNamespaces) (*request, error) {
	r, err := newLinkRequest(c, namespaces)
	if err != nil {
		return nil, err
	}
	settings, err := wire.EncodeKindSettings(c.Kind, c.Settings)
	if err != nil {
		return nil, err
	}
	var data, info request
	for _, attr := range settings {
		data.addBytes(attr.Type, attr.Value)
	}
	if c.Peer != nil {
		if c.Kind != "veth" {
			return nil, fmt.Errorf("a peer of a %s link: %w", c.Kind, errors.ErrUnsupported)
		}
		peer, err := newLinkRequest(c.Peer, namespaces)
		if err != nil {
			return nil, err
		}
		data.addBytes(nl.VETH_INFO_PEER, peer.body)
	}
	info.addString(unix.IFLA_INFO_KIND, c.Kind)
	if len(data.body) > 0 {
		info.addBytes(unix.IFLA_INFO_DATA, data.body)
	}
	r.addBytes(unix.IFLA_LINKINFO, info.body)
	return r, nil
}

// newLinkRequest has all that a new link shares with a veth's peer.
func newLinkRequest(c *core.AddLink, namespaces *openNamespaces) (*request, error) {
	r, err := setLink(&core.SetLink{
		Name: c.Name, HardwareAddr: c.HardwareAddr, QueueLength: c.QueueLength, Namespace: c.Namespace,
		Up:     core.Optional[bool]{Value: true, Valid: c.Up},
		MTU:    core.Optional[uint32]{Value: c.MTU, Valid: c.MTU != 0},
		Master: core.Optional[int]{Value: c.Master, Valid: c.Master != 0},
	}, namespaces)
	if err == nil {
		r.flags = putFlags(core.Create)
		r.addNonZero(unix.IFLA_LINK, uint32(c.Parent))
	}
	return r, err
}

func setLink(c *core.SetLink, namespaces *openNamespaces) (*request, error) {
	header := unix.IfInfomsg{Index: int32(c.Index)}
	if up, ok := c.Up.Get(); ok {
		if header.Change = unix.IFF_UP; up {
			header.Flags = unix.IFF_UP
		}
	}
	r := newRequest(unix.RTM_NEWLINK, 0, &nl.IfInfomsg{IfInfomsg: header})
	if c.Name != "" {
		r.addString(unix.IFLA_IFNAME, c.Name)
	}
	if c.HardwareAddr != "" {
		r.addBytes(unix.IFLA_ADDRESS, []byte(c.HardwareAddr))
	}
	if mtu, ok := c.MTU.Get(); ok {
		r.addUint32(unix.IFLA_MTU, mtu)
	}
	if length, ok := c.QueueLength.Get(); ok {
		r.addUint32(unix.IFLA_TXQLEN, length)
	}
	if alias, ok := c.Alias.Get(); ok {
		r.addBytes(unix.IFLA_IFALIAS, []byte(alias)) // a NUL would count against its limit
	}
	if master, ok := c.Master.Get(); ok {
		r.addUint32(unix.IFLA_MASTER, uint32(master))
	}
	if c.Namespace != "" {
		descriptor, err := namespaces.open(c.Namespace)
		if err != nil {
			return nil, err
		}
		r.addUint32(unix.IFLA_NET_NS_FD, descriptor)
	}
	return r, nil
}

func deleteLink(c core.DeleteLink) (*request, error) {
	return newRequest(unix.RTM_DELLINK, 0, &nl.IfInfomsg{IfInfomsg: unix.IfInfomsg{Index: int32(c.Index)}}), nil
}
