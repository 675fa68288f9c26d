package freebsd

import (
	"context"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
)

// bridgeIndex finds a port's bridge by the port's name. Only a bridge can tell
// what its ports are.
type bridgeIndex map[string]bridgePort

type bridgePort struct {
	bridge   core.LinkRef
	settings core.Settings
}

func (r *detailReader) readMaster(ctx context.Context, link *core.Link, t wire.InterfaceType) (err error) {
	switch {
	case t.IsLagPort():
		name := r.ask.LaggOf()
		link.Master, err = r.indexOf(ctx, name)
		if link.Master != 0 {
			link.MasterName, link.MasterKind = name, "lagg"
		}
	case mayBeBridged(link, t):
		if r.bridges == nil {
			r.bridges, err = r.backend.indexBridges(ctx)
		}
		if port, found := r.bridges[link.Name]; found {
			link.Master, link.MasterName, link.MasterKind = port.bridge.Index, port.bridge.Name, port.bridge.Kind
			link.Details.Port = port.settings
			if r.filter.With&core.WithBridgeVLANs != 0 {
				link.Details.VLANs = wire.PortVLANs(port.settings)
			}
		}
	}
	return err
}

// mayBeBridged knows that a bridge makes its ports promiscuous, if they can be.
func mayBeBridged(link *core.Link, t wire.InterfaceType) bool {
	return link.Flags&core.LinkPromiscuous != 0 || t == wire.GIF
}

func (b *Backend) indexBridges(ctx context.Context) (bridgeIndex, error) {
	index := bridgeIndex{}
	ask := b.newInquiry()
	for link, err := range b.allRefs(ctx) {
		if err != nil {
			return nil, err
		}
		if link.Kind != "bridge" {
			continue
		}
		ask.Begin(link.Name)
		for _, member := range ask.BridgeMembers() {
			if !wire.IsSpan(member) {
				index[member.Name] = bridgePort{link, member.Settings}
			}
		}
	}
	return index, ask.Err
}
