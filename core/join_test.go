package core

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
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
				if address.LinkName = link.Name; address.LinkIndex == link.Index {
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

func TestJoinCatchesUpLittleByLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total, late = 3000, 1000
		read, yielded, longestBurst := 0, 0, 0
		addressesMayEnd := make(chan struct{})
		links := func(yield func(Link, error) bool) {
			for read < total {
				if read++; read == late {
					close(addressesMayEnd)
					synctest.Wait()
				}
				before := yielded
				if !yield(Link{Index: read}, nil) {
					return
				}
				longestBurst = max(longestBurst, yielded-before)
			}
			if yielded != total {
				t.Errorf("%d links still wait at the end", total-yielded)
			}
		}
		addresses := func(context.Context) iter.Seq2[Address, error] {
			<-addressesMayEnd
			return stream([]Address{}, nil)
		}
		for link, err := range Join(t.Context(), links, addresses) {
			if yielded++; err != nil || link.Index != yielded {
				t.Fatalf("row %d is link %d, %v", yielded, link.Index, err)
			}
		}
		if yielded != total || longestBurst > blockLen {
			t.Errorf("%d rows, %d of them at once", yielded, longestBurst)
		}
	})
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
