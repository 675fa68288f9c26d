package live

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// handoverCommands are beyond ifkit, each for the word given.
var handoverCommands = []struct{ line, input, word string }{
	{line: "ip addrlabel add prefix 2001:db8:5::/48 label 5", word: "addrlabel"},
	{line: "ip -batch -", input: "address add 10.1.0.1/24 dev a0\naddrlabel add prefix 2001:db8:6::/48 label 6\naddress add 10.2.0.1/24 dev a0\n", word: "addrlabel"},
	{line: "ip -batch /dev/stdin", input: "address add 10.3.0.1/24 dev a0\naddrlabel add prefix 2001:db8:7::/48 label 7\n", word: "addrlabel"},
	{line: "ifconfig a0 mtu 1300", word: "mtu"},
	{line: "route add -net 10.5.0.0/16 dev a0", word: "add"},
	{line: "arp -i a0 -Ds 0.0.0.0 a0 netmask 0.0.0.0 pub", word: "netmask"},
	{line: "arp -f /dev/stdin", input: "10.0.0.5 02:00:00:00:00:05\n0.0.0.0 02:00:00:00:00:05 dev a1 netmask 0.0.0.0 pub\n", word: "netmask"},
	{line: "arp --version", word: "--version"},
	{line: "netstat -ltn", word: "-ltn"},
}

func handoverTwins(t *testing.T) twins {
	t.Helper()
	w := nettoolsTwins(t)
	w.state = defaultState + "\nip addrlabel; cat /proc/sys/net/ipv4/conf/a?/proxy_arp"
	return w
}

func TestHandoverReachesTheSystemsTool(t *testing.T) {
	t.Parallel()
	w := handoverTwins(t)
	// With the links first in PATH, a search of PATH would never end.
	w.ours = w.ours.viaLink().env("IFKIT_NO_HANDOVER=", "PATH="+binDir+":"+systemPath)
	for _, c := range handoverCommands {
		if r := w.stdin(c.input).same(t, strings.Fields(c.line)...); r.status != 0 {
			t.Errorf("%s: %+v", c.line, r)
		}
	}
	for _, argv := range [][]string{{"arp", "-Z"}, {"ip", "addrlabel", "add", "two words", ""}, {"ifconfig", "\xff *", "up"}} {
		if r := w.same(t, argv...); r.status == 0 {
			t.Errorf("%q did not fail", argv)
		}
	}
}

func TestHandoverRefusedChangesNothing(t *testing.T) {
	t.Parallel()
	w := handoverTwins(t)
	for _, h := range []*host{w.ours.env("IFKIT_NO_HANDOVER="), w.ours.viaLink()} {
		for _, c := range handoverCommands {
			r := h.stdin(c.input).ifkit(t, strings.Fields(c.line)...)
			if r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, `"`+c.word) {
				t.Errorf("%s (through a link: %v): %+v", c.line, h.linked, r)
			}
		}
	}
	w.same(t, "arp", "-an")
}

// The system's directories hold ifkit itself: as a link, and as a copy.
func TestHandoverNeverToItself(t *testing.T) {
	t.Parallel()
	h := newHost(t).env("IFKIT_NO_HANDOVER=", "REAL="+needTool(t, "arp"), "OURS="+binDir+"/arp")
	const hide = `mount -t tmpfs tmpfs /run; cp "$REAL" /run/arp; mount -t tmpfs tmpfs "${REAL%/*}"; `
	for _, install := range []string{`ln -s "$OURS" "$REAL"`, `cp "$OURS" "$REAL"`} {
		run := func(more string) result {
			return h.real(t, "unshare", "-m", "sh", "-ec", hide+install+more+`; timeout 20 "$OURS" --version`)
		}
		if r := run(""); r.status != 2 || !strings.Contains(r.stderr, "no other arp") {
			t.Errorf("%s: %+v", install, r)
		}
		if r := run(`; cp /run/arp "$REAL.system"`); r.status != 0 || !strings.HasPrefix(r.stdout, "net-tools") {
			t.Errorf("%s, beside arp.system: %+v", install, r)
		}
	}
}

var handoverListings = []string{
	"ip address", "ip -j address", "ip -br link", "ip -d -s link", "ip neigh", "ip route", "ip -6 route show table all", "arp -an", "arp -n", "ndp -an",
	"ifconfig", "ifconfig -s", "ifconfig lo", "netstat -i", "netstat -rn", "route -n", "route -6n", "if_inet6",
	"links", "addrs", "neighbors", "routes", "links --json", "addrs --csv", "routes --jsonl",
}

func TestListingsToAFullDiskAndAClosedPipe(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Uplinks, 1200)
	h.sh(t, "ip link add b0 type bridge", "echo 0 >/proc/sys/net/ipv6/conf/b0/disable_ipv6", "ip neigh add 2001:db8::2 lladdr 02:00:00:00:00:02 dev b0")
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	reader, closed, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = full.Close(), closed.Close() })
	run := func(line string, stdout *os.File) (syscall.WaitStatus, string) {
		var stderr strings.Builder
		cmd := h.ifkitCommand(t.Context(), strings.Fields(line)...)
		cmd.Stdout, cmd.Stderr = stdout, &stderr
		if exit, failed := errors.AsType[*exec.ExitError](h.supervise(cmd, cmd.Run)); failed {
			status, _ := exit.Sys().(syscall.WaitStatus)
			return status, stderr.String()
		}
		return 0, stderr.String()
	}
	for _, line := range handoverListings {
		if status, message := run(line, full); status.ExitStatus() < 1 || strings.Count(message, "no space left on device") != 1 {
			t.Errorf("%s to a full disk: status %d, %q", line, status.ExitStatus(), message)
		}
		if status, message := run(line, closed); status.Signal() != syscall.SIGPIPE || message != "" {
			t.Errorf("%s to a closed pipe: status %#x, %q", line, status, message)
		}
	}
}
