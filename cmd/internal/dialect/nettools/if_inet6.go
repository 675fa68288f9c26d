package nettools

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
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
		listErr = err
		if err == nil && a.LinkName != "" {
			start := text.Mark()
			printer.Inet6Line(&text, &a)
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
