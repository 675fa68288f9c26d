package routestore

import (
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func randomTable(r *rand.Rand, size int) []core.Route {
	routes := make([]core.Route, size)
	for i := range routes {
		routes[i] = core.Route{
			Destination: netip.PrefixFrom(netip.AddrFrom4([4]byte{10, byte(r.IntN(size))}), 16+r.IntN(2)),
			Metric:      core.Some(uint32(r.IntN(2))), NextHop: core.NextHop{LinkIndex: 1 + r.IntN(3)},
		}
	}
	return routes
}

func TestADiffOfTheDifferingRoutesIsTheWholeDiff(t *testing.T) {
	alike := func(a, b *core.Route) bool { return core.Delta[core.Route]{Old: a, New: b}.Fields() == nil }
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		before := randomTable(r, 40)
		after := slices.Clone(before)
		i, j := r.IntN(len(after)), r.IntN(len(after))
		after[i], after[j] = after[j], after[i]
		after[r.IntN(len(after))].Metric.Value++
		after = append(after[r.IntN(2):], randomTable(r, 40)[:r.IntN(3)]...)

		old, now := Differing(Of(before), Of(after), alike)
		if len(old) > len(before)/2 {
			t.Fatalf("seed %d: got %d of %d routes, want only those near a change", seed, len(old), len(before))
		}
		want := core.Diff(&core.Snapshot{Routes: before}, &core.Snapshot{Routes: after})
		if got := core.Diff(&core.Snapshot{Routes: old}, &core.Snapshot{Routes: now}); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %d events, want the %d of the whole tables", seed, len(got), len(want))
		}
	}
}

func TestAnIndexFindsWhatASearchDoes(t *testing.T) {
	routes := randomTable(rand.New(rand.NewPCG(1, 2)), 50)
	index := Of(routes).Index()
	for _, wanted := range append(randomTable(rand.New(rand.NewPCG(3, 4)), 60), routes...) {
		var want []int32
		for at := range routes {
			if routes[at].Destination == wanted.Destination {
				want = append(want, int32(at))
			}
		}
		if got := index.To(wanted.Destination); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", wanted.Destination, got, want)
		}
	}
}
