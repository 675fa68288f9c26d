package live

import (
	"strings"
	"testing"
)

// This host is not quiet: its links make addresses of their own, and test each for duplicates.
func TestApplyAwaitsAnIPv6SourceAndLeavesTheKernelsRows(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	file := publicFile(t, `{"links": [{"name": "a", "kind": "veth", "parent": "b", "flags": ["up"]}, {"name": "b", "kind": "veth", "flags": ["up"]}],
"addresses": [{"link": "a", "prefix": "2001:db8::1/64"}],
"routes": [{"destination": "::/0", "gateway": "2001:db8::2", "preferred_source": "2001:db8::1"}], "neighbors": []}`)
	if r := h.ifkit(t, "apply", file); r.status != 0 {
		t.Fatalf("got %+v, want status 0", r)
	}
	if got, want := h.sh(t, "ip -6 route show default"), "default via 2001:db8::2 dev a proto static src 2001:db8::1 metric 1024 pref medium\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	h.batch(t, "address add 192.0.2.7/24 dev a valid_lft 600 preferred_lft 600", "route add default via 192.0.2.1 proto dhcp", "neigh add 192.0.2.1 dev a lladdr 02:00:00:00:00:01 nud stale")
	if r := h.ifkit(t, "apply", "--prune", file); r != (result{}) {
		t.Errorf("got %+v, want nothing to prune", r)
	}
}

func TestApplyPutsBackALeaseThatWentWithItsLink(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t, "link add name a up type veth peer name b", "link set dev b up", "address add 2001:db8::7/64 dev a valid_lft 600 preferred_lft 600",
		"address add 192.0.2.7/24 dev a", "route add default via 192.0.2.1 proto dhcp")
	r := h.stdin(`{"links": [{"name": "a", "flags": []}]}`).ifkit(t, "apply", "--confirm", "1ms", "-")
	if r.status != 1 || !strings.Contains(r.stderr, "the kernel drops 1") {
		t.Errorf("got %+v, want status 1 and a warning of the route", r)
	}
	state := h.sh(t, "ip address; ip route")
	for _, want := range []string{"2001:db8::7/64 scope global dynamic", "default via 192.0.2.1 dev a proto dhcp"} {
		if !strings.Contains(state, want) {
			t.Errorf("got %s, want %q", state, want)
		}
	}
}
