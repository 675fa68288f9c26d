//go:build linux || freebsd

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/vm/internal/report"
)

func TestServe(t *testing.T) {
	for _, tc := range []struct {
		name, script   string
		status         int
		stdout, stderr string
		file           string
	}{
		{name: "streams", script: "printf out; printf err >&2", stdout: "out", stderr: "err"},
		{name: "files of a failed command", script: "printf data >f; exit 3", status: 3, file: "data"},
		{name: "killed with its group", script: "kill -9 0", status: 137, stderr: "killed"},
		{name: "file that cannot return", script: "ln -s nowhere f", status: statusLostFiles, stderr: "not a regular file"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			guestDir, hostDir := t.TempDir(), t.TempDir()
			t.Chdir(guestDir)
			var line, stdout, stderr bytes.Buffer
			if err := serve(report.NewSender(&line), []string{"/bin/sh", "-c", tc.script}, guestDir); err != nil {
				t.Fatal(err)
			}
			root, err := os.OpenRoot(hostDir)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = root.Close() }()
			status, err := report.Receiver{Stdout: &stdout, Stderr: &stderr, Files: root}.Receive(&line)
			file, _ := os.ReadFile(filepath.Join(hostDir, "f"))
			if err != nil || status != tc.status || stdout.String() != tc.stdout || !strings.Contains(stderr.String(), tc.stderr) || string(file) != tc.file {
				t.Errorf("status %d, %v, stdout %q, stderr %q, file %q", status, err, &stdout, &stderr, file)
			}
		})
	}
}

func TestMissingProgram(t *testing.T) {
	if status, err := run(report.NewSender(new(bytes.Buffer)), []string{"/no/such/program"}); status != statusCannotRun || err == nil {
		t.Errorf("status %d, %v", status, err)
	}
}
