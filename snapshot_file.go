package ifkit

import (
	"io"
	"io/fs"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/snapshotfile"
)

// ReadSnapshot reads a file that WriteSnapshot or "ifkit snapshot" wrote, in
// this release or an earlier one. Rows that are alike share their lists, so copy
// a list before you change it.
func ReadSnapshot(from io.Reader) (*core.Snapshot, error) {
	return snapshotfile.Read("read snapshot", from)
}

// WriteSnapshot writes a snapshot as "ifkit snapshot" does. Unlike
// encoding/json, it keeps the bytes of a name that are not UTF-8.
func WriteSnapshot(to io.Writer, s *core.Snapshot) error {
	if s == nil {
		return &core.Error{Op: "write a nil snapshot", Err: fs.ErrInvalid}
	}
	return snapshotfile.Write(to, s)
}
