package printer

import "github.com/ifkit/ifkit/cmd/internal/output"

// maxLinkName is where the tools cut the name of a link.
const maxLinkName = 15

// ClipLinkName cuts a name as the tools do, typed or printed.
func ClipLinkName(name string) string { return clip(name, maxLinkName) }

func clip(text string, size int) string { return text[:min(len(text), size)] }

// The cell functions write a column and the space that follows it.

func endCell(w *output.Writer, start, width int) {
	w.PadRight(start, width)
	w.Byte(' ')
}

func textCell(w *output.Writer, text string, width int) {
	start := w.Mark()
	w.Name(text)
	endCell(w, start, width)
}

// leftCell takes an int32 because the tools print a metric of 2^31 or more as negative.
func leftCell(w *output.Writer, n int32, width int) {
	start := w.Mark()
	w.Int(int64(n))
	endCell(w, start, width)
}

func rightCell(w *output.Writer, n uint64, width int) {
	start := w.Mark()
	w.Uint(n)
	w.PadLeft(start, width)
	w.Byte(' ')
}

func labelled(w *output.Writer, label string, n uint64) {
	w.Str(label)
	w.Uint(n)
}

func strIf(w *output.Writer, condition bool, text string) {
	if condition {
		w.Str(text)
	}
}
