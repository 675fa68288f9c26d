package live

import (
	"fmt"
	"strings"
	"testing"
)

func nettoolsTwins(t *testing.T) twins {
	t.Helper()
	w := newTwins(t, "ip link add a0 address 02:00:00:00:00:a0 type veth peer name a1 address 02:00:00:00:00:a1", "ip tuntap add t0 mode tun",
		"ip link set a0 up; ip link set a1 up; ip link set t0 up; ip link property add dev a0 altname other",
		"ip address add 10.0.0.1/16 dev a0; ip address add 10.0.3.1/24 dev a1; ip address add 10.9.0.1/24 dev t0",
		"ip route add 10.0.5.0/24 via 10.0.3.9; ip route add blackhole 10.0.6.0/24; ip route add default via 10.0.0.254")
	// The real arp asks a name server on loopback about a malformed address, which leaves an entry.
	w.state = "{ ip -4 neigh show nud all; ip -4 neigh show proxy; } | grep -v 'dev lo .*NOARP' | sort"
	return w
}

func nettoolsWrite(t *testing.T, w twins, lines ...string) {
	t.Helper()
	for _, line := range lines {
		w.same(t, strings.Fields("arp "+strings.ReplaceAll(line, "MAC", "02:00:00:00:00:05"))...)
	}
}

func TestNettoolsSetAndDelete(t *testing.T) {
	t.Parallel()
	w := nettoolsTwins(t)
	nettoolsWrite(t, w,
		"-s 10.0.0.5 MAC", "-s 10.0.0.5 MAC", "-s 10.0.0.5 2:0:0:A:b:6", "-s 10.0.0.5 020000000007 temp", "--set 10.0.3.5 MAC trail auto",
		"-s 10.0.3.6 MAC -i a0", "-i other -s 192.0.2.1 MAC", "-vs 192.0.2.2 MAC dev a1", "-H ether -s 10.0.7 MAC netmask 255.255.255.255",
		"-s 10.0.5.5 MAC", "-s 10.0.6.5 MAC", "-s 192.0.2.3 MAC", "-s 10.0.0.1 MAC", "-s 127.0.0.1 MAC", "-s 10.9.0.5 MAC", "-s 10.0.255.255 MAC",
		"-s 10.0.0.6 MAC -i missing", "-s 10.0.0.6 MAC -i lo", "-s 10.0.0.6 MAC dontpub", "-s 10.0.0.6 MAC netmask 255.255.0.0",
		"-s", "-s 10.0.0.6", "-s 10.0.0.300 MAC", "-s 10.0.0.6 zz", "-s 10.0.0.6 02-00-00-00-00-05", "-s 10.0.0.6 02:00:00:00:00:zz",
		"-Ds 10.0.0.7 a1", "-vDs 10.0.0.8 a1:1 temp", "-Ds 10.0.0.9 missing", "-Ds 10.0.0.9 lo", "-H fddi -Ds 10.0.0.9 a1", "-Ds 127.0.0.9 lo",
		"-s 10.0.0.20 MAC pub", "-s 10.0.0.20 02:00:00:00:00:a1 pub", "-i a0 -s 10.0.0.21 MAC pub", "-i a0 -s 10.0.0.21 MAC pub temp",
		"-Ds 10.0.0.22 a0 pub", "-i a1 -Ds 10.0.0.23 a0 netmask 255.255.255.255 pub", "-i a1 -Ds 10.0.0.24 a0 netmask 255.255.255.0 pub",
		"-i a0 -s 10.0.0.25 MAC pub priv", "-i t0 -s 10.0.0.26 MAC pub", "-i a0 -s 10.0.0.27 MAC pub dontpub", "-i a0 -s 10.0.0.25 MAC pub",
		"-d 10.0.0.5", "-d 10.0.0.5", "-vd 10.0.0.5 temp dev a0", "--delete 10.0.3.6", "-d 10.0.3.6 -i a0", "-d 192.0.2.1", "-d 192.0.2.1 dev other",
		"-d 10.0.5.5", "-d 10.0.0.21", "-d 10.0.0.21 -i a0 priv", "-vd 10.0.0.21 -i a0", "-d 10.0.0.22 pub", "-d 10.0.0.22 pub -i a0",
		"-d 10.0.0.25 -i a0 pub priv", "-d 10.0.0.25 -i a0", "-d 10.0.0.7 pub", "-d 10.0.0.7 -i missing", "-d 10.0.0.7 pub -i missing",
		"-d 10.0.0.7 netmask 255.0.0.0", "-d 10.0.0.7 dontpub", "-d 10.0.0.1", "-d", "-s -d 10.0.0.7")
	w.sh(t, "ip neigh add 10.0.0.30 lladdr 02:00:00:00:00:30 dev a0 nud noarp", "ip neigh add 10.0.0.31 dev a0 nud failed", "ip neigh add proxy 10.0.0.32")
	nettoolsWrite(t, w, "-d 10.0.0.30", "-d 10.0.0.31", "-an -i *", "-n 10.0.0.32", "-d 10.0.0.32")
	nettoolsWrite(t, w.asUser(), "-s 10.0.0.40 MAC", "-Ds 10.0.0.40 a0 pub", "-d 10.0.0.8", "-d 10.0.0.99", "-d 10.0.0.27 pub -i a0")
}

func TestNettoolsFile(t *testing.T) {
	t.Parallel()
	w := nettoolsTwins(t)
	few := publicFile(t, "# comment\n\n10.0.0.5 02:00:00:00:00:05\n02:00:00:00:00:06\t10.0.3.6 temp\n192.0.2.1 02:00:00:00:00:07\n"+
		"\"10.0.0.8\" 02:00:00:00:00:a0 pub\n10.0.0.9 02:00:00:00:00:09 dev a1\n10.0.0.10 02:00:00:00:00:10\n")
	nettoolsWrite(t, w.asUser(), "-i a0 -f "+few)
	nettoolsWrite(t, w, "-f "+few, "-vf "+few, "-i a1 --file "+few, "-f /no/such/file", "-Df "+publicFile(t, "10.0.0.11 a1\n10.0.0.12 a0 pub\n"))

	var many strings.Builder
	for i := range 600 {
		fmt.Fprintf(&many, "10.%d.%d.%d 02:00:00:00:%02x:%02x\n", i/590*9, i%8, i/8, i>>8, i&0xff)
	}
	nettoolsWrite(t, w, "-f "+publicFile(t, many.String()+"192.0.2.1 02:00:00:00:00:07\n"))
	w.sh(t, "ip route add 10.0.2.0/24 dev a1 table 5", "ip rule add to 10.0.2.0/24 table 5")
	nettoolsWrite(t, w, "-f "+publicFile(t, many.String()))
}

func TestNettoolsFileIsCheckedFirst(t *testing.T) {
	t.Parallel()
	h := nettoolsTwins(t).ours
	for _, bad := range []string{"10.0.0.6", "10.0.0.6 02:00", "10.0.0.6 02:00:00:00:00:06 forever", "10.0.0.6 " + strings.Repeat("0", 70000)} {
		path := publicFile(t, "10.0.0.5 02:00:00:00:00:05\n\n"+bad+"\n")
		r := h.ifkit(t, "arp", "-f", path)
		if named := strings.Contains(r.stderr, "line 3 ") || strings.Contains(r.stderr, path+":3:"); r.status != 255 || !named {
			t.Errorf("%.40s: %+v", bad, r)
		}
	}
	if entries := h.sh(t, "arp -an"); entries != "" {
		t.Errorf("entries were set:\n%s", entries)
	}
}
