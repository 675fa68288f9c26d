//go:build linux || freebsd

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Paths are relative to a prefix such as /usr.
const (
	dropInDir = "libexec/ifkit"
	docDir    = "share/doc/ifkit"
	zshDir    = "share/zsh/site-functions"
)

var dropIns = []string{"arp", "ifconfig", "ip", "ndp", "netstat", "route"}

// A file is a regular file or, with a link target, a symbolic link.
type file struct {
	path, link string
	content    []byte
	program    bool
}

func (f file) mode() fs.FileMode {
	if f.program || f.link != "" {
		return 0o755
	}
	return 0o644
}

func under(prefix string, files []file) []file {
	moved := slices.Clone(files)
	for i := range moved {
		moved[i].path = path.Join(prefix, moved[i].path)
	}
	return moved
}

// programFiles returns the binary, first, then its links and its licences.
func (r *release) programFiles(t target) ([]file, error) {
	binary := filepath.Join(r.scratch, r.baseName(t))
	flags := "-ldflags=-s -w -X " + module + "/cmd/internal/native.version=" + r.version
	if _, err := output(r.root, t.environment(), "go", "build", "-trimpath", flags, "-o", binary, "./cmd/ifkit"); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	licences, err := r.licences(t)
	files := []file{{path: "bin/ifkit", content: program, program: true}, {path: docDir + "/copyright", content: licences}}
	for _, name := range dropIns {
		files = append(files, file{path: dropInDir + "/" + name, link: "../../bin/ifkit"})
	}
	return files, errors.Join(err, os.Remove(binary))
}

// licences gathers the terms of all that is linked in, which a binary must carry.
func (r *release) licences(t target) ([]byte, error) {
	modules, err := output(r.root, t.environment(), "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/ifkit")
	if err != nil {
		return nil, err
	}
	goRoot, err := line(r.root, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, entry := range append([]string{"ifkit " + r.root, "Go " + goRoot}, slices.Compact(slices.Sorted(strings.Lines(string(modules))))...) {
		name, dir, _ := strings.Cut(strings.TrimSpace(entry), " ")
		var paths []string
		for _, pattern := range []string{"LICENSE*", "NOTICE*"} {
			matches, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are valid.
			paths = append(paths, matches...)
		}
		if paths == nil {
			return nil, fmt.Errorf("%s has no LICENSE in %s", name, dir)
		}
		for _, p := range paths {
			terms, err := os.ReadFile(filepath.Join(dir, p))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "== %s ==\n\n%s\n", name, terms)
		}
	}
	return text.Bytes(), nil
}

// documents returns the man pages and completions, which every target shares.
func (r *release) documents() (files []file, err error) {
	generate := func(args ...string) ([]byte, error) {
		return output(r.root, append(r.sourceDate(), "CGO_ENABLED=0"), append([]string{"go", "run", "-trimpath"}, args...)...)
	}
	for _, c := range []struct{ shell, path string }{
		{"bash", "share/bash-completion/completions/ifkit"},
		{"fish", "share/fish/vendor_completions.d/ifkit.fish"},
		{"zsh", zshDir + "/_ifkit"},
	} {
		script, err := generate("./cmd/ifkit", "completion", c.shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{path: c.path, content: script})
	}
	dir, err := os.MkdirTemp(r.scratch, "man")
	if err != nil {
		return nil, err
	}
	if _, err := generate("./cmd/internal/tools/manpages", dir); err != nil {
		return nil, err
	}
	pages, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		text, err := os.ReadFile(filepath.Join(dir, page.Name()))
		if err != nil {
			return nil, err
		}
		section := strings.TrimPrefix(path.Ext(page.Name()), ".")
		files = append(files, file{path: "share/man/man" + section + "/" + page.Name() + ".gz", content: compressed(text)})
	}
	return files, nil
}

func compressed(plain []byte) []byte {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestCompression) // Neither the level nor a buffer can fail.
	_, _ = w.Write(plain)
	_ = w.Close()
	return b.Bytes()
}

// tarball packs files in order, as root's and with the release's date.
func (r *release) tarball(files []file) ([]byte, error) {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, f := range files {
		header := &tar.Header{
			Name: f.path, Linkname: f.link, Size: int64(len(f.content)), Mode: int64(f.mode()), ModTime: r.date, Uname: "root",
		}
		if f.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return compressed(b.Bytes()), err
}
