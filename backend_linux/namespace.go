//go:build linux

package linux

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"

	"golang.org/x/sys/unix"
)

const threadNamespace = "/proc/thread-self/ns/net"

// namespace is an open network namespace. A socket stays in the one that it
// was made in, so a thread need enter it only for that.
type namespace struct {
	fd       int
	identity unix.Stat_t
}

func openNamespace(path string) (*namespace, error) {
	// Without O_NONBLOCK, a path that is a FIFO would hang.
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	ns := &namespace{fd: fd}
	if err := unix.Fstat(fd, &ns.identity); err != nil {
		return nil, errors.Join(err, ns.close())
	}
	return ns, nil
}

func (ns *namespace) close() error { return unix.Close(ns.fd) }

// within returns the descriptor that open makes in the namespace.
func (ns *namespace) within(open func() (int, error)) (fd int, err error) {
	// The goroutine may move between these two calls only if it is not locked,
	// and all unlocked threads share a namespace. Locking would start a thread.
	var current unix.Stat_t
	if unix.Stat(threadNamespace, &current) == nil && current.Dev == ns.identity.Dev && current.Ino == ns.identity.Ino {
		return open()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		fd, err = ns.visit(open)
	}()
	<-done
	return fd, err
}

// visit needs a goroutine of its own: if the thread cannot return it stays
// locked, and so runs nothing more.
func (ns *namespace) visit(open func() (int, error)) (int, error) {
	runtime.LockOSThread()
	home, err := openNamespace(threadNamespace)
	if err != nil {
		runtime.UnlockOSThread()
		return -1, &fs.PathError{Op: "open", Path: threadNamespace, Err: err}
	}
	defer func() { _ = home.close() }()
	if err := unix.Setns(ns.fd, unix.CLONE_NEWNET); err != nil {
		runtime.UnlockOSThread()
		return -1, fmt.Errorf("enter namespace: %w", err)
	}
	fd, err := open()
	if unix.Setns(home.fd, unix.CLONE_NEWNET) == nil {
		runtime.UnlockOSThread()
	}
	return fd, err
}
