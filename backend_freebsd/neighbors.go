package freebsd

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// neighborDump is the neighbour tables, and the links as they were just after.
//
// An entry has only its link's index, which the kernel gives to the next new
// link at once. A link that was attached before the tables were read is the
// entry's own. For a younger one that is known only if it was seen both before
// and after the tables, so then they are read a second time.
type neighborDump struct {
	tables [][]byte
	now    bsdkernel.Clock
	// names is by index, which has 16 bits. Filling a core.Names with every
	// link would take a third of the listing's own time.
	names []string
	young map[int]youngLink
}

type youngLink struct {
	name     string
	attached int64
}

// Neighbors implements backend.Backend. It leaves out the entries of a link
// that vanished or appeared while it read, as either is true of some moment.
func (b *Backend) Neighbors(ctx context.Context, filter core.NeighborFilter) iter.Seq2[core.Neighbor, error] {
	return func(yield func(core.Neighbor, error) bool) {
		endWith(yield, "list neighbours", b.listNeighbors(ctx, &filter, yield))
	}
}

func (b *Backend) listNeighbors(ctx context.Context, filter *core.NeighborFilter, yield func(core.Neighbor, error) bool) error {
	if filter.LinkIndex != 0 && b.hasNetlink() {
		return b.listLinkNeighbors(ctx, filter, yield)
	}
	dump, err := b.dumpNeighbors(ctx, filter)
	if err != nil {
		return err
	}
	var doubt error
	if len(dump.young) > 0 {
		before := dump
		dump, err = b.dumpNeighbors(ctx, filter)
		if err != nil {
			return err
		}
		for index, link := range dump.young {
			earlier, seen := before.young[index]
			if earlier != link {
				dump.names[index] = ""
			}
			if seen && earlier.attached == link.attached && earlier.name != link.name {
				doubt = core.ErrInterrupted // it may only have been renamed
			}
		}
	}
	err = b.eachNeighbor(ctx, dump, filter, func(n *core.Neighbor) error {
		if n.LinkIndex < len(dump.names) {
			n.LinkName = dump.names[n.LinkIndex]
		}
		if n.LinkName != "" && !yield(*n, nil) {
			return errStopped
		}
		return nil
	})
	if err != nil {
		return err
	}
	return doubt
}

// dumpNeighborTable expects an entry for each link, which has its own address there.
func (b *Backend) dumpNeighborTable(ctx context.Context, family core.Family) ([]byte, error) {
	entrySize := 224
	if family == core.IPv6 {
		entrySize = 240
	}
	return b.dump(ctx, bsdkernel.NeighborMIB(kernelFamily(family)), entrySize)
}

func (b *Backend) dumpNeighborTables(ctx context.Context, filter *core.NeighborFilter) (*neighborDump, error) {
	dump := &neighborDump{}
	for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
		if filter.Family != core.AnyFamily && filter.Family != family || filter.Within.IsValid() && core.FamilyOf(filter.Within.Addr()) != family {
			continue
		}
		table, err := b.dumpNeighborTable(ctx, family)
		if err != nil {
			return nil, err
		}
		dump.tables = append(dump.tables, table)
	}
	dump.now = b.kernel.Clock()
	return dump, nil
}

func (b *Backend) dumpNeighbors(ctx context.Context, filter *core.NeighborFilter) (*neighborDump, error) {
	started := b.kernel.Clock()
	dump, err := b.dumpNeighborTables(ctx, filter)
	if err != nil {
		return nil, err
	}
	indexes, err := b.linksToName(ctx, dump, filter)
	if err != nil {
		return nil, err
	}
	var text blocks.Strings
	for _, index := range indexes {
		err := b.eachInterface(ctx, interfaceQuery{index: index, family: bsdkernel.AFLink}, func(raw *wire.Interface) error {
			if raw.Index >= len(dump.names) {
				dump.names = append(dump.names, make([]string, 2*raw.Index-len(dump.names))...)
			}
			dump.names[raw.Index] = text.Copy(raw.Name)
			// The kernel stamps a link by a clock that can be a tick behind.
			if attached := b.layout.Epoch(raw); attached >= started.Uptime-1 {
				if dump.young == nil {
					dump.young = map[int]youngLink{}
				}
				dump.young[raw.Index] = youngLink{dump.names[raw.Index], attached}
			}
			return nil
		}, nil)
		if err != nil {
			return nil, err
		}
	}
	return dump, nil
}

// linksToName returns the links of the selected entries if they are few, and
// otherwise the index 0, which stands for all.
func (b *Backend) linksToName(ctx context.Context, dump *neighborDump, filter *core.NeighborFilter) ([]int, error) {
	if filter.LinkIndex != 0 {
		return []int{filter.LinkIndex}, nil
	}
	if !filter.Within.IsValid() && slices.ContainsFunc(dump.tables, func(table []byte) bool { return len(table) > 0 }) {
		return []int{0}, nil
	}
	var indexes []int
	err := b.eachNeighbor(ctx, dump, filter, func(n *core.Neighbor) error {
		if !slices.Contains(indexes, n.LinkIndex) {
			indexes = append(indexes, n.LinkIndex)
		}
		if len(indexes) > singleLookups {
			return errStopped
		}
		return nil
	})
	if err == errStopped {
		return []int{0}, nil
	}
	return indexes, err
}

func (b *Backend) eachNeighbor(ctx context.Context, dump *neighborDump, filter *core.NeighborFilter, visit func(*core.Neighbor) error) error {
	var text blocks.Strings
	var message wire.RouteMessage
	var neighbor core.Neighbor
	for _, table := range dump.tables {
		err := b.eachMessage(ctx, table, func(m wire.Message) error {
			if m.Type() != wire.TypeGet {
				return nil
			}
			if err := b.layout.RouteMessage(m, &message); err != nil {
				return err
			}
			if err := b.layout.Neighbor(&message, dump.now, &text, &neighbor); err != nil || !filter.Match(&neighbor) {
				return err
			}
			return visit(&neighbor)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// NeighborTables implements backend.Backend. FreeBSD sets them no limit.
func (b *Backend) NeighborTables(ctx context.Context) ([]core.NeighborTable, error) {
	tables := []core.NeighborTable{{Family: core.IPv4}, {Family: core.IPv6}}
	for i := range tables {
		data, err := b.dumpNeighborTable(ctx, tables[i].Family)
		err = errors.Join(err, b.eachMessage(ctx, data, func(m wire.Message) error {
			if m.Type() == wire.TypeGet {
				tables[i].Entries++
			}
			return nil
		}))
		if err != nil {
			return nil, failure("count neighbours", err)
		}
	}
	return tables, nil
}
