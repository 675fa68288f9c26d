package live

import (
	"errors"
	"io/fs"
	"iter"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/nexthop"
)

// The indexes of routingLinks.
const routingA0, routingA1, routingBridge, routingVXLAN = 10, 11, 12, 13

// routingLinks gives a host two networks of each family, a bridge and a VXLAN link.
var routingLinks = []string{
	"link set lo up",
	"link add a0 index 10 address 2:0:0:0:0:a0 up type veth peer name b0 index 20 address 2:0:0:0:0:b0", "link set b0 up",
	"link add a1 index 11 address 2:0:0:0:0:a1 up type veth peer name b1 index 21 address 2:0:0:0:0:b1", "link set b1 up",
	"link add br0 index 12 address 2:0:0:0:0:c0 type bridge",
	"link add vx0 index 13 address 2:0:0:0:0:d0 master br0 type vxlan id 7 dstport 4789",
	"address add 10.0.0.1/24 dev a0", "address add 10.0.1.1/24 dev a1",
	"address add 2001:db8::1/64 dev a0 nodad", "address add 2001:db8:1::1/64 dev a1 nodad",
}

func routingLibrary(t *testing.T, setup ...string) (*host, *ifkit.Host) {
	t.Helper()
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t, slices.Concat(routingLinks, setup)...)
	h.sh(t, awaitCarriers)
	library, err := ifkit.Open(ifkit.InNamespace(h.path()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = library.Close() })
	return h, library
}

func routingRows[T core.Row](t *testing.T, rows iter.Seq2[T, error]) []T {
	t.Helper()
	var all []T
	for row, err := range rows {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, row)
	}
	return all
}

func routingApply(t *testing.T, library *ifkit.Host, changes ...core.Change) {
	t.Helper()
	if err := library.Apply(t.Context(), changes...); err != nil {
		t.Fatal(err)
	}
}

// routingRoundTrip deletes each listed row and writes it again, as the real tool sees it.
func routingRoundTrip[T core.Row](t *testing.T, h *host, library *ifkit.Host, show string, count int, rows []T, changes func(T) (remove, put core.Change)) {
	t.Helper()
	if len(rows) != count {
		t.Fatalf("got %d rows, want %d: %+v", len(rows), count, rows)
	}
	before := h.sh(t, show)
	for _, row := range slices.Backward(rows) {
		remove, _ := changes(row)
		routingApply(t, library, remove)
	}
	if got := h.sh(t, show); got != "" {
		t.Errorf("after deleting every row: got %q, want nothing", got)
	}
	for _, row := range rows {
		_, put := changes(row)
		routingApply(t, library, put)
	}
	if got := h.sh(t, show); got != before {
		t.Errorf("written back: got\n%swant\n%s", got, before)
	}
}

func TestLibraryRules(t *testing.T) {
	t.Parallel()
	h, library := routingLibrary(t,
		"rule add pref 10 not from 10.1.0.0/16 to 10.2.0.1 tos 0x10 iif a0 oif gone lookup 70000 proto static",
		"rule add pref 11 fwmark 0/0xffffffff blackhole", "rule add pref 12 fwmark 5/0xff uidrange 1-9 goto 99",
		"rule add pref 13 ipproto tcp sport 80 dport 1000-2000 tun_id 9 suppress_prefixlength 0 suppress_ifgroup 3",
		"rule add pref 14 nop")
	h.sh(t, "ip -6 rule add pref 15 to 2001:db8::/32 fwmark 7 prohibit")
	rules := routingRows(t, library.Rules(t.Context(), core.RuleFilter{}))
	want := core.Rule{
		Family: core.IPv4, Priority: core.Some[uint32](10), Invert: true, Source: netip.MustParsePrefix("10.1.0.0/16"),
		Destination: netip.MustParsePrefix("10.2.0.1/32"), TOS: 0x10, InLink: "a0", OutLink: "gone",
		Action: core.RuleActionLookup, Table: 70000, Protocol: core.ProtocolStatic, Flags: core.RuleFlagsOutLinkMissing,
	}
	if !reflect.DeepEqual(rules[1], want) {
		t.Errorf("got  %+v\nwant %+v", rules[1], want)
	}
	routingRoundTrip(t, h, library, "ip -d rule; ip -6 -d rule", 11, rules, func(r core.Rule) (_, _ core.Change) {
		return core.DeleteRule{Rule: r}, core.AddRule{Rule: r}
	})
	if err := library.Apply(t.Context(), core.AddRule{Rule: want}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("an equal rule: got %v, want fs.ErrExist", err)
	}
	routingApply(t, library, core.AddRule{Rule: want, Duplicate: true}, core.AddRule{Rule: core.Rule{Family: core.IPv4, Priority: core.Some[uint32](5)}})
	if got, want := h.sh(t, "ip rule show pref 5; ip rule show pref 10 | wc -l"), "5:\tfrom all lookup main\n2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

var routingObjects = []string{
	"nexthop add id 1 via 10.0.0.2 dev a0 proto bgp", "nexthop add id 2 via 10.9.9.9 dev a1 onlink",
	"nexthop add id 3 via 2001:db8::2 dev a0", "nexthop add id 4 blackhole",
	"nexthop add id 5 encap ip id 5 dst 10.0.0.9 ttl 3 csum dev a0", "nexthop add id 6 via 10.0.0.7 fdb",
	"nexthop add id 7 via 2001:db8:1::2 dev a1",
	"nexthop add id 10 group 1,3/2/5", "nexthop add id 11 group 1", "nexthop add id 12 group 3", "nexthop add id 13 group 3/7,9",
	"nexthop add id 14 group 1/2 type resilient buckets 8 idle_timer 30 unbalanced_timer 60", "nexthop add id 15 group 6 fdb",
}

func TestLibraryNextHopObjects(t *testing.T) {
	t.Parallel()
	h, library := routingLibrary(t, routingObjects...)
	objects := routingRows(t, library.NextHopObjects(t.Context(), core.NextHopObjectFilter{}))
	routingRoundTrip(t, h, library, "ip -d nexthop", len(routingObjects), objects, func(o core.NextHopObject) (_, _ core.Change) {
		return core.DeleteNextHopObject{ID: o.ID}, core.PutNextHopObject{Object: o}
	})
	for filter, want := range map[core.NextHopObjectFilter][]uint32{
		{ID: 10}: {10}, {ID: 99}: nil, {Family: core.IPv6}: {3, 7}, {LinkIndex: routingA1}: {2, 7}, {LinkIndex: 999}: nil,
	} {
		var got []uint32
		for _, object := range routingRows(t, library.NextHopObjects(t.Context(), filter)) {
			got = append(got, object.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", filter, got, want)
		}
	}
}

var routingObjectRoutes = []string{
	"route add 10.1.1.0/24 nhid 1 table 52 mtu 1400", "route add 10.1.2.0/24 nhid 2 table 52", "route add 10.1.3.0/24 nhid 3 table 52",
	"route add 10.1.4.0/24 nhid 4 table 52", "route add 10.1.5.0/24 nhid 5 table 52", "route add 10.1.10.0/24 nhid 10 table 52",
	"route add 10.1.11.0/24 nhid 11 table 52", "route add 10.1.14.0/24 nhid 14 table 52",
	"route add 2001:db8:a::/48 nhid 3 table 52", "route add 2001:db8:b::/48 nhid 12 table 52", "route add 2001:db8:c::/48 nhid 13 table 52",
}

func TestLibraryRoutesKeepTheirHopsWithoutCompatMode(t *testing.T) {
	t.Parallel()
	h, library := routingLibrary(t, slices.Concat(routingObjects, routingObjectRoutes, []string{"rule add lookup 52"})...)
	filter := core.RouteFilter{Table: core.Some[uint32](52)}
	full := routingRows(t, library.Routes(t.Context(), filter))
	h.sh(t, "echo 0 >/proc/sys/net/ipv4/nexthop_compat_mode")
	implied := routingRows(t, library.Routes(t.Context(), filter))
	filter.Verbatim = true
	bare := routingRows(t, library.Routes(t.Context(), filter))
	if len(implied) != len(routingObjectRoutes) {
		t.Fatalf("got %d routes, want %d", len(implied), len(routingObjectRoutes))
	}
	for i, got := range implied {
		full[i].ImpliedHops = true
		if !reflect.DeepEqual(got, full[i]) {
			t.Errorf("got  %+v\nwant %+v", got, full[i])
		}
		nexthop.AsListed(&got)
		if !reflect.DeepEqual(got, bare[i]) {
			t.Errorf("as listed: got %+v\nwant %+v", got, bare[i])
		}
	}
	entry, err := library.RouteTo(t.Context(), core.RouteQuery{Destination: netip.MustParseAddr("10.1.1.1"), Entry: true})
	if got, want := entry.Gateway.String(), "10.0.0.2"; got != want {
		t.Errorf("the entry's gateway: got %s (%v), want %s", got, err, want)
	}
}

func TestLibraryDeletesRoutesAsListed(t *testing.T) {
	t.Parallel()
	routes := append([]string{
		"route add 10.2.0.0/16 encap ip id 5 dst 10.0.0.9 tos 4 key seq dev a0 table 52",
		"route add 10.2.1.0/24 table 52 nexthop encap ip6 id 6 dst ::9 hoplimit 2 dev a0 nexthop via inet6 2001:db8::2 dev a0 weight 256",
		"route add 10.2.2.0/24 tos 0x10 via 10.9.9.9 dev a0 onlink mtu lock 1300 congctl reno features ecn rtt 3s table 52",
		"route add throw 10.2.3.0/24 table 52", "route add local 10.2.4.0/24 dev lo table 52", "route add unreachable 2001:db8:d::/48 table 52",
		"route add 2001:db8:e::/48 pref high table 52 nexthop via 2001:db8::2 nexthop via 2001:db8:1::2",
	}, routingObjectRoutes...)
	h, library := routingLibrary(t, slices.Concat(routingObjects, routes)...)
	filter := core.RouteFilter{Table: core.Some[uint32](52)}
	const show = "ip -d route show table 52; ip -6 -d route show table 52"
	routingRoundTrip(t, h, library, show, len(routes), routingRows(t, library.Routes(t.Context(), filter)), func(r core.Route) (_, _ core.Change) {
		return core.DeleteRoute{Route: r}, core.PutRoute{Route: r}
	})

	h.sh(t, "ip route add 10.3.0.0/16 encap ip id 1 vxlan_opts 5 dev a0 table 53")
	partial := routingRows(t, library.Routes(t.Context(), core.RouteFilter{Table: core.Some[uint32](53)}))[0]
	if got, want := partial.Omitted, "IP encapsulation"; got != want {
		t.Errorf("Omitted: got %q, want %q", got, want)
	}
	routingApply(t, library, core.DeleteRoute{Route: partial})
}

func TestLibraryRouteQueriesAndErrors(t *testing.T) {
	t.Parallel()
	_, library := routingLibrary(t, "address add fe80::1/64 dev a0 nodad", "address add fe80::1/64 dev a1 nodad",
		"route add default via 10.0.1.2 table 9", "rule add ipproto udp sport 5 dport 53 lookup 9")
	for _, family := range [...]core.Family{core.AnyFamily, core.IPv4, core.IPv6} {
		if got := routingRows(t, library.Routes(t.Context(), core.RouteFilter{Family: family, Table: core.Some[uint32](52)})); got != nil {
			t.Errorf("an unused %v table: got %v, want no routes", family, got)
		}
	}
	addr := netip.MustParseAddr
	for _, c := range []struct {
		query core.RouteQuery
		link  string
		err   error
	}{
		{core.RouteQuery{Destination: addr("fe80::5%a0")}, "a0", nil},
		{core.RouteQuery{Destination: addr("fe80::5%a1")}, "a1", nil},
		{core.RouteQuery{Destination: addr("fe80::5%11")}, "a1", nil},
		{core.RouteQuery{Destination: addr("fe80::5%gone")}, "", fs.ErrNotExist},
		{core.RouteQuery{Destination: addr("fe80::5%a1"), OutLink: routingA0}, "", fs.ErrInvalid},
		{core.RouteQuery{Destination: addr("2001:db9::1")}, "", fs.ErrNotExist},
		{core.RouteQuery{Destination: addr("192.0.2.1"), IPProtocol: 17, SourcePort: 5, DestinationPort: 54}, "", fs.ErrNotExist},
		{core.RouteQuery{Destination: addr("192.0.2.1"), IPProtocol: 17, SourcePort: 5, DestinationPort: 53}, "a1", nil},
	} {
		route, err := library.RouteTo(t.Context(), c.query)
		if !errors.Is(err, c.err) {
			t.Errorf("%+v: got error %v, want %v", c.query, err, c.err)
		}
		if route.LinkName != c.link {
			t.Errorf("%+v: got link %q, want %q", c.query, route.LinkName, c.link)
		}
	}
	for name, edit := range map[string]func(*core.Route){
		"advmss": func(r *core.Route) { r.Settings = core.Settings{{Name: "advmss", Text: "1300"}} },
		"expire": func(r *core.Route) { r.Expires = core.Some(2 * time.Second) },
		"Weight": func(r *core.Route) {
			r.NextHop, r.Multipath = core.NextHop{}, []core.NextHop{{LinkIndex: routingA0, Weight: 1000}}
		},
	} {
		route := core.Route{Destination: netip.MustParsePrefix("10.5.0.0/16"), NextHop: core.NextHop{LinkIndex: routingA0}}
		edit(&route)
		if err := library.Apply(t.Context(), core.PutRoute{Route: route}); !errors.Is(err, fs.ErrInvalid) || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want fs.ErrInvalid that names %s", err, name)
		}
	}
}

func TestLibraryForwardingEntries(t *testing.T) {
	t.Parallel()
	h, library := routingLibrary(t, "link set b0 master br0", "nexthop add id 6 via 10.0.0.7 fdb", "nexthop add id 15 group 6 fdb")
	h.stdin(`fdb add 2:0:0:0:1:1 dev b0 master static sticky
fdb add 2:0:0:0:1:2 dev b0 master permanent
fdb add 2:0:0:0:1:3 dev vx0 master extern_learn dynamic
fdb add 2:0:0:0:1:4 dev br0 self permanent
fdb append 2:0:0:0:1:5 dev vx0 self static dst 10.0.0.8 port 99 vni 8 via a0 router
fdb append 3:0:0:0:1:6 dev vx0 self permanent dst 10.0.0.8
fdb append 3:0:0:0:1:6 dev vx0 self permanent dst 10.0.0.9
fdb add 2:0:0:0:1:7 dev vx0 self permanent nhid 15
fdb add 2:0:0:0:2:1 dev a0 self permanent
`).sh(t, "bridge -batch -")
	entries := routingRows(t, library.ForwardingEntries(t.Context(), core.ForwardingFilter{}))
	if i := slices.IndexFunc(entries, func(e core.ForwardingEntry) bool { return e.LinkIndex == routingA0 }); i >= 0 {
		t.Errorf("got %+v, want no address filter of an ordinary link", entries[i])
	}
	entries = slices.DeleteFunc(entries, func(e core.ForwardingEntry) bool { return e.HardwareAddr[4] != 1 || e.VLAN != 0 })
	const show = "bridge fdb | grep ':00:01:0. dev [bv]' | grep -v -e vlan -e 'br0 self' | sort"
	routingRoundTrip(t, h, library, show, 8, entries, func(e core.ForwardingEntry) (_, _ core.Change) {
		put := core.PutForwardingEntry{Entry: e}
		if e.HardwareAddr[0]&1 != 0 {
			put.Mode = core.Append
		}
		return core.DeleteForwardingEntry{Entry: e}, put
	})
	for _, entry := range []core.ForwardingEntry{{LinkIndex: routingA0}, {LinkIndex: routingVXLAN, Master: routingA0}} {
		entry.HardwareAddr, entry.State = "\x02\x00\x00\x00\x03\x01", core.ForwardingStatePermanent
		if err := library.Apply(t.Context(), core.PutForwardingEntry{Entry: entry}); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%+v: got %v, want fs.ErrInvalid", entry, err)
		}
	}
	filter := core.ForwardingFilter{Master: routingBridge, HardwareAddr: "\x02\x00\x00\x00\x01\x01"}
	if got := routingRows(t, library.ForwardingEntries(t.Context(), filter)); len(got) == 0 || got[0].LinkName != "b0" {
		t.Errorf("got %+v, want the entry on b0", got)
	}
}

func TestLibraryStacks(t *testing.T) {
	t.Parallel()
	h, library := routingLibrary(t)
	for _, want := range [][]core.Stack{
		{{Family: core.IPv4, Forwarding: true}, {Family: core.IPv6}}, {{Family: core.IPv4}, {Family: core.IPv6, Forwarding: true}},
	} {
		switches := ""
		for _, stack := range want {
			routingApply(t, library, core.SetStack{Family: stack.Family, Forwarding: core.Some(stack.Forwarding)})
			switches += map[bool]string{false: "0\n", true: "1\n"}[stack.Forwarding]
		}
		if got := routingRows(t, library.Stacks(t.Context())); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if got := h.sh(t, "cat /proc/sys/net/ipv[46]/conf/all/forwarding"); got != switches {
			t.Errorf("in /proc: got %q, want %q", got, switches)
		}
	}
}
