package kind

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
)

// fieldsByTag returns the types of a struct's fields by their JSON names.
func fieldsByTag(t reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		types[name] = field.Type
	}
	return types
}

func TestTheTableHasEveryKind(t *testing.T) {
	deltas, lists := fieldsByTag(reflect.TypeFor[core.Event]()), fieldsByTag(reflect.TypeFor[core.Snapshot]())
	var objects core.Objects
	for _, k := range All {
		singular, plural := k.Names()
		if delta := deltas[singular]; delta == nil || delta.Field(0).Type != reflect.PointerTo(k.Type()) {
			t.Errorf("an event's %q is %v, want a delta of %v", singular, delta, k.Type())
		}
		if lists[plural] != reflect.SliceOf(k.Type()) {
			t.Errorf("a snapshot's %q is %v, want a list of %v", plural, lists[plural], k.Type())
		}
		if objects&k.Object() != 0 || k.Object().String() != plural {
			t.Errorf("the bit of %q is %q, want one of its own", plural, k.Object())
		}
		objects |= k.Object()
		delete(deltas, singular)
	}
	if objects != core.AllObjects {
		t.Errorf("the table lacks %v", core.AllObjects&^objects)
	}
	for name, field := range deltas {
		if strings.HasPrefix(field.Name(), "Delta[") {
			t.Errorf("the table lacks the kind of an event's %q", name)
		}
	}
}

func TestDiffSeesEveryKind(t *testing.T) {
	for _, k := range All {
		before := &core.Snapshot{Contents: core.Contents{Objects: core.AllObjects}}
		after := &core.Snapshot{Contents: before.Contents}
		k.List(after).Set(reflect.MakeSlice(reflect.SliceOf(k.Type()), 1, 1))
		if events := core.Diff(before, after); len(events) != 1 || events[0].Object() != k.Object() {
			t.Errorf("got %+v, want one event about %v", events, k.Object())
		}
	}
}

// A new field that holds an index must not be forgotten by Renumber.
func TestRenumberReachesEveryIndex(t *testing.T) {
	const old, renumbered = 7, 70
	var eachIndex func(v reflect.Value, path string, visit func(index reflect.Value, path string))
	eachIndex = func(v reflect.Value, path string, visit func(reflect.Value, string)) {
		switch {
		case v.Type() == reflect.TypeFor[int]():
			visit(v, path)
		case v.Type() == reflect.TypeFor[[]core.NextHop]():
			if v.Len() == 0 {
				v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			}
			eachIndex(v.Index(0), path+"[0]", visit)
		case v.Kind() == reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() {
					eachIndex(value, path+"."+field.Name, visit)
				}
			}
		}
	}
	for _, k := range All {
		s := new(core.Snapshot)
		k.List(s).Set(reflect.MakeSlice(reflect.SliceOf(k.Type()), 1, 1))
		eachIndex(k.List(s).Index(0), "", func(index reflect.Value, _ string) { index.SetInt(old) })
		k.RenumberAll(s, func(index int) int { return index * 10 })
		eachIndex(k.List(s).Index(0), k.Type().Name(), func(index reflect.Value, path string) {
			if index.Int() != renumbered {
				t.Errorf("%s: got %d, want %d", path, index.Int(), renumbered)
			}
		})
	}
}
