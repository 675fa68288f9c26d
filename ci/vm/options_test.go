//go:build linux || freebsd

package main

import (
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func setFreeBSDGuest(t *testing.T, image, kernel, root string) {
	t.Setenv("IFKIT_FREEBSD_IMAGE", image)
	t.Setenv("IFKIT_FREEBSD_KERNEL", kernel)
	t.Setenv("IFKIT_FREEBSD_ROOT", root)
}

func TestBadOptions(t *testing.T) {
	setFreeBSDGuest(t, "", "", "")
	for args, want := range map[string]string{
		"":                    "nothing to run",
		"test":                "unknown command",
		"exec":                "needs a command line",
		"-os plan9 live":      "want linux or freebsd",
		"-arch arm64 live":    "want amd64 or 386",
		"-timeout 0 live":     "positive",
		"-cpus 0 live":        "at least 1",
		"-memory 2G,x=1 live": "want a size",
		"-env 1 live":         "NAME=VALUE",
		"-file . live":        "is a directory",
		"-os freebsd live":    "no FreeBSD guest",

		"-os freebsd -freebsd-kernel main.go live":                   "no FreeBSD guest",
		"-os freebsd -freebsd-image a.qcow2.xz live":                 "unpack it",
		"-os freebsd -freebsd-image a -freebsd-root b live":          "two FreeBSD guests",
		"-os freebsd -freebsd-kernel main.go -freebsd-root nil live": "no such file",
	} {
		if _, err := parseOptions(strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}

func TestFlagsOverrideTheEnvironment(t *testing.T) {
	setFreeBSDGuest(t, "", "old-kernel", "job.go")
	o, err := parseOptions(strings.Fields("-os freebsd -freebsd-kernel main.go live -test.v -os x"), io.Discard)
	if err != nil || o.freebsdKernel != "main.go" || o.freebsdRoot != "job.go" || !slices.Equal(o.args, []string{"-test.v", "-os", "x"}) {
		t.Errorf("got %+v, %v", o, err)
	}
	o, err = parseOptions(strings.Fields("-os freebsd -freebsd-image main.go live"), io.Discard)
	if err != nil || o.freebsdKernel != "" {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestArgumentsSurviveTheGuestShell(t *testing.T) {
	words := []string{"", "it's", `^Test(A|B)$`, "two\nlines", "$HOME `id` \\ *"}
	got, err := output(exec.Command("/bin/sh", "-c", `printf '%s,' `+shellWords(words)))
	if want := strings.Join(words, ",") + ","; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
