//go:build linux || freebsd

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"syscall"
	"time"

	"github.com/ifkit/ifkit/ci/vm/internal/report"
)

var errTimeLimit = errors.New("the guest reached its time limit")

// A guest is what one system adds to the common machine.
type guest struct {
	qemuArgs []string
	dialogue []reply
}

// hasKVM also asks the processor: without its support, a /dev/kvm cannot run
// an unmodified guest.
func hasKVM() bool {
	cpuinfo, err := os.ReadFile("/proc/cpuinfo")
	const readWrite = 6
	return err == nil && regexp.MustCompile(`\b(vmx|svm)\b`).Match(cpuinfo) && syscall.Access("/dev/kvm", readWrite) == nil
}

func accelerator(opts options) string {
	if opts.kvm {
		return "kvm"
	}
	return "tcg"
}

func qemuCommand(opts options) []string {
	cpu := "qemu64,+rdrand"
	if opts.kvm {
		cpu = "host"
	}
	return []string{
		"qemu-system-x86_64", "-nodefaults", "-no-user-config", "-no-reboot",
		"-display", "none", "-nic", "none",
		"-accel", accelerator(opts), "-cpu", cpu,
		"-smp", strconv.Itoa(opts.cpus), "-m", opts.memory,
		"-serial", "stdio", "-serial", "file:/dev/fd/3",
	}
}

// A machine is a process with the guest's console on its standard streams and
// the guest's report on descriptor 3.
type machine struct {
	argv      []string
	dialogue  []reply
	timeLimit time.Duration
	console   io.Writer
}

// run returns the status that the guest reports. QEMU's own status says nothing:
// it is 0 after a kernel panic too.
func (m machine) run(ctx context.Context, receiver report.Receiver) (int, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, m.timeLimit, fmt.Errorf("%w of %v", errTimeLimit, m.timeLimit))
	defer cancel()
	ctx, powerOff := context.WithCancelCause(ctx)
	defer powerOff(nil)

	line, guestEnd, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer func() { _ = line.Close() }()
	defer func() { _ = guestEnd.Close() }()

	cmd := exec.CommandContext(ctx, m.argv[0], m.argv[1:]...)
	cmd.ExtraFiles = []*os.File{guestEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	keyboard, err := cmd.StdinPipe()
	if err != nil {
		return 0, err
	}
	screen := &console{keyboard: keyboard, dialogue: m.dialogue, abort: powerOff}
	cmd.Stdout = io.MultiWriter(screen, m.console)
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return 0, fmt.Errorf("%w (Debian package qemu-system-x86)", err)
	}
	_ = guestEnd.Close()

	status, err := receiver.Receive(line)
	if cause := context.Cause(ctx); err != nil && cause != nil {
		err = cause
	}
	// Nothing in the guest is worth a shutdown, which is slow with many interfaces.
	powerOff(nil)
	_ = cmd.Wait()
	if err != nil {
		return 0, fmt.Errorf("%w; its console ended with:\n%s", err, screen.lastLines())
	}
	return status, nil
}
