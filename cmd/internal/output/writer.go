// Package output is a command's buffered standard output. It knows no host, so
// that printers can use it.
package output

import (
	"io"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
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

// NewWriter returns a Writer that sends to w.
func NewWriter(w io.Writer) *Writer {
	return &Writer{to: w, Buf: make([]byte, 0, 4096), Terminal: isTerminal(w)}
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// Str appends trusted text.
func (w *Writer) Str(s string) { w.Buf = append(w.Buf, s...) }

// Byte appends one byte.
func (w *Writer) Byte(b byte) { w.Buf = append(w.Buf, b) }

// Int appends a number in decimal.
func (w *Writer) Int(n int64) { w.Buf = strconv.AppendInt(w.Buf, n, 10) }

// Uint appends a number in decimal.
func (w *Writer) Uint(n uint64) { w.Buf = strconv.AppendUint(w.Buf, n, 10) }

// Hex appends a number in lower-case hex of at least that many digits.
func (w *Writer) Hex(n uint64, digits int) {
	start := w.Mark()
	w.Buf = strconv.AppendUint(w.Buf, n, 16)
	w.fillBefore(start, digits, '0')
}

// MAC appends a hardware address as hex pairs between colons.
func (w *Writer) MAC(a core.HardwareAddr) { w.Buf = a.AppendTo(w.Buf) }

// Addr appends an IP address as C's inet_ntop writes it.
func (w *Writer) Addr(a netip.Addr) { w.Buf = AppendAddr(w.Buf, a) }

// AppendAddr appends an IP address as C's inet_ntop writes it.
func AppendAddr(b []byte, a netip.Addr) []byte {
	if a.Is4() {
		return appendIPv4(b, a.As4())
	}
	if raw := a.As16(); [12]byte(raw[:12]) == [12]byte{} && raw[12]|raw[13] != 0 {
		return appendIPv4(append(b, "::"...), [4]byte(raw[12:]))
	}
	return a.AppendTo(b)
}

// appendIPv4 checks for room once, where netip does so for each digit.
func appendIPv4(b []byte, octets [4]byte) []byte {
	b = slices.Grow(b, 16)
	text, n := (*[16]byte)(b[len(b):cap(b)]), 0
	for _, octet := range octets {
		if octet >= 100 {
			text[n&15] = '0' + octet/100
			n++
		}
		if octet >= 10 {
			text[n&15] = '0' + octet/10%10
			n++
		}
		text[n&15], text[(n+1)&15] = '0'+octet%10, '.'
		n += 2
	}
	return b[:len(b)+n-1]
}

// Name appends untrusted bytes: raw to a pipe or a file, as the classic tools
// do, and escaped on a terminal.
func (w *Writer) Name(s string) {
	if w.Terminal {
		w.Buf = AppendEscaped(w.Buf, s)
	} else {
		w.Buf = append(w.Buf, s...)
	}
}

// AppendEscaped appends s with \xNN for each byte that is not UTF-8, or is part
// of a character that controls a terminal or the direction of text.
func AppendEscaped(b []byte, s string) []byte { return escape.AppendTerminal(b, s) }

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
			return AppendEscaped(b, message)
		}
		b = append(AppendEscaped(b, message[:end]), message[end])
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
