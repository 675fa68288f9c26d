package core

import (
	"reflect"
	"strings"
)

// Fields returns the JSON names of the fields in which Old and New differ, or
// nil unless both are set. Counters and the values of timers do not count, nor
// does what one of the two could not read.
func (d Delta[T]) Fields() []string {
	if d.Old == nil || d.New == nil {
		return nil
	}
	before, after := *d.Old, *d.New
	return kindOf[T]().differingFields(&before, &after)
}

// differingFields edits the rows, which must be copies.
func (k *kind[T]) differingFields(before, after *T) []string {
	if k.shared.Align != nil {
		k.shared.Align(before, after)
	}
	return appendDiffering(nil, reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem())
}

// appendDiffering uses reflection so that no new field can be forgotten.
func appendDiffering(names []string, a, b reflect.Value) []string {
	for i := range a.NumField() {
		x, y := a.Field(i), b.Field(i)
		if equalValues(x, y) {
			continue
		}
		field := a.Type().Field(i)
		if field.Anonymous {
			names = appendDiffering(names, x, y)
		} else {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

func equalValues(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Slice:
		if a.Len() == 0 && b.Len() == 0 {
			return true
		}
	case reflect.Struct:
		if a.Type().Comparable() {
			return a.Equal(b)
		}
	case reflect.Pointer:
		if a.IsZero() && b.IsZero() {
			return true
		}
	default:
		return a.Equal(b)
	}
	return reflect.DeepEqual(a.Addr().Interface(), b.Addr().Interface())
}
