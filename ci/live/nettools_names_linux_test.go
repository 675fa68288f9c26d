package live

import (
	"strings"
	"testing"
)

// nettoolsWithFiles runs a command with private copies of files in /etc.
func nettoolsWithFiles(t *testing.T, h *host, path string, line string) result {
	t.Helper()
	const hosts = "10.0.0.11 printer.example.test printer\n10.0.0.13 a-name-that-is-longer-than-any-column.example.test\n" +
		"10.0.0.254 gateway\n10.18.0.1 far\n10.6.0.1 banned\n2001:db8::1 six\nfe80::9 router6\n"
	script := []string{"mount -t tmpfs tmpfs /etc"}
	for name, content := range map[string]string{
		"hosts":         hosts,
		"networks":      "default 0.0.0.0\nlink-local 169.254.0.0\nlan 10.0.0 office # ours\n",
		"nsswitch.conf": "hosts: files\nnetworks: files\n",
		"ethers":        "02:00:00:00:00:77 printer\n",
	} {
		script = append(script, "cat "+publicFile(t, content)+" >/etc/"+name)
	}
	return h.real(t, "unshare", "-m", "sh", "-ec", strings.Join(append(script, "PATH="+path, "exec "+line), "\n"))
}

func TestNettoolsNames(t *testing.T) {
	t.Parallel()
	h := nettoolsHost(t)
	for line, mention := range map[string]string{
		"arp": "a-name-that-is-longer-t ", "arp -a": "printer.example.test (10.0.0.11)", "arp -e -i a1": "printer", "arp PRINTER": "printer",
		"arp -n printer": "10.0.0.11", "arp gateway": "gateway (10.0.0.254) -- no entry", "arp office": "office (10.0.0.0)", "arp nobody": "Unknown host",
		"route": "link-local", "route -e": "gateway", "netstat -r": "far", "netstat -rW": "lan", "route -6": "router6", "netstat -r6": "six/128",
	} {
		want := nettoolsComparable(nettoolsWithFiles(t, h, systemPath, line))
		got := nettoolsComparable(nettoolsWithFiles(t, h, binDir, line))
		if got != want || !strings.Contains(want.stdout+want.stderr, mention) {
			t.Errorf("%s, which should mention %q:\n%s", line, mention, difference(want, got))
		}
	}
	for _, step := range []struct{ line, want string }{
		{"arp -f", "02:00:00:00:00:77"}, {"arp -s printer 02:00:00:00:00:78", "02:00:00:00:00:78"}, {"arp -d printer", "no match"},
	} {
		r := nettoolsWithFiles(t, h, binDir, step.line)
		if entry := h.sh(t, "arp -an -i a0 10.0.0.11"); r != (result{}) || !strings.Contains(entry, step.want) {
			t.Errorf("%s: %+v, and then %s", step.line, r, entry)
		}
	}
}
