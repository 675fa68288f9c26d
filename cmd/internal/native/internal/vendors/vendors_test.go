package vendors

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func TestTheLongestPrefixWins(t *testing.T) {
	dir := t.TempDir()
	for name, rows := range map[string]string{
		"oui.csv":   "MA-L,0A0B0C,\"Large, Inc. \",Street\r\n\r\nMA-L,000000,Zero,\r\n",
		"mam.csv":   "MA-M,0a0b0cD,Medium,\n",
		"oui36.csv": "MA-S,0A0B0CDEF,Small,\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("\ufeffRegistry,Assignment,Organization Name,Organization Address\n"+rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	list, err := Load([]string{t.TempDir(), dir})
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"0a:0b:0c:00:00:01": "Large, Inc.", "0a:0b:0c:d0:00:01": "Medium", "0a:0b:0c:de:f0:01": "Small",
		"0a:0b:0d:de:f0:01": "", "00:00:00:00:00:00": "", "0a:0b:0c:01": "",
	} {
		mac, err := core.ParseHardwareAddr(text)
		if got := list.Lookup(mac); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAMissingListSaysWhatToInstall(t *testing.T) {
	if _, err := Load([]string{t.TempDir()}); err == nil || !strings.Contains(err.Error(), "ieee-data") {
		t.Errorf("got %v", err)
	}
}
