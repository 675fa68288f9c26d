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
func AppendText(b []byte, s string) []byte {
	if IsPlain(s) {
		return append(b, s...)
	}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if needsEscape(s, r, size) || isActive(r) {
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

// AppendJSON appends s as a JSON string that is safe on a terminal too.
func AppendJSON(b []byte, s string) []byte {
	b = append(b, '"')
	if IsPlain(s) {
		return append(append(b, s...), '"')
	}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case needsEscape(s, r, size):
			b = appendByte(append(b, '\\'), s[0])
		case r == '"' || r == '\\':
			b = append(b, '\\', s[0])
		case isActive(r):
			b = append(b, '\\', 'u', hexDigits[r>>12], hexDigits[r>>8&0xf], hexDigits[r>>4&0xf], hexDigits[r&0xf])
		default:
			b = append(b, s[:size]...)
		}
		s = s[size:]
	}
	return append(b, '"')
}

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

// needsEscape reports whether s starts with a byte that is not UTF-8, or with a
// backslash that Decode would take for an escape.
func needsEscape(s string, first rune, size int) bool {
	_, ambiguous := leadingEscape(s)
	return ambiguous || first == utf8.RuneError && size == 1
}

// isActive reports whether r controls a terminal, the direction of text or a
// line's end. All such characters are below U+10000.
func isActive(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)
}

func appendByte(b []byte, c byte) []byte {
	return append(b, '\\', 'x', hexDigits[c>>4], hexDigits[c&0xf])
}
