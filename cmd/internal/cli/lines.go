package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// The limits of a file of commands or entries.
const (
	MaxLineSize = 64 << 10
	MaxFileSize = 256 << 20
)

// Drained is input that cannot be read a second time, kept for the tool that a
// command may be handed to.
type Drained struct {
	Path string
	Data []byte
}

// ReadLines reads a whole file, or standard input for "-". Line n is at index
// n-1, without its line end or a byte order mark. Other bytes are kept as they
// are, since names need not be UTF-8. An error in opening the file is a
// *fs.PathError.
func (e *Env) ReadLines(path string) ([]string, error) {
	in, rereadable := e.Stdin, false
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
		in, rereadable = file, info.Mode().IsRegular()
	}
	data, err := readLimited(path, in)
	if err != nil {
		return nil, err
	}
	if !rereadable {
		e.Drained = append(e.Drained, Drained{path, data})
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.ContainsAny(line, "\x00\r") {
			return nil, fmt.Errorf("%s:%d: NUL or carriage return inside a line: save the file as UTF-8 with LF or CRLF line ends", path, len(lines)+1)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func fileTooLarge(path string) error {
	return fmt.Errorf("%s: file is larger than %d MiB", path, MaxFileSize>>20)
}

// readLimited stops at the first limit that is passed, as the input may be endless.
func readLimited(path string, in io.Reader) ([]byte, error) {
	var data bytes.Buffer
	scanner := bufio.NewScanner(io.TeeReader(io.LimitReader(in, MaxFileSize+1), &data))
	scanner.Buffer(make([]byte, MaxLineSize+len("\r\n")), 0)
	number := 1
	for ; scanner.Scan() && len(scanner.Bytes()) <= MaxLineSize; number++ {
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong) || len(scanner.Bytes()) > MaxLineSize:
		return nil, fmt.Errorf("%s:%d: line is longer than %d KiB", path, number, MaxLineSize>>10)
	case err != nil:
		return nil, err
	case data.Len() > MaxFileSize:
		return nil, fileTooLarge(path)
	}
	return data.Bytes(), nil
}
