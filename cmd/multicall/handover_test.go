package multicall

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheSystemsToolIsNeverIfkit(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	first, second := t.TempDir(), t.TempDir()
	dirs := []string{first, second}
	if err := os.Symlink(self, filepath.Join(first, "arp")); err != nil {
		t.Fatal(err)
	}
	if path, err := findSystemTool(dirs, "arp"); err == nil {
		t.Fatalf("found %s", path)
	}
	for _, want := range []string{filepath.Join(second, "arp"), filepath.Join(first, "arp.system")} {
		if err := os.WriteFile(want, []byte("#!/bin/sh\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		if got, err := findSystemTool(dirs, "arp"); got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
