package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestAReaderSeesTheOldContentOrTheNew(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(path, []byte("old"), 0o600), os.Symlink("file", link)); err != nil {
		t.Fatal(err)
	}
	holds := func(want string) {
		t.Helper()
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("the file holds %q, %v; want %q", got, err, want)
		}
	}
	for _, c := range []struct {
		failure error
		want    string
	}{{errors.New("disk full"), "old"}, {nil, "new"}} {
		err := Write(link, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			holds("old")
			return errors.Join(err, c.failure)
		})
		if !errors.Is(err, c.failure) {
			t.Errorf("got %v, want %v", err, c.failure)
		}
		holds(c.want)
		if entries, _ := os.ReadDir(dir); len(entries) != 2 || entries[1].Type() != os.ModeSymlink {
			t.Errorf("the directory holds %v", entries)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestAnErrorNamesTheFileThatWasAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "file")
	err := Write(path, func(io.Writer) error { return nil })
	if about, ok := errors.AsType[*os.PathError](err); !ok || about.Path != path {
		t.Errorf("got %v", err)
	}
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	err := Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestADanglingLinkIsFollowed(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("target", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(dir, "link"), "new")
	if got, err := os.ReadFile(filepath.Join(dir, "target")); string(got) != "new" {
		t.Errorf("got %q, %v; want the text in the link's target", got, err)
	}
}

func TestAnOpenFileIsAddedTo(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	fmt.Fprint(log, "before ")
	writeText(t, fmt.Sprint("/dev/fd/", log.Fd()), "new")
	fmt.Fprint(log, " after")
	if got, err := os.ReadFile(log.Name()); string(got) != "before new after" {
		t.Errorf("got %q, %v; want all three words", got, err)
	}
}

func TestASignalLeavesNothingBehind(t *testing.T) {
	const variable = "ATOMICFILE_TEST_DIR"
	if dir := os.Getenv(variable); dir != "" {
		t.Fatal(Write(filepath.Join(dir, "file"), func(io.Writer) error {
			err := syscall.Kill(os.Getpid(), syscall.SIGTERM)
			time.Sleep(time.Minute)
			return err
		}))
	}
	dir := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run", t.Name())
	child.Env = append(os.Environ(), variable+"="+dir)
	if got, want := fmt.Sprint(child.Run()), "signal: terminated"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("got %v, want an empty directory", left)
	}
}
