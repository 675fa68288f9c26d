package nettools

import (
	"context"
	"encoding/hex"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// inet6Line is a written line, which is cheaper to keep and sort than its address.
type inet6Line struct {
	order      uint32
	start, end int
}

// IfInet6 lists IPv6 addresses in the format of /proc/net/if_inet6.
func IfInet6(ctx context.Context, env *cli.Env, args []string) error {
	if len(args) > 0 {
		return cli.NotNative(args[0])
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	var lines []inet6Line
	text := output.Writer{Terminal: env.Out.Terminal}
	var listErr error
	for a, err := range host.Addresses(ctx, core.AddressFilter{Family: core.IPv6, With: core.WithDetails | core.WithListOrder}) {
		// An address with no link's name has vanished with its link.
		if listErr = err; err == nil && a.LinkName != "" {
			start := text.Mark()
			writeInet6Line(&text, &a)
			lines = append(lines, inet6Line{a.ListOrder, start, text.Mark()})
		}
	}
	sortAsListed(lines, func(l *inet6Line) uint32 { return l.order })
	for _, l := range lines {
		if _, err := env.Out.Write(text.Buf[l.start:l.end]); err != nil {
			return err
		}
	}
	return env.ListingError(listErr)
}

func writeInet6Line(w *output.Writer, a *core.Address) {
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

// sortAsListed puts rows in the order of /proc/net/if_inet6. Those that have no
// place in it keep their order.
func sortAsListed[T core.Address | inet6Line](rows []T, listOrder func(*T) uint32) {
	// Sorting keys spares a stable sort its many moves of large rows.
	keys := make([]uint64, len(rows))
	for i := range rows {
		keys[i] = uint64(listOrder(&rows[i]))<<32 | uint64(i)
	}
	if slices.IsSorted(keys) {
		return
	}
	slices.Sort(keys)
	unsorted := slices.Clone(rows)
	for i, key := range keys {
		rows[i] = unsorted[uint32(key)]
	}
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
