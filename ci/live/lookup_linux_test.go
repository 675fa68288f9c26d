package live

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"syscall"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

var lookupHosts = flag.Int("lookup.hosts", 20, "random hosts on which a snapshot's lookups are compared with the kernel's")

const lookupsPerHost = 500

// lookupDice draws from small pools, so that rules, routes and packets often meet.
type lookupDice struct {
	*rand.Rand
	// links are e0 to e3, each with the network of its number, and perhaps a VRF.
	links  []string
	tables []string
}

func (d lookupDice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

// rarely returns the words one time in n.
func (d lookupDice) rarely(n int, words ...string) string {
	if d.IntN(n) != 0 {
		return ""
	}
	return " " + strings.Join(words, " ")
}

func (d lookupDice) addr(ipv6 bool, second, third int) netip.Addr {
	if ipv6 {
		return netip.AddrFrom16([16]byte{0xfd, 0, 0, byte(second), 0, byte(third), 15: byte(1 + d.IntN(3))})
	}
	return netip.AddrFrom4([4]byte{10, byte(second), byte(third), byte(1 + d.IntN(3))})
}

// anyAddr is now and then on a link, or the host's own.
func (d lookupDice) anyAddr(ipv6 bool) netip.Addr { return d.addr(ipv6, d.IntN(4), d.IntN(4)) }

func (d lookupDice) prefix(ipv6 bool) string {
	lengths := []int{0, 8, 15, 16, 23, 24, 32}
	if ipv6 {
		lengths = []int{0, 16, 31, 32, 47, 48, 128}
	}
	return netip.PrefixFrom(d.anyAddr(ipv6), lengths[d.IntN(len(lengths))]).Masked().String()
}

func (d lookupDice) hop(ipv6 bool) string {
	link := d.IntN(4)
	return fmt.Sprintf("via %v dev e%d", d.addr(ipv6, 0, link).Next(), link)
}

func (d lookupDice) route(ipv6 bool) string {
	line := "route append " + d.rarely(5, d.oneOf("throw", "unreachable", "blackhole", "prohibit"))
	leadsOut := line == "route append "
	line += " " + d.prefix(ipv6) + " table " + d.oneOf(d.tables...) + d.rarely(2, "metric", d.oneOf("5", "7", "9"))
	if ipv6 {
		line += d.rarely(5, "from", d.prefix(true)) + d.rarely(3, "pref", d.oneOf("low", "high"))
	} else {
		line += d.rarely(8, "tos", d.oneOf("0x08", "0x10"))
	}
	switch way := d.IntN(8); {
	case !leadsOut:
	case way == 0:
		line += " nexthop " + d.hop(ipv6) + " nexthop " + d.hop(ipv6)
	case way == 1 && !ipv6:
		line = strings.Replace(line, "append", "append local", 1) + " dev lo"
	case way < 5:
		line += " dev " + d.oneOf(d.links[:4]...)
	default:
		line += " " + d.hop(ipv6)
	}
	return line
}

func (d lookupDice) rule(ipv6 bool) string {
	priority := 1 + d.IntN(12)
	line := fmt.Sprint("rule add pref ", priority*500) + d.rarely(8, "not") +
		d.rarely(3, "to", d.prefix(ipv6)) + d.rarely(4, "from", d.prefix(ipv6)) +
		d.rarely(5, "fwmark", d.oneOf("1", "2/2", "0", "3/1")) + d.rarely(8, "tos", d.oneOf("0x08", "0x10")) +
		d.rarely(7, "iif", d.oneOf(append([]string{"lo", "gone"}, d.links...)...)) + d.rarely(7, "oif", d.oneOf(d.links[:4]...)) +
		d.rarely(7, "uidrange", d.oneOf("0-0", "5-9")) + d.rarely(9, "ipproto", d.oneOf("6", "17")) +
		d.rarely(9, "dport", d.oneOf("53", "50-90")) + d.rarely(12, "sport", "53")
	switch d.IntN(12) {
	case 0:
		return line + " " + d.oneOf("blackhole", "unreachable", "prohibit", "nop")
	case 1:
		return line + fmt.Sprint(" goto ", (priority+1+d.IntN(3))*500)
	}
	return line + " lookup " + d.oneOf(d.tables...) + d.rarely(5, "suppress_prefixlength", d.oneOf("0", "16", "32")) + d.rarely(12, "suppress_ifgroup", "7")
}

func (d lookupDice) query(indexes map[string]int) core.RouteQuery {
	ipv6 := d.IntN(2) == 0
	q := core.RouteQuery{Destination: d.anyAddr(ipv6), Entry: true}
	sometimes := func(n int) bool { return d.IntN(n) == 0 }
	switch link := indexes[d.oneOf(d.links...)]; {
	case sometimes(5):
		q.OutLink = link
	case sometimes(8) && ipv6: // IPv4 would check the source, which a snapshot cannot
		q.InLink = link
	}
	if sometimes(3) {
		q.Source = d.addr(ipv6, 0, d.IntN(4))
	}
	if sometimes(3) {
		q.Mark = uint32(d.IntN(4))
	}
	if sometimes(4) {
		q.TOS = []uint8{0x08, 0x10}[d.IntN(2)]
	}
	if sometimes(4) {
		q.UID = core.Some[uint32](7)
	}
	if sometimes(3) {
		q.IPProtocol, q.SourcePort, q.DestinationPort = []uint8{6, 17}[d.IntN(2)], uint16(52+d.IntN(2)), []uint16{53, 80, 443}[d.IntN(3)]
	}
	return q
}

// buildLookupHost leaves out the lines that the kernel refuses, such as duplicates.
func buildLookupHost(t *testing.T, d lookupDice, withRules bool) *host {
	h := newHost(t)
	h.sh(t, quietHost, "echo 0 >/proc/sys/net/ipv6/conf/all/accept_dad")
	if d.IntN(2) == 0 {
		h.sh(t, "for f in 4 6; do echo 1 >/proc/sys/net/ipv$f/conf/default/ignore_routes_with_linkdown; done")
	}
	var links []string
	for i := range 4 {
		links = append(links, fmt.Sprintf("link add e%d up group %d type veth peer name p%[1]d", i, 7*(i%2)), fmt.Sprintf("link set p%d up", i))
		if i == 2 && len(d.links) > 4 {
			links = append(links, "link add red up type vrf table 101", "link set e2 master red")
		}
		links = append(links, fmt.Sprintf("address add 10.0.%d.1/24 dev e%[1]d", i), fmt.Sprintf("address add fd00:0:%d::1/48 dev e%[1]d nodad", i))
	}
	h.batch(t, links...)
	for _, family := range []string{"-4", "-6"} {
		var lines []string
		for range 5 + d.IntN(50) {
			lines = append(lines, d.route(family == "-6"))
		}
		for i := d.IntN(12); withRules && i > 0; i-- {
			lines = append(lines, d.rule(family == "-6"))
		}
		h.stdin(strings.Join(lines, "\n")+"\n").real(t, "ip", family, "-force", "-batch", "-")
	}
	h.sh(t, "ip link set p3 down", "until ip link show e3 | grep -q LOWERLAYERDOWN; do sleep .1; done")
	return h
}

// lookupOutcome words the entry that was found, or the kernel's error number.
func lookupOutcome(r core.Route, err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	} else if err != nil {
		return err.Error()
	}
	text := fmt.Sprint(r.Type, " ", r.Destination, " metric ", r.Metric.Value, " tos ", r.TOS)
	if r.Source.Bits() > 0 {
		text += " from " + r.Source.String()
	}
	// Until it has rules, Linux names the main table for a route of the local one.
	if r.Table != 255 && r.Table != 254 {
		text += fmt.Sprint(" table ", r.Table)
	}
	// The kernel starts a list of IPv6 hops with the one that it chose.
	if len(r.Multipath) == 0 {
		text += fmt.Sprint(" via ", r.Gateway, " on ", r.LinkName)
	}
	return text
}

func compareLookups(t *testing.T, seed uint64, links ...string) {
	d := lookupDice{rand.New(rand.NewPCG(seed, 12)), links, []string{"main", "main", "main", "100", "101", "default", "local"}}
	h := buildLookupHost(t, d, seed%5 != 0)
	live := watchOpen(t, ifkit.InNamespace(h.path()))
	taken, err := live.Snapshot(t.Context(), core.SnapshotOptions{Objects: core.AllObjects, With: core.WithDetails})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := ifkit.WriteSnapshot(&file, taken); err != nil {
		t.Fatal(err)
	}
	read, err := ifkit.ReadSnapshot(&file)
	if err != nil {
		t.Fatal(err)
	}
	stored, indexes := watchOpen(t, ifkit.FromSnapshot(read)), map[string]int{}
	for _, link := range read.Links {
		indexes[link.Name] = link.Index
	}

	wrong, undecided, outcomes := 0, 0, map[string]bool{}
	for range lookupsPerHost {
		q := d.query(indexes)
		route, err := stored.RouteTo(t.Context(), q)
		if errors.Is(err, errors.ErrUnsupported) && q.Destination.Is6() && strings.Contains(err.Error(), "next hops") {
			undecided++
			continue
		}
		want, got := lookupOutcome(live.RouteTo(t.Context(), q)), lookupOutcome(route, err)
		outcomes[want] = true
		if got != want {
			wrong++
		}
		if got != want && wrong <= 3 {
			t.Errorf("%+v:\n got %s\nwant %s", q, got, want)
		}
	}
	t.Logf("%d of %d lookups were left undecided", undecided, lookupsPerHost)
	if undecided > lookupsPerHost/4 {
		t.Errorf("got %d undecided lookups, want nearly all decided", undecided)
	}
	if len(outcomes) < 4 {
		t.Errorf("got only the outcomes %v, want a host that tells packets apart", outcomes)
	}
	if wrong > 0 {
		t.Logf("%d lookups differ on:\n%s", wrong, h.sh(t, "for f in 4 6; do ip -$f rule; ip -$f route show table all; done"))
	}
}

func TestLookupsInASnapshotAgreeWithTheKernel(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*lookupHosts) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			compareLookups(t, seed, "e0", "e1", "e2", "e3")
		})
	}
}

func TestLookupsWithAVRFAgreeInVM(t *testing.T) {
	needLinkType(t, "vrf")
	for seed := range uint64(max(*lookupHosts/10, 1)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { compareLookups(t, seed, "e0", "e1", "e2", "e3", "red") })
	}
}
