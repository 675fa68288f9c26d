package iproute2

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

func TestParsePrefix(t *testing.T) {
	for word, want := range map[string]string{
		"10.1/16": "10.1.0.0/16", "0x10.010.0.1": "16.8.0.1/32", "192.0.2.9/255.255.255.0": "192.0.2.9/24", "0/0": "0.0.0.0/0",
		"::FFFF:1.2.3.4/0x60": "::ffff:1.2.3.4/96",
		"1.2.3.4.5":           "", "1.2.3.256": "", "1.2.": "", "08.0.0.1": "", "1/33": "", "1/": "", "1/255.0.255.0": "", "fe80::1%lo": "", "1_0": "", "": "",
	} {
		p, ok := parsePrefix(word, core.AnyFamily)
		if ok != (want != "") || ok && p.String() != want {
			t.Errorf("%q: got %v, %v; want %q", word, p.Prefix, ok, want)
		}
	}
}

func randomText(r *rand.Rand, pieces ...string) string {
	var text string
	for range r.IntN(7) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text
}

func TestPatternAgreesWithPathMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		pattern, text := randomText(r, "a", "b", "*", "?", "[ab]", "[^a]", "[a-c]", `\*`), randomText(r, "a", "b", "c", "*")
		if want, _ := path.Match(pattern, text); matchPattern(pattern, text) != want {
			t.Fatalf("%q on %q: want %v", pattern, text, want)
		}
	}
}

func TestQuoteAgreesWithPackageJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := randomText(r, "a", `"`, `\`, "\x00", "\x1b", "\n", "\b", "\x7f", "é", "\u202e", "\ufffd", "🦀", "\xff", "\xc3")
		var want strings.Builder
		for rest := text; rest != ""; {
			c, size := utf8.DecodeRuneInString(rest)
			if c == utf8.RuneError && size == 1 {
				fmt.Fprintf(&want, `\x%02x`, rest[0])
			} else {
				want.WriteRune(c)
			}
			rest = rest[size:]
		}
		e := emitter{Writer: &output.Writer{Terminal: r.IntN(2) == 0}, json: true}
		e.quote(text)
		var got string
		if err := json.Unmarshal(e.Buf, &got); err != nil || got != want.String() {
			t.Fatalf("%q became %s: %v", text, e.Buf, err)
		}
	}
}

func TestHumanReadableCounts(t *testing.T) {
	for count, want := range map[uint64]string{
		999: "999 999", 1000: "1.00k 1000", 1024: "1.02k 1.00ki", 99950: "100.0k 97.6ki", 999999: "1000k 977ki",
		1030000: "1.03M 1006ki", 1<<64 - 1: "18.4E 16.0Ei",
	} {
		s := session{options: options{humanReadable: true}, out: emitter{Writer: output.NewWriter(io.Discard)}}
		s.printCount(count)
		s.out.Byte(' ')
		s.binaryUnits = true
		if s.printCount(count); string(s.out.Buf) != want {
			t.Errorf("%d: got %s, want %s", count, s.out.Buf, want)
		}
	}
}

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
	tables := newNameFiles("").tables
	tables.dirs = []string{etc, share}
	for number, name := range map[uint32]string{7: "blue", 8: "8", 9: "9", 10: "10", 31: "Hex", 254: "first", 255: "local", 70000: "wide"} {
		if got, ok := tables.number(name); tables.name(number) != name || got != number || !ok {
			t.Errorf("%d is named %q, and %q is %d", number, tables.name(number), name, got)
		}
	}
}
