// Package rtnames reads iproute2's files of names for numbers, such as rt_tables.
package rtnames

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/ifkit/ifkit/core"
)

// Files are the administrator's names for numbers, each read on first use.
type Files struct {
	Groups, Scopes, Tables, Protocols, Realms, DSFields, ProtoDownReasons File
}

type namedNumber struct {
	number uint32
	name   string
}

var (
	builtinGroups = []namedNumber{{0, "default"}}
	builtinScopes = []namedNumber{{0, "global"}, {253, "link"}, {254, "host"}, {200, "site"}, {255, "nowhere"}}
	builtinTables = []namedNumber{{253, "default"}, {254, "main"}, {255, "local"}}
	builtinRealms = []namedNumber{{0, "unknown"}}
	builtinDS     = []namedNumber{{0, "0"}}

	builtinProtocols = []namedNumber{
		{2, "kernel"}, {3, "boot"}, {4, "static"}, {186, "bgp"}, {12, "bird"}, {11, "zebra"}, {0, "unspec"},
		{1, "redirect"}, {8, "gated"}, {9, "ra"}, {10, "mrt"}, {13, "dnrouted"}, {14, "xorp"}, {15, "ntk"},
		{16, "dhcp"}, {18, "keepalived"}, {42, "babel"}, {187, "isis"}, {188, "ospf"}, {189, "rip"}, {192, "eigrp"},
	}
)

// New returns the files as they are for that named namespace, or else for the host.
func New(namespace string) Files {
	dirs := []string{"/etc/iproute2", "/usr/share/iproute2"}
	if namespace != "" {
		dirs = append([]string{"/etc/netns/" + namespace + "/iproute2"}, dirs...)
	}
	return Files{
		Groups:           File{dirs: dirs, file: "group", bitSize: 31, builtin: builtinGroups, renames: true},
		Tables:           File{dirs: dirs, file: "rt_tables", bitSize: 32, builtin: builtinTables, renames: true, hasDir: true},
		Scopes:           File{dirs: dirs, file: "rt_scopes", bitSize: 8, builtin: builtinScopes},
		Protocols:        File{dirs: dirs, file: "rt_protos", bitSize: 8, builtin: builtinProtocols, hasDir: true},
		Realms:           File{dirs: dirs, file: "rt_realms", bitSize: 8, builtin: builtinRealms},
		DSFields:         File{dirs: dirs, file: "rt_dsfield", bitSize: 8, builtin: builtinDS, hex: true},
		ProtoDownReasons: File{dirs: dirs, file: "protodown_reasons", bitSize: 5, hasDir: true},
	}
}

// File is lines of a number and its name.
type File struct {
	// dirs are in order of precedence: a file hides its namesakes in later ones.
	dirs    []string
	file    string
	hasDir  bool // file.d/*.conf is read too
	bitSize int
	hex     bool // a number with no name is typed and shown in hex
	builtin []namedNumber
	// renames is set if the file is read even to show a built-in number.
	renames bool

	names   map[uint32]string
	numbers map[string]uint32
	last    core.Optional[namedNumber]
}

// Name returns the name of a number, or else the number as text.
func (f *File) Name(number uint32) string {
	if !f.last.Valid || f.last.Value.number != number {
		f.last = core.Some(namedNumber{number, f.lookUp(number)})
	}
	return f.last.Value.name
}

func (f *File) lookUp(number uint32) string {
	if f.names == nil && !f.renames {
		for _, entry := range f.builtin {
			if entry.number == number {
				return entry.name
			}
		}
	}
	f.load()
	name, ok := f.names[number]
	if !ok {
		name = strconv.FormatUint(uint64(number), 10)
		if f.hex {
			name = "0x" + core.HardwareAddr([]byte{byte(number)}).String()
		}
		f.names[number] = name
	}
	return name
}

// Number reads a name or a number.
func (f *File) Number(word string) (uint32, bool) {
	f.load()
	if number, ok := f.numbers[word]; ok {
		return number, true
	}
	if f.hex {
		word = "0x" + strings.TrimPrefix(strings.ToLower(word), "0x")
	}
	number, ok := ParseNumber(word, f.bitSize)
	return uint32(number), ok
}

func (f *File) load() {
	if f.names != nil {
		return
	}
	f.names, f.numbers = map[uint32]string{}, map[string]uint32{}
	for _, entry := range f.builtin {
		f.names[entry.number], f.numbers[entry.name] = entry.name, entry.number
	}
	f.readFirst(f.file)
	if !f.hasDir {
		return
	}
	seen := map[string]bool{}
	for _, dir := range f.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, f.file+".d")) // the directory is optional
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".conf") && name[0] != '.' && !seen[name] {
				seen[name] = true
				f.readFirst(filepath.Join(f.file+".d", name))
			}
		}
	}
}

func (f *File) readFirst(file string) {
	for _, dir := range f.dirs {
		if data, err := readUnpolled(filepath.Join(dir, file)); err == nil {
			f.add(string(data))
			return
		}
	}
}

// readUnpolled is os.ReadFile without starting the runtime's poller, which
// "ip address" on a small host would notice.
func readUnpolled(path string) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), path)
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// add skips a line that it cannot read: a number then shows as itself.
func (f *File) add(text string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		digits, base := strings.ToLower(fields[0]), 10
		if strings.HasPrefix(digits, "0x") {
			digits, base = digits[2:], 16
		}
		if number, err := strconv.ParseUint(digits, base, f.bitSize); err == nil {
			f.names[uint32(number)], f.numbers[fields[1]] = fields[1], uint32(number)
		}
	}
}

// ParseNumber reads an unsigned number of that many bits as C does: 0x10 is
// hex and 010 is octal.
func ParseNumber(word string, bitSize int) (uint64, bool) {
	word, base := strings.TrimPrefix(word, "+"), 10
	if len(word) > 1 && word[0] == '0' {
		base = 8
		if word[1]|0x20 == 'x' {
			word, base = word[2:], 16
		}
	}
	n, err := strconv.ParseUint(word, base, bitSize)
	return n, err == nil
}
