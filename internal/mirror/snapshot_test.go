package mirror

import (
	"errors"
	"io/fs"
	"reflect"
	"testing"

	"github.com/ifkit/ifkit/backend_linux/behavior"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/snapshot"
	"github.com/ifkit/ifkit/internal/testkit/tally"
)

// Nothing changes after a snapshot's last page, so it must be the truth.
func TestSnapshotIsTheKernelsState(t *testing.T) {
	const seeds = 200
	consistent := 0
	for seed := range uint64(seeds) {
		k := newFakeKernel(seed)
		k.change(100)
		k.betweenPages = 1 + int(seed%6)
		s, err := Snapshot(t.Context(), k, core.SnapshotOptions{Objects: fakeObjects})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if orphan := tally.Orphan(s); orphan != "" {
			t.Fatalf("seed %d: no link for %s", seed, orphan)
		}
		if !s.Consistent {
			continue
		}
		consistent++
		if difference := tally.Difference(tally.Of(k.truth()), tally.Of(s)); difference != "" {
			t.Fatalf("seed %d:\n%s", seed, difference)
		}
		if displaced := core.Diff(k.truth(), s); len(displaced) > 0 {
			t.Fatalf("seed %d: got %+v %+v in another place than the kernel's", seed, displaced[0].Route.Old, displaced[0].Rule.Old)
		}
	}
	t.Logf("%d of %d are consistent", consistent, seeds)
	if consistent < seeds/2 {
		t.Errorf("got %d consistent snapshots, want at least %d", consistent, seeds/2)
	}
}

func TestSnapshotFindsARowThatTwoDumpsSkipped(t *testing.T) {
	k := newFakeKernel(1)
	// The first dump breaks after 24 rows and the second after 12. With these many rows
	// gone from the front, each resumes just past the row that was the 25th.
	removalsAt := map[int]int{24: 12, 12: 1}
	k.afterPage = func(of core.Objects, position int) {
		if of != core.RouteObjects {
			return
		}
		for range removalsAt[position] {
			k.announce(backend.Notice{Action: backend.Delete, Route: new(k.tables.Routes[0])})
			k.tables.Routes = k.tables.Routes[1:]
		}
		delete(removalsAt, position)
	}
	s, err := Snapshot(t.Context(), k, core.SnapshotOptions{Objects: fakeObjects})
	if err != nil || !s.Consistent || len(removalsAt) > 0 {
		t.Fatalf("got %v with removals %v left, want a consistent snapshot after all of them", err, removalsAt)
	}
	if difference := tally.Difference(tally.Of(k.truth()), tally.Of(s)); difference != "" {
		t.Error(difference)
	}
}

func TestQuietSnapshotKeepsTheOrderAndDumpsOnce(t *testing.T) {
	k := newFakeKernel(1)
	k.change(200)
	// Routes can differ in what the model does not hold.
	k.tables.Routes = append(k.tables.Routes, k.tables.Routes[len(k.tables.Routes)-1])
	s, err := Snapshot(t.Context(), k, core.SnapshotOptions{Objects: fakeObjects})
	if err != nil {
		t.Fatal(err)
	}
	want := k.truth()
	want.System, want.Taken, want.Consistent, want.MainTable = core.Linux, s.Taken, true, 254
	want.Contents.Revision = setting.Revision
	if !reflect.DeepEqual(s, want) {
		t.Errorf("got %+v\nwant %+v", s, want)
	}
	for object, want := range map[core.Objects]int{core.LinkObjects: 1, core.AddressObjects: 2, core.RouteObjects: 2, core.RuleObjects: 2} {
		if got := k.dumps[object]; got != want {
			t.Errorf("got %d dumps of %v, want %d", got, object, want)
		}
	}
}

func TestSnapshotInAFloodEndsAndSaysSo(t *testing.T) {
	k := newFakeKernel(1)
	k.betweenPages, k.room = 50, 1
	s, err := Snapshot(t.Context(), k, core.SnapshotOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if s.Consistent {
		t.Error("got a consistent snapshot, want one that is not marked so")
	}
	if len(s.Links) < stableLinks/2 {
		t.Errorf("got %d links, want at least %d", len(s.Links), stableLinks/2)
	}
	if orphan := tally.Orphan(s); orphan != "" {
		t.Errorf("got no link for %s", orphan)
	}
}

func TestEveryKindHasItsOwnSource(t *testing.T) {
	m := &mirror{backend: newFakeKernel(1), behavior: new(backend.Behavior)}
	for _, k := range kind.All {
		c := newCopy(m, k)
		if c == nil {
			t.Fatalf("got no source of %v, want a case in newCopy", k.Object())
		}
		if c.Object() != k.Object() {
			t.Errorf("got a copy of %v, want one of %v", c.Object(), k.Object())
		}
		var n backend.Notice
		for field := range reflect.ValueOf(&n).Elem().Fields() {
			if field.Type == reflect.PointerTo(k.Type()) {
				reflect.ValueOf(&n).Elem().FieldByIndex(field.Index).Set(reflect.New(k.Type()))
			}
		}
		if !c.isAbout(&n) {
			t.Errorf("got no row of %v from its notice, want one", k.Object())
		}
	}
}

func TestSnapshotSaysWhatItCouldNotRead(t *testing.T) {
	const offered = core.AllObjects &^ core.StackObjects
	for name, c := range map[string]struct {
		object     core.Objects
		refusal    error
		consistent bool
	}{
		"a kernel without rules": {core.RuleObjects, errors.ErrUnsupported, true},
		"forbidden rules":        {core.RuleObjects, fs.ErrPermission, false},
		"a sandbox's neighbours": {core.NeighborObjects, errors.ErrUnsupported, false},
	} {
		k := newFakeKernel(1)
		k.refusals = map[core.Objects]error{c.object: c.refusal}
		s, err := Snapshot(t.Context(), k, core.SnapshotOptions{Objects: core.AllObjects})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if want := offered &^ c.object; s.Contents.Objects != want {
			t.Errorf("%s: got %v, want %v", name, s.Contents.Objects, want)
		}
		if s.Consistent != c.consistent {
			t.Errorf("%s: got consistent %v, want %v", name, s.Consistent, c.consistent)
		}
		for _, err := range Watch(t.Context(), k, core.WatchOptions{Objects: core.AllObjects}) {
			if (err == nil) != c.consistent {
				t.Errorf("%s: a watch began with error %v, want one only for a refusal", name, err)
			}
			break
		}
	}
	k, cutShort := newFakeKernel(1), errors.New("cut short")
	k.refusals = map[core.Objects]error{core.RouteObjects: cutShort}
	if _, err := Snapshot(t.Context(), k, core.SnapshotOptions{}); !errors.Is(err, cutShort) {
		t.Errorf("got %v, want %v", err, cutShort)
	}
}

func TestSnapshotOfASnapshotHoldsNoMore(t *testing.T) {
	everything := core.SnapshotOptions{Objects: core.AllObjects, With: core.WithDetails | core.WithBridgeVLANs}
	for stored, want := range map[core.Contents]core.Contents{
		{}: {Objects: kind.Default, With: core.WithDetails},
		{Objects: core.LinkObjects | core.RuleObjects, Revision: 1}: {Objects: core.LinkObjects | core.RuleObjects, Revision: 1},
	} {
		source := newFakeKernel(1).truth()
		source.Contents = stored
		s, err := Snapshot(t.Context(), snapshot.New(source, nil, behavior.Kernel), everything)
		if err != nil {
			t.Fatal(err)
		}
		if s.Contents != want {
			t.Errorf("got %+v, want %+v", s.Contents, want)
		}
	}
}
