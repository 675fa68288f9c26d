package printer

import "net/netip"

// wordField is a field of trusted text.
func (p *Printer) wordField(name, value string) {
	p.open(name, quoted)
	p.Str(value)
	p.close(name, quoted)
}

// nameField is a field of untrusted bytes.
func (p *Printer) nameField(name, value string) {
	p.open(name, quoted)
	p.escaped(value)
	p.close(name, quoted)
}

func (p *Printer) addrField(name string, value netip.Addr) {
	p.open(name, quoted)
	p.Addr(value)
	p.close(name, quoted)
}

func (p *Printer) numberField(name string, value int64) {
	p.open(name, bare)
	p.Int(value)
	p.close(name, bare)
}

// flagField is a phrase in text, and otherwise a field that is true.
func (p *Printer) flagField(name, phrase string) {
	if p.style == styleText {
		p.Str(phrase)
		return
	}
	p.openEncoded(name, bare)
	p.Str("true")
	p.closeEncoded(name, bare)
}

// hiddenField is a number that text does not show.
func (p *Printer) hiddenField(name string, value uint64) {
	if p.style != styleText {
		p.rightField(name, value, 0)
	}
}

// rightField is a number at the right of a column.
func (p *Printer) rightField(name string, value uint64, width int) {
	if p.style == styleText {
		p.right(value, width)
		return
	}
	p.openEncoded(name, bare)
	p.Uint(value)
	p.closeEncoded(name, bare)
}

// endColumn makes a field of what was written since start, shortened to the
// width if cut is set. In text it pads it, adds a space, and returns by how much
// it sticks out.
func (p *Printer) endColumn(name string, start, width int, cut bool) int {
	if cut && p.Mark()-start > width {
		p.Buf = p.Buf[:start+width]
	}
	if p.style != styleText {
		value := p.values.Copy(p.Buf[start:])
		p.Buf = p.Buf[:start]
		p.nameField(name, value)
		return 0
	}
	p.PadRight(start, width)
	excess := p.Mark() - start - width
	p.Byte(' ')
	return excess
}
