package printer

import (
	"unicode"
	"unicode/utf8"
)

// The methods in this file write nothing unless the output is JSON.

// openList starts a listing's outer array.
func (e *emitter) openList() {
	e.depth, e.filled = 0, false
	e.openArray("")
}

func (e *emitter) closeList() {
	if e.json {
		e.closeArray()
		e.Byte('\n')
	}
}

func (e *emitter) openObject(key string) {
	if e.json {
		e.open(key, '{')
	}
}

func (e *emitter) closeObject() {
	if e.json {
		e.depth--
		if e.pretty && e.filled {
			e.indent()
		}
		e.Byte('}')
		e.filled = true
	}
}

func (e *emitter) openArray(key string) {
	if e.json {
		e.open(key, '[')
		if e.pretty {
			e.Byte(' ')
		}
	}
}

func (e *emitter) closeArray() {
	if e.json {
		e.depth--
		if e.pretty && e.filled {
			e.Byte(' ')
		}
		e.Byte(']')
		e.filled = true
	}
}

func (e *emitter) open(key string, bracket byte) {
	e.key(key)
	e.Byte(bracket)
	e.depth++
	e.filled = false
}

// key starts a member. Only call it for JSON.
func (e *emitter) key(key string) {
	if e.filled {
		e.Byte(',')
	}
	e.filled = true
	switch {
	case key == "":
	case e.pretty:
		e.indent()
		e.Buf = append(append(append(e.Buf, '"'), key...), `": `...)
	default:
		e.Buf = append(append(append(e.Buf, '"'), key...), '"', ':')
	}
}

func (e *emitter) indent() {
	e.Byte('\n')
	for range e.depth {
		e.Str("    ")
	}
}

// quote writes a valid JSON string whatever the bytes. One that is not UTF-8
// becomes the four characters \xNN.
func (e *emitter) quote(s string) {
	plain := 0
	for plain < len(s) && s[plain] >= ' ' && s[plain] <= '~' && s[plain] != '"' && s[plain] != '\\' {
		plain++
	}
	e.Buf = append(append(e.Buf, '"'), s[:plain]...)
	for s = s[plain:]; s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		switch escape := shortEscape(r); {
		case escape != 0:
			e.Buf = append(e.Buf, '\\', escape)
		case r == utf8.RuneError && size == 1:
			e.Str(`\\x`)
			e.Hex(uint64(s[0]), 2)
		case r < ' ' || e.Terminal && unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			e.Str(`\u`)
			e.Hex(uint64(r), 4)
		default:
			e.Str(s[:size])
		}
		s = s[size:]
	}
	e.Byte('"')
}

func shortEscape(r rune) byte {
	switch r {
	case '"', '\\':
		return byte(r)
	case '\t':
		return 't'
	case '\n':
		return 'n'
	case '\r':
		return 'r'
	case '\f':
		return 'f'
	case '\b':
		return 'b'
	}
	return 0
}
