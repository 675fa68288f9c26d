package apply

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/modeljson"
)

// layout is the JSON members of a struct of the model.
type layout struct {
	fields    []modeljson.Field
	positions map[string]int
	// readsItself is set for a type such as an address, which has no members.
	readsItself bool
}

var layouts sync.Map // by reflect.Type

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{positions: map[string]int{}}
	switch reflect.New(t).Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		l.readsItself = true
	default:
		l.fields = modeljson.Fields(t)
	}
	for i, field := range l.fields {
		l.positions[field.Name] = i
	}
	layouts.Store(t, l)
	return l
}

// find returns the position of the member with a name, in any letter case.
func (l *layout) find(name value) (position int, known bool) {
	position, known = l.positions[string(name.spelling())] // the usual spelling needs no copy
	if !known {
		position, known = l.positions[strings.ToLower(name.string())]
	}
	return position, known
}

// nearest returns the member that a misspelt name most likely means, or "".
func (l *layout) nearest(name string) string {
	letters := func(s string) string {
		runes := []rune(strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(s)))
		slices.Sort(runes)
		return string(slices.Compact(runes))
	}
	for _, field := range l.fields {
		if letters(field.Name) == letters(name) || len(name) > 1 && (strings.HasPrefix(field.Name, name) || strings.HasPrefix(name, field.Name)) {
			return field.Name
		}
	}
	return ""
}

// given is the fields that a file states of one row. The zero value is all of
// them, as in a snapshot.
type given struct {
	of   *layout
	bits uint64
}

func (g given) isAll() bool { return g.of == nil }

// has reports whether any of the fields is stated.
func (g given) has(names ...string) bool {
	return g.isAll() || slices.ContainsFunc(names, func(name string) bool {
		position, known := g.of.positions[name]
		if !known {
			panic("apply: the row has no field " + name)
		}
		return g.bits&(1<<position) != 0
	})
}

func (g given) with(names ...string) given {
	for _, name := range names {
		if !g.isAll() {
			g.bits |= 1 << g.of.positions[name]
		}
	}
	return g
}

// overlay returns the row that the host has, with the stated fields of the wish.
func overlay[T core.Row](have *T, w *wish[T]) T {
	if w.given.isAll() {
		return w.row
	}
	merged := *have
	into, from := reflect.ValueOf(&merged).Elem(), reflect.ValueOf(&w.row).Elem()
	for position, field := range w.given.of.fields {
		if w.given.bits&(1<<position) == 0 {
			continue
		}
		to, stated := into.FieldByIndex(field.Index), from.FieldByIndex(field.Index)
		if list, isList := stated.Addr().Interface().(*core.Settings); isList && *list != nil {
			old, _ := reflect.TypeAssert[core.Settings](to)
			stated = reflect.ValueOf(mergeSettings(old, *list))
		}
		to.Set(stated)
	}
	return merged
}
