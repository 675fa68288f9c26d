//go:build linux || freebsd

// Agent runs one command inside a guest of ci/vm and reports to the host.
//
//	agent SERIAL-DEVICE COMMAND [ARG...]
//
// The files under $IFKIT_VM_OUT, if that is set, go back with the report.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/ifkit/ifkit/ci/vm/internal/report"
)

const (
	statusLostFiles  = 125
	statusCannotRun  = 127
	statusSignalBase = 128

	// How long a process left in the background may keep the output open.
	lingerLimit = 10 * time.Second
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("agent: ")
	if len(os.Args) < 3 {
		log.Fatal("usage: agent SERIAL-DEVICE COMMAND [ARG...]")
	}
	line, err := os.OpenFile(os.Args[1], os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := term.MakeRaw(int(line.Fd())); err != nil {
		log.Fatalf("%s: %v", line.Name(), err)
	}
	if err := serve(report.NewSender(line), os.Args[2:], os.Getenv("IFKIT_VM_OUT")); err != nil {
		log.Fatal(err)
	}
	// Closing waits until the line has drained; the guest powers off next.
	if err := line.Close(); err != nil {
		log.Fatal(err)
	}
}

func serve(host *report.Sender, argv []string, outDir string) error {
	status, err := run(host, argv)
	if outDir != "" {
		if sendErr := sendFiles(host, os.DirFS(outDir)); sendErr != nil {
			err = errors.Join(err, fmt.Errorf("returning %s: %w", outDir, sendErr))
			if status == 0 {
				status = statusLostFiles
			}
		}
	}
	if err != nil {
		if _, err := fmt.Fprintln(host.Stderr(), "vm:", err); err != nil {
			return err
		}
	}
	return host.Exit(status)
}

// run returns the status as a shell gives it.
func run(host *report.Sender, argv []string) (int, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = host.Stdout(), host.Stderr()
	cmd.WaitDelay = lingerLimit
	// In a group of its own, the command's `kill 0` spares the agent.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return statusCannotRun, err
	}
	if wait, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return statusSignalBase + int(wait.Signal()), fmt.Errorf("%s: %w", argv[0], err)
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return 0, errors.New("stopped waiting for the output of a background process")
	}
	return cmd.ProcessState.ExitCode(), nil
}

func sendFiles(host *report.Sender, dir fs.FS) error {
	return fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		data, err := fs.ReadFile(dir, name)
		if err != nil {
			return err
		}
		return host.File(name, data)
	})
}
