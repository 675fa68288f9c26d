package systool

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/profile"
)

// A wrapper script does not say in its bytes which ip it runs, so it is asked
// with -V. The answer is kept in a file of the user's own, under a key that
// changes with the script, with any program that it names by its path, and each minute.

// askRelease returns 0 if the tool does not answer as iproute2 does.
func (t *Tool) askRelease(cache string, now time.Time) profile.Version {
	key := stampOf(t.Path, now)
	if release, ok := recall(cache, key); ok {
		return release
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	banner, _ := t.Output(ctx, "-V") // BusyBox, for one, fails
	var release profile.Version
	if number, ok := strings.CutPrefix(string(banner), "ip utility, iproute2-"); ok {
		var major, minor int
		if _, err := fmt.Sscanf(strings.TrimPrefix(number, "v"), "%d.%d", &major, &minor); err == nil {
			release = profile.Version(100*major + minor)
		}
	}
	remember(cache, key, release)
	return release
}

func cachePath() string {
	if os.Geteuid() == 0 {
		return "/run/ifkit-ip-release"
	}
	return filepath.Join(os.TempDir(), "ifkit-ip-release."+strconv.Itoa(os.Geteuid()))
}

func stampOf(script string, now time.Time) string {
	const longestScript = 16 << 10
	paths := []string{script}
	if file, err := os.Open(script); err == nil {
		text, _ := io.ReadAll(io.LimitReader(file, longestScript)) // as much as can be read
		_ = file.Close()
		paths = append(paths, strings.FieldsFunc(string(text), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"';=()`, r) })...)
	}
	hash := fnv.New64a()
	fmt.Fprintln(hash, now.Unix()/60, paths)
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			continue
		}
		if info, err := os.Stat(path); err == nil && isProgram(info) {
			if stat, ok := info.Sys().(*syscall.Stat_t); ok {
				fmt.Fprintln(hash, stat.Dev, stat.Ino, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// recall trusts only a file that nobody but this user can have written.
func recall(cache, key string) (profile.Version, bool) {
	file, err := os.OpenFile(cache, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return 0, false
	}
	defer func() { _ = file.Close() }()
	var stat syscall.Stat_t
	if syscall.Fstat(int(file.Fd()), &stat) != nil || int(stat.Uid) != os.Geteuid() || stat.Mode != syscall.S_IFREG|0o600 {
		return 0, false
	}
	var storedKey string
	var release int
	_, err = fmt.Fscan(file, &storedKey, &release)
	return profile.Version(release), err == nil && storedKey == key
}

// remember may fail, as on a read-only file system: the next call then asks again.
func remember(cache, key string, release profile.Version) {
	file, err := os.CreateTemp(filepath.Dir(cache), filepath.Base(cache))
	if err != nil {
		return
	}
	_, err = fmt.Fprintln(file, key, int(release))
	if file.Close() != nil || err != nil || os.Rename(file.Name(), cache) != nil {
		_ = os.Remove(file.Name())
	}
}
