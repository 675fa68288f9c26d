//go:build linux || freebsd

// Release builds ifkit's archives and packages, the same bytes for the same
// commit and Go version.
//
//	go run ./ci/release [-version V] [-targets OS/ARCH,…] [-out DIR]
//	go run ./ci/release check
//
// The check installs ifkit in each way that the manual gives, outside the
// checkout, and runs it. It needs root, dpkg, git, ip and arp.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

const module = "github.com/ifkit/ifkit"

func main() {
	version := flag.String("version", "", "the `version`, as in 1.2.3 (default: the last tag, and the number of commits since)")
	targets := flag.String("targets", "linux/amd64,linux/arm64,linux/386,freebsd/amd64,freebsd/arm64,freebsd/386", "build for these `systems`")
	out := flag.String("out", "dist", "write into this `directory`")
	flag.Parse()
	checking := flag.NArg() == 1 && flag.Arg(0) == "check"
	if flag.NArg() > 0 && !checking {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*version, *targets, *out, checking); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version, targetList, out string, checking bool) error {
	targets, err := parseTargets(targetList)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "ifkit-release")
	if err != nil {
		return err
	}
	r, err := newRelease(version, scratch)
	if err == nil && checking {
		err = r.check()
	} else if err == nil {
		_, err = r.build(targets, out)
	}
	return errors.Join(err, os.RemoveAll(scratch))
}

// output runs a command in dir, with more environment, and returns its stdout.
func output(dir string, environment []string, argv ...string) ([]byte, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), environment...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", strings.Join(argv, " "), err, stdout, &stderr)
	}
	return stdout, nil
}

// line is output for a command that prints one line.
func line(dir string, argv ...string) (string, error) {
	stdout, err := output(dir, nil, argv...)
	return strings.TrimSpace(string(stdout)), err
}
