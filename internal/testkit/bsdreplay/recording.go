// Package bsdreplay stands in for a FreeBSD kernel, from a recording of one.
// docs/recordings.md describes the files.
package bsdreplay

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// Recording is what a kernel answered, and what its tools printed.
type Recording struct {
	Info Info
	// Sysctls holds replies by name, or by MIB as MIBKey spells it.
	Sysctls map[string][]byte
	Ioctls  []Ioctl
	// Netlink is empty for a kernel that has none.
	Netlink []NetlinkRequest
	// Commands ran on exactly these tables. Samples also read what was not
	// recorded. Exchanges are writes, which ran last and in order.
	Commands, Samples, Exchanges []Command
}

// Info describes the kernel.
type Info struct {
	ByteOrder string `json:"byte_order"`
	Version   int    `json:"osreldate"`
	WordSize  int    `json:"word_size"`
	// PointerSize is the recorder's, if that is not WordSize.
	PointerSize int `json:"pointer_size,omitzero"`
}

// ABI returns the kernel's layout.
func (i Info) ABI() bsdkernel.ABI {
	abi := bsdkernel.ABI{WordSize: i.WordSize, PointerSize: i.PointerSize, BigEndian: i.ByteOrder == "big"}
	if abi.PointerSize == 0 {
		abi.PointerSize = abi.WordSize
	}
	return abi
}

// Command is one run of a system's tool.
type Command struct {
	Argv   []string `json:"argv"`
	Uptime int64    `json:"uptime"`
	Unix   int64    `json:"unix"`
	Status int      `json:"status"`
	Stdout string   `json:"stdout"`
	Stderr string   `json:"stderr"`
	// Messages is what a routing socket heard meanwhile.
	Messages []Bytes `json:"messages,omitzero"`
}

// Ioctl is one request and its answer. Trailing zeros are left out.
type Ioctl struct {
	Request    uint32          `json:"request"`
	Arg        Bytes           `json:"arg"`
	Buffer     Bytes           `json:"buffer,omitempty"`
	BufferSize int             `json:"buffer_size,omitzero"`
	Errno      bsdkernel.Errno `json:"errno,omitzero"`
	ArgOut     Bytes           `json:"arg_out"`
	BufferOut  Bytes           `json:"buffer_out,omitempty"`
}

// Bytes is stored as hex.
type Bytes []byte

// MarshalText implements encoding.TextMarshaler.
func (b Bytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, b), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

// MIBKey spells a MIB as numbers between dots.
func MIBKey(mib []int32) string {
	numbers := make([]string, len(mib))
	for i, n := range mib {
		numbers[i] = strconv.Itoa(int(n))
	}
	return strings.Join(numbers, ".")
}

// Dir returns the directory of one of the project's recordings, for tests. With
// no name it returns the directory that holds them all.
func Dir(name string) string {
	// A test runs in its package's directory. The source's own path may be trimmed.
	root, _ := os.Getwd()
	for root != filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
		root = filepath.Dir(root)
	}
	return filepath.Join(root, "internal/testkit/bsdreplay/testdata", name)
}

// Load reads a recording.
func Load(dir string) (*Recording, error) {
	r := &Recording{Sysctls: map[string][]byte{}}
	infos, err := loadLines[Info](dir, "kernel.json")
	if err != nil {
		return nil, err
	}
	if len(infos) != 1 {
		return nil, fmt.Errorf("%s is not a recording: it needs a kernel.json", dir)
	}
	r.Info = infos[0]
	if abi := r.Info.ABI(); abi.WordSize != 4 && abi.WordSize != 8 || abi.PointerSize != 4 && abi.PointerSize != abi.WordSize ||
		!abi.BigEndian && r.Info.ByteOrder != "little" {
		return nil, fmt.Errorf("%s: kernel.json describes no known kernel: %+v", dir, r.Info)
	}
	files, err := os.ReadDir(filepath.Join(dir, "sysctl"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		r.Sysctls[strings.TrimSuffix(file.Name(), ".bin")], err = os.ReadFile(filepath.Join(dir, "sysctl", file.Name()))
		if err != nil {
			return nil, err
		}
	}
	for name, commands := range r.commandFiles() {
		*commands, err = loadLines[Command](dir, name)
		if err != nil {
			return nil, err
		}
	}
	r.Netlink, err = loadLines[NetlinkRequest](dir, "netlink.jsonl")
	if err != nil {
		return nil, err
	}
	r.Ioctls, err = loadLines[Ioctl](dir, "ioctls.jsonl")
	return r, err
}

func (r *Recording) commandFiles() map[string]*[]Command {
	return map[string]*[]Command{"commands.jsonl": &r.Commands, "samples.jsonl": &r.Samples, "exchanges.jsonl": &r.Exchanges}
}

type line interface {
	Info | Command | Ioctl | NetlinkRequest
}

// loadLines reads a file of JSON values, which need not exist.
func loadLines[T line](dir, name string) ([]T, error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var values []T
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", filepath.Join(dir, name), len(values)+1, err)
		}
		values = append(values, value)
	}
	return values, err
}

// Save writes the recording into a directory.
func (r *Recording) Save(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, "sysctl"), 0o777); err != nil {
		return err
	}
	errs := []error{saveLines(dir, "kernel.json", []Info{r.Info}), saveLines(dir, "ioctls.jsonl", r.Ioctls), saveLines(dir, "netlink.jsonl", r.Netlink)}
	for name, commands := range r.commandFiles() {
		errs = append(errs, saveLines(dir, name, *commands))
	}
	for name, reply := range r.Sysctls {
		errs = append(errs, os.WriteFile(filepath.Join(dir, "sysctl", name+".bin"), reply, 0o666))
	}
	return errors.Join(errs...)
}

func saveLines[T line](dir, name string, values []T) error {
	if len(values) == 0 {
		return nil
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, name), data.Bytes(), 0o666)
}

// Find returns the first line with that command line. If there is none, it
// returns one that has only the clocks of the first command.
func (r *Recording) Find(argv []string) Command {
	lines := slices.Concat(r.Commands, r.Samples, r.Exchanges)
	if i := slices.IndexFunc(lines, func(c Command) bool { return slices.Equal(c.Argv, argv) }); i >= 0 {
		return lines[i]
	}
	if len(lines) == 0 {
		return Command{Argv: argv}
	}
	return Command{Argv: argv, Uptime: lines[0].Uptime, Unix: lines[0].Unix}
}
