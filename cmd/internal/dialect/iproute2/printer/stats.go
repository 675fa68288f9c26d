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

// statsRow is a line of headings over a line of counters. A cell with no
// heading is empty.
type statsRow struct {
	title string
	cells [statsColumns]statsCell
	// spaced counts the columns whose heading takes room even when empty.
	spaced int
}

type statsCell struct {
	heading string
	count   uint64
}

func cellUnlessZero(heading string, count uint64) statsCell {
	if count == 0 {
		return statsCell{}
	}
	return statsCell{heading, count}
}

// statsRows returns RX, its errors, TX and its errors.
func statsRows(c *core.LinkStats) [4]statsRow {
	var transitions statsCell
	if changes, ok := c.CarrierChanges.Get(); ok {
		transitions = statsCell{"transns", uint64(changes)}
	}
	return [...]statsRow{
		{"RX:", [statsColumns]statsCell{
			{"bytes", c.RxBytes}, {"packets", c.RxPackets}, {"errors", c.RxErrors}, {"dropped", c.RxDropped},
			{"missed", c.RxMissedErrors}, {"mcast", c.RxMulticast}, cellUnlessZero("compressed", c.RxCompressed),
		}, 7},
		{"RX errors:", [statsColumns]statsCell{
			{}, {"length", c.RxLengthErrors}, {"crc", c.RxCRCErrors}, {"frame", c.RxFrameErrors},
			{"fifo", c.RxFIFOErrors}, {"overrun", c.RxOverErrors},
			cellUnlessZero("nohandler", c.RxNoHandler), cellUnlessZero("otherhost", c.RxOtherHostDropped),
		}, 6},
		{"TX:", [statsColumns]statsCell{
			{"bytes", c.TxBytes}, {"packets", c.TxPackets}, {"errors", c.TxErrors}, {"dropped", c.TxDropped},
			{"carrier", c.TxCarrierErrors}, {"collsns", c.Collisions}, cellUnlessZero("compressed", c.TxCompressed),
		}, 7},
		{"TX errors:", [statsColumns]statsCell{
			{}, {"aborted", c.TxAbortedErrors}, {"fifo", c.TxFIFOErrors}, {"window", c.TxWindowErrors},
			{"heartbt", c.TxHeartbeatErrors}, transitions,
		}, 6},
	}
}

func (p *Printer) printStatsTable(stats *core.LinkStats) {
	all := statsRows(stats)
	rows := all[:]
	if !p.from(600) {
		rxErrors := &rows[1]
		rxErrors.cells[7], rxErrors.spaced = statsCell{}, 7
	}
	if p.Stats == 1 {
		rows[1], rows = rows[2], rows[:2]
	}
	widths := [statsColumns]int{10, 7, 6, 7, 7, 7, 10, 9}
	for i := 0; i < len(rows) && !p.HumanReadable; i++ {
		for column, cell := range rows[i].cells {
			// ip measures the TX errors one column too far to the right.
			if i == 3 && column < statsColumns-1 {
				column++
			}
			count := cell.count
			if !p.from(519) && count > 0 {
				count-- // so a power of ten was a digit too wide for its column
			}
			if count >= 1e6 { // any column holds less
				widths[column] = max(widths[column], decimalDigits(count))
			}
		}
	}
	for i := range rows {
		if i > 0 {
			p.out.breakLine()
		}
		p.printStatsRow(&rows[i], &widths)
	}
}

func decimalDigits(n uint64) int {
	var digits [20]byte
	return len(strconv.AppendUint(digits[:0], n, 10))
}

func (p *Printer) printStatsRow(row *statsRow, widths *[statsColumns]int) {
	e := &p.out
	e.Str("    ")
	e.Str(row.title)
	for column, cell := range row.cells {
		width := widths[column] + 1
		if column == 0 {
			width = widths[column] - len(row.title)
		}
		if column < row.spaced || cell.heading != "" {
			start := e.Mark()
			e.Str(cell.heading)
			e.PadLeft(start, width)
		}
	}
	e.breakLine()
	e.Str("    ")
	for column, cell := range row.cells {
		start := e.Mark()
		if cell.heading != "" {
			p.printCount(cell.count)
		} else if column > 0 {
			continue
		}
		e.PadLeft(start, widths[column])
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
