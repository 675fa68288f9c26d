// Package rates turns readings of links' counters into rates, with no false peak.
package rates

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/ifkit/ifkit/core"
)

// Rate is thousandths a second, so that one error in a long interval still shows.
type Rate uint64

// One is one a second.
const One Rate = 1000

// Append writes the rate as a decimal number.
func (r Rate) Append(b []byte) []byte {
	b = strconv.AppendUint(b, uint64(r/One), 10)
	if r%One == 0 {
		return b
	}
	point := len(b)
	b = strconv.AppendUint(b, uint64(One+r%One), 10)
	b[point] = '.'
	return bytes.TrimRight(b, "0")
}

// MarshalJSON writes a number.
func (r Rate) MarshalJSON() ([]byte, error) { return r.Append(nil), nil }

// AppendShort writes three digits and a decimal prefix, such as 1.25M.
func (r Rate) AppendShort(b []byte) []byte {
	const prefixes = " kMGTP"
	value, prefix := float64(r)/float64(One), 0
	for value >= 999.5 {
		value, prefix = value/1000, prefix+1
	}
	if prefix == 0 && value < 10 {
		return r.roundedBelowTen().Append(b)
	}
	decimals := 0
	switch {
	case prefix == 0:
	case value < 9.995:
		decimals = 2
	case value < 99.95:
		decimals = 1
	}
	return bytes.TrimSuffix(append(strconv.AppendFloat(b, value, 'f', decimals, 64), prefixes[prefix]), []byte(" "))
}

// roundedBelowTen keeps one decimal, unless that would hide the rate.
func (r Rate) roundedBelowTen() Rate {
	const tenth = One / 10
	if r < tenth {
		return r
	}
	return (r + tenth/2) / tenth * tenth
}

// The positions of the counters.
const (
	RxBytes = iota
	TxBytes
	RxPackets
	TxPackets
	RxDropped
	TxDropped
	RxErrors
	TxErrors
	Counters
)

// Reading is a link's counters at one moment.
type Reading struct {
	Index  int
	Name   string
	mac    core.HardwareAddr
	at     time.Time
	counts [Counters]uint64
}

// Read takes a link that has its Stats.
func Read(link *core.Link, at time.Time) Reading {
	s := link.Stats
	return Reading{link.Index, link.Name, link.HardwareAddr, at, [Counters]uint64{
		s.RxBytes, s.TxBytes, s.RxPackets, s.TxPackets, s.RxDropped, s.TxDropped, s.RxErrors, s.TxErrors,
	}}
}

// Meter follows one link. Its zero value has no reading yet.
type Meter struct {
	last Reading
	// fallenFrom holds what a counter was before it fell, until it moves again.
	fallenFrom [Counters]uint64
}

// Next returns the rates since the last reading, if that was of the same link.
// One that is new may have been moved here with all its past traffic.
func (m *Meter) Next(now *Reading) (rates [Counters]Rate, known bool) {
	seconds := now.at.Sub(m.last.at).Seconds()
	if now.Name != m.last.Name || now.mac != m.last.mac || seconds <= 0 {
		*m = Meter{last: *now}
		return rates, false
	}
	for i, count := range now.counts {
		rates[i] = Rate(min(math.Round(float64(m.growth(i, count))*float64(One)/seconds), math.MaxInt64))
	}
	m.last = *now
	return rates, true
}

// growth is 0 for a counter that was reset or has wrapped. Some drivers show 0
// while their link is down and the old total afterwards, which is no traffic either.
func (m *Meter) growth(i int, count uint64) uint64 {
	last, fallenFrom := m.last.counts[i], m.fallenFrom[i]
	switch {
	case count < last:
		m.fallenFrom[i] = last
		return 0
	case count == last:
		return 0
	}
	m.fallenFrom[i] = 0
	if fallenFrom > last && count >= fallenFrom {
		return count - fallenFrom
	}
	return count - last
}
