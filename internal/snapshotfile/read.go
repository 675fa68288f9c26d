package snapshotfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/modeljson"
	"github.com/ifkit/ifkit/internal/routestore"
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

// Read returns a whole snapshot, or an error that starts with the name. Rows
// that are alike share their lists.
func Read(name string, in io.Reader) (*core.Snapshot, error) {
	snapshot, routes, err := ReadCompact(name, in)
	if err == nil && routes.Len() > 0 {
		snapshot.Routes = routes.Slice()
	}
	return snapshot, err
}

// ReadCompact is Read that leaves the snapshot's Routes empty, and returns them
// in a store.
func ReadCompact(name string, in io.Reader) (*core.Snapshot, *routestore.Store, error) {
	d := newDecoder(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	err := checkSize(in)
	if err == nil {
		err = d.explain(d.decodeFile())
	}
	if about, ok := errors.AsType[*os.PathError](err); ok {
		err = about.Err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return d.snapshot, d.routes, nil
}

// checkSize refuses a large file before any of it is read.
func checkSize(in io.Reader) error {
	file, isFile := in.(*os.File)
	if !isFile {
		return nil
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return (&usage{size: info.Size()}).add(nil)
}

// explain words the outcome of decodeFile. What the file is comes first, then
// whether it is whole, and only then what is wrong inside it.
func (d *decoder) explain(err error) error {
	_, malformed := errors.AsType[modeljson.SyntaxError](err)
	switch {
	case d.size == 0 && errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case (malformed || err == nil) && !d.hasFormat:
		return errForeign
	case malformed:
		line := d.line()
		if err := d.drain(); err != nil {
			return err
		}
		return fmt.Errorf("the snapshot is damaged: line %d: %w", line, err)
	case err != nil:
		return err
	case d.statedVersion == nil:
		return errors.New("the snapshot has no version")
	}
	if err := d.firstDamage(); err != nil {
		return fmt.Errorf("the snapshot is damaged: %w", err)
	}
	return nil
}

func checkVersion(stated []byte) error {
	var number uint64
	switch err := json.Unmarshal(stated, &number); {
	case err != nil || number == 0:
		return fmt.Errorf("the snapshot's version is %.20s, which is not valid", stated)
	case number > version:
		return fmt.Errorf("the snapshot is of version %d and this ifkit reads up to %d: it needs a newer ifkit", number, version)
	}
	return nil
}
