package netlink

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWhatIsBuiltIsWalked(t *testing.T) {
	var b Builder
	b.Uint8(1, 7)
	nest := b.Begin(2 | Nested)
	b.String(3, "eth0")
	b.Uint16(4, 8)
	b.End(nest)
	b.NonZero(5, 0)
	b.Addr(6, netip.Addr{})
	b.Addr(7, netip.MustParseAddr("192.0.2.1"))
	b.Uint64(8, 1<<40)
	m, rest, err := NativeOrder().Cut(AppendMessage(nil, Message{Type: 16, Flags: FlagAck, Seq: 9, Body: b}))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(m.Type, m.Flags, m.Seq, len(rest))
	attrs := NativeOrder().Attrs(m.Body)
	for attrs.Next() {
		switch attrs.Type {
		case 1:
			got += fmt.Sprintln(attrs.Uint8())
		case 2:
			inner := attrs.Nested()
			for inner.Next() {
				got += fmt.Sprintln(inner.Type, len(inner.Data))
			}
		case 7:
			got += fmt.Sprintln(attrs.IP())
		default:
			got += fmt.Sprintln(attrs.Uint64())
		}
	}
	if want := "16 4 9 0\n7\n3 5\n4 2\n192.0.2.1\n1099511627776\n"; got != want {
		t.Errorf("got %q, want %q; error %v", got, want, attrs.Err)
	}
}

func TestATableNoticesAnotherLayoutOfTheSameLength(t *testing.T) {
	var table Table
	for _, kinds := range [][2]uint16{{1, 2}, {1, 2}, {2, 1}, {2, 3}} {
		var b Builder
		b.Uint32(kinds[0], 100+uint32(kinds[0]))
		b.Uint32(kinds[1], 100+uint32(kinds[1]))
		table.Read(NativeOrder(), b)
		for kind := range uint8(4) {
			want := uint32(0)
			if slices.Contains(kinds[:], uint16(kind)) {
				want = 100 + uint32(kind)
			}
			if got := table.Uint32(kind); got != want {
				t.Errorf("types %v: got %d for type %d, want %d", kinds, got, kind, want)
			}
		}
	}
}

func TestATableEqualsAWalk(t *testing.T) {
	var table Table
	rapid.Check(t, func(t *rapid.T) {
		order := Order(rapid.Bool().Draw(t, "big-endian"))
		var raw []byte
		for _, kind := range rapid.SliceOf(rapid.SampledFrom([]byte{0, 1, 2, 63, 64, 65, 129})).Draw(t, "types") {
			size := rapid.IntRange(0, 9).Draw(t, "size")
			header := []byte{byte(AttrHeaderLen + size), 0, kind, 0x80}
			if order == BigEndian {
				header = []byte{0, header[0], 0x80, kind}
			}
			raw = slices.Concat(raw, header, bytes.Repeat([]byte{byte(len(raw))}, Align(size)))
		}
		raw = raw[:max(len(raw)-rapid.IntRange(0, 7).Draw(t, "cut"), 0)]

		var want [64][]byte
		walk := order.Attrs(raw)
		for walk.Next() {
			if walk.Type < 64 && want[walk.Type] == nil {
				want[walk.Type] = walk.Data
			}
		}
		table.Read(order, raw)
		if errors.Is(table.Err, ErrMalformed) != errors.Is(walk.Err, ErrMalformed) {
			t.Fatalf("got the error %v, want %v", table.Err, walk.Err)
		}
		for kind := uint8(0); kind < 64 && walk.Err == nil; kind++ {
			if got := table.Value(kind); !bytes.Equal(got, want[kind]) || table.Has(kind) != (want[kind] != nil) {
				t.Fatalf("type %d: got %v, want %v", kind, got, want[kind])
			}
			table.Err = nil
			got, tooShort := table.Uint32(kind), want[kind] != nil && len(want[kind]) < 4
			if tooShort != (table.Err != nil) {
				t.Fatalf("type %d: got the error %v for the number %v", kind, table.Err, want[kind])
			}
			if len(want[kind]) >= 4 && got != order.Uint32(want[kind]) {
				t.Fatalf("type %d: got %d, want %v", kind, got, want[kind])
			}
		}
	})
}
