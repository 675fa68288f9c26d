package live

import (
	_ "embed"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/internal/bsdkernel"
)

// stack14Setup made the recording of that name. Its comments list most of the recorded commands.
//
//go:embed testdata/stack14_setup.txt
var stack14Setup string

// netlinked reports whether the system's tools are those of 14 or later.
func netlinked() bool {
	release, _ := unix.SysctlUint32("kern.osreldate")
	return release >= bsdkernel.Release14
}

func needNetlink(t *testing.T) {
	t.Helper()
	if !netlinked() {
		t.Skip("this kernel has no netlink")
	}
}

// bsdHost runs ifkit through its links, which follow the running release.
func bsdHost(t *testing.T) *host {
	t.Helper()
	return newHost(t).viaLink()
}

func bsdTwins(t *testing.T, setup ...string) twins {
	t.Helper()
	w := newTwins(t, setup...)
	w.ours = w.ours.viaLink()
	return w
}

func TestBSDEveryCommandOfStack14(t *testing.T) {
	needNetlink(t)
	commands := []string{
		"arp -an", "arp --libxo json -an", "arp --libxo json,pretty -an", "arp --libxo xml -an", "arp --libxo xml,pretty -an",
		"ndp -an", "ndp --libxo json -an", "ndp --libxo xml,pretty -an", "ifconfig -l", "ifconfig -a", "ifconfig -m -v -a",
		"netstat -rn", "netstat -rnW", "netstat -in", "netstat -inW", "route -n get 127.0.0.1",
	}
	script := []string{"sysctl net.fibs=2"}
	for line := range strings.Lines(stack14Setup) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "␣", `\ `))
		switch command, listed := strings.CutPrefix(line, "#   "); {
		case listed:
			commands = append(commands, command)
		case strings.HasPrefix(line, "ifconfig vxlan0"): // not every kernel makes one in a jail
			script = append(script, line+" || true")
		case strings.HasPrefix(line, "ifconfig tun0"): // all jails share the numbers of these
			script = append(script, strings.Replace(line, "tun0", "tun", 1))
		case !strings.HasPrefix(line, "record ") && !strings.HasPrefix(line, "sleep "):
			script = append(script, line)
		}
	}
	if len(commands) != 68 {
		t.Fatalf("got %d commands, want 68", len(commands))
	}
	h := bsdHost(t)
	h.sh(t, script...)
	for _, command := range commands {
		h.sameWithStderr(t, strings.Fields(command)...)
	}
}
