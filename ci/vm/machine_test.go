//go:build linux || freebsd

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/ci/vm/internal/report"
)

// scripted stands a shell in for QEMU. Its $1 is a file with a whole report:
// the output "result" and the status 7.
func scripted(t *testing.T, script string) machine {
	t.Helper()
	var line bytes.Buffer
	guest := report.NewSender(&line)
	_, err := io.WriteString(guest.Stdout(), "result")
	path := filepath.Join(t.TempDir(), "report")
	if err := errors.Join(err, guest.Exit(7), os.WriteFile(path, line.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	return machine{argv: []string{"/bin/sh", "-c", script, "sh", path}, timeLimit: time.Minute, console: io.Discard}
}

func TestStatusComesFromTheReport(t *testing.T) {
	var stdout bytes.Buffer
	m := scripted(t, `echo kernel noise; cat "$1" >&3; exec sleep 600`)
	status, err := m.run(t.Context(), report.Receiver{Stdout: &stdout})
	if status != 7 || err != nil || stdout.String() != "result" {
		t.Errorf("status %d, %v, stdout %q", status, err, &stdout)
	}
}

func TestSilentPowerOffFails(t *testing.T) {
	_, err := scripted(t, `printf '\033Kernel panic\r\n'; exit 0`).run(t.Context(), report.Receiver{})
	if !errors.Is(err, report.ErrNoStatus) || !strings.HasSuffix(err.Error(), "\nKernel panic") {
		t.Errorf("got %q", err)
	}
}

func TestTimeLimit(t *testing.T) {
	m := scripted(t, "exec sleep 600")
	m.timeLimit = 50 * time.Millisecond
	if _, err := m.run(t.Context(), report.Receiver{}); !errors.Is(err, errTimeLimit) {
		t.Errorf("got %v", err)
	}
}

func TestHopelessPromptStopsTheGuest(t *testing.T) {
	m := scripted(t, `printf 'mountroot> '; exec sleep 600`)
	m.dialogue = shellDialogue
	if _, err := m.run(t.Context(), report.Receiver{}); err == nil || !strings.Contains(err.Error(), "cannot mount its root") {
		t.Errorf("got %v", err)
	}
}

func TestDialogue(t *testing.T) {
	const banner = "FreeBSD 14.0-CURRENT #0: Fri\r\n"
	for _, tc := range []struct {
		name, screen, want string
		dialogue           []reply
	}{
		{"bare shell", banner + "# echoed\r\n# ", startJob, shellDialogue},
		{"still booting", banner, "", shellDialogue},
		{"login", banner + "login: root\r\nroot@freebsd:~ # ", "root\r" + startJob, shellDialogue},
		{
			"loader", "Autoboot in 10 seconds\r\nOK set\r\nOK boot\r\n" + banner + "login: root\r\nroot@freebsd:~ # ",
			"3set console=comconsole\rboot\rroot\r" + startJob, slices.Concat(loaderDialogue, shellDialogue),
		},
	} {
		var typed bytes.Buffer
		c := console{keyboard: &typed, dialogue: tc.dialogue, abort: func(err error) { t.Errorf("%s: %v", tc.name, err) }}
		for _, b := range []byte(tc.screen) {
			_, _ = c.Write([]byte{b})
		}
		if typed.String() != tc.want {
			t.Errorf("%s: typed %q, want %q", tc.name, &typed, tc.want)
		}
	}
}

func TestUserDiskIsASnapshotAndThereIsNoNetwork(t *testing.T) {
	for _, opts := range []options{{freebsdImage: "a,b:c"}, {freebsdKernel: "k", freebsdRoot: "a,b:c"}} {
		g, err := prepareFreeBSD(t.Context(), opts, tree{}, t.TempDir())
		argv := strings.Join(append(qemuCommand(opts), g.qemuArgs...), " ")
		if err != nil || !strings.Contains(argv, "file=file:a,,b:c,snapshot=on") || !strings.Contains(argv, "-nic none") {
			t.Errorf("%s: %v", argv, err)
		}
	}
}
