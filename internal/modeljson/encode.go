// Package modeljson writes the model as JSON, following its struct tags as
// encoding/json does. That package would replace the bytes of a name that are
// not UTF-8, and takes seconds over a full routing table.
package modeljson

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// Encoder writes values of one type. It is not safe for concurrent use.
type Encoder[T any] struct{ encode encodeFunc }

// encodeFunc appends an addressable value.
type encodeFunc func(b []byte, v reflect.Value) []byte

// NewEncoder panics if T holds a kind of value that the model does not use.
func NewEncoder[T any]() Encoder[T] { return Encoder[T]{compile(reflect.TypeFor[T]())} }

// Append appends the value on one line. A nil slice is an empty array.
func (e Encoder[T]) Append(b []byte, value *T) []byte {
	return e.encode(b, reflect.ValueOf(value).Elem())
}

func compile(t reflect.Type) encodeFunc {
	if encode := compileMarshaler(t); encode != nil {
		return encode
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		return func(b []byte, v reflect.Value) []byte { return escape.AppendJSON(b, v.String()) }
	case t.Kind() == reflect.Bool:
		return func(b []byte, v reflect.Value) []byte { return strconv.AppendBool(b, v.Bool()) }
	case zero.CanInt():
		return func(b []byte, v reflect.Value) []byte { return strconv.AppendInt(b, v.Int(), 10) }
	case zero.CanUint():
		return func(b []byte, v reflect.Value) []byte { return strconv.AppendUint(b, v.Uint(), 10) }
	case t.Kind() == reflect.Pointer:
		encode := compile(t.Elem())
		return func(b []byte, v reflect.Value) []byte {
			if v.IsNil() {
				return append(b, "null"...)
			}
			return encode(b, v.Elem())
		}
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return compileSlice(t)
	case t.Kind() == reflect.Struct:
		return compileStruct(t)
	}
	panic("modeljson: cannot write " + t.String())
}

// compileMarshaler returns nil for a type that does not spell itself.
func compileMarshaler(t reflect.Type) encodeFunc {
	switch pointer := reflect.New(t).Interface(); pointer.(type) {
	case *core.HardwareAddr:
		return func(b []byte, v reflect.Value) []byte {
			return append(core.HardwareAddr(v.String()).AppendTo(append(b, '"')), '"')
		}
	case *core.Optional[time.Duration], *time.Time:
		return marshal
	case encoding.TextAppender: // an IP address or prefix, which needs no escaping
		return func(b []byte, v reflect.Value) []byte {
			appender, _ := reflect.TypeAssert[encoding.TextAppender](v.Addr())
			b, _ = appender.AppendText(append(b, '"'))
			return append(b, '"')
		}
	case json.Marshaler, encoding.TextMarshaler:
		if strings.HasPrefix(t.Name(), "Optional[") {
			return compileOptional(t)
		}
		if reflect.Zero(t).CanUint() {
			return rememberWords()
		}
		return marshal
	}
	return nil
}

func marshal(b []byte, v reflect.Value) []byte {
	text, err := json.Marshal(v.Addr().Interface())
	if err != nil { // only a time past the year 9999
		return append(b, "null"...)
	}
	return append(b, text...)
}

// rememberWords spells each value of an enum or a flag set once.
func rememberWords() encodeFunc {
	const mostRemembered = 1024
	spelled := map[uint64][]byte{}
	return func(b []byte, v reflect.Value) []byte {
		text, known := spelled[v.Uint()]
		if !known {
			if text = marshal(nil, v); len(spelled) < mostRemembered {
				spelled[v.Uint()] = text
			}
		}
		return append(b, text...)
	}
}

func compileOptional(t reflect.Type) encodeFunc {
	value, _ := t.FieldByName("Value")
	valid, _ := t.FieldByName("Valid")
	encode := compile(value.Type)
	return func(b []byte, v reflect.Value) []byte {
		if !v.FieldByIndex(valid.Index).Bool() {
			return append(b, "null"...)
		}
		return encode(b, v.FieldByIndex(value.Index))
	}
}

func compileSlice(t reflect.Type) encodeFunc {
	encode := compile(t.Elem())
	return func(b []byte, v reflect.Value) []byte {
		b = append(b, '[')
		for i := range v.Len() {
			if i > 0 {
				b = append(b, ',')
			}
			b = encode(b, v.Index(i))
		}
		return append(b, ']')
	}
}

// Field is a member of the JSON object that a struct becomes.
type Field struct {
	Name     string
	Type     reflect.Type
	Index    []int
	OmitZero bool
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
				inner.Index = append([]int{i}, inner.Index...)
				fields = append(fields, inner)
			}
		case !field.IsExported() || name == "-":
		case name == "":
			panic("modeljson: " + t.String() + "." + field.Name + " has no JSON name")
		default:
			fields = append(fields, Field{name, field.Type, field.Index, options == "omitzero"})
		}
	}
	return fields
}

func compileStruct(t reflect.Type) encodeFunc {
	type member struct {
		Field
		key    string
		encode encodeFunc
	}
	var members []member
	for _, field := range Fields(t) {
		members = append(members, member{field, `"` + field.Name + `":`, compile(field.Type)})
	}
	return func(b []byte, v reflect.Value) []byte {
		b = append(b, '{')
		start := len(b)
		for i := range members {
			m := &members[i]
			value := v.FieldByIndex(m.Index)
			if m.OmitZero && value.IsZero() {
				continue
			}
			if len(b) > start {
				b = append(b, ',')
			}
			b = m.encode(append(b, m.key...), value)
		}
		return append(b, '}')
	}
}
