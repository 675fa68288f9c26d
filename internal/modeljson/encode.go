package modeljson

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strconv"
	"time"
	"unsafe"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// Encoder writes values of one type. It is not safe for concurrent use.
type Encoder[T any] struct{ encode encodeFunc }

// encodeFunc appends the value that p points to.
type encodeFunc func(b []byte, p unsafe.Pointer) []byte

// NewEncoder panics if T holds a kind of value that the model does not use.
func NewEncoder[T any]() Encoder[T] { return Encoder[T]{compileEncoder(reflect.TypeFor[T]())} }

// Append appends the value on one line. A nil slice is an empty array.
func (e Encoder[T]) Append(b []byte, value *T) []byte { return e.encode(b, unsafe.Pointer(value)) }

// ValueEncoder is an Encoder for a type that is known only as the program runs.
type ValueEncoder struct {
	of     reflect.Type
	encode encodeFunc
}

// NewValueEncoder is NewEncoder for t.
func NewValueEncoder(t reflect.Type) ValueEncoder { return ValueEncoder{t, compileEncoder(t)} }

// Append appends an addressable value of the encoder's type.
func (e ValueEncoder) Append(b []byte, value reflect.Value) []byte {
	return e.encode(b, pointerTo(value, e.of))
}

func pointerTo(value reflect.Value, want reflect.Type) unsafe.Pointer {
	if value.Type() != want {
		panic("modeljson: got " + value.Type().String() + ", want " + want.String())
	}
	return value.Addr().UnsafePointer()
}

func compileEncoder(t reflect.Type) encodeFunc {
	size := t.Size()
	switch zero := reflect.Zero(t); {
	case spellsItself(t):
		return compileMarshaler(t)
	case t.Kind() == reflect.String:
		return func(b []byte, p unsafe.Pointer) []byte { return escape.AppendJSON(b, *(*string)(p)) }
	case t.Kind() == reflect.Bool:
		return func(b []byte, p unsafe.Pointer) []byte { return strconv.AppendBool(b, *(*bool)(p)) }
	case zero.CanInt():
		unused := 64 - t.Bits()
		return func(b []byte, p unsafe.Pointer) []byte {
			return strconv.AppendInt(b, int64(loadUint(p, size)<<unused)>>unused, 10)
		}
	case zero.CanUint():
		return func(b []byte, p unsafe.Pointer) []byte { return strconv.AppendUint(b, loadUint(p, size), 10) }
	case t.Kind() == reflect.Float64:
		return func(b []byte, p unsafe.Pointer) []byte { return strconv.AppendFloat(b, *(*float64)(p), 'f', -1, 64) }
	case t.Kind() == reflect.Pointer:
		encode := compileEncoder(t.Elem())
		return func(b []byte, p unsafe.Pointer) []byte {
			if target := *(*unsafe.Pointer)(p); target != nil {
				return encode(b, target)
			}
			return append(b, "null"...)
		}
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		return compileSliceEncoder(t)
	case t.Kind() == reflect.Struct:
		return compileStructEncoder(t)
	}
	panic("modeljson: cannot write " + t.String())
}

func compileMarshaler(t reflect.Type) encodeFunc {
	switch t {
	case reflect.TypeFor[core.HardwareAddr]():
		return func(b []byte, p unsafe.Pointer) []byte {
			return append((*core.HardwareAddr)(p).AppendTo(append(b, '"')), '"')
		}
	case reflect.TypeFor[netip.Addr]():
		return func(b []byte, p unsafe.Pointer) []byte { return append((*netip.Addr)(p).AppendTo(append(b, '"')), '"') }
	case reflect.TypeFor[netip.Prefix]():
		return func(b []byte, p unsafe.Pointer) []byte {
			return append((*netip.Prefix)(p).AppendTo(append(b, '"')), '"')
		}
	case reflect.TypeFor[core.Encapsulation]():
		encoder := NewEncoder[encapsulation]()
		return func(b []byte, p unsafe.Pointer) []byte {
			e := (*core.Encapsulation)(p)
			return encoder.Append(b, &encapsulation{e.Kind(), e.Settings()})
		}
	}
	marshal := func(b []byte, p unsafe.Pointer) []byte {
		text, err := json.Marshal(reflect.NewAt(t, p).Interface())
		if err != nil { // only a time past the year 9999
			return append(b, "null"...)
		}
		return append(b, text...)
	}
	if value, valid, isOptional := optionalFields(t); isOptional {
		return compileOptionalEncoder(value, valid)
	}
	if reflect.Zero(t).CanUint() {
		return rememberWords(t.Size(), marshal)
	}
	return marshal
}

// rememberWords spells each value of an enum or a flag set once.
func rememberWords(size uintptr, marshal encodeFunc) encodeFunc {
	const mostRemembered = 1024
	spelled := map[uint64][]byte{}
	var last uint64
	var lastText []byte
	return func(b []byte, p unsafe.Pointer) []byte {
		if n := loadUint(p, size); n != last || lastText == nil {
			last, lastText = n, spelled[n]
		}
		if lastText == nil {
			lastText = marshal(nil, p)
			if len(spelled) < mostRemembered {
				spelled[last] = lastText
			}
		}
		return append(b, lastText...)
	}
}

func compileOptionalEncoder(value, valid reflect.StructField) encodeFunc {
	encode := compileEncoder(value.Type)
	if value.Type == reflect.TypeFor[time.Duration]() {
		encode = func(b []byte, p unsafe.Pointer) []byte {
			return strconv.AppendFloat(b, float64(*(*time.Duration)(p))/float64(time.Second), 'f', -1, 64)
		}
	}
	return func(b []byte, p unsafe.Pointer) []byte {
		if !*(*bool)(unsafe.Add(p, valid.Offset)) {
			return append(b, "null"...)
		}
		return encode(b, unsafe.Add(p, value.Offset))
	}
}

func compileSliceEncoder(t reflect.Type) encodeFunc {
	encode, size := compileEncoder(t.Elem()), t.Elem().Size()
	return func(b []byte, p unsafe.Pointer) []byte {
		b = append(b, '[')
		slice := (*sliceHeader)(p)
		for i := range uintptr(slice.len) {
			if i > 0 {
				b = append(b, ',')
			}
			b = encode(b, unsafe.Add(slice.data, i*size))
		}
		return append(b, ']')
	}
}

func compileStructEncoder(t reflect.Type) encodeFunc {
	type member struct {
		offset uintptr
		key    string
		encode encodeFunc
		// isZero is set for a member that is then left out.
		isZero func(unsafe.Pointer) bool
	}
	var members []member
	for _, field := range Fields(t) {
		m := member{offset: field.offset, key: `,"` + field.Name + `":`, encode: compileEncoder(field.Type)}
		if field.OmitZero {
			m.isZero = compileIsZero(field.Type)
		}
		members = append(members, m)
	}
	return func(b []byte, p unsafe.Pointer) []byte {
		start := len(b)
		for i := range members {
			m := &members[i]
			if value := unsafe.Add(p, m.offset); m.isZero == nil || !m.isZero(value) {
				b = m.encode(append(b, m.key...), value)
			}
		}
		if len(b) == start {
			return append(b, "{}"...)
		}
		b[start] = '{' // in place of the first member's comma
		return append(b, '}')
	}
}

func compileIsZero(t reflect.Type) func(unsafe.Pointer) bool {
	size := t.Size()
	if _, valid, isOptional := optionalFields(t); isOptional {
		return func(p unsafe.Pointer) bool { return !*(*bool)(unsafe.Add(p, valid.Offset)) }
	}
	switch {
	case t == reflect.TypeFor[netip.Addr]():
		return func(p unsafe.Pointer) bool { return !(*netip.Addr)(p).IsValid() }
	case t == reflect.TypeFor[netip.Prefix]():
		return func(p unsafe.Pointer) bool { return *(*netip.Prefix)(p) == netip.Prefix{} }
	case t == reflect.TypeFor[core.Encapsulation]():
		return func(p unsafe.Pointer) bool { return *(*core.Encapsulation)(p) == core.Encapsulation{} }
	case t.Kind() == reflect.String:
		return func(p unsafe.Pointer) bool { return *(*string)(p) == "" }
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Pointer:
		return func(p unsafe.Pointer) bool { return *(*unsafe.Pointer)(p) == nil }
	case t.Kind() == reflect.Struct:
		return func(p unsafe.Pointer) bool { return reflect.NewAt(t, p).Elem().IsZero() }
	}
	return func(p unsafe.Pointer) bool { return loadUint(p, size) == 0 }
}
