package table

import "net/netip"

// Color is the parameter of a terminal's SGR sequence.
type Color string

// The colours. Names and addresses have those that ip gives them.
const (
	Plain   Color = ""
	Bold    Color = "1"
	Faint   Color = "2"
	Red     Color = "31"
	Green   Color = "32"
	Yellow  Color = "33"
	Blue    Color = "94"
	Magenta Color = "35"
	Cyan    Color = "36"
)

// FamilyColor tells IPv4 from IPv6.
func FamilyColor(addr netip.Addr) Color {
	if addr.Is4() {
		return Magenta
	}
	return Blue
}

// Paint appends text, which must be safe already, in the colour.
func Paint[S string | []byte](b []byte, color Color, text S) []byte {
	if color == Plain {
		return append(b, text...)
	}
	b = append(append(append(b, "\x1b["...), color...), 'm')
	return append(append(b, text...), "\x1b[0m"...)
}
