//go:build linux

package linux

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"iter"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/backend_linux/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/inplace"
)

const neighborMoreFlags = 15 // NDA_FLAGS_EXT

func neighborRequest(kind, flags uint16, family core.Family, n *core.Neighbor) *request {
	r := &request{kind, flags, make([]byte, unix.SizeofNdMsg, 48)}
	r.body[0], r.body[10] = kernelFamily(family), uint8(n.Flags)
	binary.NativeEndian.PutUint32(r.body[4:], uint32(n.LinkIndex))
	binary.NativeEndian.PutUint16(r.body[8:], uint16(n.State))
	r.addAddr(unix.NDA_DST, n.Addr)
	return r
}

// Neighbors implements backend.Backend.
func (b *Backend) Neighbors(ctx context.Context, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return b.ScanNeighbors(ctx, filter).Seq()
}

// ScanNeighbors implements listing.Scanner. Proxy entries have a table of their
// own, and come last.
func (b *Backend) ScanNeighbors(ctx context.Context, filter core.NeighborFilter) inplace.Stream[core.Neighbor] {
	table := func(flags core.NeighborFlags) inplace.Stream[core.Neighbor] {
		return func(visit func(*core.Neighbor) bool) error { return b.neighborTable(ctx, &filter, flags, visit) }
	}
	switch proxy, chosen := filter.Proxy.Get(); {
	case !chosen:
		return inTurn(table(0), table(core.NeighborProxy))
	case proxy:
		return table(core.NeighborProxy)
	}
	return table(0)
}

func (b *Backend) neighborTable(ctx context.Context, filter *core.NeighborFilter, table core.NeighborFlags, visit func(*core.Neighbor) bool) error {
	const op = "list neighbours"
	family := cmp.Or(core.FamilyOf(filter.Within.Addr()), filter.Family)
	if isIndex(filter.LinkIndex) && filter.Within.IsSingleIP() {
		key := core.Neighbor{Addr: filter.Within.Addr(), LinkIndex: filter.LinkIndex, Flags: table}
		neighbor, err := get(ctx, b, neighborRequest(unix.RTM_GETNEIGH, 0, family, &key), wire.Decoder{}, (*wire.Decoder).Neighbor)
		switch {
		case err == nil:
			neighbor.References -= min(neighbor.References, 1) // the lookup's own, which a dump does not hold
			visit(&neighbor)
			return nil
		case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENODEV):
			return nil
		case !errors.Is(err, unix.EOPNOTSUPP): // a kernel before 5.0 has only the dump
			return describe(op, "", err)
		}
	}
	r := neighborRequest(unix.RTM_GETNEIGH, unix.NLM_F_DUMP, family, &core.Neighbor{Flags: table})
	if isIndex(filter.LinkIndex) {
		r.addUint32(unix.NDA_IFINDEX, uint32(filter.LinkIndex))
	}
	return scan(ctx, b, op, r, (*wire.Decoder).Neighbor)(visit)
}

// NeighborTables implements backend.Backend.
func (b *Backend) NeighborTables(ctx context.Context) ([]core.NeighborTable, error) {
	var tables []core.NeighborTable
	for _, family := range [...]uint8{unix.AF_INET, unix.AF_INET6} {
		r := &request{unix.RTM_GETNEIGHTBL, unix.NLM_F_DUMP, []byte{family, 0, 0, 0}}
		err := dump(ctx, b, r, wire.Decoder{}, (*wire.Decoder).NeighborTable, func(table *core.NeighborTable) bool {
			tables = append(tables, *table)
			return false // a message for each link follows
		})
		if err != nil {
			return nil, describe("list neighbour tables", "", err)
		}
	}
	return tables, nil
}

func putNeighbor(c *core.PutNeighbor) *request {
	n := &c.Neighbor
	r := neighborRequest(unix.RTM_NEWNEIGH, putFlags(c.Mode), core.FamilyOf(n.Addr), n)
	if n.HardwareAddr != "" {
		r.addBytes(unix.NDA_LLADDR, []byte(n.HardwareAddr))
	}
	r.addNonZero(neighborMoreFlags, uint32(uint16(n.Flags>>8)))
	if n.Protocol != core.ProtocolUnspecified {
		const neighborProtocol = 12 // NDA_PROTOCOL
		r.addBytes(neighborProtocol, []byte{uint8(n.Protocol)})
	}
	return r
}

func deleteNeighbor(n *core.Neighbor) *request {
	key := core.Neighbor{Addr: n.Addr, LinkIndex: n.LinkIndex, Flags: n.Flags & core.NeighborProxy}
	return neighborRequest(unix.RTM_DELNEIGH, 0, core.FamilyOf(n.Addr), &key)
}
