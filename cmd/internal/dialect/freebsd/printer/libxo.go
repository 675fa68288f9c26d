package printer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ifkit/ifkit/internal/escape"
)

type style uint8

const (
	styleText style = iota
	styleJSON
	styleXML
)

// Libxo is what --libxo chose. Its zero value is plain text.
type Libxo struct {
	style       style
	styleChosen bool
	pretty      bool
}

// IsText reports whether the output is neither JSON nor XML.
func (l Libxo) IsText() bool { return l.style == styleText }

// IsXML reports whether the output is XML.
func (l Libxo) IsXML() bool { return l.style == styleXML }

// Configure takes "json,pretty" or ":JP", and reports whether it knew it all.
func (l *Libxo) Configure(settings string) bool {
	words := strings.Split(settings, ",")
	letters, abbreviated := strings.CutPrefix(settings, ":")
	if abbreviated {
		words = strings.Split(letters, "")
	}
	spelled := func(word, long, short string) bool {
		return word == long && !abbreviated || word == short && abbreviated
	}
	for _, word := range words {
		switch {
		case spelled(word, "pretty", "P"):
			l.pretty = true
		case spelled(word, "flush", "f"), spelled(word, "flush-line", "F"):
		case l.styleChosen: // libxo's rules for a second style are its own
			return false
		case spelled(word, "text", "T"):
			l.styleChosen = true
		case spelled(word, "json", "J"):
			l.style, l.styleChosen = styleJSON, true
		case spelled(word, "xml", "X"):
			l.style, l.styleChosen = styleXML, true
		default:
			return false
		}
	}
	return true
}

// level is a container, a list or one of a list's instances that is open.
// XML has no element for a list, and names each instance after it.
type level struct {
	name         string
	list, filled bool
}

// literal is for text alone.
func (p *Printer) literal(s string) {
	if p.style == styleText {
		p.Str(s)
	}
}

// layout writes JSON's or XML's punctuation, compact or pretty.
func (p *Printer) layout(compact, pretty string) {
	if p.pretty {
		p.Str(pretty)
	} else {
		p.Str(compact)
	}
}

func (p *Printer) indent() {
	if !p.pretty {
		return
	}
	for _, open := range p.levels {
		if p.style == styleJSON || !open.list && open.name != "" {
			p.Str("  ")
		}
	}
}

// openDocument opens the outermost container. Only some tools state a version.
func (p *Printer) openDocument(container string, versioned bool) {
	p.levels = append(p.levels[:0], level{})
	switch {
	case p.style == styleJSON && versioned:
		p.layout(`{"__version": "1", `, "{\n  \"__version\": \"1\", \n")
	case p.style == styleJSON:
		p.layout("{", "{\n")
	case p.style == styleXML && versioned:
		p.Str("<" + container + ` version="1">`)
		p.layout("", "\n")
		p.levels = append(p.levels, level{name: container})
		return
	}
	p.openContainer(container)
}

// Finish closes all that is open.
func (p *Printer) Finish() {
	for len(p.levels) > 1 {
		p.closeLevel()
	}
	if p.style == styleJSON && len(p.levels) == 1 {
		p.layout("}\n", "\n}\n")
	}
	p.levels = p.levels[:0]
}

func (p *Printer) openContainer(name string) { p.openLevel(level{name: name}, "{") }
func (p *Printer) openList(name string)      { p.openLevel(level{name: name, list: true}, "[") }
func (p *Printer) openInstance()             { p.openContainer(p.levels[len(p.levels)-1].name) }

func (p *Printer) openLevel(inner level, bracket string) {
	switch {
	case p.style == styleJSON:
		p.member(inner.name, ", ", `": `)
		p.Str(bracket)
		p.layout("", "\n")
	case p.style == styleXML && !inner.list:
		p.indent()
		p.tag("<", inner.name)
		p.layout("", "\n")
	}
	p.levels = append(p.levels, inner)
}

func (p *Printer) closeLevel() {
	closed := p.levels[len(p.levels)-1]
	p.levels = p.levels[:len(p.levels)-1]
	switch {
	case p.style == styleJSON:
		if closed.filled {
			p.layout("", "\n")
		}
		p.indent()
		if closed.list {
			p.Byte(']')
		} else {
			p.Byte('}')
		}
	case p.style == styleXML && !closed.list:
		p.indent()
		p.tag("</", closed.name)
		p.layout("", "\n")
	}
}

// member starts a JSON value, with its name unless it is in a list. Compact
// output has blanks around a container or a list, and none around a field.
func (p *Printer) member(name, comma, colon string) {
	outer := &p.levels[len(p.levels)-1]
	if outer.filled {
		p.layout(comma, ",\n")
	}
	outer.filled = true
	p.indent()
	if !outer.list {
		p.Byte('"')
		p.Str(name)
		p.layout(colon, `": `)
	}
}

// closeRow ends an instance, which is a line in text.
func (p *Printer) closeRow() {
	p.literal("\n")
	p.closeLevel()
}

func (p *Printer) tag(opener, name string) {
	p.Str(opener)
	p.Str(name)
	p.Byte('>')
}

// The quotes of a field in JSON.
const quoted, bare = `"`, ""

// open starts a field whose value the caller appends.
func (p *Printer) open(name, quote string) {
	if p.style != styleText {
		p.openEncoded(name, quote)
	}
}

func (p *Printer) close(name, quote string) {
	if p.style != styleText {
		p.closeEncoded(name, quote)
	}
}

func (p *Printer) openEncoded(name, quote string) {
	if p.style == styleXML {
		p.indent()
		p.tag("<", name)
		return
	}
	p.member(name, ",", `":`)
	p.Str(quote)
}

func (p *Printer) closeEncoded(name, quote string) {
	if p.style == styleJSON {
		p.Str(quote)
		return
	}
	p.tag("</", name)
	p.layout("", "\n")
}

// escaped keeps any bytes inside their field. libxo passes control characters
// on, which is neither JSON nor XML.
func (p *Printer) escaped(s string) {
	switch p.style {
	case styleText:
		p.Name(s)
	case styleJSON:
		p.Buf = escape.AppendLibxo(p.Buf, s)
	default:
		p.escapedXML(s)
	}
}

func (p *Printer) escapedXML(s string) {
	for _, r := range s {
		switch i := strings.IndexRune("<>&", r); {
		case i >= 0:
			p.Str([...]string{"&lt;", "&gt;", "&amp;"}[i])
		case unicode.IsControl(r) || r == 0xfffe || r == 0xffff:
			p.Buf = utf8.AppendRune(p.Buf, utf8.RuneError)
		default:
			p.Buf = utf8.AppendRune(p.Buf, r)
		}
	}
}
