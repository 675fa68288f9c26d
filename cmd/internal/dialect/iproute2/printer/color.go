package printer

import (
	"net/netip"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// color is what a piece of text is coloured as.
type color uint8

const (
	noColor color = iota
	colorDown
	colorUp
	colorMAC
	colorIPv6
	colorIPv4
	colorLinks
)

// palette has the escape sequence that starts each colour.
type palette [colorLinks + 1]string

var (
	onLight = palette{"", "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[34m", "\x1b[35m", "\x1b[36m"}
	onDark  = palette{"", "\x1b[1;31m", "\x1b[1;32m", "\x1b[1;33m", "\x1b[1;34m", "\x1b[1;35m", "\x1b[1;36m"}
)

// paletteFor goes by COLORFGBG, which ends with the background's number.
func paletteFor(terminalColors string, release profile.Profile) *palette {
	at := strings.LastIndexByte(terminalColors, ';')
	background := terminalColors[at+1:]
	dark := at >= 0 && len(background) == 1 && strings.Contains("01234568", background)
	// Since 6.17 an unknown background counts as dark, and its blue is lighter.
	if release.Has(profile.Span{Since: 617}) && (dark || at < 0) {
		lighter := onDark
		lighter[colorIPv6] = "\x1b[1;94m"
		return &lighter
	}
	if dark {
		return &onDark
	}
	return &onLight
}

func familyColor(addr netip.Addr) color {
	if addr.Is4() {
		return colorIPv4
	}
	return colorIPv6
}

// paint colours the text up to unpaint.
func (e *emitter) paint(c color) {
	if e.palette != nil {
		e.Str(e.palette[c])
	}
}

func (e *emitter) unpaint(c color) {
	if e.palette != nil && c != noColor {
		e.Str("\x1b[0m")
	}
}
