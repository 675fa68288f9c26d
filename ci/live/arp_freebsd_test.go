package live

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

// neighborHost has links of each kind that arp names, and a tunnel.
const neighborHost = `ifconfig epair0 create >/dev/null
ifconfig epair0a ether 02:00:00:00:00:0a
ifconfig epair0b ether 02:00:00:00:00:0b
ifconfig epair0a inet 192.0.2.1/24
ifconfig epair0a inet6 2001:db8::1/64
ifconfig epair0a inet6 fe80::1/64
ifconfig vlan7 create vlan 7 vlandev epair0a inet 10.0.7.1/24
ifconfig bridge0 create ether 02:00:00:00:00:0c name 'br<&">' >/dev/null
ifconfig 'br<&">' inet 10.0.8.1/24
ifconfig 'br<&">' inet6 2001:db8:8::1/64
ifconfig gif0 create inet 192.0.2.1/32 192.0.2.200
route -q add 198.51.100.0/24 192.0.2.9`

func TestBSDARPListings(t *testing.T) {
	h := bsdHost(t)
	h.sameWithStderr(t, "arp", "--libxo", "json,pretty", "-an")
	h.sh(t, quietHost, neighborHost, "arp -s 192.0.2.5 2:0:0:0:0:5 temp", "arp -s 10.0.7.5 2:0:0:0:0:6 pub")
	for _, line := range []string{
		"-an", "-a", "-n -i vlan7 -a", "-nivlan7 192.0.2.5", "-n 192.0.2.5", "192.0.2.6", "localhost", "-n 0xc0.0.01001",
		"--libxo json -an", "-an --libxo=xml", "--libxo xml,pretty -an", "--libxo:JP -n 10.0.7.5", "--libxo text -n 10.0.7.5",
		"-i nope0 -a", "-i vlan7 -d 10.0.7.5", "", "-z", "-i", "-a 1.2.3.4", "-d -s", "-f /nonexistent", "-- -a",
	} {
		h.sameWithStderr(t, strings.Fields("arp "+line)...)
	}
	if r := h.asUser().sameWithStderr(t, "arp", "-an"); strings.Count(r.stdout, "\n") != 5 {
		t.Errorf("the host has not its five entries:\n%s", r.stdout)
	}
}

// bsdSameWrite allows for the tools of 14, which exit with 0 where they find no
// link for an address.
func bsdSameWrite(t *testing.T, w twins, line string) {
	t.Helper()
	argv := strings.Fields(line)
	if !netlinked() || !offLink.MatchString(line) {
		w.same(t, argv...)
		return
	}
	want, got := w.theirs.real(t, argv...), w.ours.ifkit(t, argv...)
	want.status = 1
	if got != want {
		t.Errorf("%q:\n%s", argv, difference(want, got))
	}
}

var offLink = regexp.MustCompile(` (198\.51\.100|203\.0\.113)\.1| 2001:db8:9::| 2002::`)

func TestBSDARPWrites(t *testing.T) {
	w := bsdTwins(t, neighborHost)
	// The arp of 14 has lost the way to publish the far end of a tunnel.
	if !netlinked() {
		bsdSameWrite(t, w, "arp -s 192.0.2.200 auto pub")
		bsdSameWrite(t, w, "arp -d 192.0.2.200")
	}
	file := publicFile(t, "# hosts\n10.0.7.20\t02:00:00:00:00:21 # stays\n\n192.0.2.20 2:0:0:0:0:20 temp pub\n") // 14 carries words over to later lines
	for _, line := range []string{
		"-s 192.0.2.5 2:0:0:0:0:5", "-S 192.0.2.5 2:0:0:0:0:6 temp", "-S 10.0.7.5 2:0:0:0:0:7 pub only", "-s 10.0.8.5 auto pub",
		"-s 10.0.8.6 2:0:0:0:0:8 blackhole", "-s 10.0.8.6 2:0:0:0:0:8 reject blackhole",
		"-s 10.0.7.1 2:0:0:0:0:9", "-s 198.51.100.1 2:0:0:0:0:9", "-s 203.0.113.1 2:0:0:0:0:9", "-s 203.0.113.1 auto pub",
		"-s 192.0.2.7 nonsense", "-s 192.0.2.7 2:0:0:0:0:9 soon", "-d 192.0.2.5", "-d 192.0.2.5", "-d 198.51.100.1", "-d 203.0.113.1",
		"-f " + file, "-d -i vlan7 -a", "-d -a",
	} {
		bsdSameWrite(t, w, "arp "+line)
	}
	if r := w.asUser().same(t, "arp", "-s", "192.0.2.5", "2:0:0:0:0:5"); r.status == 0 {
		t.Error("an ordinary user set an entry")
	}
}

func TestBSDARPOnManyVLANs(t *testing.T) {
	h := bsdHost(t)
	h.grow(t, lab.VLANs, 1500)
	if rows := strings.Count(h.same(t, "arp", "-na").stdout, "\n"); rows != 1500 {
		t.Errorf("%d rows, want 1500", rows)
	}
	h.same(t, "arp", "--libxo", "json", "-na")
}

// The table outgrows each size that the kernel reports. Entries are added in
// order, so every listing must hold all of them up to some point.
func TestBSDARPWhileEntriesAreAdded(t *testing.T) {
	const total = 8000
	h := bsdHost(t)
	h.sh(t, quietHost, "ifconfig epair0 create", "ifconfig epair0a inet 10.0.255.1/16")
	var file strings.Builder
	for i := range total {
		fmt.Fprintf(&file, "10.0.%d.%d 02:00:00:00:%02x:%02x\n", i>>8, i&0xff, i>>8, i&0xff)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	wait := h.start(t, h.command(ctx, needTool(t, "arp"), []string{"arp", "-f", publicFile(t, file.String())}))
	partial := 0
	for listed, round := 0, 0; listed < total; round++ {
		started := time.Now()
		r := h.ifkit(t, "arp", "-na")
		if r.status != 0 || r.stderr != "" || round == 2000 {
			t.Fatalf("round %d, after %d entries: status %d: %s", round, listed, r.status, r.stderr)
		}
		seen := map[string]bool{}
		for line := range strings.Lines(r.stdout) {
			if seen[line] {
				t.Fatalf("listed twice: %s", line)
			}
			seen[line] = true
		}
		// The dump walks a hash table, so of the newest entries it may see any.
		for i := range listed {
			if !seen[fmt.Sprintf("? (10.0.%d.%d) at 02:00:00:00:%02x:%02x on epair0a permanent [ethernet]\n", i>>8, i&0xff, i>>8, i&0xff)] {
				t.Fatalf("entry %d is missing from a listing of %d, after one of %d", i, len(seen), listed)
			}
		}
		listed = len(seen) - 1
		if listed > 0 && listed < total {
			partial++
		}
		time.Sleep(time.Since(started)) // On one core the scheduler would starve the writer.
	}
	if err := wait(); err != nil {
		t.Errorf("arp -f: %v", err)
	}
	if partial == 0 {
		t.Error("no listing ran while the table grew")
	}
	t.Logf("%d listings ran while the table grew", partial)
}
