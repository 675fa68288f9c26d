//go:build unix

// Package applylock lets one apply run on a host at a time, and lets another
// process confirm it. Its files are in a directory that only the user can enter.
package applylock

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// Host is the common start of the paths of one network stack's files.
type Host string

// Of returns the files of the network namespace at that path, or of the process's jail.
func Of(namespace string) (Host, error) {
	name := fmt.Sprint("apply-", identify(namespace))
	// The last is for a user namespace, whose root cannot write to the others.
	var err error
	for _, dir := range []string{"/var/run/ifkit", "/run/ifkit", "/tmp/ifkit-" + strconv.Itoa(os.Geteuid())} {
		err = makePrivate(dir)
		if err == nil {
			return Host(filepath.Join(dir, name)), nil
		}
	}
	return "", fmt.Errorf("no place for the lock: %w", err)
}

func makePrivate(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	var status syscall.Stat_t
	if err := syscall.Lstat(dir, &status); err != nil {
		return err
	}
	if status.Mode&syscall.S_IFMT != syscall.S_IFDIR || int(status.Uid) != os.Geteuid() || status.Mode&0o022 != 0 {
		return fmt.Errorf("%s is not a directory of this user alone", dir)
	}
	return nil
}

// Lock is held until it is closed, or the process ends. Its file keeps the
// outcome of the last apply that waited, whose terminal may have gone.
type Lock struct{ file *os.File }

// Lock calls waiting if another process has the lock, and then waits for it.
func (h Host) Lock(waiting func()) (*Lock, error) {
	file, err := os.OpenFile(string(h)+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err == syscall.EWOULDBLOCK {
		waiting()
	}
	for err == syscall.EWOULDBLOCK || err == syscall.EINTR {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		return nil, errors.Join(&fs.PathError{Op: "lock", Path: file.Name(), Err: err}, file.Close())
	}
	return &Lock{file}, nil
}

func (l *Lock) Close() error { return l.file.Close() }

// Record replaces the outcome that Accept reports.
func (l *Lock) Record(outcome string) error {
	if err := l.file.Truncate(0); err != nil {
		return err
	}
	_, err := l.file.WriteAt([]byte(outcome), 0)
	return err
}

// Listen is for the holder of the lock. Each connection is a confirmation, and
// is answered with the outcome.
func (h Host) Listen() (net.Listener, error) {
	path := string(h) + ".socket"
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) { // a killed process leaves it
		return nil, err
	}
	return net.Listen("unix", path)
}

// Accept confirms the apply that is waiting, and returns its answer.
func (h Host) Accept() (answer string, err error) {
	connection, err := net.Dial("unix", string(h)+".socket")
	if err == nil {
		defer func() { _ = connection.Close() }()
		if text, _ := io.ReadAll(connection); len(text) > 0 {
			return string(text), nil
		}
	}
	if last, _ := os.ReadFile(string(h) + ".lock"); len(last) > 0 {
		return "", fmt.Errorf("no apply is waiting on this host; the last one: %s", last)
	}
	return "", errors.New("no apply is waiting on this host")
}
