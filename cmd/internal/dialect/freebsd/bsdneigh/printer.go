package bsdneigh

import (
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

type style uint8

const (
	styleText style = iota
	styleJSON
	styleXML
)

// printer writes one list of rows as libxo does. A row is written once, and
// comes out as text, JSON or XML.
type printer struct {
	*output.Writer
	style       style
	styleChosen bool
	pretty      bool

	container, list string
	rows, fields    int
}

// literal is for text alone.
func (p *printer) literal(s string) {
	if p.style == styleText {
		p.Str(s)
	}
}

// layout writes JSON's or XML's punctuation, compact or pretty.
func (p *printer) layout(compact, pretty string) {
	if p.pretty {
		p.Str(pretty)
	} else {
		p.Str(compact)
	}
}

func (p *printer) openList(container, list string) {
	p.container, p.list = container, list
	switch p.style {
	case styleJSON:
		p.layout(`{"__version": "1", "`+container+`": {"`+list+`": [`,
			"{\n  \"__version\": \"1\", \n  \""+container+"\": {\n    \""+list+"\": [\n")
	case styleXML:
		p.Str("<" + container + ` version="1">`)
		p.layout("", "\n")
	}
}

func (p *printer) closeList() {
	switch p.style {
	case styleJSON:
		if p.rows > 0 {
			p.layout("", "\n")
		}
		p.layout("]}}\n", "    ]\n  }\n}\n")
	case styleXML:
		p.Str("</" + p.container + ">")
		p.layout("", "\n")
	}
}

func (p *printer) openRow() {
	switch p.style {
	case styleJSON:
		if p.rows > 0 {
			p.layout(", ", ",\n")
		}
		p.layout("{", "      {\n")
	case styleXML:
		p.layout("", "  ")
		p.tag("<", p.list)
		p.layout("", "\n")
	}
	p.rows++
	p.fields = 0
}

func (p *printer) closeRow() error {
	switch p.style {
	case styleText:
		p.Byte('\n')
	case styleJSON:
		p.layout("}", "\n      }")
	case styleXML:
		p.layout("", "  ")
		p.tag("</", p.list)
		p.layout("", "\n")
	}
	return p.EndRow()
}

func (p *printer) tag(opener, name string) {
	p.Str(opener)
	p.Str(name)
	p.Byte('>')
}

// open starts a field whose value the caller appends. The quote is for JSON.
func (p *printer) open(name, quote string) {
	if p.style != styleText {
		p.openEncoded(name, quote)
	}
}

func (p *printer) close(name, quote string) {
	if p.style != styleText {
		p.closeEncoded(name, quote)
	}
}

func (p *printer) openEncoded(name, quote string) {
	if p.style == styleXML {
		p.layout("", "    ")
		p.tag("<", name)
		return
	}
	if p.fields++; p.fields > 1 {
		p.layout(",", ",\n")
	}
	p.layout(`"`, `        "`)
	p.Str(name)
	p.layout(`":`, `": `)
	p.Str(quote)
}

func (p *printer) closeEncoded(name, quote string) {
	if p.style == styleJSON {
		p.Str(quote)
		return
	}
	p.tag("</", name)
	p.layout("", "\n")
}

const quoted, bare = `"`, ""

// word is a field of trusted text.
func (p *printer) word(name, value string) {
	p.open(name, quoted)
	p.Str(value)
	p.close(name, quoted)
}

// name is a field of untrusted bytes.
func (p *printer) name(name, value string) {
	p.open(name, quoted)
	p.escaped(value)
	p.close(name, quoted)
}

func (p *printer) addr(name string, value netip.Addr) {
	p.open(name, quoted)
	p.Addr(value)
	p.close(name, quoted)
}

func (p *printer) number(name string, value int64) {
	p.open(name, bare)
	p.Int(value)
	p.close(name, bare)
}

// flag is a phrase in text, and otherwise a field that is true.
func (p *printer) flag(name, phrase string) {
	if p.style == styleText {
		p.Str(phrase)
		return
	}
	p.openEncoded(name, bare)
	p.Str("true")
	p.closeEncoded(name, bare)
}

// hardwareAddr writes all but an Ethernet address as link_ntoa does.
func (p *printer) hardwareAddr(a core.HardwareAddr, ethernet bool) {
	if ethernet && len(a) == ethernetAddrLen {
		p.MAC(a)
		return
	}
	for i := range len(a) {
		if i > 0 {
			p.Byte('.')
		}
		p.Hex(uint64(a[i]), 1)
	}
}

// escaped keeps any bytes inside their field. libxo passes control characters
// on, which is neither JSON nor XML.
func (p *printer) escaped(s string) {
	if p.style == styleText {
		p.Name(s)
		return
	}
	special, escapes := "\"\\\n\r", [...]string{`\"`, `\\`, `\n`, `\r`}
	if p.style == styleXML {
		special, escapes = "<>&", [...]string{"&lt;", "&gt;", "&amp;", ""}
	}
	for _, r := range s {
		switch i := strings.IndexRune(special, r); {
		case i >= 0:
			p.Str(escapes[i])
		case !unicode.IsControl(r) && r != 0xfffe && r != 0xffff:
			p.Buf = utf8.AppendRune(p.Buf, r)
		case p.style == styleJSON:
			p.Str(`\u`)
			p.Hex(uint64(r), 4)
		default:
			p.Buf = utf8.AppendRune(p.Buf, utf8.RuneError)
		}
	}
}
