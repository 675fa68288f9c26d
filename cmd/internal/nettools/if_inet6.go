package nettools

import (
	"context"
	"encoding/hex"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// IfInet6 lists IPv6 addresses in the format of /proc/net/if_inet6.
func IfInet6(ctx context.Context, env *cli.Env, args []string) error {
	if len(args) > 0 {
		return cli.NotNative(args[0])
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	w := env.Out
	for a, err := range host.Addresses(ctx, core.AddressFilter{Family: core.IPv6, With: core.WithDetails}) {
		if err != nil {
			return env.ListingError(err)
		}
		if a.LinkName == "" {
			continue // It has vanished with its link.
		}
		raw := a.Prefix.Addr().As16()
		w.Buf = hex.AppendEncode(w.Buf, raw[:])
		scope, _ := inet6Scope(&a)
		for _, n := range [...]uint64{uint64(a.LinkIndex), uint64(a.Prefix.Bits()), scope, uint64(a.Flags & 0xff)} {
			w.Byte(' ')
			w.Hex(n, 2)
		}
		w.Byte(' ')
		start := w.Mark()
		w.Name(a.LinkName)
		w.PadLeft(start, 8)
		w.Byte('\n')
		if err := w.EndRow(); err != nil {
			return err
		}
	}
	return nil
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
