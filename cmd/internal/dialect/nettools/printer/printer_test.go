package printer

import (
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

func TestARPColumnsEqualPrintf(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		name, kind := strings.Repeat("n", 1+random.IntN(30)), []core.LinkType{1, 27, 32, 772}[random.IntN(4)]
		n := core.Neighbor{LinkIndex: 1, LinkName: "e0", LinkType: kind, State: core.NeighborStale, HardwareAddr: core.HardwareAddr(strings.Repeat("z", random.IntN(21)))}
		w := output.NewWriter(io.Discard)
		ARPColumns(w, &n, name)
		want := fmt.Sprintf("%-24.23s %-8s%-20.20s%-22se0\n", name, hardwareOf(kind, ethernet).Name, n.HardwareAddr, "C")
		if string(w.Buf) != want {
			t.Fatalf("got %q, want %q", w.Buf, want)
		}
	}
}

func TestByteCountsEqualExactArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	counts := []uint64{0, 1024, 1025, 1 << 20, 1<<20 + 1, 1 << 60, 1<<64 - 1}
	for range 2000 {
		counts = append(counts, random.Uint64()>>random.IntN(64))
	}
	for _, count := range counts {
		units, size := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}, uint64(1)
		for len(units) > 1 && count > size*1024 {
			units, size = units[1:], size*1024
		}
		tenths := new(big.Int).SetUint64(count)
		tenths.Mul(tenths, big.NewInt(10)).Div(tenths, new(big.Int).SetUint64(size))
		w := output.NewWriter(io.Discard)
		writeBytes(w, count)
		if want := fmt.Sprintf("  bytes %d (%d.%d %s)", count, tenths.Int64()/10, tenths.Int64()%10, units[0]); string(w.Buf) != want {
			t.Fatalf("got %q, want %q", w.Buf, want)
		}
	}
}
