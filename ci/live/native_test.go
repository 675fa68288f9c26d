//go:build linux || freebsd

package live

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/internal/testkit/schematest"
)

// nativeWords runs a command that must succeed, and returns its words with one space between them.
func nativeWords(t *testing.T, h *host, line string) string {
	t.Helper()
	r := h.ifkit(t, strings.Fields(line)...)
	if r.status != 0 || r.stderr != "" {
		t.Errorf("ifkit %s: %+v", line, r)
	}
	return strings.Join(strings.Fields(r.stdout), " ")
}

func nativeExpect(t *testing.T, h *host, lines map[string]string) {
	t.Helper()
	for line, want := range lines {
		if got := nativeWords(t, h, line); got != want {
			t.Errorf("ifkit %s:\n got %s\nwant %s", line, got, want)
		}
	}
}

func nativeSnapshot(t *testing.T, h *host) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "host.json")
	nativeWords(t, h, "snapshot "+path)
	return path
}

func TestNativeCommandsAgreeOnEverySystem(t *testing.T) {
	h := nativeHost(t)
	for _, h := range []*host{h, h.asUser()} {
		nativeExpect(t, h, map[string]string{
			"links -H -o name,state,mac,alias lan*":                           "lan2 up 02:00:00:00:00:02 to rack lan10 up 02:00:00:00:00:0a -",
			"addrs -H -o link,prefix,state lan2":                              "lan2 192.0.2.2/24 preferred lan2 2001:db8::2/64 preferred",
			"neighbors -H -o address,link,state --mac 0200.0000.0101":         "192.0.2.1 lan2 permanent 2001:db8::1 lan2 permanent",
			"routes -H -o destination,link,type --gateway 192.0.2.1,fe80::/8": "0.0.0.0/0 lan2 unicast",
		})
		if got := nativeWords(t, h, "find 198.18.0.1"); !strings.Contains(got, "198.18.0.1: via 192.0.2.1 on lan2 (route 0.0.0.0/0") {
			t.Errorf("find: %s", got)
		}
		if r := h.ifkit(t, "find", "2001:db8:9::1"); r.status != 1 || !strings.Contains(r.stdout, "no route") {
			t.Errorf("find without a route: %+v", r)
		}
		for line, definition := range map[string]string{
			"--json": "summary", "links -asdj": "link", "addrs -j": "address", "neighbors --jsonl": "neighbor",
			"routes --table all -j": "route", "find lan2 -j": "findings", "find 192.0.2.1 -j": "findings", "check -j": "report", "snapshot": "snapshot",
		} {
			if err := schematest.Check(definition, nativeWords(t, h, line)); err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}

func TestEachDialectPrintsTheSameFromASnapshot(t *testing.T) {
	h := nativeHost(t)
	h.sh(t, nativeOddities)
	lines := []string{
		"ip a", "ip -j a", "ip -br a", "ip -o link", "ip -s link", "ip -s -s link", "ip -d link", "ip -d -j link", "ip -4 a s lan2", "ip -6 -s a",
		"ip neigh", "ip -j neigh", "ip neigh show proxy", "ip neigh show nud all", "ip route", "ip -6 route", "ip -j route", "ip -d route show table all",
		"ndp -an", "if_inet6", "--style freebsd arp --libxo json -an", "--style linux arp -n", "--style linux route -n", "--style linux ifconfig -s",
		"--style freebsd ifconfig -m -v", "--style freebsd ifconfig -l", "--style freebsd netstat -rnW",
		"links -das", "links -dj", "addrs -o all", "neighbors", "routes --table all -o all",
	}
	for _, style := range []string{"linux", "freebsd"} {
		for _, line := range []string{"arp -an", "ifconfig -a", "ifconfig lan2", "netstat -rn", "netstat -rn -6", "netstat -in"} {
			lines = append(lines, "--style "+style+" "+line)
		}
	}
	timers := regexp.MustCompile(`(\d+[dhm])*\d+(s|sec)\b|(expires in|expires"?:?|_time":|_timer"?:?)\s*[\d.]+|_timer","number":\d+`)
	timeless := func(r result) result {
		r.stdout = timers.ReplaceAllString(r.stdout, "T")
		return r
	}
	path := nativeSnapshot(t, h)
	for _, line := range lines {
		args := strings.Fields(line)
		// Counters move with the host's own traffic, so a difference is tried again on a new snapshot.
		for attempt := 1; ; attempt++ {
			live, stored := timeless(h.ifkit(t, args...)), timeless(h.ifkit(t, append([]string{"--from", path}, args...)...))
			if live == stored && live.stdout != "" && live.status == 0 {
				break
			}
			if attempt == attempts {
				t.Errorf("ifkit %s: status %d, %q; live is called real here:\n%s", line, live.status, live.stderr, difference(live, stored))
				break
			}
			path = nativeSnapshot(t, h)
		}
	}
}

func TestDiffAndWatchTellOfAMovedAddress(t *testing.T) {
	h := nativeHost(t)
	path := nativeSnapshot(t, h)
	nativeExpect(t, h, map[string]string{"diff " + path: ""})

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	watch := func(args ...string) (await func(string) string) {
		read, write, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = read.Close() })
		defer func() { _ = write.Close() }()
		cmd := h.ifkitCommand(ctx, append([]string{"watch"}, args...)...)
		cmd.Stdout = write
		h.start(t, cmd)
		lines, seen := bufio.NewScanner(read), ""
		return func(want string) string {
			for !strings.Contains(seen, want) {
				if !lines.Scan() {
					t.Fatalf("watch %q did not print %q, but:\n%s", args, want, seen)
				}
				seen += lines.Text() + "\n"
			}
			return seen
		}
	}
	text, jsonl := watch("lan*", "--notices"), watch("--jsonl", "--initial")
	text("synced")
	jsonl("synced")
	h.sh(t, nativeChanges)
	text("[moved from 02:00:00:00:01:01]")
	if seen := text("192.0.2.8 on lan2: 02:00:00:00:01:08 permanent"); !strings.Contains(seen, "[new neighbour]") || strings.Contains(seen, "mtu") {
		t.Errorf("watch --notices printed:\n%s", seen)
	}
	jsonl(`"type":"present"`)
	jsonl(`"notice":"mac_moved","previous_mac":"02:00:00:00:01:01"`)
	if err := schematest.Check("event", jsonl(`"mtu":1400`)); err != nil {
		t.Error(err)
	}

	r := h.ifkit(t, "diff", path)
	for _, want := range []string{"~ link     lan10: mtu 1500 -> 1400", "+ neighbor 192.0.2.8 on lan2", "mac 02:00:00:00:01:01 -> 02:00:00:00:01:02"} {
		if r.status != 1 || !strings.Contains(r.stdout, want) {
			t.Errorf("diff lacks %q: %+v", want, r)
		}
	}
}

func TestCheckFindsRealFaults(t *testing.T) {
	h := nativeHost(t)
	if got := nativeWords(t, h, "check"); !strings.HasPrefix(got, "OK: 0 problems") {
		t.Errorf("a sound host: %s", got)
	}
	h.sh(t, nativeFaults)
	// One report must have both, as a kernel may soon forget a neighbour that has failed.
	const duplicate, gateway = "fe80::9 on lan10 failed duplicate-address detection", "default gateway 192.0.2.1 on lan2 is unreachable"
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		r := h.ifkit(t, "check")
		if r.status == 2 && strings.Contains(r.stdout, duplicate) && strings.Contains(r.stdout, gateway) {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("got %+v, want status 2 with %q and %q", r, duplicate, gateway)
		}
	}
	path := filepath.Join(t.TempDir(), "ifkit.prom")
	nativeWords(t, h, "check --prometheus --output "+path)
	if metrics, err := os.ReadFile(path); !strings.Contains(string(metrics), "\nifkit_check_status 2\n") {
		t.Errorf("the metrics are %q, %v", metrics, err)
	}
}
