//go:build linux || freebsd

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestParseTargets(t *testing.T) {
	for list, valid := range map[string]bool{"linux/386,freebsd/arm64": true, "": false, "linux": false, "darwin/amd64": false, "linux/s390x": false} {
		if _, err := parseTargets(list); (err == nil) != valid {
			t.Errorf("%q: %v", list, err)
		}
	}
}

func TestFreeBSDPackage(t *testing.T) {
	r := &release{version: "1.2.3", date: time.Unix(1e9, 0)}
	content, err := r.freebsdPackage(target{"freebsd", "arm64"}, []file{
		{path: "bin/ifkit", content: []byte("abc"), program: true}, {path: "libexec/ip", link: "abc"},
	})
	if err != nil {
		t.Fatal(err)
	}
	plain, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	var entries []string
	var manifest freebsdManifest
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if err == io.EOF {
			break
		}
		if err == nil && header.Name == "+MANIFEST" {
			err = json.NewDecoder(archive).Decode(&manifest)
		}
		if err != nil || !header.ModTime.Equal(r.date) {
			t.Fatalf("%+v: %v", header, err)
		}
		entries = append(entries, header.FileInfo().Mode().String()+" "+header.Name)
	}
	want := []string{"-rw-r--r-- +COMPACT_MANIFEST", "-rw-r--r-- +MANIFEST", "-rwxr-xr-x /usr/local/bin/ifkit", "Lrwxr-xr-x /usr/local/libexec/ip"}
	if diff := cmp.Diff(want, entries); diff != "" {
		t.Error(diff)
	}
	const abc = "1$ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if manifest.ABI != "FreeBSD:*:aarch64" || manifest.Files["/usr/local/bin/ifkit"] != abc || manifest.Files["/usr/local/libexec/ip"] != abc {
		t.Errorf("manifest: %+v", manifest)
	}
}
