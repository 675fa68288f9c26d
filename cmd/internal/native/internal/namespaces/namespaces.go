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

// Label says which namespace a row is from.
type Label struct {
	// Netns is the name that `ip netns` gave it, or else "self" for the caller's,
	// "pid:N" for the first process in it, or the path where it is mounted. Path
	// accepts each.
	Netns string `json:"netns,omitzero"`
	// Process is the name of the first process in it.
	Process string `json:"process,omitzero"`
}

// Namespace is a network namespace.
type Namespace struct {
	Label
	// Own is set for the caller's namespace, which needs no privileges.
	Own bool
	// ID tells it from every other that exists.
	ID uint64
	// Paths is every file that led to it. A process may end, or a name be
	// deleted, while the namespace lives on.
	Paths []string
}

// ErrGone is the error for a namespace that has ceased to be since All listed it.
var ErrGone = errors.New("the namespace is gone")

// Open opens the namespace's network stack.
func (n *Namespace) Open() (*ifkit.Host, error) {
	if n.Own {
		return ifkit.Open()
	}
	for _, path := range n.Paths {
		host, err := ifkit.Open(ifkit.InNamespace(path))
		if n.isAt(path) {
			return host, err
		}
		if err == nil {
			_ = host.Close() // it may be another namespace by now
		}
	}
	return nil, ErrGone
}

func (n *Namespace) isAt(path string) bool {
	var file unix.Stat_t
	return unix.Stat(path, &file) == nil && file.Ino == n.ID
}

// path returns a file that still leads to the namespace, if any does.
func (n *Namespace) path() string {
	for _, path := range n.Paths[:len(n.Paths)-1] {
		if n.isAt(path) {
			return path
		}
	}
	return n.Paths[len(n.Paths)-1]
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
