package printer

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/ifkit/ifkit/core"
)

const ndpHeader = "Neighbor                             Linklayer Address  Netif Expire    S Flags\n"

// BeginNDP starts ndp's listing. One with time stamps has no header.
func (p *Printer) BeginNDP(stamped bool) {
	p.openDocument("ndp", true)
	p.openList("neighbor-cache")
	if !stamped {
		p.literal(ndpHeader)
	}
}

// Stamp starts a row with the time.
func (p *Printer) Stamp(now time.Time) { p.Buf = now.AppendFormat(p.Buf, "15:04:05.000000 ") }

// Deleted confirms a deletion by arp or ndp.
func (p *Printer) Deleted(typed, found string) {
	p.Name(typed)
	p.text(" (", found)
	p.Str(") deleted\n")
}

// Where the first three columns end, blanks between them aside. A long value
// takes its room from the columns after it.
const (
	addressEnd  = 36
	hardwareEnd = addressEnd + 1 + 17
	linkEnd     = hardwareEnd + 1 + 6
	expiryWidth = 9
)

// NDPRow writes an entry.
func (p *Printer) NDPRow(n *core.Neighbor, hostName string) error {
	p.openInstance()
	start := p.Mark()
	p.open("address", quoted)
	if hostName != "" {
		p.escaped(hostName)
	} else {
		p.Addr(n.Addr)
	}
	if hostName == "" && HasZone(n.Addr) && n.LinkName != "" {
		p.Byte('%')
		p.escaped(n.LinkName)
	}
	p.close("address", quoted)
	p.padColumn(start, addressEnd)

	p.open("mac-address", quoted)
	if n.HardwareAddr == "" {
		p.Str("(incomplete)")
	}
	p.neighborAddr(n.HardwareAddr, true)
	p.close("mac-address", quoted)
	p.padColumn(start, hardwareEnd)

	link := cmp.Or(n.LinkName, "?")
	if p.style == styleText {
		p.PadRight(start, linkEnd-len(link))
	}
	p.nameField("interface", link)
	p.literal(" ")
	p.ndpExpiry(n)
	p.wordField("neighbor-state", stateLetter(n))
	p.literal(" ")

	p.open("nd-flags", quoted)
	if n.Flags&core.NeighborRouter != 0 {
		p.Byte('R')
	}
	if n.Flags&core.NeighborProxy != 0 {
		p.Byte('p')
	}
	p.close("nd-flags", quoted)
	if n.Probes.Value != 0 && p.style == styleText {
		p.Byte(' ')
		p.Uint(uint64(n.Probes.Value))
	}
	p.closeRow()
	return p.EndRow()
}

func (p *Printer) padColumn(start, width int) {
	if p.style == styleText {
		p.PadRight(start, width)
		p.Byte(' ')
	}
}

// ndpExpiry leaves the column empty for Linux, which does not say.
func (p *Printer) ndpExpiry(n *core.Neighbor) {
	start := p.Mark()
	switch seconds := int64(n.Expires.Value / time.Second); {
	case lasting(n):
		p.flagField("permanent", "permanent")
	case !n.Expires.Valid:
	case p.style != styleText:
		p.numberField("expires_sec", seconds)
	case seconds <= 0:
		p.Str("expired")
	default:
		for _, unit := range [...]struct {
			seconds, wrap int64
			letter        byte
		}{{86400, 1 << 62, 'd'}, {3600, 24, 'h'}, {60, 60, 'm'}, {1, 60, 's'}} {
			if seconds >= unit.seconds {
				p.Int(seconds / unit.seconds % unit.wrap)
				p.Byte(unit.letter)
			}
		}
		p.Buf = p.Buf[:min(len(p.Buf), start+expiryWidth)]
	}
	p.padColumn(start, expiryWidth)
}

func stateLetter(n *core.Neighbor) string {
	state := n.State
	if state == core.NeighborPermanent && n.Flags&core.NeighborStatic != 0 || n.Discovery != core.NeighborNone {
		state = n.Discovery
	}
	switch state {
	case core.NeighborNone:
		return "N"
	case core.NeighborIncomplete, core.NeighborFailed:
		return "I"
	case core.NeighborReachable, core.NeighborPermanent:
		return "R"
	case core.NeighborStale:
		return "S"
	case core.NeighborDelay:
		return "D"
	case core.NeighborProbe:
		return "P"
	}
	return "?"
}

// HasZone reports whether ndp writes a link's name after the address.
func HasZone(a netip.Addr) bool {
	return a.Is6() && !a.Is4In6() && (a.IsLinkLocalUnicast() || a.IsLinkLocalMulticast())
}
