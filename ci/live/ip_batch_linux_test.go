package live

import (
	"fmt"
	"strings"
	"testing"
)

func TestIPBatch(t *testing.T) {
	t.Parallel()
	w := newTwins(t, ipVethPair)
	w.same(t, "ip", "-batch", publicFile(t, `# Later lines use the links that earlier ones make and rename.
link add b0 address 02:00:00:00:00:b0 \
	type veth peer name b1 address 02:00:00:00:00:b1

address add 192.0.2.1/24 dev b0   # the first
link set b0 name c0
link set a0 name b0
address add 192.0.2.2/24 dev b0
link set 'c0' alias "two words"
address show dev c0
address add 192.0.2.3/24 dev c0 nodad
link del b0
link add b0 address 02:00:00:00:00:d0 type bridge
address add 192.0.2.4/24 dev b0
link show
`))

	failing := w.stdin(`address add 10.0.0.1/24 dev c0
address add 10.0.0.1/24 dev c0
address add 10.0.1.1/24 dev nope
address show nope
link add b0 type bridge
address add 10.0.2.1/24 dev c0
`)
	failing.same(t, "ip", "-b", "-")
	failing.same(t, "ip", "-force", "-batch", "-")
	failing.asUser().same(t, "ip", "-force", "-batch", "-")
	w.stdin("link set c0 mtu 1400\nlink set c0 master nope\nlink set c0 mtu 1300\n").same(t, "ip", "-force", "-batch", "-")
	w.stdin("address show c0\nlink show c0\n").same(t, "ip", "-j", "-4", "-batch", "-")
}

func TestIPBatchNamesTheFailingLineOfMany(t *testing.T) {
	t.Parallel()
	w := newTwins(t, ipVethPair)
	w.state = "ip -br address"
	var lines strings.Builder
	for i := range 4200 {
		fmt.Fprintf(&lines, "address replace 10.0.0.%d/32 dev a%d\n", i%200, i%2)
	}
	lines.WriteString("address add 10.0.0.0/32 dev a0\naddress add 10.1.0.0/32 dev a0\n")
	for _, argv := range [][]string{{"ip", "-batch", "-"}, {"ip", "-force", "-batch", "-"}} {
		if r := w.stdin(lines.String()).same(t, argv...); !strings.HasSuffix(r.stderr, "Command failed -:4201\n") {
			t.Errorf("%q: stderr %q", argv, r.stderr)
		}
	}
}

func TestIPBatchWithABadLineChangesNothing(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	for _, bad := range []string{"address add 10.0.0.999/8 dev lo", "addrlabel flush", `link set lo alias "open`} {
		r := h.stdin("address add 10.0.0.1/8 dev lo\n"+bad+"\n").ifkit(t, "ip", "-force", "-batch", "-")
		if r.status == 0 || !strings.Contains(r.stderr, "-:2") || strings.Contains(h.sh(t, "ip address"), "10.0.0.1") {
			t.Errorf("%s: got %+v", bad, r)
		}
	}
	r := h.viaLink().env("IFKIT_NO_HANDOVER=").stdin("address add 10.0.0.1/8 dev lo\nlink set lo arp off\n").ifkit(t, "ip", "-batch", "-")
	if state := h.sh(t, "ip address"); r.status != 0 || !strings.Contains(state, "10.0.0.1") || !strings.Contains(state, "NOARP") {
		t.Errorf("the system's ip must get the whole batch: %+v\n%s", r, state)
	}
}
