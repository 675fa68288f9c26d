// Package modeljson reads and writes the model as JSON, following its struct
// tags as encoding/json does. That package would replace the bytes of a name
// that are not UTF-8, and takes many seconds over a full routing table.
//
// A type is compiled once into functions that reach each field by its offset.
// Tests hold both directions to encoding/json.
package modeljson

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"unsafe"

	"github.com/ifkit/ifkit/core"
)

// Field is a member of the JSON object that a struct becomes.
type Field struct {
	Name     string
	Type     reflect.Type
	Index    []int
	OmitZero bool

	offset uintptr
}

// Fields lists the members of a struct type, those of embedded structs included.
func Fields(t reflect.Type) []Field {
	var fields []Field
	for i := range t.NumField() {
		field := t.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			for _, inner := range Fields(field.Type) {
				inner.Index, inner.offset = append([]int{i}, inner.Index...), field.Offset+inner.offset
				fields = append(fields, inner)
			}
		case !field.IsExported() || name == "-":
		case name == "":
			panic("modeljson: " + t.String() + "." + field.Name + " has no JSON name")
		default:
			fields = append(fields, Field{name, field.Type, field.Index, options == "omitzero", field.Offset})
		}
	}
	return fields
}

// spellsItself reports whether the type has a JSON form of its own.
func spellsItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// optionalFields returns the two fields of a core.Optional.
func optionalFields(t reflect.Type) (value, valid reflect.StructField, isOptional bool) {
	if t.PkgPath() != reflect.TypeFor[core.Link]().PkgPath() || !strings.HasPrefix(t.Name(), "Optional[") {
		return value, valid, false
	}
	value, _ = t.FieldByName("Value")
	valid, _ = t.FieldByName("Valid")
	return value, valid, true
}

// encapsulation is the JSON form of a core.Encapsulation.
type encapsulation struct {
	Kind     string        `json:"kind"`
	Settings core.Settings `json:"settings,omitzero"`
}

// sliceHeader is how every slice lies in memory.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func loadUint(p unsafe.Pointer, size uintptr) uint64 {
	switch size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}

// storeUint also stores a signed number, given in two's complement.
func storeUint(p unsafe.Pointer, size uintptr, n uint64) {
	switch size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint64)(p) = n
	}
}
