package table

import "slices"

// width is how much room a column takes.
type width struct {
	// padded is what its cells are padded to, and widest is its longest cell.
	padded, widest int
	filled         bool
}

func measure[R any](columns []Column[R], rows []*R, header bool) []width {
	var cell cell[R]
	widths := make([]width, len(columns))
	for i := range columns {
		if header {
			widths[i] = width{padded: len(columns[i].Name), widest: len(columns[i].Name)}
		}
	}
	for _, row := range rows {
		for i := range columns {
			w, isDash := &widths[i], cell.format(&columns[i], row) != Plain
			w.widest, w.filled = max(w.widest, cell.width), w.filled || !isDash
			if cell.width <= widestColumn {
				w.padded = max(w.padded, cell.width)
			}
		}
	}
	return widths
}

// fit drops spare columns, and never cuts a cell. If the rest are still too
// wide, the terminal folds their lines.
func fit[R any](columns []Column[R], widths []width, style Style) ([]Column[R], []width) {
	if style.Width == 0 {
		return columns, widths
	}
	room := style.Width - len(style.Indent) + gap
	for _, w := range widths {
		room -= w.widest + gap
	}
	names := Names(columns)
	var dropped []int
	for _, filled := range [...]bool{false, true} {
		for _, name := range style.Spare {
			at := slices.Index(names, name)
			if room < 0 && at >= 0 && widths[at].filled == filled && len(dropped) < len(columns)-1 {
				room, dropped = room+widths[at].widest+gap, append(dropped, at)
			}
		}
	}
	// A wide column may have made room for the narrow ones that went before it.
	for i, at := range slices.Backward(dropped) {
		if widths[at].filled && widths[at].widest+gap <= room {
			room, dropped = room-widths[at].widest-gap, slices.Delete(dropped, i, i+1)
		}
	}

	var kept []Column[R]
	var keptWidths []width
	var missed []string
	for i := range columns {
		if !slices.Contains(dropped, i) {
			kept, keptWidths = append(kept, columns[i]), append(keptWidths, widths[i])
		} else if widths[i].filled {
			missed = append(missed, names[i])
		}
	}
	if len(missed) > 0 && style.Dropped != nil {
		style.Dropped(missed)
	}
	return kept, keptWidths
}
