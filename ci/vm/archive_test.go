//go:build linux || freebsd

package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// The lengths of names and contents cover every amount of padding.
var sampleFiles = map[string]string{"a": "", "bb": "1", "ccc": "12", "dddd": "123", "sub/dir/e": "12\x004"}

func sampleTree() tree {
	t := tree{}
	for name, text := range sampleFiles {
		t.write("/job/"+name, text)
	}
	t.symlink("/link", "job/ccc")
	return t
}

func TestCpioUnpacks(t *testing.T) {
	cmd := exec.Command("busybox", "cpio", "-i")
	if cmd.Err != nil {
		t.Skip("no busybox to read the archive with")
	}
	cmd.Dir, cmd.Stdin = t.TempDir(), bytes.NewReader(sampleTree().cpio())
	if _, err := output(cmd); err != nil {
		t.Fatal(err)
	}
	for name, want := range sampleFiles {
		if got, err := os.ReadFile(filepath.Join(cmd.Dir, "job", name)); err != nil || string(got) != want {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
	if target, err := os.Readlink(filepath.Join(cmd.Dir, "link")); target != "job/ccc" {
		t.Errorf("link: %q, %v", target, err)
	}
}

func TestTarDisk(t *testing.T) {
	disk, err := sampleTree().tarDisk("/job")
	if err != nil || len(disk)%512 != 0 {
		t.Fatalf("%d bytes, %v", len(disk), err)
	}
	var names []string
	for r := tar.NewReader(bytes.NewReader(disk)); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		names = append(names, header.Name)
		want, isFile := sampleFiles[header.Name]
		if got, _ := io.ReadAll(r); string(got) != want || header.Mode != 0o755 || header.FileInfo().IsDir() == isFile {
			t.Errorf("%s: %q, %v", header.Name, got, header.FileInfo().Mode())
		}
	}
	if want := []string{"a", "bb", "ccc", "dddd", "sub", "sub/dir", "sub/dir/e"}; !slices.Equal(names, want) {
		t.Errorf("names %q, want %q", names, want)
	}
}
