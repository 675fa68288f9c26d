package printer

import (
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// ARPHeading starts the columns of ARPColumns.
const ARPHeading = "Address                  HWtype  HWaddress           Flags Mask            Iface\n"

// AnyLink is the name shown for an entry or a route that has no link.
const AnyLink = "*"

// LinkOf is the name that arp shows for an entry's link.
func LinkOf(n *core.Neighbor) string {
	if n.LinkIndex == 0 {
		return AnyLink
	}
	return n.LinkName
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

func writeNeighborHardware(w *output.Writer, n *core.Neighbor, kind *Hardware) {
	const mostBytes = 9 // that /proc/net/arp has room for
	if kind.notation == callSign && len(n.HardwareAddr) == kind.shownBytes {
		w.Buf = appendCallSign(w.Buf, []byte(n.HardwareAddr), true)
	} else {
		w.MAC(n.HardwareAddr[:min(len(n.HardwareAddr), mostBytes)])
	}
}

// ARPSentence writes an entry as "arp -a" does. The name may be empty.
func ARPSentence(w *output.Writer, n *core.Neighbor, name string) {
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
		w.Str(kind.Name)
		w.Str("] ")
	case published:
		w.Str("<from_interface> ")
	default:
		w.Str("<incomplete> ")
	}
	strIf(w, permanent, "PERM ")
	strIf(w, published, "PUB ")
	w.Str("on ")
	w.Name(LinkOf(n))
	w.Byte('\n')
}

// ARPColumns writes an entry as plain arp does. The name may be empty.
func ARPColumns(w *output.Writer, n *core.Neighbor, name string) {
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
		w.Str(kind.Name)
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
	w.Name(LinkOf(n))
	w.Byte('\n')
}
