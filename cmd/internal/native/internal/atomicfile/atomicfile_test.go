package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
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
