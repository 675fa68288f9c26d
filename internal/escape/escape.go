// Package escape keeps untrusted bytes text, by one rule in every format: \xNN,
// with two lower-case hex digits, stands for a byte. Formats differ only in
// which bytes they write that way, so Decode undoes all of them.
package escape

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const hexDigits = "0123456789abcdef"

// IsPlain reports whether s is printable ASCII that no format escapes in the
// middle of a field.
func IsPlain[S string | []byte](s S) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '\\' || c == '"' {
			return false
		}
	}
	return true
}

// AppendText appends s for a terminal or a line of text.
func AppendText(b []byte, s string) []byte { return appendText(b, s, true) }

// AppendTerminal appends s for a classic tool's output on a terminal. Nothing
// decodes that, so backslashes and line separators stay as the real tool has them.
func AppendTerminal(b []byte, s string) []byte { return appendText(b, s, false) }

func appendText(b []byte, s string, reversible bool) []byte {
	if IsPlain(s) {
		return append(b, s...)
	}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 || ControlsTerminal(r) || reversible && (isActive(r) || startsWithEscape(s)) {
			for i := range size {
				b = appendByte(b, s[i])
			}
		} else {
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return b
}

// Text returns what AppendText appends.
func Text(s string) string { return string(AppendText(nil, s)) }

// AppendCSV appends s as a CSV field that no spreadsheet takes for a formula.
func AppendCSV(b []byte, s string) []byte {
	quoted := strings.ContainsAny(s, `",`)
	if quoted {
		b = append(b, '"')
	}
	startsCell := true
	for _, c := range AppendText(nil, s) {
		switch {
		case startsCell && strings.IndexByte("=+-@", c) >= 0:
			b = appendByte(b, c)
		case c == '"':
			b = append(b, `""`...)
		default:
			b = append(b, c)
		}
		// Spreadsheets skip blanks before a formula, and some split at semicolons.
		startsCell = c == ';' || startsCell && (c == ' ' || c == '"')
	}
	if quoted {
		b = append(b, '"')
	}
	return b
}

// Decode returns the bytes that s stands for.
func Decode(s string) string {
	if !strings.Contains(s, `\x`) {
		return s
	}
	b := make([]byte, 0, len(s))
	for len(s) > 0 {
		c, size := s[0], 1
		if escaped, ok := leadingEscape(s); ok {
			c, size = escaped, len(`\xNN`)
		}
		b, s = append(b, c), s[size:]
	}
	return string(b)
}

func leadingEscape(s string) (byte, bool) {
	if len(s) < len(`\xNN`) || s[0] != '\\' || s[1] != 'x' {
		return 0, false
	}
	high, low := strings.IndexByte(hexDigits, s[2]), strings.IndexByte(hexDigits, s[3])
	return byte(high<<4 | low), high >= 0 && low >= 0
}

// startsWithEscape reports whether Decode would take the start of s for an escape.
func startsWithEscape(s string) bool {
	_, ok := leadingEscape(s)
	return ok
}

// ControlsTerminal reports whether r controls a terminal or the direction of
// text. All such characters are below U+10000.
func ControlsTerminal(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)
}

// isActive adds the characters that end a line for some readers.
func isActive(r rune) bool { return ControlsTerminal(r) || r == '\u2028' || r == '\u2029' }

func appendByte(b []byte, c byte) []byte {
	return append(b, '\\', 'x', hexDigits[c>>4], hexDigits[c&0xf])
}
