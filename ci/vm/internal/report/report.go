// Package report carries a command's output, files and exit status out of a
// guest. It has a serial line to itself, so kernel messages never mix in.
package report

import (
	"compress/flate"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// ErrNoStatus means that the report ended before the command's exit status.
var ErrNoStatus = errors.New("the guest stopped without reporting an exit status")

type kind uint8

const (
	kindStdout kind = iota + 1
	kindStderr
	kindFile
	kindExit
)

type message struct {
	Kind   kind
	Name   string
	Data   []byte
	Status int
}

// A Sender is the guest's end. It is safe for concurrent use.
type Sender struct {
	mu         sync.Mutex
	compressor *flate.Writer
	encoder    *gob.Encoder
}

// NewSender starts a report on line. It compresses, because every byte on an
// emulated serial line costs the host a system call.
func NewSender(line io.Writer) *Sender {
	compressor, _ := flate.NewWriter(line, flate.BestSpeed) // fails only for a bad level
	return &Sender{compressor: compressor, encoder: gob.NewEncoder(compressor)}
}

// Stdout returns the writer for the command's standard output.
func (s *Sender) Stdout() io.Writer { return stream{s, kindStdout} }

// Stderr returns the writer for the command's standard error.
func (s *Sender) Stderr() io.Writer { return stream{s, kindStderr} }

// File sends one result file, named relative to the output directory.
func (s *Sender) File(name string, data []byte) error {
	return s.send(message{Kind: kindFile, Name: name, Data: data})
}

// Exit ends the report.
func (s *Sender) Exit(status int) error {
	return s.send(message{Kind: kindExit, Status: status})
}

func (s *Sender) send(m message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.encoder.Encode(m); err != nil {
		return err
	}
	return s.compressor.Flush()
}

type stream struct {
	sender *Sender
	kind   kind
}

func (s stream) Write(p []byte) (int, error) {
	if err := s.sender.send(message{Kind: s.kind, Data: p}); err != nil {
		return 0, err
	}
	return len(p), nil
}

// A Receiver is the host's end.
type Receiver struct {
	Stdout, Stderr io.Writer
	// Files confines the guest's result files. With nil they are dropped.
	Files *os.Root
}

// Receive delivers the report on line as it arrives, and returns the status.
func (r Receiver) Receive(line io.Reader) (int, error) {
	decoder := gob.NewDecoder(flate.NewReader(line))
	for {
		var m message
		err := decoder.Decode(&m)
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return 0, ErrNoStatus
		case err != nil:
			return 0, fmt.Errorf("reading the guest's report: %w", err)
		case m.Kind == kindExit:
			return m.Status, nil
		}
		if err := r.deliver(m); err != nil {
			return 0, err
		}
	}
}

func (r Receiver) deliver(m message) (err error) {
	switch m.Kind {
	case kindStdout:
		_, err = r.Stdout.Write(m.Data)
	case kindStderr:
		_, err = r.Stderr.Write(m.Data)
	case kindFile:
		if r.Files == nil {
			return nil
		}
		if err = r.Files.MkdirAll(filepath.Dir(m.Name), 0o755); err == nil {
			err = r.Files.WriteFile(m.Name, m.Data, 0o644)
		}
	default:
		err = fmt.Errorf("the guest's report has a message of unknown kind %d", m.Kind)
	}
	return err
}
