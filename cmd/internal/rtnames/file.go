package rtnames

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/ifkit/ifkit/core"
)

// source is where the files are, and how they are read.
type source struct {
	// dirs are in order of precedence: a file hides its namesakes in later ones.
	dirs []string
	// faithful ends a file at a line that cannot be read, as ip does.
	faithful bool
}

// notation is how a number with no name is written.
type notation uint8

const (
	decimal notation = iota
	shownInHex
	hexByte // typed in hex too, with or without 0x
)

// File is lines of a number and its name.
type File struct {
	source
	file    string
	hasDir  bool // file.d/*.conf is read too
	bitSize int
	unnamed notation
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
		switch f.unnamed {
		case shownInHex:
			name = "0x" + strconv.FormatUint(uint64(number), 16)
		case hexByte:
			name = "0x" + core.HardwareAddr([]byte{byte(number)}).String()
		default:
			name = strconv.FormatUint(uint64(number), 10)
		}
		if number < 256 { // thousands of tables would cost more to remember than to spell
			f.names[number] = name
		}
	}
	return name
}

// Number reads a name or a number.
func (f *File) Number(word string) (uint32, bool) {
	f.load()
	if number, ok := f.numbers[word]; ok {
		return number, true
	}
	if f.unnamed == hexByte {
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
	// Of two lines for one number the later counts, so the administrator's go last.
	for i, dir := range slices.Backward(f.dirs) {
		for _, name := range f.confFiles(filepath.Join(dir, f.file+".d")) {
			file := filepath.Join(f.file+".d", name)
			if slices.ContainsFunc(f.dirs[:i], func(earlier string) bool { return exists(filepath.Join(earlier, file)) }) {
				continue
			}
			if data, err := readUnpolled(filepath.Join(dir, file)); err == nil {
				f.add(string(data))
			}
		}
	}
}

// confFiles lists a directory, which is optional. ip does not sort it.
func (f *File) confFiles(path string) []string {
	dir, err := openUnpolled(path)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(-1) // as many as can be read
	if !f.faithful {
		slices.Sort(names)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".conf") || name[0] == '.' })
}

func (f *File) readFirst(file string) {
	for _, dir := range f.dirs {
		if data, err := readUnpolled(filepath.Join(dir, file)); err == nil {
			f.add(string(data))
			return
		}
	}
}

// openUnpolled is os.Open without starting the runtime's poller, which
// "ip address" on a small host would notice.
func openUnpolled(path string) (*os.File, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func readUnpolled(path string) ([]byte, error) {
	file, err := openUnpolled(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}

// add reads a file's text. A number whose line is not read shows as itself.
func (f *File) add(text string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		digits, base := strings.ToLower(fields[0]), 10
		if strings.HasPrefix(digits, "0x") {
			digits, base = digits[2:], 16
		}
		number, err := strconv.ParseInt(digits, base, 64)
		switch malformed := err != nil || len(fields) < 2; {
		case malformed && f.faithful:
			return
		case malformed || number < 0 || number >= 1<<f.bitSize:
		case f.faithful && number > math.MaxInt32: // ip takes it for a negative one
		default:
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
