package wire

import (
	"errors"
	"io/fs"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/testkit/fakelinux"
)

// readsBack holds an encoder to its decoder, which the recordings hold to the kernel.
func readsBack[T core.Row](t *testing.T, encode func(*netlink.Builder, *T) error, decode func(*Decoder, []byte, *T) (bool, error), want T) []byte {
	t.Helper()
	var body netlink.Builder
	if err := encode(&body, &want); err != nil {
		t.Fatal(err)
	}
	var got T
	if _, err := decode(&Decoder{Order: NativeOrder()}, body, &got); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	return body
}

func routeThrough(encapsulation core.Encapsulation) core.Route {
	return core.Route{
		Destination: netip.MustParsePrefix("10.1.0.0/16"), Table: 7, Type: core.RouteUnicast, Protocol: core.ProtocolStatic,
		NextHop: core.NextHop{LinkIndex: 2, Encapsulation: encapsulation},
	}
}

func sampleEncapsulations() []core.Encapsulation {
	return []core.Encapsulation{
		core.NewEncapsulation("mpls", core.Settings{{Name: "label"}, {Name: "label", Number: 1<<20 - 1}, {Name: "ttl", Number: 5}}),
		core.NewEncapsulation("ip", nil),
		core.NewEncapsulation("ip6", core.Settings{
			{Name: "id", Number: 1 << 40}, {Name: "source", Text: "::1"}, {Name: "destination", Text: "::2"}, {Name: "ttl", Number: 3},
			{Name: "tos", Number: 4}, {Name: "key", Number: 1}, {Name: "checksum", Number: 1}, {Name: "sequence", Number: 1},
		}),
		core.NewEncapsulation("seg6", core.Settings{
			{Name: "mode", Text: "encap.red"}, {Name: "segment", Text: "::5"}, {Name: "segment", Text: "::6"},
			{Name: "hmac_key_id", Number: 9}, {Name: "source", Text: "::7"},
		}),
	}
}

func sampleRule() core.Rule {
	return core.Rule{
		Family: core.IPv6, Priority: core.Some[uint32](5), Invert: true, Source: netip.MustParsePrefix("2001:db8::/32"), InLink: "a", OutLink: "b",
		Mark: core.Some[uint32](0), UIDs: core.Some(core.Range{First: 1, Last: 2}), SourcePorts: core.Some(core.Range{First: 3, Last: 3}),
		IPProtocol: 6, Action: core.RuleActionGoto, Goto: 9, SuppressPrefixLength: core.Some[uint32](0), Protocol: 4,
		Settings: core.Settings{
			{Name: "realms", Number: 3<<16 | 4}, {Name: "tunnel_id", Number: 1 << 40}, {Name: "dscp", Number: 8}, {Name: "flow_label", Number: 0x10},
			{Name: "flow_label_mask", Number: 0xf0}, {Name: "source_port_mask", Number: 0xff00}, {Name: "dscp_mask", Number: 0x38},
		},
	}
}

func sampleGroup() core.NextHopObject {
	return core.NextHopObject{ID: 3, Group: []core.NextHopMember{{ID: 1, Weight: 1}, {ID: 2, Weight: 256}}, Settings: core.Settings{
		{Name: "type", Text: "resilient"}, {Name: "buckets", Number: 8}, {Name: "idle_timer_ms", Number: 1500},
	}}
}

func routingBodies(t *testing.T) (bodies [][]byte) {
	for _, encapsulation := range sampleEncapsulations() {
		route := routeThrough(encapsulation)
		bodies = append(bodies, readsBack(t, AddNewRoute, (*Decoder).Route, route))
		route.NextHop, route.Multipath = core.NextHop{}, []core.NextHop{{LinkIndex: 2, Weight: 256, Encapsulation: encapsulation}, {Gateway: netip.IPv6Loopback(), Weight: 1}}
		object := core.NextHopObject{ID: 1, Family: core.IPv4, LinkIndex: 2, Encapsulation: encapsulation}
		bodies = append(bodies, readsBack(t, AddNewRoute, (*Decoder).Route, route), readsBack(t, AddNextHopObject, (*Decoder).NextHopObject, object))
	}
	entry := core.ForwardingEntry{
		HardwareAddr: "\x02\x00\x00\x00\x00\x01", LinkIndex: 4, State: core.ForwardingStateStatic, Flags: core.ForwardingFlagsRouter,
		Remote: netip.IPv6Loopback(), RemotePort: 99, RemoteVNI: core.Some[uint32](0), Underlay: 2, VNI: core.Some[uint32](7),
	}
	return append(bodies, readsBack(t, AddRule, (*Decoder).Rule, sampleRule()), readsBack(t, AddNextHopObject, (*Decoder).NextHopObject, sampleGroup()),
		readsBack(t, AddForwardingEntry, (*Decoder).ForwardingEntry, entry))
}

// Every decoder gets every body, cut at each length and with each byte spoiled.
func TestRoutingRowsReadBackAndSurviveDamage(t *testing.T) {
	d := &Decoder{Order: NativeOrder()}
	failure := func(_ bool, err error) error { return err }
	for _, body := range routingBodies(t) {
		for at := range body {
			spoiled := slices.Clone(body)
			spoiled[at] ^= 0x87
			for _, b := range [...][]byte{body[:at:at], spoiled} {
				err := errors.Join(failure(d.AnyRoute(b, new(core.Route))), failure(d.Rule(b, new(core.Rule))), failure(d.Stack(b, new(core.Stack))),
					failure(d.NextHopObject(b, new(core.NextHopObject))), failure(d.ForwardingEntry(b, new(core.ForwardingEntry))))
				if err != nil && !errors.Is(err, ErrMalformed) {
					t.Fatalf("% x: got %v, want ErrMalformed", b, err)
				}
			}
		}
	}
}

func TestWhatARouteCannotHoldIsNamed(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		tunnel := func(kind uint16, attrs ...[]byte) []byte {
			return slices.Concat(b.Attr(22, attrs...), b.Attr(21, b.U16(kind)))
		}
		taggedHeader := append([]byte{0, 2, 4, 0, 0, 0, 0, 1}, make([]byte, 16)...)
		for want, attrs := range map[string][]byte{
			"unknown route attribute 99": b.Attr(99, b.U32(1)),
			"unknown route metric 40":    b.Attr(8, b.Attr(40, b.U32(1))),
			"BPF encapsulation":          slices.Concat(b.Attr(99), tunnel(6), b.Attr(98)),
			"unknown encapsulation":      tunnel(77),
			"IP encapsulation":           tunnel(2, b.Attr(6, []byte{1, 0})),
			"seg6 encapsulation":         tunnel(5, b.Attr(1, b.U32(1), taggedHeader)),
			"":                           b.Attr(24),
		} {
			var r core.Route
			if _, err := d.Route(append(b.Route(1, 1), attrs...), &r); err != nil {
				t.Fatal(err)
			}
			if r.Omitted != want {
				t.Errorf("got %q, want %q", r.Omitted, want)
			}
		}
	})
}

func TestAWeightHasAHighByteOnlyIfTheKernelSaysSo(t *testing.T) {
	inBothOrders(t, func(t *testing.T, d *Decoder, b fakelinux.Builder) {
		for flags, want := range map[uint32]uint32{0: 2, 1 << 31: 770} {
			var o core.NextHopObject
			body := slices.Concat(make([]byte, 8), b.Attr(1, b.U32(3)), b.Attr(2, b.U32(1), []byte{1, 3, 0, 0}), b.Attr(14, b.U32(flags)))
			if _, err := d.NextHopObject(body, &o); err != nil {
				t.Fatal(err)
			}
			if got := o.Group[0].Weight; got != want {
				t.Errorf("flags %#x: got weight %d, want %d", flags, got, want)
			}
		}
	})
}

func TestNoFieldOfARouteIsIgnored(t *testing.T) {
	through := func(kind string, settings ...core.Setting) func(*core.Route) {
		return func(r *core.Route) { r.Encapsulation = core.NewEncapsulation(kind, settings) }
	}
	for want, edit := range map[string]func(*core.Route){
		"takes a Number": func(r *core.Route) { r.Settings = core.Settings{{Name: "advmss", Text: "1300"}} },
		"takes a Text":   func(r *core.Route) { r.Settings = core.Settings{{Name: "congctl", Number: 1}} },
		"32 bits":        func(r *core.Route) { r.Settings = core.Settings{{Name: "window", Number: 1 << 32}} },
		"twice":          func(r *core.Route) { r.Settings = core.Settings{{Name: "window"}, {Name: "window"}} },
		"expire":         func(r *core.Route) { r.Expires = core.Some(time.Second) },
		"Preference":     func(r *core.Route) { r.Preference = core.Some(core.PreferenceHigh) },
		"Source":         func(r *core.Route) { r.Source = r.Destination },
		"Realms":         func(r *core.Route) { r.Destination, r.Realms = netip.MustParsePrefix("::/0"), 1 },
		"Weight":         func(r *core.Route) { r.Multipath = []core.NextHop{{Weight: 257}} },
		"MTU":            func(r *core.Route) { r.Multipath = []core.NextHop{{MTU: 1400}} },
		"its index":      func(r *core.Route) { r.LinkIndex, r.LinkName = 0, "eth0" },
		"20 bits":        through("mpls", core.Setting{Name: "label", Number: 1 << 20}),
		"ipv4 address":   through("ip", core.Setting{Name: "destination", Text: "::1"}),
		"mode":           through("seg6", core.Setting{Name: "segment", Text: "::1"}),
	} {
		route := routeThrough(core.Encapsulation{})
		edit(&route)
		err := AddNewRoute(new(netlink.Builder), &route)
		if !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%s: got %v, want fs.ErrInvalid", want, err)
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, want it to say %q", err, want)
		}
	}
}
