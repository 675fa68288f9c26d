package freebsd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// ForwardingEntries implements backend.ForwardingEntries, for bridges.
func (b *Backend) ForwardingEntries(ctx context.Context, filter core.ForwardingFilter) iter.Seq2[core.ForwardingEntry, error] {
	return func(yield func(core.ForwardingEntry, error) bool) {
		endWith(yield, "list forwarding entries", b.listForwarding(ctx, &filter, yield))
	}
}

func (b *Backend) listForwarding(ctx context.Context, filter *core.ForwardingFilter, yield func(core.ForwardingEntry, error) bool) error {
	var bridges []core.LinkRef
	indexes := map[string]int{}
	for link, err := range b.allRefs(ctx) {
		if err != nil {
			return err
		}
		indexes[link.Name] = link.Index
		if link.Kind == "bridge" && (filter.Master == 0 || filter.Master == link.Index) {
			bridges = append(bridges, link)
		}
	}
	for _, bridge := range bridges {
		entries, err := b.bridgeAddresses(bridge)
		if err != nil && err != bsdkernel.ENXIO { // it has vanished
			return err
		}
		for _, entry := range entries {
			// A port without an index is younger than this listing.
			entry.LinkIndex = indexes[entry.LinkName]
			if entry.LinkIndex != 0 && !yield(entry, nil) {
				return errStopped
			}
		}
	}
	return ctx.Err()
}

// bridgeAddresses returns entries that name their ports, without the ports' indexes.
func (b *Backend) bridgeAddresses(bridge core.LinkRef) ([]core.ForwardingEntry, error) {
	ask := b.newInquiry()
	ask.Begin(bridge.Name)
	entries, read := ask.BridgeAddresses()
	if !read {
		return nil, cmp.Or(ask.Err, error(cmp.Or(ask.Refusal, bsdkernel.ENOMEM)))
	}
	for i := range entries {
		entries[i].Master, entries[i].MasterName = bridge.Index, bridge.Name
	}
	return entries, nil
}

func forwardingSwitch(family core.Family) string {
	if family == core.IPv4 {
		return "net.inet.ip.forwarding"
	}
	return "net.inet6.ip6.forwarding"
}

// Stacks implements backend.Stacks.
func (b *Backend) Stacks(context.Context) iter.Seq2[core.Stack, error] {
	return func(yield func(core.Stack, error) bool) {
		for _, family := range [...]core.Family{core.IPv4, core.IPv6} {
			on, err := b.sysctlNumber(forwardingSwitch(family))
			switch {
			case errors.Is(err, fs.ErrNotExist): // the kernel was built without the family
			case err != nil:
				endWith(yield, "list stacks", err)
				return
			case !yield(core.Stack{Family: family, Forwarding: on != 0}, nil):
				return
			}
		}
	}
}

func (w *writer) setStack(c core.SetStack) error {
	if !c.Forwarding.Valid {
		return nil
	}
	var on uint32
	if c.Forwarding.Value {
		on = 1
	}
	return uninterrupted(func() error { return w.kernel.SetSysctl(forwardingSwitch(c.Family), w.appendInts(nil, on)) })
}
