package systool

import (
	"bytes"
	"io"
	"iter"
	"math"
	"os"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// ifkitMark is in every build of ifkit, as a Go program names its packages.
// Released binaries know each other by it, so it must never change.
const ifkitMark = "github.com/ifkit/ifkit/cmd/multicall"

// programKind is what an executable's own bytes say that it is. Reading them on
// each call costs a few system calls, notices an upgrade, and needs no cache.
type programKind uint8

const (
	unknownProgram programKind = iota
	script
	ifkit
	iproute2
	netTools // 2.10
	otherNetTools
	busyBox
)

// identify also returns the release of an iproute2.
func identify(path, name string) (programKind, profile.Version) {
	// os.Open would start the runtime's poller, which a short command notices.
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return unknownProgram, 0
	}
	file := os.NewFile(uintptr(fd), path)
	defer func() { _ = file.Close() }()
	var start [2]byte
	if _, err := file.ReadAt(start[:], 0); err == nil && string(start[:]) == "#!" {
		return script, 0
	}
	sections := readSections(file)
	constants, hasConstants := sections.find(".rodata")
	if _, isGo := sections.find(".go.buildinfo"); isGo || !hasConstants {
		constants = io.NewSectionReader(file, 0, math.MaxInt64)
		if isSelf(file) || holds(constants, ifkitMark) {
			return ifkit, 0
		}
	}
	if name == "ip" {
		if release := findRelease(constants); release != 0 {
			return iproute2, release
		}
	}
	switch {
	case holds(constants, "net-tools 2.10\x00"):
		return netTools, 0
	case holds(constants, "net-tools 2."):
		return otherNetTools, 0
	case holds(constants, "BusyBox v"):
		return busyBox, 0
	}
	return unknownProgram, 0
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

func holds(constants *io.SectionReader, text string) bool {
	for chunk := range chunks(constants) {
		if bytes.Contains(chunk, []byte(text)) {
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
func chunks(section *io.SectionReader) iter.Seq[[]byte] {
	const size, overlap = 16 << 10, 64
	return func(yield func([]byte) bool) {
		buffer := make([]byte, size)
		for offset := int64(0); ; offset += size - overlap {
			n, err := section.ReadAt(buffer, offset)
			if !yield(buffer[:n]) || err != nil {
				return
			}
		}
	}
}
