package wire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

func layout(wordSize, pointerSize int, bigEndian bool) Layout {
	return Layout{bsdkernel.ABI{WordSize: wordSize, PointerSize: pointerSize, BigEndian: bigEndian}}
}

func layouts() []Layout {
	return []Layout{layout(8, 8, false), layout(8, 4, false), layout(4, 4, false), layout(8, 8, true), layout(8, 4, true), layout(4, 4, true)}
}

// field is a number in a C structure.
type field struct {
	at, size int
	value    uint64
}

// build lays a message out from the offsets in FreeBSD's headers, with none of
// the package's own code. Addresses are in hex; IIII is the index 0x0102.
func build(l Layout, kind Type, headerSize, align int, fields []field, addresses ...string) Message {
	m := make([]byte, headerSize)
	index := "0201"
	if l.BigEndian {
		index = "0102"
	}
	for _, text := range addresses {
		address, err := hex.DecodeString(strings.NewReplacer(" ", "", "IIII", index).Replace(text))
		if err != nil {
			panic(err)
		}
		for m = append(m, address...); (len(m)-headerSize)%align != 0; {
			m = append(m, 0)
		}
	}
	for _, f := range append(fields, field{0, 2, uint64(len(m))}, field{2, 1, 5}, field{3, 1, uint64(kind)}) {
		for i := range f.size {
			m[f.at+i] = byte(f.value >> (8 * i))
		}
		if l.BigEndian {
			slices.Reverse(m[f.at : f.at+f.size])
		}
	}
	return m
}

const (
	linkLocalWithEmbeddedZone = "1c1c0000 00000000 fe800102000000000000000000000009 00000000"
	vlanAddress               = "1312IIII 87050600 766c616e37 020000000007"
)

func routeMessage(l Layout, flags, present uint64, addresses ...string) Message {
	size, mtu, expire, probes, weight, id := 152, 48, 64, 112, 120, 128
	if l.WordSize == 4 {
		size, mtu, expire, probes, weight, id = 92, 40, 48, 72, 76, 80
	}
	w := l.WordSize
	return build(l, TypeGet, size, w, []field{
		{4, 2, 0x102}, {8, 4, flags}, {12, 4, present}, {16, 4, 77}, {20, 4, 78}, {24, 4, 17},
		{mtu, w, 1400}, {expire, w, 1090}, {probes, w, 3}, {weight, w, 2}, {id, w, 16},
	}, addresses...)
}

func forEachLayout(t *testing.T, test func(*testing.T, Layout)) {
	for _, l := range layouts() {
		t.Run(fmt.Sprintf("%+v", l.ABI), func(t *testing.T) { test(t, l) })
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestNeighborInEachLayout(t *testing.T) {
	forEachLayout(t, func(t *testing.T, l Layout) {
		var m RouteMessage
		var got core.Neighbor
		must(t, l.RouteMessage(routeMessage(l, 0x4407, 3, linkLocalWithEmbeddedZone, vlanAddress), &m),
			l.Neighbor(&m, bsdkernel.Clock{Uptime: 5, Unix: 1000}, new(blocks.Strings), &got))
		want := core.Neighbor{
			Addr: netip.MustParseAddr("fe80::9"), HardwareAddr: "\x02\x00\x00\x00\x00\x07", LinkIndex: 0x102,
			LinkType: core.LinkTypeEthernet, LinkKind: "vlan", State: core.NeighborStale, Flags: core.NeighborProxy | core.NeighborRouter,
			Expires: core.Some(90 * time.Second), Probes: core.Some[uint32](3),
		}
		if got != want || m.PID != 77 || m.Seq != 78 || m.Errno != bsdkernel.EEXIST {
			t.Errorf("got %+v from %+v\nwant %+v", got, m, want)
		}
	})
}

func TestRouteInEachLayout(t *testing.T) {
	forEachLayout(t, func(t *testing.T, l Layout) {
		for mask, want := range map[string]string{"06ff0000fff0": "10.16.0.0/12", "00": "10.16.0.0/0", "08020000ff00ff00": "10.16.0.0/8non-contiguous netmask"} {
			raw := routeMessage(l, 0x803, 0x17, "10020000 0a100000 0000000000000000", linkLocalWithEmbeddedZone, mask, vlanAddress)
			var m RouteMessage
			var r core.Route
			must(t, l.RouteMessage(raw, &m))
			_, err := l.Route(&m, bsdkernel.Clock{}, new(blocks.Strings), &r)
			hop := core.NextHop{Gateway: netip.MustParseAddr("fe80::9"), LinkIndex: 0x102, LinkName: "vlan7", ID: 16, Weight: 2, MTU: 1400}
			if err != nil || r.Destination.String()+r.Omitted != want || r.NextHop != hop || r.Protocol != core.ProtocolStatic {
				t.Errorf("mask %s: got %+v, %v", mask, r, err)
			}
			if again := l.AppendRouteMessage(nil, &m); !bytes.Equal(again, raw) {
				t.Errorf("encoded as\n%x, not\n%x", again, raw)
			}
		}
	})
}

func TestInterfaceInEachLayout(t *testing.T) {
	forEachLayout(t, func(t *testing.T, l Layout) {
		for dataAt, extended := range map[int]bool{16: false, 24: true} {
			fields := []field{
				{4, 4, 0x10}, {8, 4, 0x8843}, {12, 2, 0x102}, {dataAt, 1, 0x87}, {dataAt + 4, 1, 2}, {dataAt + 8, 4, 1400},
				{dataAt + 12, 4, 9}, {dataAt + 128, 8, 4321},
			}
			if extended {
				fields = append(fields, field{16, 2, 176}, field{18, 2, 24})
			}
			var raw Interface
			must(t, l.Interface(build(l, TypeInterface, dataAt+152, l.PointerSize, fields, vlanAddress), extended, &raw))
			link := l.Link(&raw, new(blocks.Strings))
			got := fmt.Sprintln(link.Index, link.Name, link.Flags, link.State, link.Kind, link.MTU, link.Metric, link.HardwareAddr, l.Epoch(&raw))
			if want := "258 vlan7 up,broadcast,running,multicast,lower_up,simplex up vlan 1400 9 02:00:00:00:00:07 4321\n"; got != want {
				t.Errorf("got %swant %s", got, want)
			}
		}
	})
}

func TestAddressInEachLayout(t *testing.T) {
	forEachLayout(t, func(t *testing.T, l Layout) {
		const mask = "1c1c0000 00000000 ffffffffffffffff0000000000000000 00000000"
		fields := []field{{4, 4, 0x24}, {12, 2, 0x102}}
		for extended, m := range map[bool]Message{
			false: build(l, TypeNewAddress, 20, l.WordSize, fields, mask, linkLocalWithEmbeddedZone),
			true:  build(l, TypeNewAddress, 176, l.PointerSize, append(fields, field{16, 2, 176}, field{18, 2, 24}, field{29, 1, 7}), mask, linkLocalWithEmbeddedZone),
		} {
			var raw InterfaceAddress
			must(t, l.InterfaceAddress(m, extended, &raw))
			a, err := l.Address(&raw, core.LinkBroadcast)
			if err != nil || a.Prefix.String() != "fe80::9/64" || a.LinkIndex != 0x102 || a.Scope != core.ScopeLink || (a.VirtualHost == 7) != extended {
				t.Errorf("extended %t: got %+v, %v", extended, a, err)
			}
		}
	})
}

func TestNextHopsThatDifferInBeingStatic(t *testing.T) {
	r := core.Route{Protocol: core.ProtocolStatic}
	for _, protocol := range []core.Protocol{core.ProtocolStatic, core.ProtocolBoot, core.ProtocolStatic} {
		AddNextHop(&r, &core.Route{Protocol: protocol})
	}
	if static, _ := r.Settings.Lookup(setting.RouteStaticHops.Name); len(r.Multipath) != 4 || static.Number != 0b1011 {
		t.Errorf("got %+v", r)
	}
}

// decodeAll runs every decoder that a message's type allows, and counts the messages.
func decodeAll(l Layout, data []byte, extended bool) (count int, err error) {
	var text blocks.Strings
	for ; len(data) > 0 && err == nil; count++ {
		var m Message
		m, data, err = l.Next(data)
		if err != nil {
			break
		}
		l.Answers(m, 0, 0)
		switch m.Type() {
		case TypeInterface:
			var raw Interface
			err = l.Interface(m, extended, &raw)
			if err == nil {
				l.Link(&raw, &text)
				l.Epoch(&raw)
			}
		case TypeNewAddress, TypeDeleteAddress:
			var raw InterfaceAddress
			err = l.InterfaceAddress(m, extended, &raw)
			if err == nil {
				_, err = l.Address(&raw, core.LinkBroadcast)
			}
		case TypeAnnouncement:
			_, err = l.Announcement(m)
		case TypeAdd, TypeDelete, TypeChange, TypeGet:
			var raw RouteMessage
			err = l.RouteMessage(m, &raw)
			if err == nil && raw.Flags&FlagNeighbor != 0 {
				err = l.Neighbor(&raw, bsdkernel.Clock{}, &text, new(core.Neighbor))
			} else if err == nil {
				_, err = l.Route(&raw, bsdkernel.Clock{}, &text, new(core.Route))
			}
		}
	}
	return count, err
}

func recordedTables(t testing.TB) map[string][]byte {
	recording, err := bsdreplay.Load(bsdreplay.Dir("mixed"))
	if err != nil {
		t.Fatal(err)
	}
	return recording.Sysctls
}

func TestATableCutInsideAMessageIsAnError(t *testing.T) {
	l := layout(8, 8, false)
	for mib, table := range recordedTables(t) {
		whole := 0
		for cut := 1; cut <= len(table); cut++ {
			count, err := decodeAll(l, table[:cut], mib == "4.17.0.0.5.0")
			if err == nil {
				whole++
			}
			if err == nil && count != whole || err != nil && !errors.Is(err, ErrMalformed) || cut == len(table) && err != nil {
				t.Fatalf("%s cut at %d: %d messages, %v", mib, cut, count, err)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for mib, table := range recordedTables(f) {
		f.Add(table[:min(len(table), 900)], uint8(0), mib == "4.17.0.0.5.0")
	}
	for i, l := range layouts() {
		f.Add([]byte(routeMessage(l, 0x407, 3, linkLocalWithEmbeddedZone, vlanAddress)), uint8(i), false)
		f.Add([]byte(build(l, TypeAnnouncement, 24, 1, nil)), uint8(i), false)
	}
	f.Fuzz(func(t *testing.T, data []byte, which uint8, extended bool) {
		all := layouts()
		if _, err := decodeAll(all[int(which)%len(all)], data, extended); err != nil && !errors.Is(err, ErrMalformed) {
			t.Errorf("an error of another kind: %v", err)
		}
	})
}
