//go:build linux || freebsd

package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A release is all that the artefacts depend on, besides the source.
type release struct {
	about   about
	version string
	date    time.Time // Of the commit.
	root    string
	scratch string
}

// about is packaging/package.json.
type about struct{ Name, Summary, Description, Maintainer, Homepage, License string }

type target struct{ os, arch string }

// freebsdArch has the architectures that are released, with FreeBSD's names.
var freebsdArch = map[string]string{"amd64": "amd64", "arm64": "aarch64", "386": "i386"}

func parseTargets(list string) (targets []target, err error) {
	for word := range strings.SplitSeq(list, ",") {
		system, arch, _ := strings.Cut(word, "/")
		if system != "linux" && system != "freebsd" || freebsdArch[arch] == "" {
			return nil, fmt.Errorf("target %q: want linux or freebsd, a slash, and amd64, arm64 or 386", word)
		}
		targets = append(targets, target{system, arch})
	}
	return targets, nil
}

// environment pins whatever else would change the compiler's output.
func (t target) environment() []string {
	return []string{
		"GOOS=" + t.os, "GOARCH=" + t.arch, "CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off",
		"GOAMD64=v1", "GOARM64=v8.0", "GO386=sse2", "GOEXPERIMENT=", "GOFIPS140=off",
	}
}

func newRelease(version, scratch string) (r *release, err error) {
	r = &release{scratch: scratch}
	if r.root, err = line("", "go", "list", "-m", "-f", "{{.Dir}}", module); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(r.root, "packaging", "package.json"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &r.about); err != nil {
		return nil, fmt.Errorf("packaging/package.json: %w", err)
	}
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		epoch, err = line(r.root, "git", "log", "-1", "--format=%ct")
		if err != nil {
			return nil, fmt.Errorf("outside a git checkout, set SOURCE_DATE_EPOCH and -version: %w", err)
		}
	}
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("SOURCE_DATE_EPOCH: %w", err)
	}
	r.date = time.Unix(seconds, 0).UTC()
	if version == "" {
		version, err = gitVersion(r.root)
		if err != nil {
			return nil, err
		}
	}
	r.version = strings.TrimPrefix(version, "v")
	if !regexp.MustCompile(`^\d+(\.\d+)+$`).MatchString(r.version) {
		return nil, fmt.Errorf("version %q: only numbers and dots suit every package format", version)
	}
	return r, nil
}

// gitVersion is the last tag, with the number of commits since as a fourth part.
func gitVersion(root string) (string, error) {
	tag, err := line(root, "git", "describe", "--tags", "--abbrev=0", "--match=v[0-9]*")
	commits := tag + "..HEAD"
	if err != nil {
		tag, commits = "v0.0.0", "HEAD"
	}
	count, err := line(root, "git", "rev-list", "--count", commits)
	if count == "0" {
		return tag, nil
	}
	return tag + "." + count, err
}

func (r *release) sourceDate() []string {
	return []string{fmt.Sprint("SOURCE_DATE_EPOCH=", r.date.Unix()), "TZ=UTC"}
}

// build writes the artefacts and their checksums into out, and returns the latter.
func (r *release) build(targets []target, out string) (checksums string, err error) {
	documents, err := r.documents()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return "", err
	}
	for _, t := range targets {
		artefacts, err := r.artefacts(t, documents)
		if err != nil {
			return "", err
		}
		for _, a := range artefacts {
			if err := os.WriteFile(filepath.Join(out, a.path), a.content, a.mode()); err != nil {
				return "", err
			}
			checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256(a.content), a.path)
			fmt.Println(filepath.Join(out, a.path))
		}
	}
	return checksums, os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(checksums), 0o644)
}

func (r *release) baseName(t target) string {
	return fmt.Sprintf("ifkit_%s_%s_%s", r.version, t.os, t.arch)
}

func (r *release) artefacts(t target, documents []file) ([]file, error) {
	files, err := r.programFiles(t)
	if err != nil {
		return nil, err
	}
	files = slices.Concat(files, documents)
	base := r.baseName(t)
	archive, err := r.tarball(under(base, files))
	if err != nil {
		return nil, err
	}
	artefacts := []file{{path: base, content: files[0].content, program: true}, {path: base + ".tar.gz", content: archive}}
	if t.os == "freebsd" {
		content, err := r.freebsdPackage(t, files)
		return append(artefacts, file{path: base + ".pkg", content: content}), err
	}
	for _, format := range []string{"deb", "rpm", "apk"} {
		content, err := r.linuxPackage(t, format, files)
		if err != nil {
			return nil, err
		}
		artefacts = append(artefacts, file{path: base + "." + format, content: content})
	}
	return artefacts, nil
}
