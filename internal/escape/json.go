package escape

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// JSON is one way to write the inside of a JSON string. Each gives valid JSON
// whatever the bytes.
type JSON struct {
	// Short lists the control characters that are a backslash and a letter, such as \n.
	Short string
	// Coded says which characters are \uNNNN. Those below a space always are.
	Coded func(rune) bool
	// Lossy writes U+FFFD for a byte that is not UTF-8, and not the text \xNN.
	Lossy bool
	// reversible keeps Decode from taking a name's own \xNN for an escape.
	reversible bool
}

// Append appends s, without quotes around it.
func (j *JSON) Append(b []byte, s string) []byte {
	if IsPlain(s) {
		return append(b, s...)
	}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch invalid := r == utf8.RuneError && size == 1; {
		case invalid && j.Lossy:
			b = utf8.AppendRune(b, r)
		case invalid || j.reversible && startsWithEscape(s):
			b = appendByte(append(b, '\\'), s[0])
		case r == '"' || r == '\\' || strings.ContainsRune(j.Short, r):
			b = append(b, '\\', shortEscape(s[0]))
		case r < ' ' || j.Coded != nil && j.Coded(r):
			b = append(b, '\\', 'u', hexDigits[r>>12], hexDigits[r>>8&0xf], hexDigits[r>>4&0xf], hexDigits[r&0xf])
		default:
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return b
}

func shortEscape(c byte) byte {
	if i := strings.IndexByte("\b\t\n\f\r", c); i >= 0 {
		return "btnfr"[i]
	}
	return c
}

// AppendJSON appends s as a string of ifkit's own JSON, which is safe on a terminal too.
func AppendJSON(b []byte, s string) []byte {
	own := JSON{Coded: isActive, reversible: true}
	return append(own.Append(append(b, '"'), s), '"')
}

// AppendLibxo appends the inside of a JSON string as FreeBSD's libxo writes it,
// with the control characters escaped too.
func AppendLibxo(b []byte, s string) []byte {
	libxo := JSON{Short: "\n\r", Lossy: true, Coded: func(r rune) bool { return unicode.IsControl(r) || r == 0xfffe || r == 0xffff }}
	return libxo.Append(b, s)
}
