// Package snapshotfile is the stored form of a snapshot: one JSON object, with
// a format and a version before the fields of core.Snapshot.
//
// A version may gain fields, which older readers ignore. Any other change needs
// a new version, and every earlier one must still open.
package snapshotfile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/modeljson"
)

const (
	format  = "ifkit-snapshot"
	version = 1

	maxSize = 1 << 30
	// maxValues bounds memory, as a value of two bytes can take eighty.
	maxValues = 64_000_000
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type file struct {
	header
	core.Snapshot
}

// usage is how much of the limits a file takes.
type usage struct{ size, values int64 }

func (u *usage) add(data []byte) error {
	u.size += int64(len(data))
	u.values += int64(bytes.Count(data, []byte{','}))
	switch {
	case u.size > maxSize:
		return fmt.Errorf("larger than a snapshot's limit of %d MiB", maxSize>>20)
	case u.values > maxValues:
		return fmt.Errorf("more than a snapshot's limit of %d million values", maxValues/1_000_000)
	}
	return nil
}

// Write writes the snapshot with one row a line. It fails rather than finish a
// file that Read would refuse for its size.
func Write(to io.Writer, snapshot *core.Snapshot) error {
	outline := file{header{format, version}, *snapshot}
	outline.Links, outline.Addresses, outline.Neighbors, outline.Routes = nil, nil, nil, nil
	w := &writer{to: to, outline: modeljson.NewEncoder[file]().Append(nil, &outline)}
	writeRows(w, "links", snapshot.Links)
	writeRows(w, "addresses", snapshot.Addresses)
	writeRows(w, "neighbors", snapshot.Neighbors)
	writeRows(w, "routes", snapshot.Routes)
	w.buf = append(append(w.buf, w.outline...), '\n')
	w.flush()
	return w.err
}

type writer struct {
	to io.Writer
	// outline is what remains to write of the file without its rows.
	outline []byte
	buf     []byte
	usage
	err error
}

func writeRows[T any](w *writer, key string, rows []T) {
	const flushSize = 64 << 10
	opening := `"` + key + `":[`
	before, after, _ := bytes.Cut(w.outline, []byte(opening))
	w.buf, w.outline = append(append(append(w.buf, before...), '\n'), opening...), after
	encoder := modeljson.NewEncoder[T]()
	for i := 0; i < len(rows) && w.err == nil; i++ {
		if i > 0 {
			w.buf = append(w.buf, ',')
		}
		if w.buf = encoder.Append(append(w.buf, '\n'), &rows[i]); len(w.buf) >= flushSize {
			w.flush()
		}
	}
	if len(rows) > 0 {
		w.buf = append(w.buf, '\n')
	}
}

func (w *writer) flush() {
	if w.err == nil {
		w.err = w.add(w.buf)
	}
	if w.err == nil {
		_, w.err = w.to.Write(w.buf)
	}
	w.buf = w.buf[:0]
}
