package table

import (
	"cmp"
	"slices"
)

// Sort orders the rows by the columns. Rows that tie keep their order.
func Sort[R any](rows []*R, by []Column[R]) {
	if len(by) == 0 {
		return
	}
	// Positions break ties, as the library's stable sort is not n log n.
	type placed struct {
		row      *R
		position int
	}
	all := make([]placed, len(rows))
	for i, row := range rows {
		all[i] = placed{row, i}
	}
	slices.SortFunc(all, func(a, b placed) int {
		for i := range by {
			if order := by[i].Compare(a.row, b.row); order != 0 {
				return order
			}
		}
		return a.position - b.position
	})
	for i := range all {
		rows[i] = all[i].row
	}
}

// Descending returns the column with its order reversed.
func (c Column[R]) Descending() Column[R] {
	ascending := c.Compare
	c.Compare = func(a, b *R) int { return ascending(b, a) }
	return c
}

// Natural compares bytes, except that runs of digits compare as numbers of any
// size: vlan2 is before vlan10. Only equal strings tie.
func Natural[S string | []byte](a, b S) int {
	zeros := 0
	for len(a) > 0 && len(b) > 0 {
		if !isDigit(a[0]) || !isDigit(b[0]) {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			a, b = a[1:], b[1:]
			continue
		}
		startA, endA := leadingNumber(a)
		startB, endB := leadingNumber(b)
		if order := cmp.Compare(endA-startA, endB-startB); order != 0 {
			return order
		}
		for i := range endA - startA {
			if a[startA+i] != b[startB+i] {
				return cmp.Compare(a[startA+i], b[startB+i])
			}
		}
		zeros = cmp.Or(zeros, cmp.Compare(startA, startB))
		a, b = a[endA:], b[endB:]
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), zeros)
}

// leadingNumber returns where the digits after any zeros start and end.
func leadingNumber[S string | []byte](s S) (start, end int) {
	for start < len(s) && s[start] == '0' {
		start++
	}
	for end = start; end < len(s) && isDigit(s[end]); end++ {
	}
	return start, end
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
