package escape

import (
	"encoding/csv"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct{ raw, text, json, csv string }{
		{"eth0", "eth0", `"eth0"`, "eth0"},
		{"網卡", "網卡", `"網卡"`, "網卡"},
		{`q"\x`, `q"\x`, `"q\"\\x"`, `"q""\x"`},
		{"a\xff\x1b", `a\xff\x1b`, `"a\\xff\u001b"`, `a\xff\x1b`},
		{`\x41`, `\x5cx41`, `"\\x5cx41"`, `\x5cx41`},
		{"\u202e", `\xe2\x80\xae`, `"\u202e"`, `\xe2\x80\xae`},
		{"=1+1", "=1+1", `"=1+1"`, `\x3d1+1`},
		{"a;=1", "a;=1", `"a;=1"`, `a;\x3d1`},
		{`a "b" c, d; e`, `a "b" c, d; e`, `"a \"b\" c, d; e"`, `"a ""b"" c, d; e"`},
		{" =1", " =1", `" =1"`, ` \x3d1`},
	} {
		got := [3]string{Text(c.raw), string(AppendJSON(nil, c.raw)), string(AppendCSV(nil, c.raw))}
		if want := [3]string{c.text, c.json, c.csv}; got != want {
			t.Errorf("%q: got %q, want %q", c.raw, got, want)
		}
	}
}

func TestEveryFormatIsInertAndReversible(t *testing.T) {
	pieces := []string{`\`, "x", `\x`, "5", "c", "f", `"`, ",", ";", "=", "-", "@", " ", "\n", "\t", "\x00", "\x1b", "\x7f", "\xff", "\xe2", "\x80", "\u009b", "\u202e", "\u2028", "\ufffd", "é", "😀"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var raw string
		for range random.IntN(8) {
			raw += pieces[random.IntN(len(pieces))]
		}
		checkFormats(t, raw)
	}
}

func FuzzFormats(f *testing.F) {
	f.Add("=a\xff\\x41\";\x1b")
	f.Fuzz(checkFormats)
}

func checkFormats(t *testing.T, raw string) {
	text, inJSON, inCSV := Text(raw), AppendJSON(nil, raw), string(AppendCSV(nil, raw))
	var fromJSON string
	if err := json.Unmarshal(inJSON, &fromJSON); err != nil {
		t.Fatalf("%q as %s: %v", raw, inJSON, err)
	}
	record, err := csv.NewReader(strings.NewReader(inCSV + ",end")).Read()
	if err != nil || len(record) != 2 {
		t.Fatalf("%q as %s: %q, %v", raw, inCSV, record, err)
	}
	for _, read := range []string{text, fromJSON, record[0]} {
		if Decode(read) != raw {
			t.Fatalf("%q came back from %q as %q", raw, read, Decode(read))
		}
	}
	for _, written := range []string{text, string(inJSON), inCSV} {
		if !utf8.ValidString(written) || strings.ContainsFunc(written, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }) {
			t.Fatalf("%q is written as %q", raw, written)
		}
	}
	for cell := range strings.SplitSeq(record[0], ";") {
		cell = strings.TrimLeft(cell, ` "`)
		if cell != "" && strings.Contains("=+-@", cell[:1]) {
			t.Fatalf("%q is written as the formula %q", raw, inCSV)
		}
	}
	if utf8.ValidString(raw) && !strings.Contains(raw, `\x`) && fromJSON != raw {
		t.Fatalf("JSON changes the ordinary name %q to %q", raw, fromJSON)
	}
}
