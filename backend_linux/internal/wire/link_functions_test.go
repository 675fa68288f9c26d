package wire

import (
	"slices"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

func TestAListOfFunctionsMayOutgrowItsLength(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		d.With = core.WithStats | core.WithDetails
		for _, count := range []int{0, 1, 200, 206, 207, 208, 256, 1000} {
			var link core.Link
			if _, err := d.Link(b.Link(7, true, b.Functions(count)), &link); err != nil {
				t.Fatalf("%d functions: %v", count, err)
			}
			if got, want := link.HardwareAddr.String(), "02:00:00:00:00:07"; got != want {
				t.Errorf("%d functions: got the address %s, want %s", count, got, want)
			}
			if len(link.Functions) != count {
				t.Fatalf("got %d functions, want %d", len(link.Functions), count)
			}
			for n, function := range link.Functions {
				if got, want := function.Stats.TxPackets, uint64(1000+n); got != want {
					t.Fatalf("function %d of %d: got %d packets, want %d", n, count, got, want)
				}
			}
		}
	})
}

func TestIPv6CountersFollowTheKernelsOrder(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		before := core.LinkStats{RxPackets: 1, RxBytes: 2, TxPackets: 5, TxBytes: 6, RxErrors: 13, TxErrors: 14, RxMulticast: 23, RxFrameErrors: 31}
		since := core.LinkStats{RxPackets: 1, RxBytes: 2, TxPackets: 9, TxBytes: 10, RxErrors: 18, TxErrors: 19, RxMulticast: 28, RxFrameErrors: 36}
		for _, c := range []struct {
			counters uint64
			old      bool
			want     core.LinkStats
		}{{38, false, since}, {38, true, before}, {37, false, before}} {
			var values []byte
			for position := range c.counters {
				values = b.Order.AppendUint64(values, position)
			}
			var link core.Link
			d.With, d.OldIPv6Counters = core.WithStats|core.WithDetails|core.WithIPv6Stats, c.old
			if _, err := d.Link(slices.Concat(b.Link(1, true), b.Attr(26, b.Attr(10, b.Attr(3, values)))), &link); err != nil {
				t.Fatal(err)
			}
			if *link.IPv6Stats != c.want {
				t.Errorf("%d counters, old %v: got %+v, want %+v", c.counters, c.old, *link.IPv6Stats, c.want)
			}
		}
	})
}
