package live

import (
	"strings"
	"testing"
)

// bsdSameRoute allows for the route of 14, which exits with 0 where it finds none.
func bsdSameRoute(t *testing.T, h *host, destination string) {
	t.Helper()
	line := "route -n get " + destination
	const notFound = "route: route has not been found"
	if !netlinked() || !strings.HasPrefix(h.real(t, strings.Fields(line)...).stderr, notFound) {
		bsdnetSame(t, h, line)
		return
	}
	if got, want := h.ifkit(t, strings.Fields(line)...), (result{"", notFound + "\n", 3}); got != want {
		t.Errorf("%s:\n%s", line, difference(want, got))
	}
}

func TestBSDRouteGet(t *testing.T) {
	h := bsdnetHost(t)
	for _, destination := range []string{
		"default", "0.0.0.0", "0.0.0.0/1", "203.0.113.1", "192.0.2.1", "192.0.2.77", "192.0.2.0/24", "192.0.2.9/24",
		"192.0.2.0/25", "192.0.0.0/8", "10.20.1.1", "10.30.0.5", "10.30.0.5/32", "-host 10.40.0.1", "-net 10.66.0.1",
		"10.67.0.1", "10.68.0.1", "10.9.0.2", "-inet 127.0.0.1", "10.70.0.1 -fib 2", "-fib 3 10.70.0.1", "-fib 99 default",
		"-inet6 default", "-6 ::", "-6 ::1", "-6 2001:db8:1::77", "-6 2001:db8:1::/64", "-6 2001:db8:1::1/128",
		"-6 2001:db8:7::1", "-6 fe80::77%wan0", "-6 fe80::ff:fe00:101%wan0", "-6 fe80::%lo0/64", "-6 fe80::77",
		"-6 ::ffff:1.2.3.4", "-6 ff02::1%wan0", "2001:db8::1", "",
	} {
		bsdSameRoute(t, h, destination)
	}
	bsdnetSame(t, h, "route -6qn show default", "route", "route -n")
}

func TestBSDRouteGetWithoutRoutes(t *testing.T) {
	h := bsdHost(t)
	for _, destination := range []string{"default", "192.0.2.1", "-inet6 default"} {
		bsdSameRoute(t, h, destination)
	}
}
