package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// monitorLog starts a monitor, and returns a way to read its output so far.
func monitorLog(t *testing.T, h *host, cmd *exec.Cmd) func() string {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	cmd.Stdout, cmd.Stderr = file, file
	h.start(t, cmd)
	return func() string {
		text, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
}

func TestIPMonitor(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"monitor link address neigh route", "-4 -o monitor label l a n r", "monitor address neigh route dev a0"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			h := newHost(t)
			h.sh(t, quietHost, "ip link add a0 up type veth peer name b0", "ip link set b0 up", "ip address add 10.0.0.1/24 dev a0",
				"for i in $(seq 100); do ip link show a0 | grep -q 'state UP' && ip link show b0 | grep -q 'state UP' && break; sleep 0.1; done")
			argv := strings.Fields("ip " + line)
			theirs := monitorLog(t, h, h.command(t.Context(), needTool(t, "ip"), argv))
			ours := monitorLog(t, h, h.ifkitCommand(t.Context(), argv...))
			// A route comes and goes until both have printed it: they are then listening.
			mark := func(route string) {
				for deadline := time.Now().Add(time.Minute); !strings.Contains(theirs(), route) || !strings.Contains(ours(), route); {
					if time.Now().After(deadline) {
						t.Fatalf("no %s in both of:\n%s\n%s", route, theirs(), ours())
					}
					h.batch(t, "route add "+route+" dev a0", "route del "+route+" dev a0")
					time.Sleep(50 * time.Millisecond)
				}
			}
			mark("10.200.0.0/24")
			mark("10.201.0.0/24")
			h.batch(t, "address add 10.1.0.1/24 dev a0 label a0:1", "neigh add 10.0.0.2 lladdr 2:0:0:0:0:2 dev a0",
				"neigh replace 10.0.0.2 lladdr 2:0:0:0:0:3 dev a0", "route add 10.2.0.0/16 via 10.0.0.2 metric 5",
				"route add 2001:db8::/32 dev a0", "route del 10.2.0.0/16", "link set b0 mtu 1400", "address del 10.1.0.1/24 dev a0")
			mark("10.202.0.0/24")
			between := func(log string) (rows string) {
				_, log, _ = strings.Cut(log, "10.201.0.0/24")
				log, _, _ = strings.Cut(log, "10.202.0.0/24")
				for row := range strings.Lines(log) {
					if !strings.Contains(row, "10.201.0.0/24") && strings.HasSuffix(row, "\n") {
						rows += row
					}
				}
				return rows
			}
			if want, got := between(theirs()), between(ours()); got != want || strings.Count(want, "\n") < 8 {
				t.Errorf("real:\n%s\nifkit:\n%s", want, got)
			}
		})
	}
}
