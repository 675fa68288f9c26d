//go:build linux || freebsd

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// watchCommand runs "ifkit watch", which has no end of its own, as far as a case needs.
const watchCommand = "watch"

// driveWatch ends the watch when it is in step with the host: at first, or with
// a mode of "overflow" after it has also lost changes. It prints each such marker.
func driveWatch(ifkit, mode string) error {
	watch := exec.Command(ifkit, "watch", "--jsonl")
	watch.Stderr, watch.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stdout, err := watch.StdoutPipe()
	if err != nil {
		return err
	}
	if err := watch.Start(); err != nil {
		return err
	}
	// Waiting for it makes its peak memory count as this process's.
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	events := bufio.NewScanner(stdout)
	if err := awaitEvent(events, "synced"); err != nil || mode != "overflow" {
		return err
	}
	if err := errors.Join(watch.Process.Signal(syscall.SIGSTOP), flood(), watch.Process.Signal(syscall.SIGCONT)); err != nil {
		return err
	}
	return errors.Join(awaitEvent(events, "overflow"), awaitEvent(events, "synced"))
}

func awaitEvent(events *bufio.Scanner, kind string) error {
	for events.Scan() {
		if strings.Contains(events.Text(), `"`+kind+`"`) {
			fmt.Println(kind)
			return nil
		}
	}
	return errors.Join(fmt.Errorf("the watch ended before %q", kind), events.Err())
}

// flood makes more changes than a watch's socket holds, and leaves the host as it was.
func flood() error {
	ip := exec.Command("ip", "-batch", "-")
	ip.Stdin = strings.NewReader(strings.Repeat("route add blackhole 192.0.2.0/24\nroute del blackhole 192.0.2.0/24\n", 40000))
	ip.Stderr = os.Stderr
	return ip.Run()
}
