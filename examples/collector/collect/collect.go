// Package collect takes the readings of a monitoring agent, in linear time.
package collect

import (
	"context"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// Sample is one reading of one link.
type Sample struct {
	Link                 string
	Up                   bool
	RxBytes, TxBytes     uint64
	Addresses, Neighbors int
}

// Read needs no privileges. A snapshot has every link exactly once, even while
// containers come and go.
func Read(ctx context.Context, host *ifkit.Host) ([]Sample, error) {
	s, err := host.Snapshot(ctx, core.SnapshotOptions{Objects: core.AddressObjects | core.NeighborObjects, With: core.WithStats})
	if err != nil {
		return nil, err
	}
	addresses, neighbors := map[int]int{}, map[int]int{}
	for _, address := range s.Addresses {
		addresses[address.LinkIndex]++
	}
	for _, neighbor := range s.Neighbors {
		if neighbor.HardwareAddr != "" && neighbor.State != core.NeighborNoARP {
			neighbors[neighbor.LinkIndex]++
		}
	}
	samples := make([]Sample, len(s.Links))
	for i, link := range s.Links {
		samples[i] = Sample{
			Link: link.Name, Up: link.Flags&core.LinkUp != 0, RxBytes: link.Stats.RxBytes, TxBytes: link.Stats.TxBytes,
			Addresses: addresses[link.Index], Neighbors: neighbors[link.Index],
		}
	}
	return samples, nil
}
