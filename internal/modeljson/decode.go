package modeljson

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// Decoder reads what an Encoder of its type wrote, however it was formatted
// since. It passes over unknown members, and keeps the words of a later
// release. It is not safe for concurrent use.
type Decoder struct {
	of     reflect.Type
	decode decodeFunc
}

// decodeFunc takes a value that is not null, and stores it where p points. The
// scanner stands at its first byte.
type decodeFunc func(s *Scanner, p unsafe.Pointer) error

// NewDecoder panics if t holds a kind of value that the model does not use.
func NewDecoder(t reflect.Type) Decoder { return Decoder{t, compileDecoder(t)} }

// Decode takes one value. into is addressable, and keeps what the text lacks.
func (d Decoder) Decode(s *Scanner, into reflect.Value) error {
	return decodeUnlessNull(s, d.decode, pointerTo(into, d.of))
}

func decodeUnlessNull(s *Scanner, decode decodeFunc, p unsafe.Pointer) error {
	switch next, err := s.Peek(); {
	case err != nil:
		return err
	case next == 'n':
		return s.literal("null")
	}
	return decode(s, p)
}

// mismatch takes a value of the wrong sort, and says so.
func mismatch(s *Scanner, want string) error {
	raw, err := s.Raw()
	if err != nil {
		return err
	}
	return fmt.Errorf("%.40q is not %s", raw, want)
}

func compileDecoder(t reflect.Type) decodeFunc {
	switch zero := reflect.Zero(t); {
	case spellsItself(t):
		return compileUnmarshaler(t)
	case t.Kind() == reflect.String:
		return newNameDecoder()
	case t.Kind() == reflect.Bool:
		return decodeBool
	case zero.CanInt(), zero.CanUint():
		return compileIntegerDecoder(t)
	case t.Kind() == reflect.Pointer:
		decode := compileDecoder(t.Elem())
		return func(s *Scanner, p unsafe.Pointer) error {
			target := reflect.New(t.Elem()).UnsafePointer()
			*(*unsafe.Pointer)(p) = target
			return decode(s, target)
		}
	case t.Kind() == reflect.Slice:
		return compileSliceDecoder(t)
	case t.Kind() == reflect.Struct:
		return compileStructDecoder(t)
	}
	panic("modeljson: cannot read " + t.String())
}

// compileSliceDecoder gives rows that follow each other with the same list, as
// most links do with their settings, one copy to share.
func compileSliceDecoder(t reflect.Type) decodeFunc {
	decode, size := compileDecoder(t.Elem()), t.Elem().Size()
	scratch, last := reflect.New(t).Elem(), reflect.New(t).Elem()
	var lastText []byte
	return func(s *Scanner, p unsafe.Pointer) error {
		if len(lastText) > 0 && bytes.HasPrefix(s.Text[s.At:], lastText) {
			s.At += len(lastText)
			*(*sliceHeader)(p) = *(*sliceHeader)(last.Addr().UnsafePointer())
			return nil
		}
		if s.Text[s.At] != '[' {
			return mismatch(s, "an array")
		}
		start := s.At
		s.At++
		scratch.Clear()
		scratch.SetLen(0)
		for {
			count := scratch.Len()
			more, err := s.More(count == 0, ']')
			if err != nil {
				return err
			}
			if !more {
				break
			}
			scratch.Grow(1)
			scratch.SetLen(count + 1)
			if err := decodeUnlessNull(s, decode, unsafe.Add(scratch.UnsafePointer(), uintptr(count)*size)); err != nil {
				return err
			}
		}
		last.Set(reflect.MakeSlice(t, scratch.Len(), scratch.Len()))
		reflect.Copy(last, scratch)
		lastText = append(lastText[:0], s.Text[start:s.At]...)
		*(*sliceHeader)(p) = *(*sliceHeader)(last.Addr().UnsafePointer())
		return nil
	}
}

type decodedMember struct {
	Field
	// key is the name as an Encoder writes it.
	key    string
	decode decodeFunc
	// follower is the member that came next the last time.
	follower *decodedMember
}

func compileStructDecoder(t reflect.Type) decodeFunc {
	var members []decodedMember
	for _, field := range Fields(t) {
		members = append(members, decodedMember{Field: field, key: `"` + field.Name + `":`, decode: compileDecoder(field.Type)})
	}
	var opening decodedMember
	return func(s *Scanner, p unsafe.Pointer) error {
		if s.Text[s.At] != '{' {
			return mismatch(s, "an object")
		}
		s.At++
		previous := &opening
		for first := true; ; first = false {
			more, err := s.More(first, '}')
			if err != nil || !more {
				return err
			}
			m, err := nextMember(s, members, previous.follower)
			switch {
			case err != nil:
			case m == nil:
				_, err = s.Raw()
			default:
				previous.follower, previous = m, m
				err = decodeUnlessNull(s, m.decode, unsafe.Add(p, m.offset))
			}
			if err != nil {
				return err
			}
		}
	}
}

// nextMember takes a key, and returns nil for one that the struct lacks. Rows
// have much the same members, so the likely one is tried first.
func nextMember(s *Scanner, members []decodedMember, likely *decodedMember) (*decodedMember, error) {
	if rest := s.Text[s.At:]; likely != nil && len(rest) >= len(likely.key) && string(rest[:len(likely.key)]) == likely.key {
		s.At += len(likely.key)
		return likely, nil
	}
	key, err := s.Key()
	if err != nil {
		return nil, err
	}
	for i := range members {
		if name := members[i].Name; len(name) == len(key) && strings.EqualFold(name, string(key)) {
			return &members[i], nil
		}
	}
	return nil, nil
}
