package systool

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

func install(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// programWith is a 64-bit ELF file whose .rodata has the constants. Its code has
// a version too, which must not count.
func programWith(constants ...string) string {
	const names = "\x00.rodata\x00"
	file := append([]byte("\x7fELF\x02\x01"), make([]byte, 58)...)
	file = append(file, "\x009.9.9\x00"...)
	var table []byte
	for i, content := range []string{names, "\x00" + strings.Join(constants, "\x00") + "\x00"} {
		header := make([]byte, 64)
		header[0] = byte(i)
		binary.LittleEndian.PutUint64(header[0x18:], uint64(len(file)))
		binary.LittleEndian.PutUint64(header[0x20:], uint64(len(content)))
		table, file = append(table, header...), append(file, content...)
	}
	binary.LittleEndian.PutUint64(file[0x28:], uint64(len(file)))
	file[0x3c] = 2
	return string(append(file, table...))
}

const ipBanner = "ip utility, iproute2-%s"

func TestAToolIsKnownByItsBytes(t *testing.T) {
	for what, c := range map[string]struct {
		name, content string
		release       profile.Version
		imitable      bool
	}{
		"6.15 with libbpf":   {"ip", programWith("1.1.2", "127.0.0.1", ipBanner, "6.15.0"), 615, true},
		"across two chunks":  {"ip", programWith(ipBanner, strings.Repeat("x", 16<<10-len(ipBanner)-6), "5.15.0"), 515, true},
		"with no sections":   {"ip", "\x7fELF\x00" + ipBanner + "\x007.1.0\x00", 701, true},
		"too old":            {"ip", programWith(ipBanner, "5.10.0"), 510, false},
		"with a date":        {"ip", programWith("ip utility, iproute2-ss%s", "190107"), 0, false},
		"BusyBox":            {"ip", programWith("BusyBox v1.36.1", "10.0.0"), 0, false},
		"net-tools":          {"route", programWith("net-tools 2.10"), 0, true},
		"a snapshot's arp":   {"arp", programWith("net-tools 2.10-alpha"), 0, true},
		"a snapshot's other": {"netstat", programWith("net-tools 2.10-alpha"), 0, false},
		"BusyBox's arp":      {"arp", programWith("BusyBox v1.36.1"), 0, false},
	} {
		dir := t.TempDir()
		install(t, filepath.Join(dir, c.name), c.content)
		tool := findIn([]string{dir}, c.name, nil)
		if tool.Release != c.release {
			t.Errorf("%s: got release %v, want %v", what, tool.Release, c.release)
		}
		if got := tool.Imitable(); got != c.imitable && (c.name == "ip" || runtime.GOOS == "linux") {
			t.Errorf("%s: got imitable %v, want %v", what, got, c.imitable)
		}
	}
}

func TestADamagedProgramIsUnknown(t *testing.T) {
	whole := programWith("nothing")
	path := filepath.Join(t.TempDir(), "ip")
	for at := range len(whole) {
		for _, content := range []string{whole[:at], whole[:at] + "\xff" + whole[at+1:]} {
			if kind, _ := identify(install(t, path, content), "ip"); kind != unknownProgram {
				t.Errorf("damage at %d: got kind %d, want %d", at, kind, unknownProgram)
			}
		}
	}
}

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
	install(t, filepath.Join(second, "arp"), "\x7fELF another release of github.com/ifkit/ifkit/cmd/multicall")
	if tool := findIn(dirs, "arp", nil); tool != nil {
		t.Fatalf("found %s", tool.Path)
	}
	for _, want := range []string{filepath.Join(second, "arp.system"), filepath.Join(first, "arp.system")} {
		install(t, want, "#!/bin/sh\n")
		if got := findIn(dirs, "arp", nil).Path; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAWrapperThatCallsBackIsPassedOver(t *testing.T) {
	dir := t.TempDir()
	wrapper := install(t, filepath.Join(dir, "arp"), "#!/bin/sh\n")
	install(t, wrapper+".system", "#!/bin/sh\n")
	for want, next := range map[int]func([]string) []string{
		1:          func(args []string) []string { return args },
		mostVisits: func(args []string) []string { return append(args, "-n") },
	} {
		t.Setenv(visitsVariable, "")
		got := 0
		for args := []string{"-V"}; got < 100; args = next(args) {
			tool := findIn([]string{dir}, "arp", args)
			if tool.Path != wrapper {
				break
			}
			environment := tool.environment(tool.command)
			t.Setenv(visitsVariable, strings.TrimPrefix(environment[len(environment)-1], visitsVariable+"="))
			got++
		}
		if got != want {
			t.Errorf("got %d runs of the wrapper, want %d", got, want)
		}
	}
}

func TestAWrapperIsAskedOnceForEachUpgrade(t *testing.T) {
	dir := t.TempDir()
	log, cache, inner := filepath.Join(dir, "log"), filepath.Join(dir, "cache"), filepath.Join(dir, "inner")
	tool := &Tool{Name: "ip", Path: install(t, filepath.Join(dir, "ip"), "#!/bin/sh\necho >>"+log+"\nexec "+inner+"\n"), kind: script}
	now := time.Unix(6000, 0)
	check := func(step string, want profile.Version, wantRuns int) {
		t.Helper()
		if got := tool.askRelease(cache, now); got != want {
			t.Errorf("%s: got %v, want %v", step, got, want)
		}
		if runs, _ := os.ReadFile(log); len(runs) != wantRuns {
			t.Errorf("%s: got %d runs so far, want %d", step, len(runs), wantRuns)
		}
	}
	install(t, inner, "#!/bin/sh\necho ip utility, iproute2-6.1.0, libbpf 1.1.2\n")
	check("first", 601, 1)
	check("second", 601, 1)
	install(t, inner, "#!/bin/sh\necho ip utility, iproute2-6.15.0\n")
	check("upgraded", 615, 2)
	if err := os.Chmod(cache, 0o666); err != nil {
		t.Fatal(err)
	}
	check("a cache that others can write", 615, 3)
	now = now.Add(time.Minute)
	check("a minute later", 615, 4)
}
