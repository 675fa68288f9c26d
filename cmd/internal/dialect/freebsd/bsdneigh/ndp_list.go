package bsdneigh

import (
	"cmp"
	"context"
	"time"

	"github.com/ifkit/ifkit/core"
)

const ndpHeader = "Neighbor                             Linklayer Address  Netif Expire    S Flags\n"

// listNDP prints the table, or one host's entry, and again after each interval.
func (s *session) listNDP(ctx context.Context, stamped bool, host *entry, interval time.Duration) error {
	var filter core.NeighborFilter
	if host != nil {
		filter.Within, filter.LinkIndex = only(host.Addr), host.LinkIndex
	}
	if interval == 0 {
		defer s.pauseCollector()()
	}
	p := &s.out
	if p.openList("ndp", "neighbor-cache"); !stamped {
		p.literal(ndpHeader)
	}
	print := func(n *core.Neighbor, hostName string) error {
		if host == nil && n.Addr.IsMulticast() || host != nil && hasZone(n.Addr) && host.LinkIndex == 0 {
			return nil
		}
		if stamped {
			p.Buf = s.env.Now().AppendFormat(p.Buf, "15:04:05.000000 ")
		}
		return p.ndpRow(n, hostName)
	}
	for {
		if err := s.each(ctx, filter, print); err != nil {
			return err
		}
		if interval == 0 {
			break
		}
		p.Byte('\n')
		if err := p.Flush(); err != nil {
			return err
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	p.closeList()
	if host != nil && p.rows == 0 {
		return badInputf("%s (%s) -- no entry", host.host, displayName(&host.Neighbor, s.hostNames(ctx, host.Addr)[host.Addr]))
	}
	return nil
}

// Where the first three columns end, blanks between them aside. A long value
// takes its room from the columns after it.
const (
	addressEnd  = 36
	hardwareEnd = addressEnd + 1 + 17
	linkEnd     = hardwareEnd + 1 + 6
	expiryWidth = 9
)

func (p *printer) ndpRow(n *core.Neighbor, hostName string) error {
	p.openRow()
	start := p.Mark()
	p.open("address", quoted)
	if hostName != "" {
		p.escaped(hostName)
	} else if p.Addr(n.Addr); hasZone(n.Addr) && n.LinkName != "" {
		p.Byte('%')
		p.escaped(n.LinkName)
	}
	p.close("address", quoted)
	p.endColumn(start, addressEnd)

	p.open("mac-address", quoted)
	if n.HardwareAddr == "" {
		p.Str("(incomplete)")
	}
	p.hardwareAddr(n.HardwareAddr, true)
	p.close("mac-address", quoted)
	p.endColumn(start, hardwareEnd)

	link := cmp.Or(n.LinkName, "?")
	if p.style == styleText {
		p.PadRight(start, linkEnd-len(link))
	}
	p.name("interface", link)
	p.literal(" ")
	p.ndpExpiry(n)
	p.word("neighbor-state", stateLetter(n))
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
	return p.closeRow()
}

func (p *printer) endColumn(start, width int) {
	if p.style == styleText {
		p.PadRight(start, width)
		p.Byte(' ')
	}
}

// ndpExpiry leaves the column empty for Linux, which does not say.
func (p *printer) ndpExpiry(n *core.Neighbor) {
	start := p.Mark()
	switch seconds := int64(n.Expires.Value / time.Second); {
	case lasting(n):
		p.flag("permanent", "permanent")
	case !n.Expires.Valid:
	case p.style != styleText:
		p.number("expires_sec", seconds)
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
	p.endColumn(start, expiryWidth)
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
