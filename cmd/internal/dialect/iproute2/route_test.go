package iproute2

import (
	"fmt"
	"io"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func TestRoutingCommandsBecomeChanges(t *testing.T) {
	network, gateway := netip.MustParsePrefix("10.1.0.0/16"), netip.MustParseAddr("192.0.2.9")
	eth0 := core.NextHop{LinkIndex: 2, LinkName: "eth0"}
	for command, want := range map[string]core.Change{
		"r a 10.1/16 dev eth0": core.PutRoute{Route: core.Route{Destination: network, Scope: core.ScopeLink, NextHop: eth0}},
		"r d 10.1/16 dev eth0": core.DeleteRoute{Route: core.Route{Destination: network, NextHop: eth0}},
		"r app local 10.1/16 dev eth0": core.PutRoute{Mode: core.Append, Route: core.Route{
			Destination: network, Type: core.RouteLocal, Table: 255, Scope: core.ScopeHost, NextHop: eth0,
		}},
		"r r default via 192.0.2.9 onlink m 0 t 7 pro static": core.PutRoute{Mode: core.Replace, Route: core.Route{
			Destination: netip.MustParsePrefix("0.0.0.0/0"), Table: 7, Protocol: core.ProtocolStatic, Metric: core.Some[uint32](0),
			NextHop: core.NextHop{Gateway: gateway, Flags: core.RouteOnLink},
		}},
		"r p 10.1/16 expires 5 rtt 1.5s nexthop via 192.0.2.9 weight 3": core.PutRoute{Mode: core.Prepend, Route: core.Route{
			Destination: network, Multipath: []core.NextHop{{Gateway: gateway, Weight: 3}}, Settings: core.Settings{{Name: "rtt", Number: 12000}},
		}},
		"ru a fwmark 0 to 10.1/16 goto 5": core.AddRule{Rule: core.Rule{
			Family: core.IPv4, Destination: network, Mark: core.Some[uint32](0), MarkMask: core.Some[uint32](0), Action: core.RuleActionGoto, Goto: 5,
		}},
		"-6 ru d pref 5":         core.DeleteRule{Rule: core.Rule{Family: core.IPv6, Priority: core.Some[uint32](5)}},
		"nex a id 3 group 1/2,5": core.PutNextHopObject{Object: core.NextHopObject{ID: 3, Group: []core.NextHopMember{{ID: 1, Weight: 1}, {ID: 2, Weight: 5}}}},
		"nex d id 3":             core.DeleteNextHopObject{ID: 3},
	} {
		got := runIP(t, testSnapshot(), "", strings.Fields(command)...)
		if !reflect.DeepEqual(got.applied, [][]core.Change{{want}}) {
			t.Errorf("ip %s: got %#v (%v), want %#v", command, got.applied, got.err, want)
		}
	}
}

func TestRoutingWordsThatAreNotNative(t *testing.T) {
	for _, command := range []string{
		"r test 10.1/16", "r a dev eth0", "r a 10.1/16 as 10.2.0.0", "r a 10.1/16 table 300 table 5", "r a 10.1/16 nhid 1 dev eth0", "r a 10.1/16 proto 0",
		"r a 10.1/16 encap bpf in obj x", "r a 10.1/16 encap ip id 1 geneve_opts 0:0:0 dev eth0", "r a 10.1/16 features tcp_usec_ts", "r a 10.1/16 nexthop",
		"r a 10.1/16" + strings.Repeat(" nexthop via 192.0.2.9", 300), "r d 10.1/16 scope global", "r f cache", "r g ::1 flowlabel 1",
		"ru a table 0", "ru a nat 10.0.0.1", "ru a dscp 1", "ru a sport 0x10", "ru d proto 0", "ru a local",
		"nex bucket", "nex s fdb", "nex a id 1", "nex a id 1 group 2,257", "nex a id 1 group 2 hw_stats on", "nex d id 1 dev eth0",
	} {
		got := runIP(t, testSnapshot(), "", strings.Fields(command)...)
		if !isNotNative(got.err) {
			t.Errorf("ip %.50s: got %v, want it not to be native", command, got.err)
		}
		if got.applied != nil {
			t.Errorf("ip %.50s: got changes %v, want none", command, got.applied)
		}
	}
}

func TestAPlainRouteInABatchAllocatesLittle(t *testing.T) {
	const lines = 2000
	var batch strings.Builder
	for i := range lines {
		fmt.Fprintf(&batch, "route add 10.%d.%d.0/24 via 192.0.2.9 dev eth0 proto bgp metric 20\n", i>>8, i&255)
	}
	allocations := testing.AllocsPerRun(1, func() {
		env, _ := testEnv(testSnapshot(), batch.String(), io.Discard)
		if err := Run(t.Context(), env, []string{"-force", "-batch", "-"}); err != nil {
			t.Fatal(err)
		}
	})
	if got, want := allocations/lines, 2.5; got > want {
		t.Errorf("got %.1f allocations a line, want at most %.1f: its plan and its change", got, want)
	}
}

func TestTheSystemsRoutesAreKnownByTheirKeys(t *testing.T) {
	p := netip.MustParsePrefix
	want := []routeKey{{destination: p("::/0")}, {p("2001:db8::1/128"), p("2001:db8:1::/48")}}
	for text, isJSON := range map[string]bool{
		"default metric 1 pref medium\n\tnexthop via ::1 dev from weight 1 \nlocal 2001:db8::1 from 2001:db8:1::/48 dev lo \n":       false,
		"default dev \x1b[36mlo \x1b[0m\nunicast \x1b[1;94m2001:db8::1 \x1b[0m\x1b[1;94mfrom 2001:db8:1::/48 \x1b[0mdev lo\n":        false,
		`[{"dst":"default","encap":"ip6","dst":"::9"},{"type":"local","dst":"2001:db8::1","from":"2001:db8:1::/48"}]`:                true,
		"[ {\n  \"dst\": \"default\",\n  \"flags\": [ ]\n },{\n  \"dst\": \"2001:db8::1\",\n  \"from\": \"2001:db8:1::/48\"\n } ]\n": true,
	} {
		var got []routeKey
		for _, row := range splitRouteRows([]byte(text), isJSON) {
			got = append(got, keyOfRow(row, core.IPv6))
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
