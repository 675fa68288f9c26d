//go:build linux

package linux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

func (p *planner) planAddLink(c *core.AddLink) (plan, error) {
	if c.Kind == "tun" {
		return p.planAddTun(c)
	}
	r, err := addLink(c, &p.namespaces)
	if err != nil || c.Peer == nil || !c.Peer.Up && c.Peer.Master == 0 {
		return single(r, err)
	}
	return p.planPair(c, r)
}

func addLink(c *core.AddLink, namespaces *openNamespaces) (*request, error) {
	kind, err := wire.EncodeNewLink(c.Kind, c.Parent, c.Settings)
	if err != nil {
		return nil, err
	}
	r, err := newLinkRequest(c, namespaces)
	if err != nil {
		return nil, err
	}
	r.body.NonZero(unix.IFLA_LINK, uint32(kind.Parent))
	if c.Peer != nil {
		if kind.PeerAttr == 0 {
			return nil, fmt.Errorf("a peer of a %s link: %w", c.Kind, errors.ErrUnsupported)
		}
		peer := *c.Peer
		peer.Up, peer.Master = false, 0 // see planPair
		peerRequest, err := newLinkRequest(&peer, namespaces)
		if err != nil {
			return nil, err
		}
		kind.Data.Bytes(kind.PeerAttr, peerRequest.body)
	}
	info := r.body.Begin(unix.IFLA_LINKINFO)
	r.body.String(unix.IFLA_INFO_KIND, c.Kind)
	if len(kind.Data) > 0 {
		r.body.Bytes(unix.IFLA_INFO_DATA, kind.Data)
	}
	r.body.End(info)
	return r, nil
}

// newLinkRequest has all that a new link shares with a peer.
func newLinkRequest(c *core.AddLink, namespaces *openNamespaces) (*request, error) {
	set := attributesOf(c)
	r, err := setLink(&set, namespaces)
	if err == nil {
		r.flags = putFlags(core.Create)
	}
	return r, err
}

func attributesOf(c *core.AddLink) core.SetLink {
	return core.SetLink{
		Name: c.Name, HardwareAddr: c.HardwareAddr, QueueLength: c.QueueLength,
		Namespace: c.Namespace, NamespacePID: c.NamespacePID,
		Up:     core.Optional[bool]{Value: true, Valid: c.Up},
		MTU:    core.Optional[uint32]{Value: c.MTU, Valid: c.MTU != 0},
		Master: core.Optional[int]{Value: c.Master, Valid: c.Master != 0},
	}
}

// planPair is for a peer that is to be up or to have a master. The kernel does
// neither while it makes the pair, so the peer is found and changed afterwards.
func (p *planner) planPair(c *core.AddLink, create *request) (plan, error) {
	if c.Peer.NamespacePID != 0 {
		return plan{}, fmt.Errorf("a peer with Up or Master needs a Namespace, not a NamespacePID: %w", errors.ErrUnsupported)
	}
	if !isExactName(c.Peer.Name) && (!isExactName(c.Name) || c.NamespacePID != 0) {
		return plan{}, fmt.Errorf("a peer with Up or Master needs a Name: %w", fs.ErrInvalid)
	}
	return plan{steps: func(ctx context.Context) error {
		if err := p.backend.send(ctx, create); err != nil {
			return err
		}
		// The pair exists, so it is finished or removed even after a cancellation.
		ctx = context.WithoutCancel(ctx)
		peer, err := p.backend.findPeer(ctx, c)
		if err != nil {
			return err
		}
		return p.backend.inNamespace(c.Peer.Namespace, func(b *Backend) error {
			wanted := attributesOf(c.Peer)
			return b.finishOrRemove(ctx, &core.SetLink{Index: peer, Up: wanted.Up, Master: wanted.Master}, nil)
		})
	}}, nil
}

// isExactName reports whether the kernel takes the name as it is, and not as a pattern.
func isExactName(name string) bool { return name != "" && !strings.Contains(name, "%") }

// findPeer returns the index of the peer of a pair that was just made.
func (b *Backend) findPeer(ctx context.Context, c *core.AddLink) (index int, err error) {
	end := c
	if isExactName(c.Peer.Name) {
		end = c.Peer
	}
	err = b.inNamespace(end.Namespace, func(b *Backend) error {
		link, err := b.linkToChange(ctx, 0, end.Name)
		index = link.Index
		if end == c {
			index = link.Parent.Value
		}
		return err
	})
	return index, err
}

// inNamespace runs use on the namespace at path, or on b if path is empty.
func (b *Backend) inNamespace(path string, use func(*Backend) error) error {
	if path == "" {
		return use(b)
	}
	other, err := Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = other.Close() }()
	return use(other)
}

// finishOrRemove changes a link that was just made, and leaves none if that fails.
func (b *Backend) finishOrRemove(ctx context.Context, c *core.SetLink, namespaces *openNamespaces) error {
	r, err := setLink(c, namespaces)
	if err == nil {
		err = b.send(ctx, r)
	}
	if err != nil {
		_ = b.send(ctx, linkWrite(unix.RTM_DELLINK, c.Index, 0, 0)) // the first error is the one to tell
	}
	return err
}
