// Package bridge is the network half of a CNI plugin: it joins a container to a
// bridge by a veth pair.
package bridge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// Plugin serves one network.
type Plugin struct {
	// Open is ifkit.Open, or in a test that of an ifkittest.Machine.
	Open   func(...ifkit.Option) (*ifkit.Host, error)
	Bridge string
	// Gateway is the bridge's address.
	Gateway netip.Prefix
}

// Attachment is one link of one container.
type Attachment struct {
	ContainerID, Namespace, Name string
	Address                      netip.Prefix
}

// PortName is the name of the node's end. DEL can work it out when the container is gone.
func (a Attachment) PortName() string {
	sum := sha256.Sum256([]byte(a.ContainerID + "/" + a.Name))
	return fmt.Sprintf("veth%x", sum[:5])
}

// Add attaches the container, or leaves nothing of it behind.
func (p *Plugin) Add(ctx context.Context, a Attachment) error {
	container, err := p.Open(ifkit.InNamespace(a.Namespace))
	if err != nil {
		return err
	}
	defer container.Close()
	node, err := p.Open()
	if err != nil {
		return err
	}
	defer node.Close()

	bridge, err := p.ensureBridge(ctx, node)
	if err != nil {
		return err
	}
	port, err := node.CreateLink(ctx, core.AddLink{
		Kind: "veth", Name: a.PortName(), Master: bridge.Index, Up: true,
		Peer: &core.AddLink{Name: a.Name, Namespace: a.Namespace},
	})
	if err != nil {
		return err
	}
	// Hairpin mode lets a container reach itself through a service's address.
	err = node.Apply(ctx, core.ConfigureLink{Index: port.Index, Port: core.Settings{{Name: "hairpin", Number: 1}}})
	if err == nil {
		err = p.configure(ctx, container, a)
	}
	if err != nil {
		return errors.Join(err, node.Apply(context.WithoutCancel(ctx), core.DeleteLink{Index: port.Index}))
	}
	return nil
}

// ensureBridge may race with another ADD, so it does not look first.
func (p *Plugin) ensureBridge(ctx context.Context, node *ifkit.Host) (core.Link, error) {
	err := node.Apply(ctx, core.AddLink{Kind: "bridge", Name: p.Bridge, Up: true})
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return core.Link{}, err
	}
	bridge, err := node.LinkByName(ctx, p.Bridge, 0)
	if err != nil {
		return core.Link{}, err
	}
	return bridge, node.Apply(ctx,
		core.PutAddress{Mode: core.Replace, Address: core.Address{LinkIndex: bridge.Index, Prefix: p.Gateway}},
		core.SetStack{Family: core.FamilyOf(p.Gateway.Addr()), Forwarding: core.Some(true)},
	)
}

func (p *Plugin) configure(ctx context.Context, container *ifkit.Host, a Attachment) error {
	link, err := container.LinkByName(ctx, a.Name, 0)
	if err != nil {
		return err
	}
	everywhere := netip.PrefixFrom(p.Gateway.Addr(), 0).Masked()
	return container.Apply(ctx,
		core.SetLink{Index: link.Index, Up: core.Some(true)},
		core.PutAddress{Address: core.Address{LinkIndex: link.Index, Prefix: a.Address}},
		core.PutRoute{Route: core.Route{Destination: everywhere, NextHop: core.NextHop{Gateway: p.Gateway.Addr()}}},
	)
}

// Del detaches the container. It succeeds if that is done already, and needs no
// namespace, which a runtime may no longer have.
func (p *Plugin) Del(ctx context.Context, a Attachment) error {
	node, err := p.Open()
	if err != nil {
		return err
	}
	defer node.Close()
	port, err := node.LinkByName(ctx, a.PortName(), 0)
	if err == nil {
		err = node.Apply(ctx, core.DeleteLink{Index: port.Index}) // the container's end goes with it
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
