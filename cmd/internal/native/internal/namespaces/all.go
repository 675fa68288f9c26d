package namespaces

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
)

// All lists each namespace that is mounted, or has a process that the caller
// may inspect, once. The caller's own is first.
func All() ([]*Namespace, error) {
	var own unix.Stat_t
	if err := unix.Stat(ownPath, &own); err != nil {
		return nil, &fs.PathError{Op: "stat", Path: ownPath, Err: err}
	}
	all := []*Namespace{{Own: true, ID: own.Ino, Paths: []string{ownPath}}}
	byID := map[uint64]*Namespace{own.Ino: all[0]}
	// add returns nil for a path that leads to none.
	add := func(name, path string) *Namespace {
		var file unix.Stat_t
		// A file on another device is a name whose namespace is not mounted.
		if unix.Stat(path, &file) != nil || file.Dev != own.Dev {
			return nil
		}
		n := byID[file.Ino]
		if n == nil {
			n = &Namespace{ID: file.Ino}
			all, byID[file.Ino] = append(all, n), n
		}
		if n.Netns == "" {
			n.Netns = name
		}
		n.Paths = append(n.Paths, path)
		return n
	}

	names, err := Named()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		add(name, filepath.Join(namedDir, name))
	}
	add(ownName, ownPath)
	processes, err := namesIn("/proc") // in the order of their IDs
	for _, process := range processes {
		pid, notANumber := strconv.Atoi(process)
		if notANumber != nil {
			continue
		}
		if n := add(pidPrefix+process, processPath(pid)); n != nil && n.Process == "" {
			name, _ := os.ReadFile("/proc/" + process + "/comm") // if it has just ended, the next one serves
			n.Process = strings.TrimSuffix(string(name), "\n")
		}
	}
	mounts, _ := os.ReadFile("/proc/self/mountinfo") // a sandbox may lack it
	for _, path := range mountedAt(string(mounts)) {
		add(path, path)
	}
	return all, err
}

// mountedAt lists the mount points of network namespaces in the text of
// /proc/PID/mountinfo. The fourth field of such a line is "net:[ID]".
func mountedAt(mountinfo string) []string {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	var paths []string
	for line := range strings.Lines(mountinfo) {
		if fields := strings.SplitN(line, " ", 6); len(fields) == 6 && strings.HasPrefix(fields[3], "net:[") {
			paths = append(paths, unescape.Replace(fields[4]))
		}
	}
	slices.SortFunc(paths, table.Natural)
	return paths
}
