// Recordlinux builds a host in a network namespace of its own, and records the
// kernel's tables and what the real tools print:
//
//	recordlinux [-ip PROGRAM]… DIR
//
// See docs/recordings-linux.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// insideVariable marks the second process, which runs in the new namespace.
const insideVariable = "IFKIT_RECORDER_INSIDE"

func main() {
	var ips []string
	flag.Func("ip", "record this build of ip, in place of the system's (repeatable)", func(path string) error {
		ips = append(ips, path)
		return nil
	})
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: recordlinux [-ip PROGRAM]… DIR")
		os.Exit(2)
	}
	if ips == nil {
		ips = []string{"ip"}
	}
	run := startInside
	if os.Getenv(insideVariable) != "" {
		run = func() error { return record(flag.Arg(0), ips) }
	}
	if err := run(); err != nil {
		if _, reported := errors.AsType[*exec.ExitError](err); !reported || os.Getenv(insideVariable) != "" {
			fmt.Fprintln(os.Stderr, "recordlinux:", err)
		}
		os.Exit(1)
	}
}

// startInside gives the host a namespace of processes too, so that those which
// its setup leaves running end with the recorder.
func startInside() error {
	self := exec.Command("/proc/self/exe", os.Args[1:]...)
	self.Env = append(os.Environ(), insideVariable+"=1", "LC_ALL=C")
	self.Stdout, self.Stderr = os.Stdout, os.Stderr
	self.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID}
	return self.Run()
}
