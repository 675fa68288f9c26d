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
	"iter"
	"reflect"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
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
	return WriteRows(to, snapshot, func(kind.Any) iter.Seq[reflect.Value] { return nil })
}

// WriteRows is Write for rows that are not in the snapshot's slices. It takes
// each kind from its stream, unless that is nil.
func WriteRows(to io.Writer, snapshot *core.Snapshot, streamOf func(kind.Any) iter.Seq[reflect.Value]) error {
	w := &writer{to: to}
	w.buf = modeljson.NewEncoder[header]().Append(nil, &header{format, version})
	w.buf = w.buf[:len(w.buf)-len("}")]
	for _, field := range modeljson.Fields(reflect.TypeFor[core.Snapshot]()) {
		value := reflect.ValueOf(snapshot).Elem().FieldByIndex(field.Index)
		at := slices.IndexFunc(kind.All[:], func(k kind.Any) bool { return reflect.SliceOf(k.Type()) == field.Type })
		var stream iter.Seq[reflect.Value]
		if at >= 0 {
			stream = streamOf(kind.All[at])
		}
		switch {
		case stream != nil:
			w.writeRows(field, stream)
		case field.OmitZero && value.IsZero():
		case at >= 0:
			w.writeRows(field, elements(value))
		default:
			w.buf = modeljson.NewValueEncoder(field.Type).Append(append(w.buf, `,"`+field.Name+`":`...), value)
		}
	}
	w.buf = append(w.buf, "}\n"...)
	w.flush()
	return w.err
}

func elements(list reflect.Value) iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) {
		for i := range list.Len() {
			if !yield(list.Index(i)) {
				return
			}
		}
	}
}

type writer struct {
	to  io.Writer
	buf []byte
	usage
	err error
}

func (w *writer) writeRows(field modeljson.Field, rows iter.Seq[reflect.Value]) {
	const flushSize = 64 << 10
	w.buf = append(w.buf, ",\n\""+field.Name+`":[`...)
	encoder := modeljson.NewValueEncoder(field.Type.Elem())
	before, closing := "\n", "]"
	for row := range rows {
		w.buf = encoder.Append(append(w.buf, before...), row)
		before, closing = ",\n", "\n]"
		if len(w.buf) >= flushSize {
			w.flush()
		}
		if w.err != nil {
			return
		}
	}
	w.buf = append(w.buf, closing...)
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
