package printer

import (
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/escape"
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

// jsonStrings is ip's way to write a string, wherever that is valid JSON.
func jsonStrings(terminal bool, release profile.Profile) escape.JSON {
	style := escape.JSON{Short: "\b\t\n\f\r"}
	if terminal {
		style.Coded = escape.ControlsTerminal
	} else if release.Has(profile.Span{Since: 700}) {
		style.Coded = func(r rune) bool { return r == 0x7f }
	}
	return style
}

func (e *emitter) quote(s string) {
	e.Byte('"')
	e.Buf = e.strings.Append(e.Buf, s)
	e.Byte('"')
}
