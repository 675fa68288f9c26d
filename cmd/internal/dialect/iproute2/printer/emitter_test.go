package printer

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/cmd/internal/profile"
)

func randomText(r *rand.Rand, pieces ...string) string {
	var text string
	for range r.IntN(7) {
		text += pieces[r.IntN(len(pieces))]
	}
	return text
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
		e := newEmitter(&output.Writer{Terminal: r.IntN(2) == 0}, &Options{JSON: true}, profile.OwnIPRoute2)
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
		s := Printer{Options: Options{HumanReadable: true}, out: emitter{Writer: output.NewWriter(io.Discard)}}
		s.printCount(count)
		s.out.Byte(' ')
		s.BinaryUnits = true
		s.printCount(count)
		if string(s.out.Buf) != want {
			t.Errorf("%d: got %s, want %s", count, s.out.Buf, want)
		}
	}
}
