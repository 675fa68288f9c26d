package multicall

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/cmd/internal/cli"
)

// noHandoverVariable, when set, makes a link refuse what it would hand over.
const noHandoverVariable = "IFKIT_NO_HANDOVER"

// systemDirs is fixed: PATH leads back to ifkit, and root must not trust it.
var systemDirs = []string{"/sbin", "/usr/sbin", "/bin", "/usr/bin"}

// handOver becomes the system's own tool. It returns only if it cannot.
func handOver(name string, args []string, drained []cli.Drained) error {
	path, err := findSystemTool(systemDirs, name)
	if err != nil {
		return err
	}
	for _, input := range drained {
		if err := refill(input); err != nil {
			return fmt.Errorf("cannot pass %s on to %s: %w", input.Path, path, err)
		}
	}
	return fmt.Errorf("run %s: %w", path, unix.Exec(path, append([]string{name}, args...), os.Environ()))
}

// findSystemTool looks for NAME.system too: that is where the tool goes when a
// link takes its place, for callers that use absolute paths.
func findSystemTool(dirs []string, name string) (string, error) {
	for _, dir := range dirs {
		for _, file := range []string{name, name + ".system"} {
			path := filepath.Join(dir, file)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !isIfkit(path) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("no other %s in %s to hand it to", name, strings.Join(dirs, ", "))
}

// isIfkit knows a copy or another version too, which would hand the command back.
func isIfkit(path string) bool {
	// Every Go program names its packages. Package debug/buildinfo would find
	// that too, but its initialisers would slow every start.
	program, err := os.ReadFile(path)
	return err == nil && bytes.Contains(program, []byte("github.com/ifkit/ifkit/cmd/multicall"))
}

// refill puts what was read from a pipe back behind the same descriptor.
func refill(input cli.Drained) error {
	descriptor := 0
	if input.Path != "-" && input.Path != "/dev/stdin" {
		dir, number := filepath.Split(input.Path)
		var err error
		if descriptor, err = strconv.Atoi(number); err != nil || dir != "/dev/fd/" && dir != "/proc/self/fd/" {
			return errors.New("it can be read only once")
		}
	}
	file, err := os.CreateTemp("", "ifkit-")
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := os.Remove(file.Name()); err != nil {
		return err
	}
	if _, err := file.WriteAt(input.Data, 0); err != nil {
		return err
	}
	return unix.Dup2(int(file.Fd()), descriptor)
}
