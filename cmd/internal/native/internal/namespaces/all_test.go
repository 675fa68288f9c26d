package namespaces

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestMountPointsOfNetworkNamespaces(t *testing.T) {
	got := mountedAt(`25 1 8:1 / / rw - ext4 /dev/sda1 rw
91 25 0:4 net:[4026532301] /run/docker/netns/10 rw shared:5 - nsfs nsfs rw
92 25 0:4 mnt:[4026532302] /run/snapd/ns/a.mnt rw - nsfs nsfs rw
93 25 0:4 net:[4026532303] /run/docker/netns/9\040\134 rw - nsfs nsfs rw
`)
	if want := []string{`/run/docker/netns/9 \`, "/run/docker/netns/10"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANamespaceWhoseFilesLeadElsewhereIsGone(t *testing.T) {
	dir := t.TempDir()
	unmounted := filepath.Join(dir, "unmounted")
	if err := os.WriteFile(unmounted, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	// The last stands for a process ID that another process has taken.
	n := Namespace{ID: 1, Paths: []string{filepath.Join(dir, "deleted"), unmounted, ownPath}}
	if _, err := n.Open(); !errors.Is(err, ErrGone) {
		t.Errorf("got %v, want %v", err, ErrGone)
	}
}
