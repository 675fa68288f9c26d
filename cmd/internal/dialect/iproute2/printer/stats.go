package printer

import (
	"strconv"

	"github.com/ifkit/ifkit/core"
)

// Counters writes the counters of a link.
func (p *Printer) Counters(stats *core.LinkStats) {
	switch {
	case stats == nil:
		p.omit("counters")
	case p.out.json:
		p.printStatsJSON(stats)
	default:
		p.printStatsTable(stats)
	}
}

func (p *Printer) printStatsJSON(c *core.LinkStats) {
	e := &p.out
	always := func(key string, count uint64) { e.uint(key, "", count, "") }
	unlessZero := func(key string, count uint64) {
		if count != 0 {
			always(key, count)
		}
	}
	e.openObject("stats64")
	e.openObject("rx")
	always("bytes", c.RxBytes)
	always("packets", c.RxPackets)
	always("errors", c.RxErrors)
	always("dropped", c.RxDropped)
	always("over_errors", c.RxOverErrors)
	always("multicast", c.RxMulticast)
	unlessZero("compressed", c.RxCompressed)
	if p.Stats > 1 {
		always("length_errors", c.RxLengthErrors)
		always("crc_errors", c.RxCRCErrors)
		always("frame_errors", c.RxFrameErrors)
		always("fifo_errors", c.RxFIFOErrors)
		always("missed_errors", c.RxMissedErrors)
		unlessZero("nohandler", c.RxNoHandler)
		if p.from(600) {
			unlessZero("otherhost", c.RxOtherHostDropped)
		}
	}
	e.closeObject()
	e.openObject("tx")
	always("bytes", c.TxBytes)
	always("packets", c.TxPackets)
	always("errors", c.TxErrors)
	always("dropped", c.TxDropped)
	always("carrier_errors", c.TxCarrierErrors)
	always("collisions", c.Collisions)
	unlessZero("compressed", c.TxCompressed)
	if p.Stats > 1 {
		always("aborted_errors", c.TxAbortedErrors)
		always("fifo_errors", c.TxFIFOErrors)
		always("window_errors", c.TxWindowErrors)
		always("heartbeat_errors", c.TxHeartbeatErrors)
		if changes, ok := c.CarrierChanges.Get(); ok {
			always("carrier_changes", uint64(changes))
		}
	}
	e.closeObject()
	e.closeObject()
}

const statsColumns = 8

// A table has lines of headings over lines of counters.
const (
	received = iota
	receiveErrors
	sent
	sendErrors
)

var statsLines = [...]struct {
	title    string
	headings [statsColumns]string
}{
	received:      {"RX:", [statsColumns]string{"bytes", "packets", "errors", "dropped", "missed", "mcast", "compressed"}},
	receiveErrors: {"RX errors:", [statsColumns]string{"", "length", "crc", "frame", "fifo", "overrun", "nohandler", "otherhost"}},
	sent:          {"TX:", [statsColumns]string{"bytes", "packets", "errors", "dropped", "carrier", "collsns", "compressed"}},
	sendErrors:    {"TX errors:", [statsColumns]string{"", "aborted", "fifo", "window", "heartbt", "transns"}},
}

// statsHeading is all that shapes a line of headings.
type statsHeading struct {
	widths [statsColumns]uint8
	shown  [statsColumns]bool
	line   uint8
}

func (p *Printer) printStatsTable(c *core.LinkStats) {
	counts := [len(statsLines)][statsColumns]uint64{
		received:      {c.RxBytes, c.RxPackets, c.RxErrors, c.RxDropped, c.RxMissedErrors, c.RxMulticast, c.RxCompressed},
		receiveErrors: {0, c.RxLengthErrors, c.RxCRCErrors, c.RxFrameErrors, c.RxFIFOErrors, c.RxOverErrors, c.RxNoHandler},
		sent:          {c.TxBytes, c.TxPackets, c.TxErrors, c.TxDropped, c.TxCarrierErrors, c.Collisions, c.TxCompressed},
		sendErrors:    {0, c.TxAbortedErrors, c.TxFIFOErrors, c.TxWindowErrors, c.TxHeartbeatErrors, uint64(c.CarrierChanges.Value)},
	}
	if p.from(600) {
		counts[receiveErrors][7] = c.RxOtherHostDropped
	}
	lines := []uint8{received, receiveErrors, sent, sendErrors}
	if p.Stats == 1 {
		lines = []uint8{received, sent}
	}
	h := statsHeading{widths: [statsColumns]uint8{10, 7, 6, 7, 7, 7, 10, 9}}
	for _, line := range lines {
		p.widenColumns(&h.widths, line, &counts[line])
	}
	for _, line := range lines {
		if line != received {
			p.out.breakLine()
		}
		hasFifth := line != sendErrors || c.CarrierChanges.Valid
		h.line, h.shown = line, [statsColumns]bool{line == received || line == sent, true, true, true, true, hasFifth, counts[line][6] != 0, counts[line][7] != 0}
		if !p.statsHeadings.replay(&p.out, &h) {
			p.printStatsHeading(h)
		}
		p.printStatsCounts(&h, &counts[line])
	}
}

func (p *Printer) widenColumns(widths *[statsColumns]uint8, line uint8, counts *[statsColumns]uint64) {
	const fitsAny = 1e6
	for column, count := range counts {
		if count < fitsAny || p.HumanReadable {
			continue
		}
		if line == sendErrors { // ip measures these one column too far to the right
			column++
		}
		if !p.from(519) {
			count-- // so a power of ten was a digit too wide for its column
		}
		widths[column] = max(widths[column], uint8(decimalDigits(count)))
	}
}

func decimalDigits(n uint64) int {
	var digits [20]byte
	return len(strconv.AppendUint(digits[:0], n, 10))
}

func (p *Printer) printStatsHeading(h statsHeading) {
	e, line := &p.out, &statsLines[h.line]
	// So many columns take room even when they are not shown.
	spaced := 7
	if h.line == sendErrors || h.line == receiveErrors && p.from(600) {
		spaced = 6
	}
	lineStart := e.Mark()
	e.Str("    ")
	e.Str(line.title)
	for column, shown := range h.shown {
		start, width := e.Mark(), int(h.widths[column])+1
		if column == 0 {
			width -= len(line.title) + 1
		}
		if shown {
			e.Str(line.headings[column])
		}
		if shown || column < spaced {
			e.PadLeft(start, width)
		}
	}
	e.breakLine()
	e.Str("    ")
	p.statsHeadings.record(e, &h, lineStart)
}

func (p *Printer) printStatsCounts(h *statsHeading, counts *[statsColumns]uint64) {
	e := &p.out
	for column, count := range counts {
		start, width := e.Mark(), int(h.widths[column])
		switch {
		case h.shown[column] && p.HumanReadable:
			p.printCount(count)
			e.PadLeft(start, width)
		case h.shown[column]:
			e.UintRight(count, width)
		case column == 0:
			e.PadRight(start, width)
		default:
			continue
		}
		e.Byte(' ')
	}
}

// printCount shortens a counter to three digits under -human-readable.
func (p *Printer) printCount(count uint64) {
	e, base := &p.out, uint64(1000)
	if p.BinaryUnits {
		base = 1024
	}
	if !p.HumanReadable || count < base {
		e.Uint(count)
		return
	}
	unit, suffixes := base, "kMGTPE"
	for count/unit >= base {
		unit, suffixes = unit*base, suffixes[1:]
	}
	decimals := max(3-decimalDigits(count/unit), 0)
	e.Buf = append(strconv.AppendFloat(e.Buf, float64(count)/float64(unit), 'f', decimals, 64), suffixes[0])
	if p.BinaryUnits {
		e.Byte('i')
	}
}
