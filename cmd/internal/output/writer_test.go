package output

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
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
		w.UintRight(n, width)
		if want := fmt.Sprintf("%0*x%*d%-*s%*d", width, n, width, n, width, text, width, n); string(w.Buf) != want {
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

func TestIPv6EqualsNetip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		octet := rapid.SampledFrom([]byte{0, 0, 0, 0, 0, 1, 0x20, 0x9a, 0xff})
		raw := [16]byte(rapid.SliceOfN(octet, 16, 16).Draw(t, "octets"))
		if [12]byte(raw[:]) == [12]byte{} {
			return // see TestAddrIsInetNtop
		}
		if got, want := string(AppendAddr(nil, netip.AddrFrom16(raw))), netip.AddrFrom16(raw).String(); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestSignedNumbersAndMACsEqualPrintf(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, mac := rapid.Int64().Draw(t, "n"), rapid.SliceOfN(rapid.Byte(), 5, 7).Draw(t, "mac")
		var w Writer
		w.Int(n)
		w.MAC(core.HardwareAddr(mac))
		if want := fmt.Sprint(n) + net.HardwareAddr(mac).String(); string(w.Buf) != want {
			t.Fatalf("got %s, want %s", w.Buf, want)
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
		got := string(escape.AppendTerminal(nil, string(rapid.SliceOf(rapid.Byte()).Draw(t, "name"))))
		if !utf8.ValidString(got) || strings.ContainsFunc(got, unicode.IsControl) {
			t.Fatalf("%q", got)
		}
	})
}
