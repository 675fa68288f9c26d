package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"net/netip"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"
)

func stream[T Link | Address](rows []T, end error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
		if end != nil {
			yield(*new(T), end)
		}
	}
}

func join(links iter.Seq2[Link, error], addresses iter.Seq2[Address, error]) iter.Seq2[JoinedLink, error] {
	return Join(context.Background(), links, func(context.Context) iter.Seq2[Address, error] { return addresses })
}

func joinAll(links iter.Seq2[Link, error], addresses iter.Seq2[Address, error]) (all []Interface, err error) {
	for joined, err := range join(links, addresses) {
		if err != nil {
			return all, err
		}
		all = append(all, joined.Interface())
		if streamed := slices.Collect(joined.Addresses()); !slices.Equal(streamed, joined.Interface().Addresses) {
			return all, fmt.Errorf("link %d streams other addresses: %v", joined.Index, streamed)
		}
	}
	return all, nil
}

func TestJoinEqualsTheQuadraticLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		index := rapid.Map(rapid.IntRange(0, 400), func(n int) int { return math.MaxInt32 - n })
		var links []Link
		for _, i := range rapid.SliceOfNDistinct(index, 0, 300, rapid.ID).Draw(t, "links") {
			links = append(links, Link{Index: i, Name: strconv.Itoa(i)})
		}
		var addresses []Address
		for n, i := range rapid.SliceOfN(index, rapid.IntRange(0, 1).Draw(t, "many")*300, 900).Draw(t, "addresses") {
			own := netip.AddrFrom4([4]byte{10, 0, byte(n >> 8), byte(n)})
			address := Address{LinkIndex: i, Prefix: netip.PrefixFrom(own, n%33), Label: "e0", Flags: 1 << (n % 64), Scope: Scope(n)}
			switch n % 4 {
			case 1:
				address.Broadcast = own.Next()
			case 2:
				address.Prefix = netip.PrefixFrom(netip.AddrFrom16(own.As16()), n%129)
			case 3:
				address.Metric = uint32(n)
			}
			addresses = append(addresses, address)
		}
		var want []Interface
		for _, link := range links {
			joined := Interface{link, []Address{}}
			for _, address := range addresses {
				address.LinkName = link.Name
				if address.LinkIndex == link.Index {
					joined.Addresses = append(joined.Addresses, address)
				}
			}
			want = append(want, joined)
		}
		if got, err := joinAll(stream(links, nil), stream(addresses, nil)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
		if got, err := CollectInterfaces(join(stream(links, nil), stream(addresses, nil))); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("collected %v, %v; want %v", got, err, want)
		}
	})
}

func TestCollectedInterfacesShareNoAddress(t *testing.T) {
	links := []Link{{Index: 1}, {Index: 2}, {Index: 1}}
	all, err := CollectInterfaces(join(stream(links, nil), stream([]Address{{LinkIndex: 1, Label: "a"}, {LinkIndex: 2, Label: "b"}}, nil)))
	if err != nil || len(all) != len(links) {
		t.Fatalf("got %v, %v", all, err)
	}
	all[0].Addresses = append(all[0].Addresses, Address{Label: "appended"})
	all[0].Addresses[0].Label = "changed"
	if second, repeated := all[1].Addresses[0].Label, all[2].Addresses[0].Label; second != "b" || repeated != "a" {
		t.Errorf("the other rows have %q and %q", second, repeated)
	}
}

// setLeaves calls visit once for each field inside v, with only that one changed.
func setLeaves(v reflect.Value, visit func()) {
	before := reflect.New(v.Type()).Elem()
	before.Set(v)
	defer v.Set(before)
	switch v.Interface().(type) {
	case netip.Addr:
		v.Set(reflect.ValueOf(netip.MustParseAddr("2001:db8::7")))
	case netip.Prefix:
		v.Set(reflect.ValueOf(netip.MustParsePrefix("::ffff:1.2.3.4/100")))
	default:
		switch {
		case v.Kind() == reflect.Struct:
			v.FieldByName("Valid").SetBool(true)
		case v.Kind() == reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
		case v.Kind() == reflect.String:
			v.SetString("text")
		default:
			v.SetUint(1 << (v.Type().Bits() - 1))
		}
	}
	visit()
}

func TestJoinKeepsEveryFieldOfAnAddress(t *testing.T) {
	want := Address{LinkIndex: 1, Prefix: netip.MustParsePrefix("192.0.2.1/24")}
	for field, value := range reflect.ValueOf(&want).Elem().Fields() {
		if field.Name == "LinkIndex" || field.Name == "LinkName" {
			continue
		}
		setLeaves(value, func() {
			got, err := joinAll(stream([]Link{{Index: 1}}, nil), stream([]Address{want}, nil))
			if err != nil {
				t.Fatal(err)
			}
			if got[0].Addresses[0] != want {
				t.Errorf("%s: got %+v, want %+v", field.Name, got[0].Addresses[0], want)
			}
		})
	}
}

func TestJoinReadsLinksWhileAddressesComeButNotFarAheadOfItsConsumer(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	synctest.Test(t, func(t *testing.T) {
		const total, early = 20000, 3000
		var read atomic.Int32
		addressesEnded, linksLeft := make(chan struct{}), false
		links := func(yield func(Link, error) bool) {
			defer func() { linksLeft = true }()
			for index := 1; index <= total && yield(Link{Index: index}, nil); index++ {
				if read.Add(1) == early {
					<-addressesEnded
				}
			}
		}
		addresses := func(yield func(Address, error) bool) {
			stream(make([]Address, fewAddresses), nil)(yield)
			synctest.Wait()
			if got := read.Load(); got != early {
				t.Errorf("got %d links while the addresses were read, want %d", got, early)
			}
		}
		for range join(links, addresses) {
			close(addressesEnded)
			synctest.Wait()
			if got, most := read.Load(), int32(early+linksPerBlock); got > most {
				t.Errorf("got %d links ahead of a consumer that waits, want at most %d", got, most)
			}
			break
		}
		if !linksLeft {
			t.Error("the stream of links outlived the join")
		}
	})
}

func TestAJoinedLinkEncodesItsAddresses(t *testing.T) {
	addresses := []Address{{LinkIndex: 1, Prefix: netip.MustParsePrefix("192.0.2.1/24")}}
	encoded := ""
	for link := range join(stream([]Link{{Index: 1}}, nil), stream(addresses, nil)) {
		text, err := json.Marshal(link)
		if err != nil {
			t.Fatal(err)
		}
		encoded += string(text)
	}
	if want := `"prefix":"192.0.2.1/24"`; !strings.Contains(encoded, want) {
		t.Errorf("got %s, want it to have %s", encoded, want)
	}
}

func TestJoinErrors(t *testing.T) {
	links, addresses := []Link{{Index: 1}, {Index: 2}}, []Address{{LinkIndex: 1}}
	for _, c := range []struct {
		linksEnd, addressesEnd, want error
		rows                         int
	}{
		{ErrInterrupted, nil, ErrInterrupted, 2},
		{nil, ErrInterrupted, ErrInterrupted, 2},
		{fs.ErrPermission, ErrInterrupted, fs.ErrPermission, 2},
		{ErrInterrupted, fs.ErrPermission, fs.ErrPermission, 0}, // no link may seem to lack its addresses
	} {
		if got, err := joinAll(stream(links, c.linksEnd), stream(addresses, c.addressesEnd)); len(got) != c.rows || !errors.Is(err, c.want) {
			t.Errorf("%+v: %d rows, %v", c, len(got), err)
		}
	}
}
