package printer

import (
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/internal/escape"
)

// emitter writes each field as text or as JSON, so that the two cannot drift.
// A field is its JSON key, the text before its value, the value, and the text
// after it. An empty key makes an element of an array. Nothing allocates.
type emitter struct {
	*output.Writer
	json, pretty bool
	// lineBreak continues a row: a newline, or a backslash under -oneline.
	lineBreak string
	// palette is nil without colour.
	palette *palette
	// radioAddrs is set for a release that decodes AX.25, NET/ROM and ROSE addresses.
	radioAddrs bool
	strings    escape.JSON

	depth int
	// filled is set once the open object or array has a member.
	filled bool
}

func newEmitter(w *output.Writer, o *Options, release profile.Profile) emitter {
	e := emitter{Writer: w, json: o.JSON, pretty: o.Pretty, lineBreak: "\n", strings: jsonStrings(w.Terminal, release)}
	e.radioAddrs = release.Faithful && release.Has(profile.Span{Since: 516, Until: 701})
	if o.Oneline {
		e.lineBreak = `\`
	}
	if o.Color && !o.JSON {
		e.palette = paletteFor(o.TerminalColors, release)
	}
	return e
}

// isPlain reports that the output is text with no colour.
func (e *emitter) isPlain() bool { return !e.json && e.palette == nil }

// text writes what JSON lacks.
func (e *emitter) text(s string) {
	if !e.json {
		e.Str(s)
	}
}

// breakLine goes on with the row on another line.
func (e *emitter) breakLine() { e.text(e.lineBreak) }

// begin starts a field whose value the caller appends, and then calls end. The
// value is a JSON string, and must need no escaping.
func (e *emitter) begin(key, before string) {
	if e.json {
		e.key(key)
		before = `"`
	}
	e.Str(before)
}

func (e *emitter) end(after string) {
	if e.json {
		after = `"`
	}
	e.Str(after)
}

// word writes a string that needs no escaping.
func (e *emitter) word(key, before, value, after string) {
	if e.json {
		e.key(key)
		before, after = `"`, `"`
	}
	e.Buf = append(append(append(e.Buf, before...), value...), after...)
}

// name writes untrusted bytes.
func (e *emitter) name(key, before, value, after string) {
	if e.json {
		e.key(key)
		e.quote(value)
		return
	}
	e.Str(before)
	e.Name(value)
	e.Str(after)
}

// linkName writes a link's name, or "if7" for one that has vanished.
func (e *emitter) linkName(key, before, name string, index int, after string) {
	if name != "" {
		e.name(key, before, name, after)
		return
	}
	e.begin(key, before)
	e.Str("if")
	e.Int(int64(index))
	e.end(after)
}

func (e *emitter) uint(key, before string, value uint64, after string) {
	if e.json {
		e.key(key)
		e.Uint(value)
		return
	}
	e.Str(before)
	e.Uint(value)
	e.Str(after)
}

func (e *emitter) int(key, before string, value int64, after string) {
	if e.json {
		e.key(key)
		e.Int(value)
		return
	}
	e.Str(before)
	e.Int(value)
	e.Str(after)
}

// hex writes a number as C's %#x does. In JSON it is a string.
func (e *emitter) hex(key, before string, value uint64, after string) {
	e.begin(key, before)
	if value != 0 {
		e.Str("0x")
	}
	e.Hex(value, 1)
	e.end(after)
}

// literal writes a JSON literal such as true or null, or else the text.
func (e *emitter) literal(key, literal, text string) {
	if e.json {
		e.key(key)
		text = literal
	}
	e.Str(text)
}

// boolean writes true or false, or else one of two texts.
func (e *emitter) boolean(key string, value bool, ifTrue, ifFalse string) {
	if value {
		e.literal(key, "true", ifTrue)
	} else {
		e.literal(key, "false", ifFalse)
	}
}

// addr writes an IP address. It and the text after it have the family's colour.
func (e *emitter) addr(key, before string, value netip.Addr, after string) {
	if e.isPlain() {
		e.Str(before)
		e.Addr(value)
		e.Str(after)
		return
	}
	e.begin(key, before)
	e.paint(familyColor(value))
	e.Addr(value)
	e.end(after)
	e.unpaint(familyColor(value))
}

// bitWord is the word for one bit of a set.
type bitWord struct {
	bit  uint64
	word string
}

// bitWords writes a set as elements between commas, and any other bits in hex.
func (e *emitter) bitWords(set uint64, words []bitWord) {
	comma := ""
	for i := 0; i < len(words) && set != 0; i++ {
		if set&words[i].bit != 0 {
			e.word("", comma, words[i].word, "")
			set, comma = set&^words[i].bit, ","
		}
	}
	if set != 0 {
		e.begin("", comma)
		e.Hex(set, 1)
		e.end("")
	}
}
