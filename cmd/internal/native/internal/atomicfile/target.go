package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// target is where a path leads.
type target struct {
	path string
	// isDescriptor is set for a path such as /dev/stderr. It stands for a file
	// that is open, perhaps a log, which must be added to and not replaced.
	isDescriptor bool
}

// follow follows symbolic links, even to a file that does not exist yet.
func follow(path string) (target, error) {
	const mostLinks = 40
	for range mostLinks {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return target{}, err
		}
		path = filepath.Join(dir, name)
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd" {
			return target{path, true}, nil
		}
		next, err := os.Readlink(path)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EINVAL) { // it is no link
			return target{path: path}, nil
		}
		if err != nil {
			return target{}, err
		}
		if !filepath.IsAbs(next) {
			next = dir + "/" + next // Join would resolve ".." before the links in front of it
		}
		path = next
	}
	return target{}, &fs.PathError{Op: "open", Path: path, Err: syscall.ELOOP}
}

// openInPlace shares an own descriptor, so that its position moves for its other users too.
func (t target) openInPlace() (*os.File, error) {
	dir, name := filepath.Split(t.path)
	own, _ := filepath.EvalSymlinks("/dev/fd") // without it, no descriptor is known to be ours
	number, err := strconv.Atoi(name)
	if err != nil || dir != own+"/" {
		return os.OpenFile(t.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	shared, err := syscall.Dup(number)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: t.path, Err: err}
	}
	return os.NewFile(uintptr(shared), t.path), nil
}
