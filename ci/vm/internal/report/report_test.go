package report

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func say(t *testing.T, w io.Writer, text string) {
	t.Helper()
	_, err := io.WriteString(w, text)
	must(t, err)
}

func filesIn(t *testing.T, dir string) Receiver {
	t.Helper()
	root, err := os.OpenRoot(dir)
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	return Receiver{Stdout: io.Discard, Stderr: io.Discard, Files: root}
}

func TestReportArrivesUnchanged(t *testing.T) {
	const awkward = "a\r\n\x00\x03\x11\x13\xff no newline"
	for _, want := range []int{0, 1, 255} {
		var line, stdout, stderr bytes.Buffer
		guest := NewSender(&line)
		say(t, guest.Stdout(), awkward)
		say(t, guest.Stderr(), "warning\n")
		say(t, guest.Stdout(), "!")
		must(t, guest.File("sub/result", []byte(awkward)))
		must(t, guest.Exit(want))

		dir := t.TempDir()
		host := filesIn(t, dir)
		host.Stdout, host.Stderr = &stdout, &stderr
		status, err := host.Receive(&line)
		must(t, err)
		file, err := os.ReadFile(filepath.Join(dir, "sub/result"))
		must(t, err)
		if status != want || stdout.String() != awkward+"!" || stderr.String() != "warning\n" || string(file) != awkward {
			t.Errorf("status %d (want %d), stdout %q, stderr %q, file %q", status, want, &stdout, &stderr, file)
		}
	}
}

func TestCutReportIsNeverSuccess(t *testing.T) {
	var line bytes.Buffer
	guest := NewSender(&line)
	say(t, guest.Stdout(), "PASS\n")
	beforeExit := line.Len()
	must(t, guest.Exit(1))
	for length := range line.Len() {
		status, err := Receiver{Stdout: io.Discard}.Receive(bytes.NewReader(line.Bytes()[:length]))
		complete := length > beforeExit && err == nil && status == 1 // only the flush marker is missing
		if !complete && !errors.Is(err, ErrNoStatus) {
			t.Errorf("cut at %d of %d: status %d, %v", length, line.Len(), status, err)
		}
	}
}

func TestOutputArrivesBeforeTheEnd(t *testing.T) {
	hostEnd, guestEnd := io.Pipe()
	screen, stdout := io.Pipe()
	defer func() { _ = guestEnd.Close() }()
	go func() { _, _ = Receiver{Stdout: stdout}.Receive(hostEnd) }()
	say(t, NewSender(guestEnd).Stdout(), "early")
	got := make([]byte, len("early"))
	if _, err := io.ReadFull(screen, got); err != nil || string(got) != "early" {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestNoiseIsAnError(t *testing.T) {
	if status, err := (Receiver{}).Receive(strings.NewReader("Kernel panic - not syncing\n")); err == nil {
		t.Errorf("noise gave status %d", status)
	}
}

func TestFilesStayInTheirDirectory(t *testing.T) {
	parent := t.TempDir()
	dir, outside := filepath.Join(parent, "out"), filepath.Join(parent, "escaped")
	must(t, os.Mkdir(dir, 0o755))
	for _, name := range []string{"../escaped", outside} {
		var line bytes.Buffer
		guest := NewSender(&line)
		must(t, guest.File(name, []byte("x")))
		must(t, guest.Exit(0))
		_, err := filesIn(t, dir).Receive(&line)
		if _, statErr := os.Stat(outside); err == nil || statErr == nil {
			t.Errorf("%s was not refused: %v", name, err)
		}
	}
}
