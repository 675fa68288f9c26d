// Package output is a command's buffered standard output. It knows no host, so
// that printers can use it.
package output

import (
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/ifkit/ifkit/internal/escape"
	"github.com/ifkit/ifkit/internal/tuning"
)

// flushSize fills a pipe's default capacity.
const flushSize = 64 << 10

// Writer is a command's buffered output. Its methods only append, and allocate
// nothing once the buffer has grown; call EndRow between rows to send it on.
type Writer struct {
	// Buf is the output that is not yet sent. Append-style formatters may use it.
	Buf []byte
	// Terminal is set when a person reads the output.
	Terminal bool

	to   io.Writer
	err  error
	sent bool
}

// NewWriter returns a Writer that sends to w. Its buffer costs memory only as it fills.
func NewWriter(w io.Writer) *Writer {
	return &Writer{to: w, Buf: make([]byte, 0, flushSize+flushSize/8), Terminal: isTerminal(w)}
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// Str appends trusted text.
func (w *Writer) Str(s string) { w.Buf = append(w.Buf, s...) }

// Byte appends one byte.
func (w *Writer) Byte(b byte) { w.Buf = append(w.Buf, b) }

// Hex appends a number in lower-case hex of at least that many digits.
func (w *Writer) Hex(n uint64, digits int) {
	start := w.Mark()
	w.Buf = strconv.AppendUint(w.Buf, n, 16)
	w.fillBefore(start, digits, '0')
}

// Name appends untrusted bytes: raw to a pipe or a file, as the classic tools
// do, and escaped on a terminal.
func (w *Writer) Name(s string) {
	if w.Terminal {
		w.Buf = escape.AppendTerminal(w.Buf, s)
	} else {
		w.Buf = append(w.Buf, s...)
	}
}

// Warn writes a diagnostic to stderr, after the output so far.
func (w *Writer) Warn(stderr io.Writer, message string) {
	_ = w.Flush() // the error stays in w, and ends the command
	w.sent = true
	_, _ = stderr.Write(appendMessage(nil, message, isTerminal(stderr)))
}

// Sent reports whether any output or diagnostic has left the process.
func (w *Writer) Sent() bool { return w.sent }

// appendMessage appends a diagnostic, which may quote a name.
func appendMessage(b []byte, message string, terminal bool) []byte {
	if !terminal {
		return append(b, message...)
	}
	for {
		end := strings.IndexAny(message, "\n\t")
		if end < 0 {
			return escape.AppendTerminal(b, message)
		}
		b = append(escape.AppendTerminal(b, message[:end]), message[end])
		message = message[end+1:]
	}
}

// Mark returns the start of a column, for PadRight and PadLeft. It holds until
// the next EndRow or Flush.
func (w *Writer) Mark() int { return len(w.Buf) }

// PadRight widens what was written since start to width bytes, as %-*s does.
func (w *Writer) PadRight(start, width int) {
	for len(w.Buf)-start < width {
		w.Buf = append(w.Buf, ' ')
	}
}

// PadLeft widens what was written since start to width bytes, as %*s does.
func (w *Writer) PadLeft(start, width int) { w.fillBefore(start, width, ' ') }

func (w *Writer) fillBefore(start, width int, fill byte) {
	missing := width - (len(w.Buf) - start)
	if missing <= 0 {
		return
	}
	w.PadRight(start, width)
	copy(w.Buf[start+missing:], w.Buf[start:])
	for i := range missing {
		w.Buf[start+i] = fill
	}
}

// Write implements io.Writer, for output that needs no speed.
func (w *Writer) Write(p []byte) (int, error) {
	w.Buf = append(w.Buf, p...)
	return len(p), w.EndRow()
}

// EndRow sends the buffer on if it is full. After an error, stop: all further
// output is dropped.
func (w *Writer) EndRow() error {
	if len(w.Buf) < flushSize {
		return w.err
	}
	tuning.ExpectMuch()
	return w.Flush()
}

// Flush sends the buffer on, and returns the first error that sending has met.
func (w *Writer) Flush() error {
	if len(w.Buf) > 0 && w.err == nil {
		w.sent = true
		_, w.err = w.to.Write(w.Buf)
	}
	w.Buf = w.Buf[:0]
	return w.err
}

// Discard drops the output that is not yet sent.
func (w *Writer) Discard() { w.Buf = w.Buf[:0] }
