package nettools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/core"
)

// arpListing prints the entries that a command selects.
type arpListing struct {
	*arpCommand
	addr           netip.Addr
	entries, shown int
}

func (c *arpCommand) show(ctx context.Context, operands []string) error {
	if err := leaveToTheTool(c.env, c.numeric); err != nil {
		return err
	}
	l := &arpListing{arpCommand: c}
	host, err := c.env.Host()
	if err == nil && len(operands) > 0 {
		l.addr, err = parseHost(ctx, c.env, operands[0])
	}
	if err != nil {
		return err
	}
	whole := core.NeighborFilter{Family: core.IPv4}
	filter := whole
	if !c.verbose {
		filter, err = l.narrow(ctx, host, whole)
		if err != nil {
			return err
		}
	}
	lookups := l.lookups
	if c.numeric {
		lookups = nil
	}
	if err := printRows(ctx, c.env, host.Neighbors(ctx, filter), lookups, l.write); err != nil {
		return err
	}
	if c.verbose {
		c.env.Out.Str(fmt.Sprintf("Entries: %d\tSkipped: %d\tFound: %d\n", l.entries, l.entries-l.shown, l.shown))
	}
	switch {
	case l.shown > 0:
	case l.addr.IsValid() && !c.all:
		c.env.Out.Name(operands[0])
		c.env.Out.Str(" (" + l.addr.String() + ") -- no entry\n")
	case l.addr.IsValid() || c.device != "" || c.hardware != nil:
		if filter != whole {
			l.entries = 0
			err = printRows(ctx, c.env, host.Neighbors(ctx, whole), nil, func(n *core.Neighbor, _ hostNames) { l.count(n) })
		}
		if err == nil {
			c.env.Out.Str(fmt.Sprintf("arp: in %d entries no match found.\n", l.entries))
		}
	}
	return err
}

// narrow lets the kernel leave out what will not be shown.
func (l *arpListing) narrow(ctx context.Context, host *ifkit.Host, filter core.NeighborFilter) (core.NeighborFilter, error) {
	if l.addr.IsValid() {
		filter.Within = netip.PrefixFrom(l.addr, l.addr.BitLen())
	}
	if l.device != "" && l.device != printer.AnyLink {
		link, err := host.NewNames().ByName(ctx, l.device)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return filter, err
		}
		filter.LinkIndex = link.Index
	}
	return filter, nil
}

// inARPTable is false for what /proc/net/arp hides, and for an entry that has
// vanished with its link.
func inARPTable(n *core.Neighbor) bool {
	return (n.State&^core.NeighborNoARP != 0 || n.Flags&core.NeighborProxy != 0) && printer.LinkOf(n) != ""
}

func (l *arpListing) selects(n *core.Neighbor) bool {
	return (l.hardware == nil || l.hardware.LinkType == n.LinkType) &&
		(!l.addr.IsValid() || l.addr == n.Addr) &&
		(l.device == "" || l.device == printer.LinkOf(n))
}

func (l *arpListing) lookups(addrs []netip.Addr, n *core.Neighbor) []netip.Addr {
	if inARPTable(n) && l.selects(n) && !n.Addr.IsUnspecified() {
		return append(addrs, n.Addr)
	}
	return addrs
}

func (l *arpListing) count(n *core.Neighbor) bool {
	listed := inARPTable(n)
	if listed {
		l.entries++
	}
	return listed
}

func (l *arpListing) write(n *core.Neighbor, names hostNames) {
	if !l.count(n) || !l.selects(n) {
		return
	}
	l.shown++
	if n.LinkType != core.LinkTypeEthernet && printer.VariesByBuild(n.LinkType) && l.env.CanHandOver() {
		l.env.Omit("the hardware type of " + n.LinkName)
	}
	name := ""
	if len(names) > 0 {
		name = names[n.Addr]
	}
	if !l.table {
		printer.ARPSentence(l.env.Out, n, name)
		return
	}
	if l.shown == 1 {
		l.env.Out.Str(printer.ARPHeading)
	}
	printer.ARPColumns(l.env.Out, n, name)
}
