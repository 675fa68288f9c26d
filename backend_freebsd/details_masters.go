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
	case t == wire.LagPort || t == wire.InfiniBandLag:
		name := r.ask.LaggOf()
		if link.Master, err = r.indexOf(ctx, name); link.Master != 0 {
			link.MasterName, link.MasterKind = name, "lagg"
		}
	// A bridge makes its ports promiscuous, if they can be.
	case link.Flags&core.LinkPromiscuous != 0 || t == wire.GIF:
		if r.bridges == nil {
			r.bridges, err = r.indexBridges(ctx)
		}
		if port, found := r.bridges[link.Name]; found {
			link.Master, link.MasterName, link.MasterKind = port.bridge.Index, port.bridge.Name, port.bridge.Kind
			link.Details.Port = port.settings
		}
	}
	return err
}

func (r *detailReader) indexBridges(ctx context.Context) (bridgeIndex, error) {
	index := bridgeIndex{}
	ask := wire.Inquiry{Layout: r.backend.layout, Ioctl: r.backend.ioctl}
	for link, err := range r.backend.allRefs(ctx) {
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
