package wire

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

func inBothOrders(t *testing.T, test func(*testing.T, *Decoder, fakelinux.Builder)) {
	t.Run("little", func(t *testing.T) {
		test(t, &Decoder{Order: LittleEndian}, fakelinux.Builder{Order: binary.LittleEndian})
	})
	t.Run("big", func(t *testing.T) { test(t, &Decoder{Order: BigEndian}, fakelinux.Builder{Order: binary.BigEndian}) })
}

func decodesTo[T core.Link | core.Address | core.Neighbor | core.Route](t *testing.T, decode func([]byte, *T) (bool, error), body []byte, want T) {
	t.Helper()
	var got T
	if ok, err := decode(body, &got); !ok || err != nil {
		t.Fatalf("ok %v, error %v", ok, err)
	}
	clear(body) // the row must not point into it
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestLink(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		body := slices.Concat(b.Link(258, false, b.Attr(43, b.Attr(2, []byte{2}), b.Attr(4, b.U32(9)))), b.Text(20, "up\xfflink"), b.Attr(10, b.U32(70000)), b.Attr(37, b.U32(3)),
			b.Attr(52|0x8000, b.Text(53, "one"), b.Text(53, "two")), b.Attr(4, b.U32(9000)))
		decodesTo(t, d.Link, body, core.Link{
			Index: 258, Name: "v258", Type: core.LinkTypeEthernet, State: core.LinkStateUp, MTU: 1500, Kind: "veth",
			Flags:        core.LinkUp | core.LinkBroadcast | core.LinkRunning | core.LinkMulticast | core.LinkLowerUp,
			HardwareAddr: "\x02\x00\x00\x00\x01\x02", BroadcastAddr: "\xff\xff\xff\xff\xff\xff", Alias: "up\xfflink",
			AltNames: []string{"one", "two"}, Parent: core.Some(257), ParentNamespaceID: core.Some[int32](3), Master: 70000,
			Qdisc: "noqueue", Group: core.Some[uint32](0), QueueLength: core.Some[uint32](1000), XDPMode: "generic", XDPProgram: 9,
			XDPPrograms: []core.XDPProgram{{Mode: "generic", ID: 9}},
		})

		var link core.Link
		d.With = core.WithStats
		if _, err := d.Link(b.Link(1, true), &link); err != nil {
			t.Fatal(err)
		}
		s := link.Stats
		if got, want := [...]uint64{s.RxPackets, s.Collisions, s.RxOtherHostDropped, uint64(s.CarrierChanges.Value)}, [...]uint64{1, 10, 25, 2}; got != want {
			t.Errorf("got counters %v, want %v", got, want)
		}
	})
}

func TestAddress(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		decodesTo(t, d.Address, b.Address(258, false),
			core.Address{LinkIndex: 258, Prefix: netip.MustParsePrefix("10.1.2.1/24"), Label: "v258", Flags: core.AddressPermanent})
		body := slices.Concat(b.Address(1, true)[:28], b.Attr(2, netip.IPv6Loopback().AsSlice()), b.Attr(9, b.U32(5)), b.Attr(11, []byte{3}),
			b.Attr(8, b.U32(0x200)), b.Attr(6, b.U32(10, 1<<32-2, 0, 0)))
		decodesTo(t, d.Address, body, core.Address{
			LinkIndex: 1, Prefix: netip.MustParsePrefix("::1/64"), Peer: netip.MustParseAddr("2001:db8:0:1::1"), Metric: 5, Origin: core.AddressOriginLinkLocal,
			Flags: core.AddressNoPrefixRoute, PreferredFor: core.Some(10 * time.Second), ValidFor: core.Some((1<<32 - 2) * time.Second),
		})
	})
}

func TestNeighbor(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		decodesTo(t, d.Neighbor, append(b.Neighbor(258), b.Attr(15, b.U32(1|4))...), core.Neighbor{
			Addr: netip.MustParseAddr("10.1.2.2"), HardwareAddr: "\x02\x01\x00\x00\x01\x02", LinkIndex: 258,
			State: core.NeighborStale, Flags: core.NeighborManaged | core.NeighborExternallyValid, Probes: core.Some[uint32](3), References: 4,
			Confirmed: core.Some(time.Second), Used: core.Some(2 * time.Second), Updated: core.Some(3 * time.Second),
		})
	})
}

func multipathRoute(b fakelinux.Builder) []byte {
	via := b.Attr(18, b.U16(10), netip.IPv6Loopback().AsSlice())
	hops := slices.Concat(b.U16(uint16(8+len(via))), []byte{4, 2}, b.U32(7), via, b.U16(8), []byte{0, 0}, b.U32(8))
	return slices.Concat(b.Route(258, 1), b.Attr(9, hops), b.Attr(15, b.U32(70000)), b.Attr(21, b.U16(1)),
		b.Attr(8, b.Attr(1, b.U32(1<<2)), b.Attr(2, b.U32(1400)), b.Attr(8, b.U32(1200)), b.Text(16, "reno")))
}

func TestRoute(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		decodesTo(t, d.Route, multipathRoute(b), core.Route{
			Destination: netip.MustParsePrefix("100.1.2.0/24"), Table: 70000, Type: core.RouteUnicast, Protocol: 186,
			NextHop: core.NextHop{Gateway: netip.MustParseAddr("10.0.1.2"), LinkIndex: 1, MTU: 1400}, Metric: core.Some[uint32](20),
			Multipath: []core.NextHop{{Gateway: netip.IPv6Loopback(), LinkIndex: 7, Weight: 3, Flags: core.RouteOnLink}, {LinkIndex: 8, Weight: 1}},
			Settings:  core.Settings{{Name: "lock", Text: "mtu"}, {Name: "advmss", Number: 1200}, {Name: "congctl", Text: "reno"}},
			Omitted:   "MPLS encapsulation",
		})
	})
}

func TestStatusHasTheKernelsReason(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		request, code, reason := b.Message(18, 0, make([]byte, 16)), b.U32(1<<32-22), b.Text(1, "why")
		for _, m := range []Message{
			{Type: TypeError, Flags: flagAckAttrs, Body: slices.Concat(code, request, reason)},
			{Type: TypeError, Flags: flagAckAttrs | flagCapped, Body: slices.Concat(code, request[:HeaderLen], reason)},
			{Type: TypeDone, Flags: flagAckAttrs, Body: slices.Concat(code, reason)},
		} {
			if errno, why, err := d.Order.Status(m); errno != 22 || why != "why" || err != nil {
				t.Errorf("%+v: got %d, %q, %v", m, errno, why, err)
			}
		}
	})
}

func TestMalformedIsAnError(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		errorOf := func(_ bool, err error) error { return err }
		link := b.Link(1, false)
		for name, err := range map[string]error{
			"short header":       errorOf(d.Link(link[:15], new(core.Link))),
			"no name":            errorOf(d.Link(link[:16], new(core.Link))),
			"cut attribute":      errorOf(d.Link(link[:len(link)-1], new(core.Link))),
			"short number":       errorOf(d.Link(b.Link(1, false, b.Attr(4, []byte{1})), new(core.Link))),
			"attribute of 0":     errorOf(d.Link(slices.Concat(link, make([]byte, 4)), new(core.Link))),
			"bad nested":         errorOf(d.Link(b.Link(1, false, b.Attr(18, b.U16(99), b.U16(1))), new(core.Link))),
			"no address":         errorOf(d.Address(b.Address(1, false)[:8], new(core.Address))),
			"oversized address":  errorOf(d.Neighbor(append(b.Neighbor(1)[:12], b.Attr(1, make([]byte, 16))...), new(core.Neighbor))),
			"hop of no length":   errorOf(d.Route(append(b.Route(1, 1), b.Attr(9, make([]byte, 8))...), new(core.Route))),
			"prefix is too long": errorOf(d.Route(slices.Concat([]byte{2, 33}, b.Route(1, 1)[2:]), new(core.Route))),
		} {
			if !errors.Is(err, ErrMalformed) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	})
}

func TestDecodingAllocatesOnlyWhatARowOwns(t *testing.T) {
	b, d := fakelinux.Builder{Order: binary.LittleEndian}, new(Decoder)
	linkBody, addressBody, routeBody := b.Link(1, false), b.Address(1, true), b.Route(1, 1)
	link, address, route := new(core.Link), new(core.Address), new(core.Route)
	allocations := testing.AllocsPerRun(10, func() {
		_, _ = d.Link(linkBody, link)
		_, _ = d.Address(addressBody, address)
		_, _ = d.Route(routeBody, route)
	})
	if allocations > 2 {
		t.Errorf("%v allocations; want the link's name and hardware address", allocations)
	}
}

func FuzzDecode(f *testing.F) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		b := fakelinux.Builder{Order: order}
		bodies := [][]byte{b.Link(1, true), b.Address(1, false), b.Address(1, true), b.Neighbor(1), multipathRoute(b), b.U32(1<<32 - 1)}
		for _, kind := range []string{"bridge", "bond", "vlan", "vxlan", "macvlan", "tun", "vrf"} {
			settings := slices.Concat(b.Attr(1, b.U32(1)), b.Attr(2, b.U32(1, 1)), b.Attr(3, b.Attr(1, b.U32(1, 2))))
			bodies = append(bodies, append(b.Link(1, false)[:24], b.Attr(18, b.Text(1, kind), b.Attr(2, settings), b.Text(4, kind), b.Attr(5, settings))...))
		}
		bodies = append(bodies, b.Link(1, true, b.Functions(2)))
		for _, body := range bodies {
			f.Add(b.Message(TypeError, flagAckAttrs, body), order == binary.BigEndian)
		}
	}
	f.Fuzz(func(t *testing.T, datagram []byte, bigEndian bool) {
		d := Decoder{Order: Order(bigEndian), With: ^core.LinkParts(0)}
		m, rest, err := d.Order.Cut(datagram)
		if err != nil {
			m.Body = datagram
		} else if len(rest) >= len(datagram) {
			t.Fatal("Cut made no progress")
		}
		_, _, _ = d.Order.Status(m)
		check := func(complete func() bool) func(bool, error) {
			return func(ok bool, err error) {
				if err != nil && !errors.Is(err, ErrMalformed) || ok && err == nil && !complete() {
					t.Fatalf("an incomplete row, or the wrong error: %v", err)
				}
			}
		}
		var (
			link     core.Link
			ref      core.LinkRef
			address  core.Address
			neighbor core.Neighbor
			route    core.Route
			table    core.NeighborTable
			id       core.Optional[int32]
		)
		check(func() bool { return link.Index > 0 && link.Name != "" })(d.Link(m.Body, &link))
		check(func() bool { return ref.Index > 0 && ref.Name != "" })(d.LinkRef(m.Body, &ref))
		check(func() bool { return address.Prefix.IsValid() })(d.Address(m.Body, &address))
		check(func() bool { return neighbor.Addr.IsValid() })(d.Neighbor(m.Body, &neighbor))
		check(func() bool { return route.Destination.IsValid() })(d.Route(m.Body, &route))
		check(func() bool { return table.Family != core.AnyFamily })(d.NeighborTable(m.Body, &table))
		check(func() bool { return id.Value >= 0 })(d.NamespaceID(m.Body, &id))
	})
}
