package output

import (
	"fmt"
	"io"
	"net/netip"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestColumnsEqualPrintf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, width, text := rapid.Uint64().Draw(t, "n"), rapid.IntRange(0, 30).Draw(t, "width"), rapid.StringMatching(`[ -~]*`).Draw(t, "text")
		w := NewWriter(io.Discard)
		w.Hex(n, width)
		start := w.Mark()
		w.Uint(n)
		w.PadLeft(start, width)
		start = w.Mark()
		w.Name(text)
		w.PadRight(start, width)
		if want := fmt.Sprintf("%0*x%*d%-*s", width, n, width, n, width, text); string(w.Buf) != want {
			t.Fatalf("got %q, want %q", w.Buf, want)
		}
	})
}

func TestAddrIsInetNtop(t *testing.T) {
	for _, text := range []string{"10.0.0.1", "::", "::1", "::ffff", "::0.1.0.0", "::1.2.3.4", "::ffff:1.2.3.4", "::1:102:304", "2001:db8::1"} {
		if got := string(AppendAddr(nil, netip.MustParseAddr(text))); got != text {
			t.Errorf("got %s, want %s", got, text)
		}
	}
}

func TestIPv4EqualsNetip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		addr := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "octets")))
		if got := string(AppendAddr([]byte("via "), addr)); got != "via "+addr.String() {
			t.Fatalf("got %q for %v", got, addr)
		}
	})
}

func TestNamesAreRawInAPipeAndTextOnATerminal(t *testing.T) {
	const hostile = "é\x1b[2J\xff\u202e\u009b"
	w := NewWriter(io.Discard)
	w.Name(hostile)
	w.Terminal = true
	w.Name(hostile)
	if want := hostile + `é\x1b[2J\xff\xe2\x80\xae\xc2\x9b`; string(w.Buf) != want {
		t.Errorf("got %q", w.Buf)
	}
	if got := string(appendMessage(nil, "no \"a\x1b\"\n\tb\n", true)); got != "no \"a\\x1b\"\n\tb\n" {
		t.Errorf("message %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		got := string(AppendEscaped(nil, string(rapid.SliceOf(rapid.Byte()).Draw(t, "name"))))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) {
			t.Fatalf("%q", got)
		}
	})
}
