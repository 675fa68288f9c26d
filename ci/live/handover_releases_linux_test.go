package live

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestALinkFindsTheHostsRelease(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		h := newHost(t).against(ip)
		h.handingOver().same(t, "ip", "-V")
		h.linked = false
		want := fmt.Sprintf("iproute2-%d.%d ", ip.version/100, ip.version%100)
		if got := h.ifkit(t, "version").stdout; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
		if got, want := h.ifkit(t, "--style", "host", "ip", "-d", "address"), h.real(t, "ip", "-d", "address"); got != want {
			t.Errorf("--style host:\n%s", difference(want, got))
		}
		if got := h.ifkit(t, "ip", "address").stdout; strings.Contains(got, "proto") {
			t.Errorf("by its own name: got %q, want 6.1's wording", got)
		}
	})
}

func TestWordsOfEachRelease(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		w := newTwins(t, "ip link add a0 address 02:00:00:00:00:01 up type ifb", "ip link add a1 address 02:00:00:00:00:02 type ifb").against(ip)
		w.state = ip.path + " address; " + ip.path + " neigh"
		for _, line := range []string{
			"address add 10.0.0.1/24 dev a0 proto 99", "address add 10.0.1.1/24 dev a0 label other", "address add 10.0.2.1/24 dev a0:1 label a0:1",
			"address show proto 99", "address show down", "-j link show down", "link show novf", "link show nomaster", "link show a0 a1",
			"address show dev a0:1", "link show dev a0:1", "link set dev a0:1 up", "route show dev a0:1", "neigh show dev a0:1",
			"neigh add 10.0.0.2 lladdr 02:00:00:00:00:03 dev a0", "-j neigh get 10.0.0.2 dev a0", "-4 address flush dev a0:1",
			"neigh add 10.0.0.3 lladdr 02:00:00:00:00:04 dev a0 nud noarp extern_valid",
		} {
			argv := strings.Fields("ip " + line)
			want, got := withoutStderr(w.theirs.real(t, argv...)), withoutStderr(w.ours.ifkit(t, argv...))
			if got != want {
				t.Errorf("ip %s:\n%s", line, difference(want, got))
			}
			if !w.agree(t, line) {
				return
			}
		}
	})
}

// onTerminal returns what a run writes to a terminal.
func onTerminal(t *testing.T, h *host, cmd *exec.Cmd) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		cannotRun(t, "no terminal: %v", err)
	}
	defer func() { _ = screen.Close() }()
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err := errors.Join(err, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0)); err != nil {
		t.Fatal(err)
	}
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdout = terminal
	if err := errors.Join(h.supervise(cmd, cmd.Run), terminal.Close()); err != nil {
		t.Fatal(err)
	}
	shown, _ := io.ReadAll(screen) // it ends with EIO
	return string(shown)
}

func TestColourOnATerminalIsTheBuilds(t *testing.T) {
	t.Parallel()
	eachIP(t, func(t *testing.T, ip ipRelease) {
		for _, variable := range []string{"NO_COLOR=", "NO_COLOR=1"} {
			h := newHost(t).against(ip).env(variable)
			for _, argv := range [][]string{{"ip", "address"}, {"ip", "-c=auto", "address"}, {"ip", "-c=never", "address"}} {
				want := onTerminal(t, h, h.command(t.Context(), ip.path, argv))
				if got := onTerminal(t, h, h.ifkitCommand(t.Context(), argv...)); got != want {
					t.Errorf("%s %q: got %q, want %q", variable, argv, got, want)
				}
			}
		}
	})
}

func TestMonitorThroughALinkIsTheSystems(t *testing.T) {
	t.Parallel()
	h := withScriptAsIP(t, newHost(t), "#!/bin/sh\necho ip utility, iproute2-6.1.0 \"$@\"\n")
	for line, want := range map[string]string{"monitor route": "ip utility, iproute2-6.1.0 monitor route\n", "route": ""} {
		if got := h.ifkit(t, strings.Fields("ip "+line)...); got != (result{stdout: want}) {
			t.Errorf("ip %s: got %+v, want %q", line, got, want)
		}
	}
}

func TestBusyBoxGetsEverything(t *testing.T) {
	t.Parallel()
	h := newHost(t).withSystemIP(needTool(t, "busybox")).handingOver()
	for _, argv := range [][]string{{"ip", "address"}, {"ip", "link"}, {"ip", "-j", "route"}} {
		h.sameWithStderr(t, argv...)
	}
}
