package apply

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// fieldError is a mistake inside a row. Its path grows as it travels outwards.
type fieldError struct {
	path   string
	offset int
	err    error
}

func (e *fieldError) Error() string { return strings.TrimPrefix(e.path, ".") + ": " + e.err.Error() }

func mistake(field, format string, args ...any) *fieldError {
	return &fieldError{path: "." + field, err: fmt.Errorf(format, args...)}
}

func (e *fieldError) inside(step string) *fieldError {
	e.path = step + e.path
	return e
}

// isLeaf reports whether package json reads a type whole: it is plain, or reads itself.
func isLeaf(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() != reflect.Slice && t.Kind() != reflect.Pointer
	}
	return layoutOf(t).readsItself
}

// decoder reads a row as a person wrote it, and refuses what it would ignore.
type decoder struct {
	// details is what the last link's details stated.
	details given
}

func (d *decoder) decodeObject(v value, into reflect.Value) (given, *fieldError) {
	stated := given{of: layoutOf(into.Type())}
	if v.text[0] != '{' {
		return stated, &fieldError{offset: v.offset, err: fmt.Errorf("want an object, not %.40s", v.text)}
	}
	for name, member := range v.members() {
		position, known := stated.of.find(name)
		if !known {
			return stated, &fieldError{offset: member.offset, err: unknownField(name.string(), stated.of)}
		}
		field := &stated.of.fields[position]
		if stated.bits&(1<<position) != 0 {
			return stated, &fieldError{"." + field.Name, member.offset, errors.New("it is given twice")}
		}
		stated.bits |= 1 << position
		if err := d.decode(member, into.FieldByIndex(field.Index)); err != nil {
			return stated, err.inside("." + field.Name)
		}
	}
	return stated, nil
}

func unknownField(name string, of *layout) error {
	if meant := of.nearest(name); meant != "" {
		return fmt.Errorf("unknown field %.40q; did you mean %q?", name, meant)
	}
	return fmt.Errorf("unknown field %.40q", name)
}

func (d *decoder) decode(v value, into reflect.Value) *fieldError {
	switch t := into.Type(); {
	case v.isNull():
		if t == reflect.TypeFor[*core.LinkDetails]() {
			return &fieldError{offset: v.offset, err: errCannotClear}
		}
	case t == reflect.TypeFor[string]() && v.text[0] == '"':
		into.SetString(escape.Decode(v.string()))
	case isLeaf(t):
		if err := decodeLeaf(v, into); err != nil {
			return &fieldError{offset: v.offset, err: err}
		}
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		return d.decode(v, into.Elem())
	case t.Kind() == reflect.Struct:
		stated, err := d.decodeObject(v, into)
		if t == reflect.TypeFor[core.LinkDetails]() {
			d.details = stated
		}
		return err
	default:
		return d.decodeList(v, into)
	}
	return nil
}

func (d *decoder) decodeList(v value, into reflect.Value) *fieldError {
	const mostElements = 8192 // twice the VLANs that a port can have
	if v.text[0] != '[' {
		return &fieldError{offset: v.offset, err: fmt.Errorf("want an array, not %.40s", v.text)}
	}
	for element := range v.elements() {
		last := into.Len()
		if last == mostElements {
			return &fieldError{offset: element.offset, err: fmt.Errorf("more than %d elements", mostElements)}
		}
		into.Grow(1)
		into.SetLen(last + 1)
		if err := d.decode(element, into.Index(last)); err != nil {
			return err.inside(fmt.Sprintf("[%d]", last))
		}
	}
	return nil
}

func decodeLeaf(v value, into reflect.Value) error {
	const longestLeaf = 64 << 10
	if len(v.text) > longestLeaf {
		return fmt.Errorf("longer than %d KiB", longestLeaf>>10)
	}
	var err error
	target := into.Addr().Interface()
	text, isText := target.(encoding.TextUnmarshaler)
	reader, readsJSON := target.(json.Unmarshaler)
	switch {
	case isText && v.text[0] == '"':
		err = text.UnmarshalText([]byte(strings.TrimSpace(v.string())))
	case isText && into.CanUint(): // a protocol or a scope by its number
		err = text.UnmarshalText(v.text)
	case readsJSON: // json.Unmarshal would check the syntax again
		err = reader.UnmarshalJSON(v.text)
	default:
		err = json.Unmarshal(v.text, target)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("want %s, not %.40s", describeType(wrong.Type), v.text)
	}
	switch t := into.Type(); {
	case err == nil:
		return nil
	case t == reflect.TypeFor[netip.Prefix]() || t == reflect.TypeFor[netip.Addr]():
		return fmt.Errorf("want %s, not %.60s", describeType(t), v.text)
	}
	return fmt.Errorf("%.200s", err)
}

func describeType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice:
		return "an array of words"
	case t == reflect.TypeFor[core.Range]():
		return `an object with "first" and "last"`
	case t == reflect.TypeFor[netip.Addr]():
		return "an IP address without a length"
	case t == reflect.TypeFor[netip.Prefix]():
		return `an address and a length, such as "192.0.2.1/24" or "0.0.0.0/0"`
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(1)<<t.Bits()-1)
	case zero.CanInt() || zero.CanFloat():
		return "a number"
	}
	return "a string"
}

// findUnknown calls found with the path of each member that the type lacks.
func findUnknown(v value, t reflect.Type, path string, found func(path string)) {
	switch {
	case v.text[0] != '{' && v.text[0] != '[' || isLeaf(t):
	case t.Kind() == reflect.Pointer:
		findUnknown(v, t.Elem(), path, found)
	case t.Kind() == reflect.Slice:
		for element := range v.elements() {
			findUnknown(element, t.Elem(), path, found)
		}
	case v.text[0] == '{':
		members := layoutOf(t)
		for name, member := range v.members() {
			position, known := members.find(name)
			if !known {
				found(path + name.string())
			} else if first := member.text[0]; first == '{' || first == '[' {
				findUnknown(member, members.fields[position].Type, path+name.string()+".", found)
			}
		}
	}
}
