package modeljson

import (
	"reflect"

	"github.com/ifkit/ifkit/internal/escape"
)

// RestoreNames gives back their bytes to the strings of a value that
// encoding/json has read from an Encoder's output.
func RestoreNames[T any](value *T) { restore(reflect.ValueOf(value)) }

func restore(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		// A hardware address is a string too, but was written in hex.
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(escape.Decode(v.String()))
		}
	case reflect.Pointer:
		restore(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			restore(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				restore(field)
			}
		}
	}
}
