//go:build linux

package linux

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
)

const (
	newBridgeVLAN    = 112 // RTM_NEWVLAN
	deleteBridgeVLAN = 113 // RTM_DELVLAN
	getBridgeVLAN    = 114 // RTM_GETVLAN
)

// withBridgeVLANs gives links their VLANs, if the filter asks for them. It makes
// one dump, and only when it meets a bridge or a port.
func (b *Backend) withBridgeVLANs(ctx context.Context, filter *core.LinkFilter, links iter.Seq2[core.Link, error]) iter.Seq2[core.Link, error] {
	if filter.With&core.WithBridgeVLANs == 0 {
		return links
	}
	single := filter.Index != 0 || filter.Name != ""
	return func(yield func(core.Link, error) bool) {
		var byLink map[int][]core.BridgeVLAN
		var vlanErr error
		for link, err := range links {
			if err == nil && link.Details != nil && (link.Kind == "bridge" || link.MasterKind == "bridge") {
				if byLink == nil {
					byLink, vlanErr = b.bridgeVLANs(ctx, link.Index, single)
				}
				if vlanErr != nil && !errors.Is(vlanErr, core.ErrInterrupted) {
					break
				}
				link.Details.VLANs = byLink[link.Index]
			}
			if !yield(link, err) || err != nil {
				return
			}
		}
		if vlanErr != nil {
			yield(core.Link{}, vlanErr)
		}
	}
}

// bridgeVLANs reads those of the link with the index if single is set, and otherwise all.
func (b *Backend) bridgeVLANs(ctx context.Context, index int, single bool) (map[int][]core.BridgeVLAN, error) {
	if !single {
		index = 0
	}
	byLink := map[int][]core.BridgeVLAN{}
	r := &request{kind: getBridgeVLAN, flags: unix.NLM_F_DUMP, body: wire.BridgeVLANHeader(index)}
	err := dump(ctx, b, r, wire.Decoder{}, (*wire.Decoder).BridgeVLANs, func(row *wire.BridgeVLANs) bool {
		byLink[row.Index] = wire.AppendBridgeVLANs(byLink[row.Index], row.VLANs)
		return true
	})
	// The kernel was built without VLAN filtering, or the link has just gone or left its bridge.
	if errors.Is(err, unix.EOPNOTSUPP) || errors.Is(err, unix.ENODEV) || single && errors.Is(err, unix.EINVAL) {
		return byLink, nil
	}
	return byLink, describe("list bridge VLANs", "", err)
}
