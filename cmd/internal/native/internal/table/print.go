package table

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/internal/escape"
)

// Style is how a table looks.
type Style struct {
	Header bool
	Color  bool
	Indent string
	// Width, if set, is the room for a line. The columns that Spare names are
	// dropped until the rest fit: first the empty ones, then in Spare's order.
	Width int
	Spare []string
	// Dropped, if set, is told of the dropped columns that had something in them.
	Dropped func(names []string)
}

const (
	gap = 2
	// A longer cell is printed whole, but pushes only its own row aside.
	// Padding every row to it would make the output quadratic.
	widestColumn = 80
)

// Print writes aligned text. It formats each cell twice rather than keep it.
func Print[R any](out *output.Writer, columns []Column[R], rows []*R, style Style) error {
	var cell cell[R]
	columns, widths := fit(columns, measure(columns, rows, style.Header), style)

	// line prints the header for a nil row.
	line := func(row *R) error {
		out.Str(style.Indent)
		owed := 0
		for i := range columns {
			color := cell.format(&columns[i], row)
			if !style.Color {
				color = Plain
			} else if color == Plain && columns[i].Color != nil {
				color = columns[i].Color(row)
			}
			padding := max(0, widths[i].padded-cell.width)
			if columns[i].numeric {
				owed, padding = owed+padding, 0
			}
			out.PadRight(out.Mark(), owed)
			out.Buf = Paint(out.Buf, color, cell.text)
			owed = padding + gap
		}
		out.Byte('\n')
		return out.EndRow()
	}
	if style.Header {
		if err := line(nil); err != nil {
			return err
		}
	}
	for _, row := range rows {
		if err := line(row); err != nil {
			return err
		}
	}
	return nil
}

// cell is reused for every cell of a table.
type cell[R any] struct {
	text  []byte
	width int
}

// format returns a colour for a cell that is not data: a header or a dash.
func (c *cell[R]) format(column *Column[R], row *R) Color {
	color := Plain
	switch {
	case row == nil:
		c.text, color = append(c.text[:0], strings.ToUpper(column.Name)...), Bold
	case column.Readable != nil:
		c.text = column.Readable(c.text[:0], row)
	default:
		c.text = column.Append(c.text[:0], row)
	}
	if len(c.text) == 0 {
		c.text, color = append(c.text, '-'), Faint
	}
	c.width = len(c.text)
	if !escape.IsPlain(c.text) {
		c.text = escape.AppendText(c.text[:0], string(c.text))
		c.width = uniseg.StringWidth(string(c.text))
	}
	return color
}

// PrintCSV writes comma-separated values, one line a row.
func PrintCSV[R any](out *output.Writer, columns []Column[R], rows []*R, header bool) error {
	if header {
		out.Str(strings.Join(Names(columns), ","))
		out.Byte('\n')
	}
	for _, row := range rows {
		for i := range columns {
			if i > 0 {
				out.Byte(',')
			}
			start := out.Mark()
			out.Buf = columns[i].Append(out.Buf, row)
			if raw := out.Buf[start:]; !isWord(raw) {
				out.Buf = escape.AppendCSV(out.Buf[:start], string(raw))
			} else if len(raw) == 0 && len(columns) == 1 {
				out.Str(`""`) // readers skip an empty line
			}
		}
		out.Byte('\n')
		if err := out.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

// isWord spares numbers, addresses and most names the copy that escaping takes.
func isWord(raw []byte) bool {
	for _, c := range raw {
		if (c < '.' || c > ':') && (c < 'a' || c > 'z') {
			return false
		}
	}
	return true
}
