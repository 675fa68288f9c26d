package printer

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// detail is how one setting is shown.
type detail struct {
	style   detailStyle
	setting *setting.Definition
	key     string // in JSON; the setting's name if empty
	label   string // in text; the key if empty
	// since is the first release of ip that shows it, or 0 for all.
	since profile.Version
}

type detailStyle uint8

const (
	asNumber    detailStyle = iota
	asSigned                // a 32-bit number
	asHex                   // 0x1f
	asUsedHex               // the same, or nothing for 0
	asText                  // a value that has no word shows as its number
	asCapitals              // a word, in capitals
	asOnOff                 // "label on" or "label off"
	asMark                  // "label", or nothing
	asNegatable             // "label" or "nolabel"
	asTimer                 // hundredths, as seconds
	asBridgeID
	asLink     // an index, shown by name
	asList     // every setting of the name, between commas
	asDotted   // 32 bits, as an IPv4 address
	asEndpoint // an address, or "any" if it is absent
)

func (d *detailPrinter) show(details ...detail) {
	for i := range details {
		how := &details[i]
		if !d.from(how.since) {
			continue
		}
		if value, ok := d.lookup(how.setting); ok || how.style == asEndpoint {
			d.showValue(how, value)
		}
	}
}

func (d *detailPrinter) showValue(how *detail, value core.Setting) {
	e, key, on := &d.out, cmp.Or(how.key, how.setting.Name), value.Number != 0
	if !on && (how.style == asMark || how.style == asLink || how.style == asUsedHex) {
		return
	}
	if !on && how.style == asNegatable {
		e.text("no")
	}
	e.text(cmp.Or(how.label, key))
	e.text(" ")
	switch how.style {
	case asNumber:
		e.uint(key, "", value.Number, " ")
	case asSigned:
		e.int(key, "", int64(int32(value.Number)), " ")
	case asHex, asUsedHex:
		e.hex(key, "", value.Number, " ")
	case asText, asCapitals:
		d.word(key, how, value)
	case asOnOff:
		e.boolean(key, on, "on ", "off ")
	case asMark, asNegatable:
		e.boolean(key, on, "", "")
	case asTimer:
		d.timer(key, value.Number)
	case asBridgeID:
		// ip drops the leading zero of each byte of the address.
		e.name(key, "", strings.Replace(strings.ReplaceAll(value.Text, ":0", ":"), ".0", ".", 1), " ")
	case asLink:
		e.linkName(key, "", d.LinkNames[int(value.Number)], int(value.Number), " ")
	case asList:
		d.list(key, how.setting, ",")
	case asDotted:
		n := value.Number
		d.address(key, netip.AddrFrom4([4]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}), " ")
	case asEndpoint:
		if addr, ok := specificAddr(value.Text); ok {
			d.address(key, addr, " ")
		} else {
			e.word(key, "", "any", " ")
		}
	}
}

func (d *detailPrinter) word(key string, how *detail, value core.Setting) {
	switch {
	case value.Text == "":
		if how.setting.Type == setting.Word {
			d.unsureOf(how.setting)
		}
		d.out.uint(key, "", value.Number, " ")
	case how.style == asCapitals:
		d.out.name(key, "", strings.ToUpper(value.Text), " ")
	default:
		d.out.name(key, "", value.Text, " ")
	}
}

// unsureOf leaves the row to the system's ip, which may have a word for a value that ifkit shows as a number.
func (d *detailPrinter) unsureOf(definition *setting.Definition) {
	if d.source.CanAsk {
		d.omit("a new value of the setting " + definition.Name)
	}
}

// showOrWord is show for a number of which one value has its own text.
func (d *detailPrinter) showOrWord(how detail, special uint64, text string) {
	if n, ok := d.number(how.setting); ok && n == special && !d.out.json {
		d.out.text(text)
	} else {
		d.show(how)
	}
}

func specificAddr(text string) (netip.Addr, bool) {
	if text == "" {
		return netip.Addr{}, false // ParseAddr would allocate its error
	}
	addr, err := netip.ParseAddr(text)
	return addr.WithZone(""), err == nil && !addr.IsUnspecified()
}

// address writes an IP address, which in a link's details has no colour.
func (d *detailPrinter) address(key string, addr netip.Addr, after string) {
	d.out.begin(key, "")
	d.out.Addr(addr)
	d.out.end(after)
}

func (d *detailPrinter) timer(key string, hundredths uint64) {
	e, width := &d.out, len("1234.56")
	if e.json {
		e.key(key)
		width = 0
	}
	start := e.Mark()
	e.Uint(hundredths / 100)
	e.Buf = append(e.Buf, '.', '0'+byte(hundredths/10%10), '0'+byte(hundredths%10))
	e.PadLeft(start, width)
	e.text(" ")
}

func (d *detailPrinter) list(key string, definition *setting.Definition, separator string) {
	e, before := &d.out, ""
	e.openArray(key)
	for _, value := range d.settings {
		if value.Name == definition.Name {
			e.name("", before, value.Text, "")
			before = separator
		}
	}
	e.closeArray()
	e.text(" ")
}

// bitSet writes <A,B>, or an array.
func (d *detailPrinter) bitSet(key string, set uint64, words []bitWord) {
	d.out.openArray(key)
	d.out.text("<")
	d.out.bitWords(set, words)
	d.out.text("> ")
	d.out.closeArray()
}
