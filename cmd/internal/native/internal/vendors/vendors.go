// Package vendors names the maker of a MAC address from the IEEE's registries.
package vendors

import (
	"encoding/csv"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ifkit/ifkit/core"
)

// SystemDirs lists where systems keep the registries. Debian's first directory
// has what update-ieee-data fetched.
func SystemDirs() []string {
	return []string{"/var/lib/ieee-data", "/usr/share/ieee-data", "/usr/local/share/ieee-data"}
}

// List maps the upper-case hex digits of each assigned prefix to its holder.
type List map[string]string

// Load reads the registries in the first directory that has any.
func Load(dirs []string) (List, error) {
	list := List{}
	for _, dir := range dirs {
		for _, name := range []string{"oui.csv", "mam.csv", "oui36.csv", "iab.csv"} {
			if err := list.read(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		if len(list) > 0 {
			return list, nil
		}
	}
	return nil, fmt.Errorf("no list of vendors: install ieee-data, or put the IEEE's oui.csv in %s", dirs[len(dirs)-1])
}

func (l List) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	records := csv.NewReader(file)
	records.FieldsPerRecord, records.LazyQuotes, records.ReuseRecord = -1, true, true
	for {
		record, err := records.Read()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// Registry, assignment, name, address. No MAC matches the header's "Assignment".
		if len(record) >= 3 {
			l[strings.ToUpper(strings.TrimSpace(record[1]))] = strings.TrimSpace(record[2])
		}
	}
}

// Lookup returns the holder of the longest prefix of mac that has one, or "".
func (l List) Lookup(mac core.HardwareAddr) string {
	// Tunnels have IP addresses here, and 00:00:00 is assigned although
	// all zeros means no address.
	if len(l) == 0 || len(mac) != 6 && len(mac) != 8 || strings.Trim(string(mac), "\x00") == "" {
		return ""
	}
	digits := strings.ToUpper(hex.EncodeToString([]byte(mac)))
	for _, bits := range [...]int{36, 28, 24} {
		if name, ok := l[digits[:bits/4]]; ok {
			return name
		}
	}
	return ""
}
