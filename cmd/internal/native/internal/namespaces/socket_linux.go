package namespaces

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Socket opens a datagram socket in the namespace, for ioctls about its links.
func (n *Namespace) Socket() (fd int, err error) {
	open := func() (int, error) { return unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0) }
	if n.Own {
		return open()
	}
	there, err := os.Open(n.path())
	if err != nil {
		return -1, err
	}
	home, err := os.Open(ownPath)
	if err != nil {
		return -1, errors.Join(err, there.Close())
	}
	done := make(chan struct{})
	go func() { // a thread that cannot come home ends with this goroutine
		defer close(done)
		runtime.LockOSThread()
		fd, err = -1, unix.Setns(int(there.Fd()), unix.CLONE_NEWNET)
		if err == nil {
			fd, err = open()
		}
		if unix.Setns(int(home.Fd()), unix.CLONE_NEWNET) == nil {
			runtime.UnlockOSThread()
		}
	}()
	<-done
	_, _ = there.Close(), home.Close() // they were only read
	return fd, err
}
