package iproute2

import (
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

func TestListingLeavesOutWhatFreeBSDLacks(t *testing.T) {
	snapshot := &core.Snapshot{
		System: core.FreeBSD,
		Links: []core.Link{{
			Index: 1, Name: "em0", Flags: runningEthernet | core.LinkSimplex, State: core.LinkStateUp,
			Type: core.LinkTypeEthernet, MTU: 1500, HardwareAddr: "\x02\x00\x00\x00\x00\x01",
		}},
		Addresses: []core.Address{{LinkIndex: 1, Prefix: netip.MustParsePrefix("2001:db8::1/64"), Flags: core.AddressPermanent | core.AddressPreferSource}},
	}
	want := `1: em0: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1500 state UP 
    link/ether 02:00:00:00:00:01
    inet6 2001:db8::1/64 scope global 
       valid_lft forever preferred_lft forever
`
	got := runIP(t, snapshot, "", "a")
	if diff := cmp.Diff(want, got.stdout); diff != "" || got.err != nil {
		t.Errorf("error %v\n%s", got.err, diff)
	}

	snapshot.Links[0].State = core.LinkStateDown
	if got := runIP(t, snapshot, "", "l"); !strings.Contains(got.stdout, "<NO-CARRIER,") {
		t.Errorf("a running link with no carrier: %s", got.stdout)
	}
}

func TestListingEscapesOnATerminal(t *testing.T) {
	const hostile = "x\x1b[2J\u009b\u202e\xff"
	snapshot := testSnapshot()
	link := &snapshot.Links[0]
	link.Name, link.Alias, link.AltNames, link.Kind, link.Qdisc = hostile, hostile, []string{hostile}, hostile, hostile
	link.ParentNamespaceID, link.ParentNamespace = core.Some[int32](0), hostile
	link.Details = &core.LinkDetails{Device: core.Settings{{Name: "port_name", Text: hostile}}}
	snapshot.Addresses[0].Label = hostile
	for _, command := range []string{"-d a", "-br l", "-o a", "-j -d a"} {
		var stdout strings.Builder
		env, _ := testEnv(snapshot, "", &stdout)
		env.Out.Terminal = true
		if err := Run(t.Context(), env, strings.Fields(command)); err != nil {
			t.Fatal(err)
		}
		got := string(env.Out.Buf)
		if strings.ContainsAny(got, "\x1b\u009b\u202e") || !utf8.ValidString(got) || !strings.Contains(got, `xff`) {
			t.Errorf("ip %s: %q", command, got)
		}
	}
}

func TestListingNamesWhatItCannotShow(t *testing.T) {
	snapshot := testSnapshot()
	link := &snapshot.Links[0]
	link.XDPMode, link.XDPProgram, link.VirtualFunctions = "generic", 7, 2
	link.Kind, link.Details = "gre", &core.LinkDetails{Omitted: "gre settings"}
	if got := runIP(t, snapshot, "", "a"); got.omitted != nil || !strings.Contains(got.stdout, "mtu 1500 xdpgeneric/id:7 qdisc") {
		t.Errorf("ip a: %+v", got)
	}
	want := []string{"the settings of gre links", "the XDP program of eth0", "the virtual functions of eth0"}
	if got := runIP(t, snapshot, "", "-d", "l"); !slices.Equal(got.omitted, want) || !strings.Contains(got.stdout, "id 5") {
		t.Errorf("ip -d l: %+v", got)
	}
}

func TestWideCountersKeepTheirColumns(t *testing.T) {
	snapshot := testSnapshot()
	snapshot.Links[0].Stats = &core.LinkStats{RxBytes: 123456789012, TxPackets: 123456789, RxCompressed: 3, RxNoHandler: 4}
	want := `    RX:    bytes   packets errors dropped  missed   mcast compressed
    123456789012         0      0       0       0       0          3 
    RX errors:      length    crc   frame    fifo overrun  nohandler
                         0      0       0       0       0          4 
    TX:    bytes   packets errors dropped carrier collsns           
               0 123456789      0       0       0       0 
    TX errors:     aborted   fifo  window heartbt        
                         0      0       0       0 
`
	if got := runIP(t, snapshot, "", "-s", "-s", "l", "sh", "eth0"); !strings.HasSuffix(got.stdout, want) {
		t.Errorf("got\n%swant it to end in\n%s", got.stdout, want)
	}
}

// rowPrinter prints one row of a listing again and again.
func rowPrinter(t testing.TB, command string) func() {
	o, _, err := parseOptions(strings.Fields(command))
	if err != nil {
		t.Fatal(err)
	}
	snapshot := testSnapshot()
	for i := range snapshot.Addresses {
		snapshot.Addresses[i].LinkIndex = snapshot.Links[1].Index
	}
	env, _ := testEnv(snapshot, "", io.Discard)
	l := &listing{session: newSession(t.Context(), env, o), sel: &selector{}, style: printer.LinkStyle{QueueLength: true}}
	host, err := env.Host()
	if err != nil {
		t.Fatal(err)
	}
	l.row = new(core.JoinedLink)
	for *l.row, err = range host.JoinedLinks(t.Context(), core.LinkFilter{Index: snapshot.Links[1].Index}, core.AddressFilter{}) {
	}
	if err != nil || len(l.row.Interface().Addresses) != len(snapshot.Addresses) {
		t.Fatalf("no link with every address: %v", err)
	}
	return func() {
		if err := l.printRow(); err != nil {
			t.Fatal(err)
		}
		env.Out.Discard()
	}
}

func TestPrintingARowAllocatesNothing(t *testing.T) {
	for _, options := range []string{"", "-j", "-j -p", "-br -c", "-o", "-s -s -h", "-j -s -d", "-d"} {
		if n := testing.AllocsPerRun(100, rowPrinter(t, options)); n != 0 {
			t.Errorf("ip %s a: %v allocations a row", options, n)
		}
	}
}

func BenchmarkRow(b *testing.B) {
	for _, options := range []string{"", "-j", "-br", "-d -s"} {
		b.Run(options, func(b *testing.B) {
			for printRow := rowPrinter(b, options); b.Loop(); {
				printRow()
			}
		})
	}
}

// A row that is printed from memory must equal the same row printed alone.
func TestARowDoesNotDependOnThoseBeforeIt(t *testing.T) {
	edits := []func(*core.Link, *core.Address){
		func(*core.Link, *core.Address) {},
		func(l *core.Link, a *core.Address) { l.MTU, a.Scope = 9000, core.ScopeLink },
		func(l *core.Link, a *core.Address) { l.Qdisc, a.Flags = "mq", core.AddressSecondary },
		func(l *core.Link, a *core.Address) {
			l.State, a.Prefix = core.LinkStateDown, netip.MustParsePrefix("192.0.2.1/25")
		},
		func(l *core.Link, a *core.Address) {
			l.Dormant, a.Prefix = true, netip.MustParsePrefix("2001:db8::1/24")
		},
		func(l *core.Link, a *core.Address) { l.Group, a.Metric = core.Some[uint32](7), 5 },
		func(l *core.Link, a *core.Address) {
			l.QueueLength, a.Broadcast = core.Some[uint32](1), netip.MustParseAddr("192.0.2.255")
		},
		func(l *core.Link, _ *core.Address) { l.Flags |= core.LinkPointToPoint },
		func(l *core.Link, _ *core.Address) { l.Type = core.LinkTypeLoopback },
		func(l *core.Link, _ *core.Address) { l.BroadcastAddr = "\x01\x02\x03\x04\x05\x06" },
		func(l *core.Link, _ *core.Address) { l.Master = 1 },
		func(l *core.Link, _ *core.Address) { l.Kind = "veth" },
		func(l *core.Link, _ *core.Address) { l.Details.Device = core.Settings{{Name: "min_mtu", Number: 576}} },
		func(l *core.Link, _ *core.Address) { l.Stats = &core.LinkStats{RxBytes: 1 << 60} },
		func(l *core.Link, _ *core.Address) { l.Stats = &core.LinkStats{TxCompressed: 1} },
	}
	snapshot, device := &core.Snapshot{System: core.Linux}, core.Settings{{Name: "min_mtu", Number: 68}}
	for n := range 2 * len(edits) {
		link, address := testSnapshot().Links[0], testSnapshot().Addresses[0]
		link.Index, link.Name, link.Details, address.LinkIndex = n+1, fmt.Sprint("e", n), &core.LinkDetails{Device: device}, n+1
		edits[n/2*(n%2)](&link, &address) // every other one is plain
		snapshot.Links, snapshot.Addresses = append(snapshot.Links, link), append(snapshot.Addresses, address)
	}
	for _, command := range []string{"address show", "-d -s link show", "-c -s -s address show"} {
		want := ""
		for i := range snapshot.Links {
			want += runIP(t, snapshot, "", strings.Fields(command+" dev "+snapshot.Links[i].Name)...).stdout
		}
		if diff := cmp.Diff(want, runIP(t, snapshot, "", strings.Fields(command)...).stdout); diff != "" || want == "" {
			t.Errorf("ip %s: -one by one +together:\n%s", command, diff)
		}
	}
}
