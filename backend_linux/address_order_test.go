//go:build linux

package linux

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/inplace"
)

func TestListOrderIsReadOnceAndOnlyForIPv6(t *testing.T) {
	const file = "fe800000000000000000000000000001 02 40 20 80 a0\nnonsense\n" +
		"fe800000000000000000000000000001 12c 40 20 80 a1\n20010db8000000000000000000000001 12c 40 00 80 a1\n"
	prefixes := []string{"10.0.0.1/24", "2001:db8::1/64", "fe80::1/64", "2001:db8::2/64"}
	for count, want := range [][]uint32{{}, {0}, {0, 4}, {0, 4, 3}, {0, 4, 3, 0}} {
		rows := func(yield func(core.Address, error) bool) {
			for _, prefix := range prefixes[:count] {
				yield(core.Address{LinkIndex: 300, Prefix: netip.MustParsePrefix(prefix)}, nil)
			}
		}
		var got []uint32
		reads := 0
		for a := range withListOrder(inplace.Of(rows), func() listOrder { reads++; return parseListOrder(strings.NewReader(file)) }).Seq() {
			got = append(got, a.ListOrder)
		}
		if !slices.Equal(got, want) || reads != min(1, count/2) {
			t.Errorf("%d addresses: %v after %d reads, want %v", count, got, reads, want)
		}
	}
}
