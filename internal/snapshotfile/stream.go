package snapshotfile

import (
	"bytes"
	"errors"
	"io"

	"github.com/ifkit/ifkit/internal/modeljson"
)

// stream holds a window on the file, so that a large one is never in memory whole.
type stream struct {
	modeljson.Scanner
	in io.Reader
	usage
	ended bool
	// linesBefore counts the line ends that have left the window.
	linesBefore int
}

// step runs a part of the parse. If that meets the end of the window, it runs
// again from the same place with more text.
func (s *stream) step(parse func() error) error {
	for {
		start := s.At
		err := parse()
		if err != io.ErrUnexpectedEOF || s.ended {
			return err
		}
		s.At = start
		if err := s.readMore(); err != nil {
			return err
		}
	}
}

// readMore at least doubles what is left of the window, which keeps the repeats
// of a long value linear.
func (s *stream) readMore() error {
	const firstSize, usualSize = 4 << 10, 256 << 10
	s.linesBefore += bytes.Count(s.Text[:s.At], []byte{'\n'})
	rest, room := s.Text[s.At:], s.Text[:cap(s.Text)]
	if size := max(min(4*len(room), usualSize), firstSize, 2*len(rest)); len(room) < size {
		room = make([]byte, size)
	}
	kept := copy(room, rest)
	count, err := io.ReadAtLeast(s.in, room[kept:], max(kept, 1))
	s.Text, s.At = room[:kept+count], 0
	s.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if err != nil && !s.ended {
		return err
	}
	return s.add(s.Text[kept:])
}

// peek is Scanner.Peek that reads on, and keeps no white space.
func (s *stream) peek() (byte, error) {
	for {
		next, err := s.Peek()
		if err == nil || s.ended {
			return next, err
		}
		if err := s.readMore(); err != nil {
			return 0, err
		}
	}
}

// each calls parse for the members of the array or object that comes next.
func (s *stream) each(opening, closing byte, parse func() error) error {
	err := s.step(func() error { return s.Take(opening) })
	for first := true; err == nil; first = false {
		more := false
		_, err = s.peek()
		if err == nil {
			more, err = s.More(first, closing)
		}
		if !more {
			break
		}
		err = parse()
	}
	return err
}

// raw takes any value. Its text lasts until the next step.
func (s *stream) raw() (text []byte, err error) {
	err = s.step(func() (err error) {
		text, err = s.Raw()
		return err
	})
	return text, err
}

// line is the number of the line that the scanner is in.
func (s *stream) line() int { return 1 + s.linesBefore + bytes.Count(s.Text[:s.At], []byte{'\n'}) }

// drain reads to the end, or until a limit is passed.
func (s *stream) drain() (err error) {
	for err == nil && !s.ended {
		s.At = len(s.Text)
		err = s.readMore()
	}
	return err
}
