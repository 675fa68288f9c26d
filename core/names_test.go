package core

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// countingHost has links 1 to size, named e1 and so on.
type countingHost struct {
	size, singles, dumps int
	dumpErr              error
}

func (h *countingHost) ref(index int) (LinkRef, error) {
	h.singles++
	if index < 1 || index > h.size {
		return LinkRef{}, fs.ErrNotExist
	}
	return LinkRef{Index: index, Name: "e" + strconv.Itoa(index)}, nil
}

func (h *countingHost) names() *Names {
	return NewNames(NameSource{
		SingleLookups: 3,
		ByIndex:       func(_ context.Context, index int) (LinkRef, error) { return h.ref(index) },
		ByName: func(_ context.Context, name string) (LinkRef, error) {
			index, _ := strconv.Atoi(name[1:]) // any first letter: the others are alternative names
			return h.ref(index)
		},
		All: func(context.Context) iter.Seq2[LinkRef, error] {
			h.dumps++
			return func(yield func(LinkRef, error) bool) {
				if h.dumpErr != nil {
					yield(LinkRef{}, h.dumpErr)
					return
				}
				for i := 1; i <= h.size && yield(LinkRef{Index: i, Name: "e" + strconv.Itoa(i)}, nil); i++ {
				}
			}
		},
	})
}

func TestNamesFetchesAFewOneByOneAndManyWithOneDump(t *testing.T) {
	host := &countingHost{size: 1000}
	names := host.names()
	for index := 1; index <= host.size; index++ {
		if ref, err := names.ByIndex(t.Context(), index); err != nil || ref.Name != "e"+strconv.Itoa(index) {
			t.Fatalf("index %d: %+v, %v", index, ref, err)
		}
		if index == 3 && host.dumps != 0 {
			t.Error("dumped for three names")
		}
	}
	if host.singles != 3 || host.dumps != 1 {
		t.Errorf("%d single requests and %d dumps", host.singles, host.dumps)
	}
}

func TestNamesRemembersAMissAndAnAlternativeName(t *testing.T) {
	host := &countingHost{size: 5}
	names := host.names()
	for range 10 {
		_, byIndex := names.ByIndex(t.Context(), 99)
		_, byName := names.ByName(t.Context(), "e99")
		ref, err := names.ByName(t.Context(), "x2")
		if !errors.Is(byIndex, fs.ErrNotExist) || !errors.Is(byName, fs.ErrNotExist) || err != nil || ref.Name != "e2" {
			t.Fatal(byIndex, byName, ref, err)
		}
	}
	if host.singles != 3 || host.dumps != 0 {
		t.Errorf("%d single requests and %d dumps", host.singles, host.dumps)
	}
	names.Put(LinkRef{Index: 99, Name: "e99"})
	if ref, err := names.ByName(t.Context(), "e99"); ref.Index != 99 {
		t.Errorf("a link that appeared is still missing: %v", err)
	}
}

func TestNamesAfterABadDump(t *testing.T) {
	for dumpErr, want := range map[error]error{ErrInterrupted: nil, fs.ErrPermission: fs.ErrPermission} {
		names := (&countingHost{size: 9, dumpErr: dumpErr}).names()
		var err error
		for index := 1; index <= 9; index++ {
			_, err = names.ByIndex(t.Context(), index)
		}
		if !errors.Is(err, want) {
			t.Errorf("after %v: got %v, want %v", dumpErr, err, want)
		}
	}
}

func TestACachedLookupAllocatesNothing(t *testing.T) {
	names, ctx := (&countingHost{size: 5}).names(), t.Context()
	if n := testing.AllocsPerRun(100, func() {
		_, _ = names.ByIndex(ctx, 2)
		_, _ = names.ByName(ctx, "e3")
		_, _ = names.ByIndex(ctx, 99)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestNamesFromManyGoroutines(t *testing.T) {
	host := &countingHost{size: 200}
	names := host.names()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for index := 1; index <= 200; index++ {
				if ref, err := names.ByName(t.Context(), "e"+strconv.Itoa(index)); ref.Index != index {
					t.Error(index, err)
				}
			}
		})
	}
	group.Wait()
	if host.dumps != 1 {
		t.Errorf("%d dumps", host.dumps)
	}
}

func TestNamesFollowsRenamesAndReusedIndexes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var names Names
		truth := map[int]string{}
		indexOf := func(name string) int {
			for index, other := range truth {
				if other == name {
					return index
				}
			}
			return 0
		}
		for range 40 {
			index, name := rapid.IntRange(1, 5).Draw(t, "index"), fmt.Sprint("e", rapid.IntRange(1, 5).Draw(t, "name"))
			switch step := rapid.IntRange(0, 2).Draw(t, "step"); {
			case step == 0 && indexOf(name) == 0:
				truth[index] = name
				names.Put(LinkRef{Index: index, Name: name})
			case step == 1:
				delete(truth, index)
				names.Delete(index)
			default:
				byIndex, _ := names.ByIndex(context.Background(), index)
				byName, _ := names.ByName(context.Background(), name)
				if byIndex.Name != truth[index] || byName.Index != indexOf(name) {
					t.Fatalf("%d is %q and %q is %d; the links are %v", index, byIndex.Name, name, byName.Index, truth)
				}
			}
		}
	})
}

func TestPutLinkKeepsAlternativeNamesCurrent(t *testing.T) {
	var names Names
	check := func(name string, want int) {
		t.Helper()
		if got, _ := names.ByName(t.Context(), name); got.Index != want {
			t.Errorf("%s: got link %d, want %d", name, got.Index, want)
		}
	}
	names.PutLink(&Link{Index: 2, Name: "e0", AltNames: []string{"uplink", "wan"}})
	check("uplink", 2)
	names.PutLink(&Link{Index: 3, Name: "e1", AltNames: []string{"wan"}})
	names.PutLink(&Link{Index: 2, Name: "e0"})
	check("uplink", 0)
	check("wan", 3)
	names.Delete(3)
	names.PutLink(&Link{Index: 3, Name: "e2"})
	check("wan", 0)
}
