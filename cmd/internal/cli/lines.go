package cli

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/ifkit/ifkit/internal/tuning"
)

// The limits of a file of commands or entries.
const (
	MaxLineSize = 64 << 10
	MaxFileSize = 256 << 20
)

// Lines reads a whole file, or standard input for "-", and yields each line
// with its number, without its line end or a byte order mark. Of a run of blank
// lines it yields only the first. Other bytes are kept as they are, since names
// need not be UTF-8. An error in opening the file is a *fs.PathError.
//
// A pipe cannot be read twice, and its writer may wait for an answer to each
// line. So if the command can be handed over, only a regular file is native.
func (e *Env) Lines(path string) (iter.Seq2[int, string], error) {
	if e.CanHandOver() && !e.isRegular(path) {
		return nil, NotNative(path)
	}
	in := e.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		if info.Size() > MaxFileSize {
			return nil, fileTooLarge(path)
		}
		in = file
	}
	tuning.ExpectMuch()
	packed, err := packLines(path, in)
	if err != nil {
		return nil, err
	}
	return packed.all, nil
}

// ReadLines is Lines for a small file. Line n is at index n-1.
func (e *Env) ReadLines(path string) ([]string, error) {
	numbered, err := e.Lines(path)
	if err != nil {
		return nil, err
	}
	var lines []string
	for number, line := range numbered {
		lines = append(append(lines, make([]string, number-1-len(lines))...), line)
	}
	return lines, nil
}

// isRegular does not open the file, which would wake the writer of a FIFO. It
// also notes where standard input stands, as path may be another name for it.
func (e *Env) isRegular(path string) bool {
	stdin, isFile := e.Stdin.(*os.File)
	if isFile && e.standIn.rewind == nil {
		if offset, err := stdin.Seek(0, io.SeekCurrent); err == nil {
			e.standIn.rewind = func() error {
				_, err := stdin.Seek(offset, io.SeekStart)
				return err
			}
		}
	}
	info, err := os.Stat(path)
	if path == "-" {
		info, err = stdin.Stat() // fails for nil
	}
	return err == nil && info.Mode().IsRegular()
}

func fileTooLarge(path string) error {
	return fmt.Errorf("%s: file is larger than %d MiB", path, MaxFileSize>>20)
}

// packedLines takes no more room than the text that is not blank.
type packedLines struct {
	text strings.Builder
	// steps has a varint for each line of text: its number less that of the one before.
	steps []byte
}

func (p *packedLines) all(yield func(int, string) bool) {
	number, steps := 0, p.steps
	for line := range strings.Lines(p.text.String()) {
		step, size := binary.Uvarint(steps)
		number, steps = number+int(step), steps[size:]
		if !yield(number, line[:len(line)-1]) {
			return
		}
	}
}

// packLines stops at the first limit that is passed, as the input may be endless.
func packLines(path string, in io.Reader) (*packedLines, error) {
	limited := &io.LimitedReader{R: in, N: MaxFileSize + 1}
	reader := bufio.NewReaderSize(limited, MaxLineSize+len("\r\n"))
	packed := &packedLines{}
	lastKept, inBlanks := 0, false
	for number := 1; ; number++ {
		line, err := reader.ReadSlice('\n')
		switch {
		case limited.N == 0:
			return nil, fileTooLarge(path)
		case err == io.EOF && len(line) == 0:
			return packed, nil
		case err != nil && err != io.EOF && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		case inBlanks && len(bytes.TrimLeft(line, " \t\r\n")) == 0 && len(line) <= MaxLineSize:
			continue
		case number == 1:
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		line = bytes.TrimRight(line, "\r\n")
		if len(line) > MaxLineSize || errors.Is(err, bufio.ErrBufferFull) {
			return nil, fmt.Errorf("%s:%d: line is longer than %d KiB", path, number, MaxLineSize>>10)
		}
		if bytes.IndexByte(line, 0) >= 0 || bytes.IndexByte(line, '\r') >= 0 {
			return nil, fmt.Errorf("%s:%d: NUL or carriage return inside a line: save the file as UTF-8 with LF or CRLF line ends", path, number)
		}
		packed.text.Write(line)
		packed.text.WriteByte('\n')
		packed.steps = binary.AppendUvarint(packed.steps, uint64(number-lastKept))
		lastKept, inBlanks = number, len(bytes.TrimLeft(line, " \t")) == 0
		if err == io.EOF {
			return packed, nil
		}
	}
}
