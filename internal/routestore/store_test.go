package routestore

import (
	"net/netip"
	"reflect"
	"testing"

	"github.com/ifkit/ifkit/core"
)

// varied calls use once for each field within v, while that field alone is set.
func varied(t *testing.T, v reflect.Value, use func()) {
	set := func(value any) {
		v.Set(reflect.ValueOf(value).Convert(v.Type()))
		use()
	}
	defer v.SetZero()
	switch v.Interface().(type) {
	case netip.Addr:
		set(netip.MustParseAddr("192.0.2.1"))
	case netip.Prefix:
		for _, prefix := range []string{"0.0.0.0/0", "::/0", "10.1.2.3/8", "::ffff:10.0.0.0/104", "2001:db8::1/128"} {
			set(netip.MustParsePrefix(prefix))
		}
	case core.Encapsulation:
		set(core.NewEncapsulation("mpls", nil))
	default:
		switch {
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				varied(t, v.Field(i), use)
			}
		case v.Kind() == reflect.Slice:
			set(reflect.MakeSlice(v.Type(), 1, 1).Interface())
		case v.Kind() == reflect.Bool:
			set(true)
		case v.Kind() == reflect.String:
			set("x")
		case v.CanInt() || v.CanUint():
			set(1)
		default:
			t.Fatalf("the test cannot set a field of type %v", v.Type())
		}
	}
}

func TestEveryFieldComesBack(t *testing.T) {
	var want, got core.Route
	varied(t, reflect.ValueOf(&want).Elem(), func() {
		var s Store
		s.Append(new(core.Route))
		s.Append(&want)
		s.Get(1, &got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	})
}

func numbered(n, gateway int) *core.Route {
	return &core.Route{
		Destination: netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(n >> 8), byte(n), 0}), 24),
		Table:       uint32(gateway),
		NextHop:     core.NextHop{Gateway: netip.AddrFrom4([4]byte{172, 16, byte(gateway >> 8), byte(gateway)})},
	}
}

func TestRoutesShareWhatIsInUseAndNoMore(t *testing.T) {
	const routes, gateways, rounds = 3000, 3, 10
	var s Store
	for n := range routes {
		s.Append(numbered(n, n%gateways))
	}
	for round := range rounds {
		for n := range routes {
			s.Set(n, numbered(n, round*gateways+n%gateways))
		}
	}
	if got := max(s.ways.slots.Len(), s.rests.slots.Len()); got > 2*gateways {
		t.Errorf("got %d shared values, want at most %d", got, 2*gateways)
	}
	n := 0
	for got := range s.All() {
		if want := numbered(n, (rounds-1)*gateways+n%gateways); !reflect.DeepEqual(got, want) {
			t.Fatalf("route %d: got %+v, want %+v", n, got, want)
		}
		n++
	}
	if n != routes {
		t.Errorf("got %d routes, want %d", n, routes)
	}
}
