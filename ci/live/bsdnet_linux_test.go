package live

import (
	"strings"
	"testing"
)

// Linux answers some lookups with the error that a packet would meet.
func TestBSDRouteGetOnLinux(t *testing.T) {
	h := newHost(t)
	get := func(destination string) result {
		return h.ifkit(t, "--style", "freebsd", "route", "-n", "get", destination)
	}
	for _, destination := range []string{"default", "198.51.100.1"} {
		if r := get(destination); r != (result{stderr: "route: route has not been found\n", status: 255}) {
			t.Errorf("%s, with no routes: %+v", destination, r)
		}
	}
	h.batch(t, "link add v0 up type veth peer name v1", "link set v1 up", "address add 192.0.2.1/24 dev v0",
		"route add default via 192.0.2.9", "route add blackhole 203.0.113.0/25", "route add prohibit 203.0.113.128/25")
	for destination, want := range map[string]string{
		"default": "gateway: 192.0.2.9\n", "198.51.100.1": "gateway: 192.0.2.9\n", "192.0.2.0/24": "mask: 255.255.255.0\n",
		"203.0.113.1": "<UP,DONE,BLACKHOLE>", "203.0.113.129": "<UP,REJECT,DONE>",
	} {
		if r := get(destination); r.status != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("%s: no %q in %+v", destination, want, r)
		}
	}
}
