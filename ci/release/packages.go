//go:build linux || freebsd

package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// nfpm is fetched when needed: go.mod holds only what ifkit links.
const nfpm = "github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0"

type nfpmConfig struct {
	Name          string            `json:"name"`
	Arch          string            `json:"arch"`
	Version       string            `json:"version"`
	VersionSchema string            `json:"version_schema"`
	Section       string            `json:"section"`
	Maintainer    string            `json:"maintainer"`
	Description   string            `json:"description"`
	Homepage      string            `json:"homepage"`
	License       string            `json:"license"`
	MTime         time.Time         `json:"mtime"`
	RPM           map[string]string `json:"rpm"`
	Contents      []nfpmContent     `json:"contents"`
}

type nfpmContent struct {
	Src      string                 `json:"src,omitempty"`
	Dst      string                 `json:"dst"`
	Type     string                 `json:"type,omitempty"`
	FileInfo map[string]fs.FileMode `json:"file_info,omitempty"`
}

func (r *release) linuxPackage(t target, format string, files []file) ([]byte, error) {
	dir, err := os.MkdirTemp(r.scratch, format)
	if err != nil {
		return nil, err
	}
	config := nfpmConfig{
		Name: r.about.Name, Arch: t.arch, Version: r.version, VersionSchema: "none", Section: "net",
		Maintainer: r.about.Maintainer, Description: r.about.Summary + "\n" + r.about.Description,
		Homepage: r.about.Homepage, License: r.about.License, MTime: r.date,
		RPM:      map[string]string{"buildhost": "localhost"},
		Contents: []nfpmContent{{Dst: "/usr/" + dropInDir, Type: "dir"}, {Dst: "/usr/" + docDir, Type: "dir"}},
	}
	for i, f := range under("/usr", files) {
		if f.link != "" {
			config.Contents = append(config.Contents, nfpmContent{Src: f.link, Dst: f.path, Type: "symlink"})
			continue
		}
		if format == "deb" { // Debian's zsh looks elsewhere.
			f.path = strings.Replace(f.path, zshDir, "share/zsh/vendor-completions", 1)
		}
		source := fmt.Sprint("file", i)
		if err := os.WriteFile(filepath.Join(dir, source), f.content, 0o600); err != nil {
			return nil, err
		}
		config.Contents = append(config.Contents, nfpmContent{Src: source, Dst: f.path, FileInfo: map[string]fs.FileMode{"mode": f.mode()}})
	}
	text, err := json.Marshal(config) // JSON is YAML.
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "nfpm.yaml"), text, 0o600); err != nil {
		return nil, err
	}
	if _, err := output(dir, r.sourceDate(), "go", "run", nfpm, "package", "--packager", format, "--target", "package"); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, "package"))
}

// freebsdManifest is what pkg(8) reads first in a package.
type freebsdManifest struct {
	Name         string            `json:"name"`
	Origin       string            `json:"origin"`
	Version      string            `json:"version"`
	Comment      string            `json:"comment"`
	Desc         string            `json:"desc"`
	Maintainer   string            `json:"maintainer"`
	WWW          string            `json:"www"`
	ABI          string            `json:"abi"`
	Prefix       string            `json:"prefix"`
	FlatSize     int               `json:"flatsize"`
	LicenseLogic string            `json:"licenselogic"`
	Licenses     []string          `json:"licenses"`
	Categories   []string          `json:"categories"`
	Files        map[string]string `json:"files,omitempty"`
}

// freebsdPackage suits every FreeBSD version, since the binary is static.
func (r *release) freebsdPackage(t target, files []file) ([]byte, error) {
	manifest := freebsdManifest{
		Name: r.about.Name, Origin: "net/" + r.about.Name, Version: r.version, Comment: r.about.Summary, Desc: r.about.Description,
		Maintainer: r.about.Maintainer, WWW: r.about.Homepage, ABI: "FreeBSD:*:" + freebsdArch[t.arch], Prefix: "/usr/local",
		LicenseLogic: "single", Licenses: []string{r.about.License}, Categories: []string{"net"},
	}
	files = under(manifest.Prefix, files)
	sums := map[string]string{}
	for _, f := range files {
		manifest.FlatSize += len(f.content)
		summed := f.content
		if f.link != "" {
			summed = []byte(f.link)
		}
		sums[f.path] = fmt.Sprintf("1$%x", sha256.Sum256(summed))
	}
	compact, err := json.Marshal(manifest)
	if err != nil {
		return nil, err
	}
	manifest.Files = sums
	full, err := json.Marshal(manifest)
	if err != nil {
		return nil, err
	}
	return r.tarball(append([]file{{path: "+COMPACT_MANIFEST", content: compact}, {path: "+MANIFEST", content: full}}, files...))
}
