//go:build linux || freebsd

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Where the job lives in either guest.
const (
	jobDir    = "/tmp/ifkit-vm"
	jobBin    = jobDir + "/bin"
	jobOut    = jobDir + "/out"
	jobAgent  = jobDir + "/agent"
	jobScript = jobDir + "/run"
)

// buildJob cross-builds the programs of one run, and returns them with the
// script that starts them.
func buildJob(ctx context.Context, opts options, scratch string) (tree, error) {
	root, err := output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return nil, err
	}
	root = strings.TrimSpace(root)
	job := tree{}
	build := func(guestPath, arch string, pkg string, verb ...string) error {
		binary := filepath.Join(scratch, filepath.Base(guestPath))
		cmd := exec.CommandContext(ctx, "go", append(verb, "-ldflags=-w", "-o", binary, pkg)...)
		cmd.Dir = root
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+opts.system, "GOARCH="+arch)
		if _, err := output(cmd); err != nil {
			return err
		}
		return job.copy(guestPath, binary)
	}
	if err := build(jobAgent, "amd64", "./ci/vm/agent", "build"); err != nil {
		return nil, err
	}

	var argv, packages []string
	switch opts.mode {
	case "live":
		argv = append([]string{jobBin + "/live.test"}, opts.args...)
		if err := build(argv[0], opts.arch, "./ci/live", "test", "-c"); err != nil {
			return nil, err
		}
	case "bench":
		argv = append([]string{jobBin + "/bench"}, opts.args...)
		packages = []string{"./cmd/ifkit", "./ci/bench", "./ci/bench/floor"}
	case "exec":
		argv = []string{"/bin/sh", "-c", strings.Join(opts.args, " ")}
		packages = []string{"./cmd/ifkit"}
	}
	for _, pkg := range packages {
		if err := build(jobBin+"/"+filepath.Base(pkg), opts.arch, pkg, "build"); err != nil {
			return nil, err
		}
	}
	if err := addUserFiles(job, opts.files); err != nil {
		return nil, err
	}
	job.write(jobScript, startScript(opts, argv))
	return job, nil
}

func addUserFiles(job tree, paths []string) error {
	for _, path := range paths {
		guestPath := jobBin + "/" + filepath.Base(path)
		if job.has(guestPath) {
			return fmt.Errorf("-file %s: the guest already has a %s", path, guestPath)
		}
		if err := job.copy(guestPath, path); err != nil {
			return err
		}
	}
	return nil
}

func startScript(opts options, argv []string) string {
	secondSerialLine := "/dev/ttyS1"
	if opts.system == "freebsd" {
		secondSerialLine = "/dev/cuau1"
	}
	env := []string{
		"PATH=" + jobBin + ":/sbin:/bin:/usr/sbin:/usr/bin",
		"HOME=/root",
		"CI=true",
		"IFKIT_THROWAWAY_VM=1",
		"IFKIT_VM_ACCEL=" + accelerator(opts),
		"IFKIT_VM_BIN=" + jobBin,
	}
	if opts.outDir != "" {
		env = append(env, "IFKIT_VM_OUT="+jobOut)
	}
	env = append(env, opts.env...)
	return fmt.Sprintf("set -e\nmkdir -p %[1]s\nchmod 1777 %[1]s\ncd %[1]s\nexec env -i %s %s %s %s\n",
		jobOut, shellWords(env), jobAgent, secondSerialLine, shellWords(argv))
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// output runs cmd. Its error includes what the command said.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(stdout), nil
}
