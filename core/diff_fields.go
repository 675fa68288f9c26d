package core

import (
	"reflect"
	"slices"
	"strings"
	"time"
)

// Fields returns the JSON names of the fields in which Old and New differ, or
// nil unless both are set. Counters and the values of timers do not count, nor
// do details that only one of the two has.
func (d Delta[T]) Fields() []string {
	if d.Old == nil || d.New == nil {
		return nil
	}
	before, after := *d.Old, *d.New
	switch row := any(&before).(type) {
	case *Link:
		row.alignWith(any(&after).(*Link))
	case *Address:
		row.alignWith(any(&after).(*Address))
	case *Neighbor:
		row.alignWith(any(&after).(*Neighbor))
	case *Route:
		alignTimer(&row.Expires, any(&after).(*Route).Expires)
	}
	return appendDiffering(nil, reflect.ValueOf(&before).Elem(), reflect.ValueOf(&after).Elem())
}

// appendDiffering uses reflection so that no new field can be forgotten.
func appendDiffering(names []string, a, b reflect.Value) []string {
	for i := range a.NumField() {
		x, y := a.Field(i), b.Field(i)
		if equalValues(x, y) {
			continue
		}
		if field := a.Type().Field(i); field.Anonymous {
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
	case reflect.Pointer, reflect.Struct:
		if a.IsZero() && b.IsZero() {
			return true
		}
	default:
		return a.Equal(b)
	}
	return reflect.DeepEqual(a.Addr().Interface(), b.Addr().Interface())
}

// alignWith makes the two rows agree in what is not a difference.
func (l *Link) alignWith(other *Link) {
	l.Stats, other.Stats, l.IPv6Stats, other.IPv6Stats = nil, nil, nil, nil
	if l.Details == nil || other.Details == nil {
		l.Details = other.Details
		return
	}
	l.Details, other.Details = l.Details.withoutTimers(), other.Details.withoutTimers()
}

func (d LinkDetails) withoutTimers() *LinkDetails {
	for _, settings := range []*Settings{&d.Kind, &d.Port} {
		*settings = slices.DeleteFunc(append(Settings{}, *settings...), func(s Setting) bool {
			return strings.HasSuffix(s.Name, "_timer") || s.Name == "fdb_n_learned"
		})
	}
	return &d
}

func (a *Address) alignWith(other *Address) {
	a.ListOrder = other.ListOrder
	a.Stats, other.Stats = nil, nil
	alignTimer(&a.ValidFor, other.ValidFor)
	alignTimer(&a.PreferredFor, other.PreferredFor)
}

func (n *Neighbor) alignWith(other *Neighbor) {
	n.Used, n.Confirmed, n.Updated = other.Used, other.Confirmed, other.Updated
	n.Probes, n.References = other.Probes, other.References
	alignTimer(&n.Expires, other.Expires)
}

// alignTimer keeps the difference between expiring and lasting for ever.
func alignTimer(timer *Optional[time.Duration], other Optional[time.Duration]) {
	timer.Value = other.Value
}
