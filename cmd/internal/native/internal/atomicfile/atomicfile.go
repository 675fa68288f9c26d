// Package atomicfile replaces a file so that a reader, or a crash, finds all of
// the old content or all of the new.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// Write replaces the file at path, or the one that it links to, with what write
// produces. The file keeps its owner and mode. A device, a pipe or an open
// descriptor is written to.
func Write(path string, write func(io.Writer) error) error {
	to, err := follow(path)
	if err == nil {
		err = to.write(write)
	}
	if about, ok := errors.AsType[*fs.PathError](err); ok { // it may name the temporary file
		return &fs.PathError{Op: "write", Path: path, Err: about.Err}
	}
	return err
}

func (t target) write(write func(io.Writer) error) error {
	old, err := os.Stat(t.path)
	switch {
	case t.isDescriptor, err == nil && !old.Mode().IsRegular():
		file, err := t.openInPlace()
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return replace(t.path, old, write)
}

func replace(path string, old fs.FileInfo, write func(io.Writer) error) (err error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	dir, _ := filepath.Split(path)
	file, release, err := createTemporary(dir+".ifkit-"+strconv.FormatUint(rand.Uint64(), 36), mode)
	defer release()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_, _ = file.Close(), os.Remove(file.Name()) // the first error is the one to report
		}
	}()
	if old != nil {
		if owner, ok := old.Sys().(*syscall.Stat_t); ok {
			_ = file.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
		}
		if err := file.Chmod(mode); err != nil {
			return err
		}
	}
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// Not every directory can be opened or synced, and the file is whole either way.
	if parent, err := os.Open(dir + "."); err == nil {
		_, _ = parent.Sync(), parent.Close()
	}
	return nil
}
