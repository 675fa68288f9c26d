package live

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func TestBSDNDPListings(t *testing.T) {
	h := bsdHost(t)
	h.sh(t, quietHost, neighborHost, "ndp -s 2001:db8::5 2:0:0:0:0:5 proxy", "ndp -s fe80::5%epair0a 2:0:0:0:0:6",
		"ndp -s 2001:db8:0:0:1111:2222:3333:4444 2:0:0:0:0:7", "ndp -s fe80::1111:2222:3333:4444%epair0a 2:0:0:0:0:8")
	for _, line := range []string{
		"-an", "-a", "-A 0", "-n 2001:db8::5", "-n fe80::5%epair0a", "-n fe80::5", "-n fe80::5%nope0", "2001:db8::6", "localhost", "-n 192.0.2.1",
		"--libxo json -an", "--libxo xml,pretty -an", "--libxo json -n 2001:db8::6", "", "-z", "-a -c", "-d", "-s ::1", "-f /nonexistent",
	} {
		h.sameWithStderr(t, strings.Fields("ndp "+line)...)
	}
	if r := h.asUser().sameWithStderr(t, "ndp", "-an"); strings.Count(r.stdout, "\n") != 8 {
		t.Errorf("the host has not its seven entries:\n%s", r.stdout)
	}
}

func TestBSDNDPWrites(t *testing.T) {
	w := bsdTwins(t, neighborHost, "route -q -6 add 2001:db8:9::/64 2001:db8::9", "route -q -6 add 2001:db8:9::9 2001:db8::9")
	// On the loopback the ndp of 14 passes on what netlink says, which ifkit does not write through.
	for _, line := range []string{"ndp -s ::1 2:0:0:0:0:8", "ndp -d ::1"} {
		if !netlinked() {
			bsdSameWrite(t, w, line)
		} else if got := w.ours.ifkit(t, strings.Fields(line)...); got.status != 1 {
			t.Errorf("%s: got %+v, want status 1", line, got)
		}
	}
	// The ndp of 14 would carry "proxy" over to later lines.
	file := publicFile(t, "# hosts\nfe80::20%epair0a\t02:00:00:00:00:21\n\n2001:db8::20 2:0:0:0:0:20 proxy\n")
	for _, line := range []string{
		"-s 2001:db8::5 2:0:0:0:0:5", "-s 2001:db8::5 2:0:0:0:0:6 proxy", "-s fe80::5%epair0a 2:0:0:0:0:7", "-s 2001:db8:9::1 2:0:0:0:0:8",
		"-s 2001:db8:9::9 2:0:0:0:0:8", "-s 2002::1 2:0:0:0:0:8",
		"-n -d 2001:db8::5", "-n -d 2001:db8::5", "-d fe80::5%epair0a", "-d 2002::1", "-f " + file, "-cn",
	} {
		bsdSameWrite(t, w, "ndp "+line)
	}
	if r := w.asUser().same(t, "ndp", "-s", "2001:db8::5", "2:0:0:0:0:5"); r.status == 0 {
		t.Error("an ordinary user set an entry")
	}

	// Some versions of ndp send the wrong clock, so this one is not compared.
	w.ours.ifkit(t, "ndp", "-s", "2001:db8::6", "2:0:0:0:0:6", "temp")
	if r := w.ours.real(t, "ndp", "-n", "2001:db8::6"); !regexp.MustCompile(` (19m\d+s|20m0s|20m1s) `).MatchString(r.stdout) {
		t.Errorf("a temporary entry does not last 20 minutes:\n%s", r.stdout)
	}
}

func TestBSDNDPOnManyVLANs(t *testing.T) {
	h := bsdHost(t)
	h.grow(t, lab.VLANs6, 200) // the system's ndp is quadratic
	if rows := strings.Count(h.same(t, "ndp", "-an").stdout, "\n"); rows != 201 {
		t.Errorf("%d lines, want a header and 200 rows", rows)
	}
}
