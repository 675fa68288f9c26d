//go:build linux || freebsd

// Vm boots a throw-away Linux or FreeBSD guest under QEMU, runs the live suite,
// the benchmark or a shell command in it, and exits with that command's status.
// See docs/vms.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/ifkit/ifkit/ci/vm/internal/report"
)

// The statuses that timeout(1) uses for the same two cases.
const (
	statusTimeLimit = 124
	statusFailure   = 125
)

func main() {
	// A closed pipe becomes a write error, so that the scratch files are removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status, err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "vm:", err)
		status = statusFailure
		if errors.Is(err, errTimeLimit) {
			status = statusTimeLimit
		}
	}
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (int, error) {
	opts, err := parseOptions(args, stderr)
	if err != nil {
		return 0, err
	}
	receiver := report.Receiver{Stdout: stdout, Stderr: stderr}
	if opts.outDir != "" {
		if err := os.MkdirAll(opts.outDir, 0o755); err != nil {
			return 0, err
		}
		if receiver.Files, err = os.OpenRoot(opts.outDir); err != nil {
			return 0, err
		}
		defer func() { _ = receiver.Files.Close() }()
	}
	scratch, err := os.MkdirTemp("", "ifkit-vm-")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	job, err := buildJob(ctx, opts, scratch)
	if err != nil {
		return 0, err
	}
	prepare := prepareLinux
	if opts.system == "freebsd" {
		prepare = prepareFreeBSD
	}
	guest, err := prepare(ctx, opts, job, scratch)
	if err != nil {
		return 0, err
	}
	m := machine{
		argv:      append(qemuCommand(opts), guest.qemuArgs...),
		dialogue:  guest.dialogue,
		timeLimit: opts.timeout,
		console:   io.Discard,
	}
	if opts.showConsole {
		m.console = stderr
	}
	return m.run(ctx, receiver)
}
