package resolve

import (
	"context"
	"iter"
	"net/netip"

	"github.com/ifkit/ifkit/internal/blocks"
)

// HostNames has the name of each address that has one.
type HostNames = map[netip.Addr]string

// Rows visits each row, with the host names of the addresses that addrsOf
// appends for the rows. To ask for all names at once, it holds the rows until
// they end. With a nil addrsOf it streams them, with no names.
//
// It returns the first error of visit, or else that of rows, but only after it
// has visited the rows before that.
func Rows[T any](ctx context.Context, resolver Resolver, rows iter.Seq2[T, error],
	addrsOf func([]netip.Addr, *T) []netip.Addr, visit func(*T, HostNames) error,
) error {
	var (
		held    blocks.Queue[T]
		addrs   []netip.Addr
		row     T // outside the loop, as it escapes
		rowsErr error
	)
	for row, rowsErr = range rows {
		if rowsErr != nil {
			break
		}
		if addrsOf != nil {
			addrs = addrsOf(addrs, held.Add(&row))
		} else if err := visit(&row, nil); err != nil {
			return err
		}
	}
	if held.Len() == 0 {
		return rowsErr
	}
	names := Names(ctx, resolver, addrs)
	for i := range held.Len() {
		if err := visit(held.At(i), names); err != nil {
			return err
		}
	}
	return rowsErr
}
