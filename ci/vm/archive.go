//go:build linux || freebsd

package main

import (
	"archive/tar"
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// Mode bits as stat(2) and cpio have them.
const (
	modeDir     = 0o040000
	modeFile    = 0o100000
	modeSymlink = 0o120000
	modeType    = 0o170000
)

// A tree holds files for a guest, by absolute path.
type tree map[string]node

type node struct {
	mode int64
	data []byte // the contents, or a link's target
}

func (t tree) has(name string) bool {
	_, ok := t[name]
	return ok
}

func (t tree) put(name string, n node) {
	t[name] = n
	if parent := path.Dir(name); parent != "/" && !t.has(parent) {
		t.mkdir(parent)
	}
}

func (t tree) mkdir(name string) { t.put(name, node{mode: modeDir | 0o755}) }

func (t tree) symlink(name, target string) { t.put(name, node{modeSymlink | 0o777, []byte(target)}) }

func (t tree) write(name, text string) { t.put(name, node{modeFile | 0o755, []byte(text)}) }

func (t tree) copy(name, hostPath string) error {
	data, err := os.ReadFile(hostPath)
	if err == nil {
		t.put(name, node{modeFile | 0o755, data})
	}
	return err
}

// names lists every directory before what it holds.
func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }

// cpio returns the tree as a Linux initramfs, in the "newc" format.
func (t tree) cpio() []byte {
	var archive bytes.Buffer
	align := func() { archive.Write(make([]byte, -archive.Len()&3)) }
	add := func(inode int, name string, n node) {
		archive.WriteString("070701")
		// inode, mode, uid, gid, links, mtime, size, two device pairs, name size, checksum
		for _, field := range []int{inode, int(n.mode), 0, 0, 1, 0, len(n.data), 0, 0, 0, 0, len(name) + 1, 0} {
			fmt.Fprintf(&archive, "%08x", field)
		}
		archive.WriteString(name + "\x00")
		align()
		archive.Write(n.data)
		align()
	}
	for i, name := range t.names() {
		add(i+1, name[1:], t[name])
	}
	add(0, "TRAILER!!!", node{})
	return archive.Bytes()
}

// tarDisk returns the directories and files below dir as a tar archive, padded
// so that tar can read it from a raw disk in whole blocks.
func (t tree) tarDisk(dir string) ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, name := range t.names() {
		relative, below := strings.CutPrefix(name, dir+"/")
		if !below {
			continue
		}
		n := t[name]
		header := tar.Header{Name: relative, Mode: n.mode &^ modeType, Size: int64(len(n.data)), ModTime: time.Unix(0, 0)}
		if n.mode&modeType == modeDir {
			header.Typeflag = tar.TypeDir
		}
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := w.Write(n.data); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	const padding = 1 << 20
	archive.Write(make([]byte, padding+-archive.Len()&(padding-1)))
	return archive.Bytes(), nil
}
