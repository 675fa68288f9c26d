package nettools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

const arpHeading = "Address                  HWtype  HWaddress           Flags Mask            Iface\n"

// arpListing prints the entries that a command selects.
type arpListing struct {
	*arpCommand
	addr           netip.Addr
	entries, shown int
}

func (c *arpCommand) show(ctx context.Context, operands []string) error {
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
		if filter, err = l.narrow(ctx, host, whole); err != nil {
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
	if l.device != "" && l.device != anyLink {
		link, err := host.NewNames().ByName(ctx, l.device)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return filter, err
		}
		filter.LinkIndex = link.Index
	}
	return filter, nil
}

// anyLink is the name shown for an entry or a route that has no link.
const anyLink = "*"

func linkOf(n *core.Neighbor) string {
	if n.LinkIndex == 0 {
		return anyLink
	}
	return n.LinkName
}

// inARPTable is false for what /proc/net/arp hides, and for an entry that has
// vanished with its link.
func inARPTable(n *core.Neighbor) bool {
	return (n.State&^core.NeighborNoARP != 0 || n.Flags&core.NeighborProxy != 0) && linkOf(n) != ""
}

func (l *arpListing) selects(n *core.Neighbor) bool {
	return (l.hardware == nil || l.hardware.linkType == n.LinkType) &&
		(!l.addr.IsValid() || l.addr == n.Addr) &&
		(l.device == "" || l.device == linkOf(n))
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
	name := ""
	if len(names) > 0 {
		name = names[n.Addr]
	}
	if !l.table {
		writeARPSentence(l.env.Out, n, name)
		return
	}
	strIf(l.env.Out, l.shown == 1, arpHeading)
	writeARPColumns(l.env.Out, n, name)
}

// arpFlags says whether an entry has a hardware address, never expires, and is
// one that the host answers for.
func arpFlags(n *core.Neighbor) (complete, permanent, published bool) {
	if n.Flags&core.NeighborProxy != 0 {
		// Only FreeBSD's can have an address of their own, or expire.
		return n.HardwareAddr != "", !n.Expires.Valid, true
	}
	return n.State&(core.NeighborIncomplete|core.NeighborFailed) == 0, n.State&core.NeighborPermanent != 0, false
}

func writeNeighborHardware(w *output.Writer, n *core.Neighbor, kind *hardware) {
	const mostBytes = 9 // that /proc/net/arp has room for
	if kind.notation == callSign && len(n.HardwareAddr) == kind.shownBytes {
		w.Buf = appendCallSign(w.Buf, []byte(n.HardwareAddr), true)
	} else {
		w.MAC(n.HardwareAddr[:min(len(n.HardwareAddr), mostBytes)])
	}
}

func writeARPSentence(w *output.Writer, n *core.Neighbor, name string) {
	if name == "" {
		w.Str("? (")
	} else {
		w.Name(name)
		w.Str(" (")
	}
	w.Buf = n.Addr.AppendTo(w.Buf)
	w.Str(") at ")
	complete, permanent, published := arpFlags(n)
	switch {
	case complete:
		kind := hardwareOf(n.LinkType, ethernet)
		writeNeighborHardware(w, n, kind)
		w.Str(" [")
		w.Str(kind.name)
		w.Str("] ")
	case published:
		w.Str("<from_interface> ")
	default:
		w.Str("<incomplete> ")
	}
	strIf(w, permanent, "PERM ")
	strIf(w, published, "PUB ")
	w.Str("on ")
	w.Name(linkOf(n))
	w.Byte('\n')
}

func writeARPColumns(w *output.Writer, n *core.Neighbor, name string) {
	const nameWidth, typeWidth, hardwareWidth, flagsAndMaskWidth = 23, 8, 20, 21
	start := w.Mark()
	if name == "" {
		w.Addr(n.Addr)
	} else {
		w.Name(clip(name, nameWidth))
	}
	endCell(w, start, nameWidth)
	w.Byte(' ')
	start = w.Mark()
	complete, permanent, published := arpFlags(n)
	switch {
	case complete:
		kind := hardwareOf(n.LinkType, ethernet)
		w.Str(kind.name)
		w.PadRight(start, typeWidth)
		writeNeighborHardware(w, n, kind)
		w.Buf = w.Buf[:min(w.Mark(), start+typeWidth+hardwareWidth)]
	case published:
		w.Str("*       <from_interface>")
	default:
		w.Str("        (incomplete)")
	}
	w.PadRight(start, typeWidth+hardwareWidth)
	start = w.Mark()
	strIf(w, complete, "C")
	strIf(w, permanent, "M")
	strIf(w, published, "P")
	endCell(w, start, flagsAndMaskWidth)
	w.Name(linkOf(n))
	w.Byte('\n')
}
