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
// produces. The file keeps its owner and mode. A device or a pipe is written to.
func Write(path string, write func(io.Writer) error) error {
	target := path
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	default:
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	err = replace(target, old, write)
	if about, ok := errors.AsType[*fs.PathError](err); ok { // it names the temporary file
		return &fs.PathError{Op: "write", Path: path, Err: about.Err}
	}
	return err
}

func replace(path string, old fs.FileInfo, write func(io.Writer) error) (err error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	dir, _ := filepath.Split(path)
	file, err := os.OpenFile(dir+".ifkit-"+strconv.FormatUint(rand.Uint64(), 36), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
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
