// Package table sorts rows and prints them as aligned text or as CSV.
package table

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ifkit/ifkit/core"
)

// Column is one fact about rows of type R.
type Column[R any] struct {
	Name string
	// Append appends the raw bytes of a row's cell, and nothing for no value.
	Append func(b []byte, row *R) []byte
	// Readable, if set, replaces Append in aligned text.
	Readable func(b []byte, row *R) []byte
	Compare  func(a, b *R) int
	// Color, if set, tints a row's cell.
	Color   func(row *R) Color
	numeric bool
}

// Tinted returns the column with a colour for each row.
func (c Column[R]) Tinted(color func(*R) Color) Column[R] {
	c.Color = color
	return c
}

// In returns the column with one colour for all rows.
func (c Column[R]) In(color Color) Column[R] { return c.Tinted(func(*R) Color { return color }) }

// Text is a column of names or words, which sort naturally.
func Text[R any](name string, get func(*R) string) Column[R] {
	return Column[R]{
		Name:    name,
		Append:  func(b []byte, row *R) []byte { return append(b, get(row)...) },
		Compare: func(a, b *R) int { return Natural(get(a), get(b)) },
	}
}

// Formatted is a column that sorts naturally by what it shows.
func Formatted[R any](name string, appendCell func([]byte, *R) []byte) Column[R] {
	var left, right []byte
	return Column[R]{Name: name, Append: appendCell, Compare: func(a, b *R) int {
		left, right = appendCell(left[:0], a), appendCell(right[:0], b)
		return Natural(left, right)
	}}
}

// Number is a column of numbers that a row may lack.
func Number[R any, N int | uint32 | uint64](name string, get func(*R) (N, bool)) Column[R] {
	return optional(name, get, func(b []byte, n N) []byte { return strconv.AppendUint(b, uint64(n), 10) })
}

// Duration is a column of times: whole seconds in CSV, and such as 3m12s in text.
func Duration[R any](name string, get func(*R) core.Optional[time.Duration]) Column[R] {
	seconds := func(row *R) (int64, bool) {
		d, ok := get(row).Get()
		return max(0, int64(d/time.Second)), ok
	}
	column := optional(name, seconds, func(b []byte, n int64) []byte { return strconv.AppendInt(b, n, 10) })
	column.Readable = optional(name, seconds, appendSeconds).Append
	return column
}

func optional[R any, N cmp.Ordered](name string, get func(*R) (N, bool), format func([]byte, N) []byte) Column[R] {
	return Column[R]{
		Name: name, numeric: true,
		Append: func(b []byte, row *R) []byte {
			if n, ok := get(row); ok {
				return format(b, n)
			}
			return b
		},
		Compare: func(a, b *R) int {
			x, hasX := get(a)
			y, hasY := get(b)
			switch {
			case hasX && hasY:
				return cmp.Compare(x, y)
			case hasX:
				return 1
			case hasY:
				return -1
			}
			return 0
		},
	}
}

// appendSeconds keeps the two largest units.
func appendSeconds(b []byte, n int64) []byte {
	const letters = "dhms"
	units := [...]int64{24 * 3600, 3600, 60, 1}
	i := 0
	for i < len(units)-1 && n < units[i] {
		i++
	}
	b = append(strconv.AppendInt(b, n/units[i], 10), letters[i])
	if i < len(units)-1 {
		b = append(strconv.AppendInt(b, n%units[i]/units[i+1], 10), letters[i+1])
	}
	return b
}

// Addr is a column of IP addresses, which sort by value, IPv4 first.
func Addr[R any](name string, get func(*R) netip.Addr) Column[R] {
	return Column[R]{
		Name:    name,
		Append:  func(b []byte, row *R) []byte { return get(row).AppendTo(b) },
		Compare: func(a, b *R) int { return get(a).Compare(get(b)) },
		Color:   func(row *R) Color { return FamilyColor(get(row)) },
	}
}

// Prefix is a column of addresses with a length.
func Prefix[R any](name string, get func(*R) netip.Prefix) Column[R] {
	return Column[R]{
		Name:   name,
		Append: func(b []byte, row *R) []byte { return get(row).AppendTo(b) },
		Compare: func(a, b *R) int {
			x, y := get(a), get(b)
			return cmp.Or(x.Addr().Compare(y.Addr()), x.Bits()-y.Bits())
		},
		Color: func(row *R) Color { return FamilyColor(get(row).Addr()) },
	}
}

// MAC is a column of hardware addresses.
func MAC[R any](name string, get func(*R) core.HardwareAddr) Column[R] {
	return Column[R]{
		Name:    name,
		Append:  func(b []byte, row *R) []byte { return get(row).AppendTo(b) },
		Compare: func(a, b *R) int { return cmp.Compare(get(a), get(b)) },
	}.In(Yellow)
}

// Names lists the names of the columns.
func Names[R any](columns []Column[R]) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

// Pick returns the columns with these names, in any letter case.
func Pick[R any](all []Column[R], names []string) ([]Column[R], error) {
	picked := make([]Column[R], len(names))
	for i, name := range names {
		at := slices.IndexFunc(all, func(c Column[R]) bool { return strings.EqualFold(c.Name, name) })
		if at < 0 {
			return nil, fmt.Errorf("unknown column %q; there are %s", name, strings.Join(Names(all), ", "))
		}
		picked[i] = all[at]
	}
	return picked, nil
}

// Filled returns the columns that have a value in any of the rows.
func Filled[R any](columns []Column[R], rows []*R) []Column[R] {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column[R]) bool {
		return !slices.ContainsFunc(rows, func(row *R) bool { return len(c.Append(nil, row)) > 0 })
	})
}
