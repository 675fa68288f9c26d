package snapshotfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/modeljson"
)

var (
	errForeign   = errors.New("not an ifkit snapshot")
	errTruncated = errors.New("the snapshot is truncated")
)

// ReadFile is Read for a path, which its errors name.
func ReadFile(path string) (*core.Snapshot, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	return Read(path, in)
}

// Read returns a whole snapshot, or an error that starts with the name.
func Read(name string, in io.Reader) (*core.Snapshot, error) {
	snapshot, err := read(in)
	if about, ok := errors.AsType[*os.PathError](err); ok {
		err = about.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return snapshot, nil
}

// recorder keeps what it is given, up to the limits.
type recorder struct {
	data bytes.Buffer
	usage
}

func (r *recorder) Write(p []byte) (int, error) {
	if err := r.add(p); err != nil {
		return 0, err
	}
	return r.data.Write(p)
}

func read(in io.Reader) (*core.Snapshot, error) {
	var size int64
	if f, ok := in.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			size = info.Size()
		}
	}
	if err := (&usage{size: size}).add(nil); err != nil {
		return nil, err
	}
	var seen recorder
	text := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	if err := checkHeader(json.NewDecoder(io.TeeReader(text, &seen))); err != nil {
		if seen.size == 0 && errors.Is(err, errTruncated) {
			return nil, errors.New("the file is empty")
		}
		return nil, err
	}
	seen.data.Grow(max(0, int(size)-seen.data.Len()))
	if _, err := io.Copy(&seen, text); err != nil {
		return nil, err
	}
	data := seen.data.Bytes()
	if err := checkSyntax(data); err != nil {
		return nil, err
	}
	snapshot, err := decode(json.NewDecoder(bytes.NewReader(data)))
	if err != nil {
		return nil, fmt.Errorf("the snapshot is damaged: %w", err)
	}
	if bytes.IndexByte(data, '\\') >= 0 {
		modeljson.RestoreNames(snapshot)
	}
	return snapshot, nil
}

// checkHeader reads no further than it must, so that a foreign or newer file
// is refused at once. The keys may be in any order, as after jq -S.
func checkHeader(d *json.Decoder) error {
	var hasFormat bool
	var stated json.RawMessage
	token, err := d.Token()
	if err == nil && token != json.Delim('{') {
		return errForeign
	}
	for err == nil && (!hasFormat || stated == nil) {
		if token, err = d.Token(); token == json.Delim('}') {
			if hasFormat {
				return errors.New("the snapshot has no version")
			}
			return errForeign
		}
		var value json.RawMessage
		if err == nil {
			err = d.Decode(&value)
		}
		switch {
		case err != nil:
		case token == "version":
			stated = value
		case token == "format":
			if hasFormat = string(value) == `"`+format+`"`; !hasFormat {
				return errForeign
			}
		}
	}
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed && !hasFormat {
		return errForeign
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		return errTruncated
	}
	if err != nil {
		return err
	}
	var number uint64
	switch err := json.Unmarshal(stated, &number); {
	case err != nil || number == 0:
		return fmt.Errorf("the snapshot's version is %.20s, which is not valid", stated)
	case number > version:
		return fmt.Errorf("the snapshot is of version %d and this ifkit reads up to %d: it needs a newer ifkit", number, version)
	}
	return nil
}

// checkSyntax finds a cut file in a fraction of the time that decoding takes.
func checkSyntax(data []byte) error {
	if json.Valid(data) {
		if !utf8.Valid(data) {
			return errors.New("the snapshot is damaged: it is not UTF-8")
		}
		return nil
	}
	// A NUL is wrong anywhere, so the error is there only if all before it could go on.
	data = bytes.TrimRight(data, " \t\r\n")
	err := json.Unmarshal(append(data, 0), new(header))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || syntax.Offset > int64(len(data)) {
		return errTruncated
	}
	return fmt.Errorf("the snapshot is damaged: line %d: %w", 1+bytes.Count(data[:syntax.Offset-1], []byte{'\n'}), err)
}
