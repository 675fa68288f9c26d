package blocks

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestQueueEqualsASlice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var q Queue[int]
	var want []int
	for round := range 300 {
		for n := range r.IntN(400) {
			item := round*1000 + n
			q.Add(&item)
			want = append(want, item)
		}
		for range min(r.IntN(500), len(want)) {
			q.DropFirst()
			want = want[1:]
		}
		var got []int
		for item := range q.All() {
			got = append(got, *item)
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

func TestIndexEqualsAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var x Index[int]
	want := map[int]int{}
	for step := range 50000 {
		key := (r.IntN(1500) - 5) << (r.IntN(3) * 9)
		if got := x.Get(key); got == nil && want[key] != 0 || got != nil && *got != want[key] {
			t.Fatalf("step %d, key %d: got %v, want %d", step, key, got, want[key])
		}
		if r.IntN(3) == 0 {
			x.Delete(key)
			delete(want, key)
		} else {
			*x.Put(key) += step + 1
			want[key] += step + 1
		}
	}
	if got := len(slices.Collect(x.Values())); got != len(want) || x.Len() != len(want) {
		t.Errorf("got %d values and a length of %d, want %d", got, x.Len(), len(want))
	}
}

func TestIndexSpreadsKeysOfAnyStep(t *testing.T) {
	for _, step := range []int{1, 2, 1000, 1024, 1 << 15, 1 << 16} {
		var x Index[bool]
		for n := range 25000 {
			x.Put(n * step)
		}
		for _, link := range x.buckets {
			length := 0
			for ; link != 0; link = x.entry(link).next {
				length++
			}
			if length > 8 {
				t.Fatalf("step %d: got a chain of %d, want at most 8", step, length)
			}
		}
	}
}

func TestStringsOutliveTheirBytes(t *testing.T) {
	var s Strings
	var got []string
	var raw []byte
	for n := range 5000 {
		raw = strconv.AppendInt(raw[:0], int64(n), 10)
		got = append(got, s.Copy(raw))
	}
	for n, text := range got {
		if want := strconv.Itoa(n); text != want {
			t.Fatalf("got %q, want %q", text, want)
		}
	}
}
