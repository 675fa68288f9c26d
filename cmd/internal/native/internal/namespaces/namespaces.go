// Package namespaces finds Linux's network namespaces, and the links that lead
// from one to another.
package namespaces

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
)

const (
	namedDir  = "/var/run/netns"
	ownName   = "self"
	ownPath   = "/proc/self/ns/net"
	pidPrefix = "pid:"
)

// Namespace is a network namespace.
type Namespace struct {
	// Name is the one that `ip netns` gave it, or else "self" for the caller's
	// and "pid:N" for the first process in it. Path accepts each.
	Name string
	Path string
	// Own is set for the caller's namespace, which needs no privileges.
	Own bool
}

// Open opens the namespace's network stack.
func (n Namespace) Open() (*ifkit.Host, error) {
	if n.Own {
		return ifkit.Open()
	}
	return ifkit.Open(ifkit.InNamespace(n.Path))
}

// Path returns the file of the namespace that a name, a process ID or a path
// stands for. A namespace that is named as a number wins over the process.
func Path(word string) (string, error) {
	if strings.Contains(word, "/") {
		return word, nil
	}
	named := filepath.Join(namedDir, word)
	if info, err := os.Stat(named); err == nil && !info.IsDir() {
		return named, nil
	}
	if word == ownName {
		return ownPath, nil
	}
	pid, err := strconv.ParseUint(strings.TrimPrefix(word, pidPrefix), 10, 31)
	if err != nil {
		return "", fmt.Errorf("no network namespace %q in %s", word, namedDir)
	}
	path := processPath(int(pid))
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no network namespace %q, and no process %d", word, pid)
	}
	return path, nil
}

func processPath(pid int) string { return "/proc/" + strconv.Itoa(pid) + "/ns/net" }

// Named lists the names that `ip netns` has given, in natural order.
func Named() ([]string, error) {
	names, err := namesIn(namedDir)
	slices.SortFunc(names, table.Natural)
	return names, err
}

func namesIn(dir string) ([]string, error) {
	file, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return file.Readdirnames(0)
}

// All lists each namespace that has a name or a process that the caller may
// inspect, once. The caller's own is first.
func All() ([]Namespace, error) {
	var own unix.Stat_t
	if err := unix.Stat(ownPath, &own); err != nil {
		return nil, &fs.PathError{Op: "stat", Path: ownPath, Err: err}
	}
	all := []Namespace{{ownName, ownPath, true}}
	seen := map[uint64]bool{}
	add := func(name, path string, named bool) {
		var file unix.Stat_t
		// A file on another device is a name whose namespace is not mounted.
		if unix.Stat(path, &file) != nil || file.Dev != own.Dev || seen[file.Ino] {
			return
		}
		seen[file.Ino] = true
		if file.Ino != own.Ino {
			all = append(all, Namespace{Name: name, Path: path})
		} else if named {
			all[0].Name = name
		}
	}

	names, err := Named()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		add(name, filepath.Join(namedDir, name), true)
	}
	processes, err := namesIn("/proc") // in the order of their IDs
	for _, process := range processes {
		if pid, err := strconv.Atoi(process); err == nil {
			add(pidPrefix+process, processPath(pid), false)
		}
	}
	return all, err
}
