package lab

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

const namedNamespaces = "/run/netns"

// isolation holds two anonymous namespaces. The mount namespace gives the lab
// its own /sys and /run/netns, so `ip netns add` leaves nothing behind.
type isolation struct{ net, mount *os.File }

func (l *Lab) open() error {
	err := onSpareThread(func() (err error) {
		if err := unix.Unshare(unix.CLONE_NEWNET | unix.CLONE_NEWNS); err != nil {
			return os.NewSyscallError("unshare", err)
		}
		if err := mountPrivately(); err != nil {
			return err
		}
		l.net, err = os.Open("/proc/thread-self/ns/net")
		if err != nil {
			return err
		}
		l.mount, err = os.Open("/proc/thread-self/ns/mnt")
		if err != nil {
			return err
		}
		return netlink.LinkSetUp(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Index: 1}})
	})
	if err != nil {
		return errors.Join(err, l.Close())
	}
	return nil
}

func mountPrivately() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make mounts private: %w", err)
	}
	if err := os.MkdirAll(namedNamespaces, 0o755); err != nil {
		return err
	}
	if err := unix.Mount("lab", namedNamespaces, "tmpfs", 0, "mode=755"); err != nil {
		return fmt.Errorf("mount %s: %w", namedNamespaces, err)
	}
	if err := unix.Mount("lab", "/sys", "sysfs", 0, ""); err != nil {
		return fmt.Errorf("mount /sys: %w", err)
	}
	return nil
}

// Close lets the kernel remove the lab, which it does in the background.
func (l *Lab) Close() error {
	var err error
	for _, f := range []*os.File{l.mount, l.net} {
		if f != nil {
			err = errors.Join(err, f.Close())
		}
	}
	return err
}

// Path names the lab's network namespace, for any process of root's.
func (l *Lab) Path() string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), l.net.Fd()) }

// Do calls f on a thread inside the lab. Sockets that f opens and processes
// that it starts belong to the lab; goroutines that it starts do not.
func (l *Lab) Do(f func() error) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	return onSpareThread(func() error {
		// A thread that shares its working directory cannot change mount namespace.
		if err := unix.Unshare(unix.CLONE_FS); err != nil {
			return os.NewSyscallError("unshare", err)
		}
		for _, ns := range []*os.File{l.mount, l.net} {
			if err := unix.Setns(int(ns.Fd()), 0); err != nil {
				return os.NewSyscallError("setns", err)
			}
		}
		if err := os.Chdir(dir); err != nil {
			return err
		}
		return f()
	})
}

// Supervise calls run, which must start cmd and wait for it, so that cmd runs
// inside the lab and dies with this process.
func (l *Lab) Supervise(cmd *exec.Cmd, run func() error) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	return l.Do(run)
}

func (l *Lab) add(shape Shape, from, to int) error {
	return l.Do(func() error { return plans[shape].add(from, to) })
}

// onSpareThread calls f on a thread that ends with it, so that no other
// goroutine inherits the namespaces that f enters.
func onSpareThread(f func() error) error {
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		err := errors.New("the function ended its goroutine")
		defer func() { done <- err }()
		if unix.Gettid() == os.Getpid() {
			// The main thread never ends, and /proc/self describes it.
			defer runtime.UnlockOSThread()
			err = onSpareThread(f)
			return
		}
		err = f()
	}()
	return <-done
}
