package modeljson

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
	"github.com/ifkit/ifkit/internal/row"
)

func decodeBool(s *Scanner, p unsafe.Pointer) error {
	next := s.Text[s.At]
	if next != 't' && next != 'f' {
		return mismatch(s, "true or false")
	}
	*(*bool)(p) = next == 't'
	return s.literal(strconv.FormatBool(next == 't'))
}

func (s *Scanner) numberValue() ([]byte, error) {
	if next := s.Text[s.At]; next != '-' && next-'0' > 9 {
		return nil, mismatch(s, "a number")
	}
	return s.number()
}

func (s *Scanner) stringValue() ([]byte, error) {
	if s.Text[s.At] != '"' {
		return nil, mismatch(s, "a string")
	}
	return s.string()
}

func compileIntegerDecoder(t reflect.Type) decodeFunc {
	size, bits, signed := t.Size(), t.Bits(), reflect.Zero(t).CanInt()
	return func(s *Scanner, p unsafe.Pointer) error {
		digits, err := s.numberValue()
		if err != nil {
			return err
		}
		var n uint64
		if signed {
			var value int64
			value, err = strconv.ParseInt(string(digits), 10, bits)
			n = uint64(value)
		} else {
			n, err = strconv.ParseUint(string(digits), 10, bits)
		}
		if err != nil {
			return fmt.Errorf("%.40s is not a number of type %v", digits, t)
		}
		storeUint(p, size, n)
		return nil
	}
}

// newNameDecoder gives a name back its bytes. Rows that follow each other often
// have the same, and then share it.
func newNameDecoder() decodeFunc {
	var last string
	return func(s *Scanner, p unsafe.Pointer) error {
		text, err := s.stringValue()
		if string(text) != last {
			last = string(text)
		}
		*(*string)(p) = escape.Decode(last)
		return err
	}
}

func compileUnmarshaler(t reflect.Type) decodeFunc {
	switch t {
	case reflect.TypeFor[core.HardwareAddr]():
		return textDecoder[core.HardwareAddr]()
	case reflect.TypeFor[netip.Addr]():
		return textDecoder[netip.Addr]()
	case reflect.TypeFor[netip.Prefix]():
		return textDecoder[netip.Prefix]()
	case reflect.TypeFor[core.Encapsulation]():
		return newEncapsulationDecoder()
	}
	if value, valid, isOptional := optionalFields(t); isOptional {
		decode := compileDecoder(value.Type)
		if value.Type == reflect.TypeFor[time.Duration]() {
			decode = decodeSeconds
		}
		return func(s *Scanner, p unsafe.Pointer) error {
			*(*bool)(unsafe.Add(p, valid.Offset)) = true
			return decode(s, unsafe.Add(p, value.Offset))
		}
	}
	if reflect.Zero(t).CanUint() {
		return compileWordDecoder(t)
	}
	return func(s *Scanner, p unsafe.Pointer) error {
		raw, err := s.Raw()
		if err != nil {
			return err
		}
		return json.Unmarshal(raw, reflect.NewAt(t, p).Interface())
	}
}

// textDecoder parses a value only when it differs from the last, as a gateway seldom does.
func textDecoder[T comparable, P interface {
	*T
	encoding.TextUnmarshaler
}]() decodeFunc {
	var last T
	var lastText []byte
	return func(s *Scanner, p unsafe.Pointer) error {
		text, err := s.stringValue()
		if err != nil {
			return err
		}
		if !bytes.Equal(text, lastText) {
			if err := P((*T)(p)).UnmarshalText(text); err != nil {
				return err
			}
			last, lastText = *(*T)(p), append(lastText[:0], text...)
		}
		*(*T)(p) = last
		return nil
	}
}

func decodeSeconds(s *Scanner, p unsafe.Pointer) error {
	text, err := s.numberValue()
	if err != nil {
		return err
	}
	seconds, err := strconv.ParseFloat(string(text), 64)
	*(*time.Duration)(p) = time.Duration(math.Round(seconds*1e6)) * time.Microsecond // as core.Optional rounds
	return err
}

func newEncapsulationDecoder() decodeFunc {
	decode := compileDecoder(reflect.TypeFor[encapsulation]())
	return func(s *Scanner, p unsafe.Pointer) error {
		var e encapsulation
		if err := decode(s, unsafe.Pointer(&e)); err != nil {
			return err
		}
		if e.Kind == "" {
			return errors.New("an encapsulation has no kind")
		}
		*(*core.Encapsulation)(p) = core.NewEncapsulation(e.Kind, e.Settings)
		return nil
	}
}

// compileWordDecoder reads each spelling of an enum or a flag set once.
func compileWordDecoder(t reflect.Type) decodeFunc {
	const mostRemembered = 1024
	type spelling struct {
		text  string
		value uint64
	}
	known, size := map[string]spelling{}, t.Size()
	var last spelling
	return func(s *Scanner, p unsafe.Pointer) error {
		// A string or an array shows where it ends, so the start of another cannot equal it.
		if rest := s.Text[s.At:]; last.text != "" && len(rest) >= len(last.text) && string(rest[:len(last.text)]) == last.text {
			s.At += len(last.text)
			storeUint(p, size, last.value)
			return nil
		}
		raw, err := s.Raw()
		if err != nil {
			return err
		}
		found, isKnown := known[string(raw)]
		if !isKnown {
			if err := unmarshalWords(raw, t, p); err != nil {
				return err
			}
			found = spelling{string(raw), loadUint(p, size)}
			if len(known) < mostRemembered {
				known[found.text] = found
			}
		}
		last = found
		storeUint(p, size, last.value)
		return nil
	}
}

// unmarshalWords has a value lent to each word that this release lacks.
func unmarshalWords(raw []byte, t reflect.Type, p unsafe.Pointer) error {
	unmarshal := func(text []byte) error { return json.Unmarshal(text, reflect.NewAt(t, p).Interface()) }
	firstErr := unmarshal(raw)
	if firstErr == nil {
		return nil
	}
	isSet := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	list, opening, closing := raw, `["`, `"]`
	if !isSet {
		list, opening, closing = []byte("["+string(raw)+"]"), `"`, `"`
	}
	var words []string
	if json.Unmarshal(list, &words) != nil {
		return firstErr
	}
	for _, word := range words {
		if isWord(word) && unmarshal([]byte(opening+word+closing)) != nil && !row.LendValue(t, isSet, word) {
			return fmt.Errorf("%q is one unknown word too many: it needs a newer ifkit", word)
		}
	}
	return unmarshal(raw)
}

// isWord follows the schema's pattern, so that a word needs no escaping. A number is no word.
func isWord(text string) bool {
	const longest = 40
	return len(text) <= longest && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789_./") == "" && strings.Trim(text, "0123456789") != ""
}
