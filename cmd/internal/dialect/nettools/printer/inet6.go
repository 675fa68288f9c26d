package printer

import (
	"encoding/hex"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// Inet6Line writes an address as /proc/net/if_inet6 does.
func Inet6Line(w *output.Writer, a *core.Address) {
	raw := a.Prefix.Addr().As16()
	w.Buf = hex.AppendEncode(w.Buf, raw[:])
	scope, _ := inet6Scope(a)
	for _, n := range [...]uint64{uint64(a.LinkIndex), uint64(a.Prefix.Bits()), scope, uint64(a.Flags & 0xff)} {
		w.Byte(' ')
		w.Hex(n, 2)
	}
	w.Byte(' ')
	start := w.Mark()
	w.Name(a.LinkName)
	w.PadLeft(start, 8)
	w.Byte('\n')
}

// inet6Scope returns the number in /proc/net/if_inet6, and ifconfig's words for it.
func inet6Scope(a *core.Address) (uint64, string) {
	switch raw := a.Prefix.Addr().As16(); {
	case a.Scope == core.ScopeHost:
		return 0x10, "host"
	case a.Scope == core.ScopeLink:
		return 0x20, "link"
	case a.Scope == core.ScopeSite:
		return 0x40, "site"
	case [12]byte(raw[:]) == [12]byte{}:
		return 0x80, "compat,global"
	}
	return 0, "global"
}
