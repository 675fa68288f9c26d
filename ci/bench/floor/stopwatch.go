//go:build linux || freebsd

package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// stopwatch runs a command for at most limit seconds, and writes to descriptor
// 3 its elapsed, user and system nanoseconds, peak KiB and exit status (-1 after
// a signal). With cores of "one", the command gets a single processor.
//
// It lives here because a child's peak memory is never reported as less than
// its parent's, and no Go program is smaller than this one.
func stopwatch(limit, cores, path string, argv []string) error {
	seconds, err := strconv.ParseFloat(limit, 64)
	if err != nil {
		return err
	}
	const report = 3
	syscall.CloseOnExec(report)
	runtime.LockOSThread() // Pdeathsig follows the thread.
	if cores == "one" {
		if err := keepToOneCore(); err != nil {
			return err
		}
	}
	attributes := &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2},
		Sys: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	}
	start := time.Now()
	pid, err := syscall.ForkExec(path, argv, attributes)
	if err != nil {
		return err
	}
	timer := time.AfterFunc(time.Duration(seconds*float64(time.Second)), func() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have just ended.
	})
	defer timer.Stop()
	var status syscall.WaitStatus
	var usage syscall.Rusage
	for err = syscall.EINTR; err == syscall.EINTR; {
		_, err = syscall.Wait4(pid, &status, 0, &usage)
	}
	elapsed := time.Since(start)
	if err != nil {
		return err
	}
	var line []byte
	for _, n := range []int64{int64(elapsed), usage.Utime.Nano(), usage.Stime.Nano(), int64(usage.Maxrss), int64(status.ExitStatus())} { //nolint:unconvert // Maxrss has 32 bits on 386.
		line = append(strconv.AppendInt(line, n, 10), ' ')
	}
	_, err = syscall.Write(report, line)
	return err
}
