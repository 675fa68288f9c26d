package systool

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// ifkitMark is in every build of ifkit, as a Go program names its packages.
// Released binaries know each other by it, so it must never change.
const ifkitMark = "github.com/ifkit/ifkit/cmd/multicall"

// program is what an executable's own bytes say about it. Reading them on each
// call costs a few system calls, notices an upgrade, and leaves no cache to trust.
type program struct {
	ifkit, busyBox bool
	iproute2       profile.Version
}

func identify(path string, isIP bool) program {
	file, err := os.Open(path)
	if err != nil {
		return program{}
	}
	defer func() { _ = file.Close() }()
	if isSelf(file) {
		return program{ifkit: true}
	}
	sections := readSections(file)
	if _, isGo := sections.find(".go.buildinfo"); isGo {
		whole, err := io.ReadAll(file)
		return program{ifkit: err == nil && bytes.Contains(whole, []byte(ifkitMark))}
	}
	constants, _ := sections.find(".rodata")
	if isIP {
		if release := findRelease(constants); release != 0 {
			return program{iproute2: release}
		}
	}
	return program{busyBox: isBusyBox(path, constants)}
}

// isSelf spares reading the commonest ifkit: a link in the tool's place.
func isSelf(file *os.File) bool {
	path, err := os.Executable()
	if err != nil {
		return false
	}
	self, selfErr := os.Stat(path)
	info, err := file.Stat()
	return selfErr == nil && err == nil && os.SameFile(self, info)
}

// isBusyBox knows an applet by its symbolic link, or a hard link by its banner.
func isBusyBox(path string, constants *io.SectionReader) bool {
	if target, err := os.Readlink(path); err == nil && strings.HasPrefix(filepath.Base(target), "busybox") {
		return true
	}
	for chunk := range chunks(constants) {
		if bytes.Contains(chunk, []byte("BusyBox v")) {
			return true
		}
	}
	return false
}

// findRelease looks for the two constants that "ip -V" prints: its format, and a
// version such as "6.15.0". Both are usually in the first chunk.
func findRelease(constants *io.SectionReader) profile.Version {
	var release profile.Version
	isIPRoute2 := false
	for chunk := range chunks(constants) {
		isIPRoute2 = isIPRoute2 || bytes.Contains(chunk, []byte("ip utility, iproute2-%s"))
		if release == 0 {
			release = releaseIn(chunk)
		}
		if isIPRoute2 && release != 0 {
			return release
		}
	}
	return 0
}

// releaseIn returns the first C string of three numbers that can be iproute2's.
// It has had such versions since 5.8; libbpf's, which ip also holds, is far lower.
func releaseIn(chunk []byte) profile.Version {
	const firstNumbered = 508
	numeric := func(c byte) bool { return c == '.' || '0' <= c && c <= '9' }
	for at := 0; ; {
		dot := bytes.IndexByte(chunk[at:], '.')
		if dot < 0 {
			return 0
		}
		start, end := at+dot, at+dot
		for start > 0 && numeric(chunk[start-1]) {
			start--
		}
		for end < len(chunk) && numeric(chunk[end]) {
			end++
		}
		at = end
		if start == 0 || end == len(chunk) || chunk[end] != 0 || bytes.Count(chunk[start:end], []byte(".")) != 2 {
			continue
		}
		if release, ok := profile.ParseVersion(string(chunk[start:end])); ok && release >= firstNumbered {
			return release
		}
	}
}

// chunks yields a section in pieces that overlap, so that no short string is cut in all.
func chunks(section *io.SectionReader) func(yield func([]byte) bool) {
	const size, overlap = 16 << 10, 64
	return func(yield func([]byte) bool) {
		if section == nil {
			return
		}
		buffer := make([]byte, size)
		for offset := int64(0); ; offset += size - overlap {
			n, err := section.ReadAt(buffer, offset)
			if !yield(buffer[:n]) || err != nil {
				return
			}
		}
	}
}
