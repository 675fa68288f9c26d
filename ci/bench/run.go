//go:build linux || freebsd

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var errOverLimit = errors.New("stopped at the time limit")

// usage is what one run took.
type usage struct {
	elapsed, user, system time.Duration
	peakKiB               int
}

// time runs c once. With no stdout, the output goes to /dev/null.
func (r *race) time(c contender, stdout io.Writer) (used usage, err error) {
	path, err := r.programs.find(c.program)
	if err != nil {
		return used, err
	}
	if r.write != nil {
		if err := r.shell(r.write.reset, nil); err != nil {
			return used, err
		}
	}
	report, reportEnd, err := os.Pipe()
	if err != nil {
		return used, err
	}
	defer func() { _ = report.Close() }()
	cores := "all"
	if r.oneCore {
		cores = "one"
	}
	cmd := exec.Command(r.programs[floorName], "time", fmt.Sprint(r.limit.Seconds()), cores, path)
	for _, word := range c.argv {
		cmd.Args = append(cmd.Args, r.paths.Replace(word))
	}
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = environment, stdout, &stderr, []*os.File{reportEnd}
	where := r.lab
	if c.name == startUpName {
		where = r.emptyLab
	}
	var status int
	err = errors.Join(where.Run(cmd), reportEnd.Close())
	if err == nil {
		_, err = fmt.Fscan(report, &used.elapsed, &used.user, &used.system, &used.peakKiB, &status)
	}
	complaint, _, _ := strings.Cut(stderr.String(), "\n")
	switch {
	case err != nil:
		err = fmt.Errorf("%w: %s", err, complaint)
	case used.elapsed >= r.limit:
		err = errOverLimit
	case status != 0:
		err = fmt.Errorf("status %d: %s", status, complaint)
	}
	return used, err
}

func (r *race) shell(script string, stdout io.Writer) error {
	cmd := exec.Command("/bin/sh", "-ec", r.paths.Replace(script))
	cmd.Env, cmd.Stdout, cmd.Stderr = environment, stdout, os.Stderr
	if err := r.lab.Run(cmd); err != nil {
		return fmt.Errorf("%s: %w", script, err)
	}
	return nil
}

// setUp writes the case's files. In its commands, IFKIT stands for that program,
// and SNAPSHOT for a file of its own.
func (r *race) setUp() error {
	pairs := []string{"IFKIT", r.programs[ifkitName], "SNAPSHOT", filepath.Join(r.scratch, "snapshot.json")}
	if r.write != nil {
		for word, content := range r.write.files(r.size) {
			path := filepath.Join(r.scratch, strings.ToLower(word))
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				return err
			}
			pairs = append(pairs, word, path)
		}
	}
	r.paths = strings.NewReplacer(pairs...)
	if r.prepare != "" {
		return r.shell(r.prepare, nil)
	}
	return nil
}
