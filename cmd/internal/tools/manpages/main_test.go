package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesAreReproducibleAndKeepTheirExamples(t *testing.T) {
	var pages [2]string
	for i := range pages {
		dir := t.TempDir()
		if err := generate(dir, "86400"); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"ifkit.1", "ifkit-links.1", "ifkit-arp.1"} {
			text, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			pages[i] += string(text)
		}
	}
	if pages[0] != pages[1] {
		t.Error("two runs differ")
	}
	for _, want := range []string{`.TH IFKIT 1 "1970-01-02"`, `.BR ifkit\-watch (1)`, `ifkit links \(aqvlan*\(aq \-\-state down`, `\fB\-o, \-\-columns\fR \fICOLUMNS\fR`} {
		if !strings.Contains(pages[0], want) {
			t.Errorf("no %s", want)
		}
	}
}
