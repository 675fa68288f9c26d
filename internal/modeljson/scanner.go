package modeljson

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// Scanner walks JSON text. Where the text ends too soon, its methods return
// io.ErrUnexpectedEOF, and the caller may try again with more.
type Scanner struct {
	Text []byte
	// At is the offset of the next byte, or after a SyntaxError of the wrong one.
	At int
}

// SyntaxError is text that is not JSON. Any other error is about a value.
type SyntaxError string

func (e SyntaxError) Error() string { return string(e) }

// IsMalformed reports whether err is about the text, and not about a value in it.
func IsMalformed(err error) bool {
	_, isSyntax := errors.AsType[SyntaxError](err)
	return isSyntax || errors.Is(err, io.ErrUnexpectedEOF)
}

// Peek passes over white space, and returns the next byte without taking it.
func (s *Scanner) Peek() (byte, error) {
	for ; s.At < len(s.Text); s.At++ {
		if c := s.Text[s.At]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c, nil
		}
	}
	return 0, io.ErrUnexpectedEOF
}

// Take passes over the next byte, which must be c.
func (s *Scanner) Take(c byte) error {
	next, err := s.Peek()
	if err != nil {
		return err
	}
	if next != c {
		return s.unexpected()
	}
	s.At++
	return nil
}

func (s *Scanner) unexpected() error {
	if s.At == len(s.Text) {
		return io.ErrUnexpectedEOF
	}
	return SyntaxError(fmt.Sprintf("invalid character %q", s.Text[s.At:s.At+1]))
}

// More reports whether the open array or object has another member. It takes
// the comma before one that is not the first, or else the closing bracket.
func (s *Scanner) More(first bool, closing byte) (bool, error) {
	next, err := s.Peek()
	switch {
	case err != nil:
		return false, err
	case next == closing:
		s.At++
		return false, nil
	case first:
		return true, nil
	case next == ',':
		s.At++
		return true, nil
	}
	return false, s.unexpected()
}

// Key takes a member's name and its colon.
func (s *Scanner) Key() ([]byte, error) {
	key, err := s.string()
	if err != nil {
		return nil, err
	}
	return key, s.Take(':')
}

// plainByte is true of the bytes that stand for themselves in a string.
func plainByte(c byte) bool { return c-' ' < utf8.RuneSelf-' ' && c != '"' && c != '\\' }

// string takes a string, and returns its content. That may be a part of Text.
func (s *Scanner) string() ([]byte, error) {
	if err := s.Take('"'); err != nil {
		return nil, err
	}
	text, start, end := s.Text, s.At, s.At
	for end < len(text) && plainByte(text[end]) {
		end++
	}
	if end < len(text) && text[end] == '"' {
		s.At = end + 1
		return text[start:end], nil
	}
	for ; end < len(text) && text[end] != '"' && text[end] >= ' '; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	if end >= len(text) {
		return nil, io.ErrUnexpectedEOF
	}
	quoted := text[start-1 : end+1]
	if !utf8.Valid(quoted) {
		return nil, SyntaxError("it is not UTF-8")
	}
	var content string
	if err := json.Unmarshal(quoted, &content); err != nil {
		return nil, SyntaxError(err.Error())
	}
	s.At = end + 1
	return []byte(content), nil
}

// literal takes true, false or null.
func (s *Scanner) literal(word string) error {
	for i := range len(word) {
		if s.At == len(s.Text) || s.Text[s.At] != word[i] {
			return s.unexpected()
		}
		s.At++
	}
	return nil
}

// number takes a number, and returns its text.
func (s *Scanner) number() ([]byte, error) {
	start := s.At
	s.accept('-', '-')
	valid := s.accept('0', '0') || s.digits()
	if valid && s.accept('.', '.') {
		valid = s.digits()
	}
	if valid && s.accept('e', 'E') {
		s.accept('+', '-')
		valid = s.digits()
	}
	if !valid || s.At == len(s.Text) { // at the end, more digits may follow
		return nil, s.unexpected()
	}
	return s.Text[start:s.At], nil
}

// accept takes the next byte if it is one of the two.
func (s *Scanner) accept(one, other byte) bool {
	if s.At < len(s.Text) && (s.Text[s.At] == one || s.Text[s.At] == other) {
		s.At++
		return true
	}
	return false
}

func (s *Scanner) digits() bool {
	start := s.At
	for s.At < len(s.Text) && s.Text[s.At]-'0' <= 9 {
		s.At++
	}
	return s.At > start
}

// maxDepth is encoding/json's limit too.
const maxDepth = 10_000

// Raw takes any value, and returns its text.
func (s *Scanner) Raw() ([]byte, error) {
	if _, err := s.Peek(); err != nil {
		return nil, err
	}
	start := s.At
	err := s.skip(maxDepth)
	return s.Text[start:s.At], err
}

func (s *Scanner) skip(depthLeft int) error {
	next, err := s.Peek()
	switch {
	case err != nil:
	case next == '"':
		_, err = s.string()
	case next == 't':
		err = s.literal("true")
	case next == 'f':
		err = s.literal("false")
	case next == 'n':
		err = s.literal("null")
	case next == '[':
		err = s.skipMembers(']', depthLeft)
	case next == '{':
		err = s.skipMembers('}', depthLeft)
	default:
		_, err = s.number()
	}
	return err
}

func (s *Scanner) skipMembers(closing byte, depthLeft int) error {
	if depthLeft == 0 {
		return SyntaxError("it is nested too deeply")
	}
	s.At++
	for first := true; ; first = false {
		more, err := s.More(first, closing)
		if more && closing == '}' {
			_, err = s.Key()
		}
		if err != nil || !more {
			return err
		}
		if err := s.skip(depthLeft - 1); err != nil {
			return err
		}
	}
}
