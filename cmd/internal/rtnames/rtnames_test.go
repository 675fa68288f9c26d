package rtnames

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNameFiles(t *testing.T) {
	etc, share := t.TempDir(), t.TempDir()
	for file, text := range map[string]string{
		etc + "/rt_tables":            "\ufeff7 blue # a comment\r\n\r\n# 8 off\r\nnonsense here\r\n\t0X1F\tHex\r\n254 first\r\n",
		share + "/rt_tables":          "9 hidden\n",
		share + "/rt_tables.d/a.conf": "70000 wide\n",
		etc + "/rt_tables.d/README":   "10 unread\n",
	} {
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tables := New("").Tables
	tables.dirs = []string{etc, share}
	for number, name := range map[uint32]string{7: "blue", 8: "8", 9: "9", 10: "10", 31: "Hex", 254: "first", 255: "local", 70000: "wide"} {
		if got, ok := tables.Number(name); tables.Name(number) != name || got != number || !ok {
			t.Errorf("%d is named %q, and %q is %d", number, tables.Name(number), name, got)
		}
	}
}
