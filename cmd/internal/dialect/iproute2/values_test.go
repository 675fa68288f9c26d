package iproute2

import (
	"math/rand/v2"
	"path"
	"testing"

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
