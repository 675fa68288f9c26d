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
type namespace struct{ fd int }

func openNamespace(path string) (*namespace, error) { return openNamespaceAt(unix.AT_FDCWD, path) }

func openNamespaceAt(dir int, path string) (*namespace, error) {
	// Without O_NONBLOCK, a path that is a FIFO would hang.
	fd, err := unix.Openat(dir, path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return &namespace{fd}, nil
}

// openOwnNamespace returns nil where /proc cannot tell namespaces apart: it may
// be missing, and an old gVisor's opens but has no stat.
func openOwnNamespace() *namespace {
	ns, err := openNamespace(threadNamespace)
	if err == nil && !ns.isCurrent() {
		_ = ns.close()
		return nil
	}
	return ns
}

func (ns *namespace) close() error { return unix.Close(ns.fd) }

func (ns *namespace) isCurrent() bool {
	var ours, current unix.Stat_t
	return unix.Fstat(ns.fd, &ours) == nil && unix.Stat(threadNamespace, &current) == nil && current.Dev == ours.Dev && current.Ino == ours.Ino
}

// within returns the descriptor that open makes in the namespace.
func (ns *namespace) within(open func() (int, error)) (fd int, err error) {
	// The goroutine may move between these two calls only if it is not locked,
	// and all unlocked threads share a namespace. Locking would start a thread.
	if ns.isCurrent() {
		return open()
	}
	onSpareThread(func() (returned bool) {
		fd, returned, err = ns.visit(open)
		return returned
	})
	return fd, err
}

// visit reports whether the thread is back where it was. It cannot return
// without /proc, nor in a rootless container, which has no rights over the
// namespace that it started in.
func (ns *namespace) visit(open func() (int, error)) (fd int, returned bool, err error) {
	home, homeErr := openNamespace(threadNamespace)
	if homeErr == nil {
		defer func() { _ = home.close() }()
	}
	err = unix.Setns(ns.fd, unix.CLONE_NEWNET)
	if errors.Is(err, unix.EINVAL) {
		err = notNamespace{}
	}
	if err != nil {
		return -1, true, fmt.Errorf("enter namespace: %w", err)
	}
	fd, err = open()
	return fd, homeErr == nil && unix.Setns(home.fd, unix.CLONE_NEWNET) == nil, err
}

// onSpareThread calls f on a thread that ends unless f returns true. That is
// never the main thread, which cannot end, and which /proc/self describes.
func onSpareThread(f func() (reusable bool)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		reusable := true
		if unix.Gettid() == unix.Getpid() {
			onSpareThread(f) // while this thread is held, that gets another
		} else {
			reusable = f()
		}
		if reusable {
			runtime.UnlockOSThread()
		}
	}()
	<-done
}

// notNamespace is a file that is no network namespace. Most often it is what
// is left of one that was unmounted, so it counts as missing too.
type notNamespace struct{}

func (notNamespace) Error() string { return "not a network namespace" }

func (notNamespace) Unwrap() error { return unix.EINVAL }

func (notNamespace) Is(target error) bool { return target == fs.ErrInvalid || target == fs.ErrNotExist }
