//go:build linux || freebsd

package live

import (
	"fmt"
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

// complaints keeps a comparison's errors from failing the test.
type complaints struct {
	testing.TB
	text string
}

func (c *complaints) Errorf(format string, args ...any) { c.text += fmt.Sprintf(format, args...) }

// ifkit has no command sh, so these comparisons must all fail.
func TestHarnessRetriesOnlyWhatMoves(t *testing.T) {
	h := newHost(t)
	for script, attempt := range map[string]int{"echo still": 1, "echo $$": attempts} {
		c := &complaints{TB: t}
		h.same(c, "sh", "-c", script)
		if want := fmt.Sprintf("attempt %d:", attempt); !strings.Contains(c.text, want) {
			t.Errorf("%s: got %q, want %q", script, c.text, want)
		}
	}
	c := &complaints{TB: t}
	h.sameWithStderr(c, "sh", "-c", "cat "+publicFile(t, "words")+" >&2")
	if !strings.Contains(c.text, `real: "words"`) {
		t.Errorf("stderr was not compared: %q", c.text)
	}
}

func TestHarnessTwinsCompareStates(t *testing.T) {
	t.Parallel()
	w := newTwins(t)
	alike, unlike := &complaints{TB: t}, &complaints{TB: t}
	if got := w.asUser().stdin("in").same(alike, "cat").stdout; got != "in" || strings.Contains(alike.text, "state after") {
		t.Errorf("equal twins: %q, %s", got, alike.text)
	}
	w.ours.grow(t, lab.Small, 3)
	w.same(unlike, "cat")
	if !strings.Contains(unlike.text, "state after") {
		t.Errorf("unequal twins: %s", unlike.text)
	}
}

func TestHarnessBackgroundCommand(t *testing.T) {
	h := newHost(t).viaLink()
	cmd := h.ifkitCommand(t.Context(), "arp", "--no-such-option")
	if status, err := exitStatus(h.start(t, cmd)()); status == 0 || err != nil || cmd.Args[0] != "arp" {
		t.Errorf("%q: status %d, %v", cmd.Args, status, err)
	}
}

func TestHarnessAcceptsOnlyNumbersOnTheirWay(t *testing.T) {
	before, after := result{stdout: "mtu 1500 used 9 lft 20"}, result{stdout: "mtu 1500 used 11 lft 18"}
	for text, want := range map[string]bool{
		"mtu 1500 used 10 lft 20": true, "mtu 1500 used 9 lft 18": true,
		"mtu 1500 used 12 lft 19": false, "mtu 1500 used 10 lft 21": false,
		"mtu 1400 used 10 lft 19": false, "mtu 1500 used 10 lft 19 ": false,
	} {
		if got := isBetween(before, result{stdout: text}, after); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
