//go:build linux || freebsd

package live

import (
	"net"
	"os"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func TestHarnessHostsAreSeparate(t *testing.T) {
	full, empty := newHost(t), newHost(t)
	full.grow(t, lab.Small, 3)
	if out := full.asUser().real(t, "ifconfig", "-a").stdout; !strings.Contains(out, "10.0.0.5") {
		t.Errorf("the grown host lacks its address:\n%s", out)
	}
	if out := empty.sh(t, "ifconfig -a"); strings.Contains(out, "10.0.0.5") || !strings.Contains(out, "127.0.0.1") {
		t.Errorf("want only loopback:\n%s", out)
	}
	got := empty.stdin("in\n").env("WORD=env").real(t, "sh", "-c", `read line; echo $line; echo $WORD >&2; exit 3`)
	if want := (result{"in\n", "env\n", 3}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestHarnessInside(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Addresses, 40)
	h.asUser().inside(t, func() {
		addrs, err := net.InterfaceAddrs()
		if err != nil || len(addrs) < 41 || os.Getuid() != nobody {
			t.Errorf("user %d sees %d addresses, %v", os.Getuid(), len(addrs), err)
		}
	})
}

func TestHarnessDifference(t *testing.T) {
	for _, c := range []struct {
		got  result
		want string
	}{
		{result{stdout: "a\nb\n", status: 1}, "real 0, ifkit 1"},
		{result{stdout: "a\nb \n"}, "stdout differs at line 2"},
		{result{stdout: "a\n"}, "stdout differs at line 2"},
		{result{stdout: "a\nb\nc"}, "stdout differs at line 3"},
		{result{stdout: "a\nb\n", stderr: "x"}, "stderr differs at line 1"},
	} {
		if text := difference(result{stdout: "a\nb\n"}, c.got); !strings.Contains(text, c.want) {
			t.Errorf("%+v: got %q, want %q", c.got, text, c.want)
		}
	}
}
