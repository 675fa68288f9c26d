package live

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/ci/internal/lab"
)

func TestIPSelectors(t *testing.T) {
	t.Parallel()
	h := ipMixedHost(t)
	for _, selector := range ipSample(
		"up", "dev a0", "uplink", "a-name-that-is-longer-than-15", "b1 up", "dev a1 group 7", "a0 group 7", "a0 master br0", "b0 nomaster",
		"group 7", "group default", "master br0", "nomaster", "master br0 up", "type veth", "type bridge_slave", "type bridge", "b0 type macvlan",
		"label a0*", "label a0:[0-9] up", "label ?[!0]", "label none", "scope link", "scope 17", "scope all", "scope host dev a0",
		"to 192.0.2.0/24", "to 192.0.2.2", "to 198.51.100.2", "to 2001:db8::/32", "to 0/0", "to default", "to 10.1/255.255.0.0",
		"primary a0", "secondary a0", "permanent", "dynamic", "-dynamic tentative", "-tentative", "deprecated", "nodad", "noprefixroute", "temporary",
	) {
		ipSame(t, h, []string{"", "-j", "-o", "-br", "-4 -j", "-6 -j"}, "address show "+selector)
		ipSame(t, h, ipTextAndJSON, "link show "+selector)
	}
}

func TestIPRejectsAsIPDoes(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	ipSame(t, h, ipPlain,
		"address show dev nope", "-j link show nope", "-br a s nope", "a s if1", "a s lo lo", "a s dev", "a s to", "a s to 1.2.3.4.5", "a s to ::1/129",
		"-4 a s to ::1", "-6 a s to 10/8", "-0 a s to 10/8", "a s scope near", "a s group nope", "a s master nope", "a s vrf lo",
		"-x a", "--nope a", "-c=maybe a", "-f ipx a", "nothing", "a nothing", "l nothing", "-n nope a", "-batch /nonexistent",
		"a flush", "-0 a flush lo", "a flush nope",
	)
	h.sh(t, "ip netns add far")
	ipSame(t, h.asUser(), ipPlain, "-n far a")
}

func TestIPStopsQuietlyAtAClosedPipe(t *testing.T) {
	t.Parallel()
	h := newHost(t)
	h.grow(t, lab.Links, 400)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := h.ifkitCommand(t.Context(), "ip", "address")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := h.start(t, cmd)(); err == nil || stderr.Len() > 0 {
		t.Errorf("ended with %v and stderr %q, want a quiet failure", err, stderr.String())
	}
}

func TestIPListsUnderChurn(t *testing.T) {
	h := newHost(t)
	h.grow(t, lab.Links, 300)
	stable := regexp.MustCompile(`(?m)^\d+: v\d+@.*\n(?:  .*\n)*`)
	want := stable.FindAllString(h.real(t, "ip", "address").stdout, -1)
	if len(want) < 300 {
		t.Fatalf("the lab shows %d links", len(want))
	}
	ctx, stop := context.WithCancel(t.Context())
	churn := h.command(ctx, needTool(t, "ip"), []string{"ip", "-batch", "-"})
	churn.Stdin = strings.NewReader(strings.Repeat("link add xa type veth peer name xb\naddress add 198.18.0.1/32 dev xa\nlink del xa\n", 20000))
	wait := h.start(t, churn)
	defer func() {
		stop()
		_ = wait() // it was killed
	}()

	// A link that is being made or removed may have no peer, or one that has gone.
	misnamed := regexp.MustCompile(`(?m)^\d+: x[ab]@(?:v|lo)|^\d+: v\d+@x`)
	for range 25 {
		r := h.ifkit(t, "ip", "address")
		if r.status != 0 || r.stderr != "" && r.stderr != "Dump was interrupted and may be inconsistent.\n" {
			t.Fatalf("status %d, stderr %q", r.status, r.stderr)
		}
		if row := misnamed.FindString(r.stdout); row != "" {
			t.Fatalf("a row names the wrong peer: %s", row)
		}
		// Only an interrupted dump may skip or repeat a row.
		if got := stable.FindAllString(r.stdout, -1); r.stderr == "" && strings.Join(got, "") != strings.Join(want, "") {
			t.Fatal(difference(result{stdout: strings.Join(want, "")}, result{stdout: strings.Join(got, "")}))
		}
	}
}

const ipVethPair = "ip link add a0 address 02:00:00:00:00:a0 type veth peer name a1 address 02:00:00:00:00:a1"

// ipWrites runs each line on both twins, in order.
func ipWrites(t *testing.T, w twins, lines ...string) {
	t.Helper()
	for _, line := range lines {
		w.same(t, strings.Fields("ip "+line)...)
		if t.Failed() {
			t.FailNow() // the twins may have parted
		}
	}
}

func TestIPAddressWrites(t *testing.T) {
	t.Parallel()
	w := newTwins(t, ipVethPair, "ip link set a0 up", "ip link set a1 up")
	w.state = `{ ip -o address; ip route show table all; } | sed -E 's/[0-9]{1,2}sec/Nsec/g'`
	ipWrites(t, w,
		"address add 192.0.2.1/24 dev a0", "a a 192.0.2.1/24 dev a0", "a add dev a0 local 192.0.2.2/255.255.255.0 brd + label a0:x",
		"a add 10.1/16 broadcast - dev a0 scope link metric 0x10", "a add 10.2.0.1/31 brd + dev a0", "a add 010.3.0.1/24 brd 8.3.0.77 dev a0",
		"a add 10.4.0.1 peer 10.4.1.0/24 brd + dev a0", "a add 127.0.0.2/8 dev lo", "a add 10.5.0.1/24 dev a1 noprefixroute nodad secondary",
		"a add 10.6.0.1/24 dev a1 valid_lft 5090 preferred_lft 3090", "a change 10.6.0.1/24 dev a1 valid_lft forever preferred_lft 0",
		"a chg 10.7.0.1/24 dev a1", "a replace 10.8.0.1/24 dev a1", "a r 10.8.0.1/24 dev a1 pri 9", "a add 239.1.1.1/32 dev a1 autojoin",
		"a add 2001:db8::1/64 dev a0 nodad home", "a add 2001:db8::1/64 dev a0", "a add nodad 2001:db8::2/64 dev a0 noprefixroute",
		"-6 a add 2001:db8:1::1 peer 2001:db8:1::2 dev a0", "a replace 2001:db8::1/64 dev a0 valid_lft 7090 preferred_lft 7090 mngtmpaddr",

		"a add 10.9.0.1/24", "a add 10.9.0.1/24 dev nope", "a add 10.9.0.256/24 dev a0", "a add 10.9.0.1/33 dev a0", "-6 a add 10.9.0.1 dev a0",
		"a add 10.9.0.1 10.9.0.2 dev a0", "a add 10.9.0.1 dev a0 garbage", "a add 10.9.0.1 peer ::1 dev a0", "a add ::9 brd + dev a0",
		"a add 10.9.0.1 peer 1 peer 2 dev a0", "a add 10.9.0.1 brd + brd - dev a0", "a add 10.9.0.1 dev a0 valid_lft 0", "a add 10.9.0.1 dev a0 valid_lft 5",
		"a add 10.9.0.1 dev a0 valid_lft soon", "a add 10.9.0.1 dev a0 autojoin", "a add 10.9.0.1 dev a0 scope near", "a add 10.9.0.1 dev a0 metric x",
		"a add 10.9.0.1 dev a0 label sixteen-letters-x", "a add ff02::9 dev a0", "a add 10.9.0.1 dev if99",

		"a del 10.2.0.1/31 dev a0", "a del 10.2.0.1/31 dev a0", "a del 10.1.0.0 dev a0", "a d 10.4.0.1 peer 10.4.1.0/24 dev a0",
		"a del 192.0.2.2/24 dev a0 label a0:y", "a del 2001:db8::2/64 dev a0", "a del 2001:db8::2/64 dev a0", "a del 2001:db8::1 dev a0",
	)
	ipWrites(t, w.asUser(), "a add 10.9.0.1/24 dev a0", "a del 192.0.2.1/24 dev a0", "a flush dev a0")
	ipWrites(t, w,
		"-s a flush dev a0 scope 9", "-s -s a flush label a0:x", "a add 192.0.2.3/24 dev a0", "-4 -s a flush dev a0 primary",
		"-s -s a f to 10.8/16", "-s -s -j a flush to 10.5/16", "-6 a flush dev a0", "-s a flush dev a1",
		"a add 10.0.0.4/32 peer 0.0.0.0 dev a1", "a flush dev a1",
	)
}
