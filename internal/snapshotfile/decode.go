package snapshotfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/modeljson"
	"github.com/ifkit/ifkit/internal/routestore"
)

// decoder reads a file in one pass. Its keys may be in any order, as after
// jq -S, so damage is only noted: the file may yet turn out to be a newer one.
type decoder struct {
	stream
	snapshot *core.Snapshot
	routes   *routestore.Store

	hasFormat     bool
	statedVersion []byte
	missing       []string
	// damage is the first value that is not valid. Rows after it are passed over.
	damage      error
	linkIndexes map[int]bool
}

func newDecoder(in io.Reader) *decoder {
	return &decoder{
		stream: stream{in: in}, snapshot: new(core.Snapshot), routes: new(routestore.Store), linkIndexes: map[int]bool{},
		missing: []string{"system", "main_table", "links", "addresses", "neighbors", "routes"},
	}
}

func (d *decoder) decodeFile() error {
	if err := d.each('{', '}', d.decodeMember); err != nil {
		return err
	}
	switch _, err := d.peek(); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil
	case err != nil:
		return err
	}
	return modeljson.SyntaxError("text follows the end")
}

func (d *decoder) firstDamage() error {
	switch system := d.snapshot.System; {
	case d.damage != nil:
		return d.damage
	case len(d.missing) > 0:
		return fmt.Errorf("it has no %q", d.missing[0])
	case system != core.Linux && system != core.FreeBSD:
		return fmt.Errorf("unknown system %.40q", system)
	}
	return nil
}

func (d *decoder) noteDamage(place string, err error) {
	if d.damage == nil && err != nil {
		d.damage = fmt.Errorf("%s: %w", place, err)
	}
}

func (d *decoder) decodeMember() error {
	var key string
	err := d.step(func() error {
		text, err := d.Key()
		key = strings.ToLower(string(text)) // as the keys inside a row are matched
		return err
	})
	if err != nil {
		return err
	}
	d.missing = slices.DeleteFunc(d.missing, func(wanted string) bool { return wanted == key })
	if key == "format" || key == "version" {
		return d.decodeHeader(key)
	}
	for _, k := range &kind.All {
		if _, plural := k.Names(); key == plural {
			return d.decodeRows(k)
		}
	}
	for _, field := range modeljson.Fields(reflect.TypeFor[core.Snapshot]()) {
		if key == field.Name {
			damage, err := d.decodeValue(modeljson.NewDecoder(field.Type), reflect.ValueOf(d.snapshot).Elem().FieldByIndex(field.Index))
			d.noteDamage(key, damage)
			return err
		}
	}
	_, err = d.raw()
	return err
}

// decodeHeader refuses a foreign or newer file as soon as it can tell.
func (d *decoder) decodeHeader(key string) error {
	value, err := d.raw()
	switch {
	case err != nil:
		return err
	case key == "version":
		d.statedVersion = bytes.Clone(value)
	case string(value) != `"`+format+`"`:
		return errForeign
	default:
		d.hasFormat = true
	}
	if d.hasFormat && d.statedVersion != nil {
		return checkVersion(d.statedVersion)
	}
	return nil
}

// decodeValue takes one value, even if it is not valid; damage then says why.
func (d *decoder) decodeValue(values modeljson.Decoder, into reflect.Value) (damage, err error) {
	err = d.step(func() error {
		start := d.At
		into.SetZero()
		damage = values.Decode(&d.Scanner, into)
		if damage == nil || modeljson.IsMalformed(damage) {
			return damage
		}
		d.At = start
		_, err := d.Raw()
		return err
	})
	return damage, err
}

// decodeRows checks each row as it comes, so that a file of empty rows takes no memory.
func (d *decoder) decodeRows(k kind.Any) error {
	_, plural := k.Names()
	next, err := d.peek()
	if err == nil && next != '[' {
		d.noteDamage(plural, errors.New("not an array"))
		_, err = d.raw()
		return err
	}
	values, row, list := modeljson.NewDecoder(k.Type()), reflect.New(k.Type()), k.List(d.snapshot)
	count := 0
	return d.each('[', ']', func() error {
		if d.damage != nil {
			_, err := d.raw()
			return err
		}
		damage, err := d.decodeValue(values, row.Elem())
		if err != nil {
			return err
		}
		if damage == nil {
			damage = d.checkRow(row.Interface())
		}
		route, isRoute := row.Interface().(*core.Route)
		switch {
		case damage != nil:
			d.noteDamage(fmt.Sprintf("%s[%d]", plural, count), damage)
		case isRoute:
			d.routes.Append(route)
		default:
			appendRow(list, row.Elem())
		}
		count++
		return nil
	})
}

func appendRow(list, row reflect.Value) {
	count := list.Len()
	if count == list.Cap() {
		list.Grow(max(count, 16)) // append's small steps would copy a large table five times
	}
	list.SetLen(count + 1)
	list.Index(count).Set(row)
}
