package freebsd

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/snapshot"
)

// testHost is a snapshot that notes the changes asked of it.
type testHost struct {
	snapshot.Backend
	changes []string
}

func (h *testHost) Apply(_ context.Context, changes []core.Change, _ bool) []*core.ChangeError {
	for _, change := range changes {
		text := change.String()
		if put, ok := change.(core.PutNeighbor); ok {
			text = fmt.Sprintln(put.Neighbor.Addr, put.Neighbor.LinkIndex, put.Neighbor.HardwareAddr, put.Neighbor.State, put.Neighbor.Flags)
		}
		h.changes = append(h.changes, strings.TrimSpace(text))
	}
	return nil
}

const ndpHeader = "Neighbor                             Linklayer Address  Netif Expire    S Flags\n"

const testMAC = "\x02\x00\x00\x00\x00\x0a"

func newTestHost(system core.System, neighbors ...core.Neighbor) *testHost {
	for i := range neighbors {
		neighbors[i].LinkIndex, neighbors[i].LinkType = 2, core.LinkTypeEthernet
	}
	network := netip.MustParsePrefix("192.0.2.1/24")
	return &testHost{Backend: snapshot.Backend{Snapshot: &core.Snapshot{
		System: system, Neighbors: neighbors,
		Links:     []core.Link{{Index: 2, Name: "em0", Type: core.LinkTypeEthernet, Flags: core.LinkUp | core.LinkBroadcast, HardwareAddr: testMAC}},
		Addresses: []core.Address{{LinkIndex: 2, Prefix: network}},
		Routes:    []core.Route{{Destination: network.Masked(), Type: core.RouteUnicast, NextHop: core.NextHop{LinkIndex: 2}}},
	}}}
}

// oneName knows 192.0.2.7 as printer.example.
type oneName struct{}

func (oneName) LookupAddr(_ context.Context, addr string) ([]string, error) {
	if addr == "192.0.2.7" {
		return []string{"printer.example."}, nil
	}
	return nil, &net.DNSError{IsNotFound: true}
}

func (oneName) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	if host == "printer.example" {
		return []netip.Addr{netip.MustParseAddr("192.0.2.7")}, nil
	}
	return nil, &net.DNSError{IsNotFound: true}
}

func (h *testHost) run(ctx context.Context, stdin string, argv ...string) (stdout, stderr string, err error) {
	var out, messages strings.Builder
	env := cli.NewEnv(strings.NewReader(stdin), &out, &messages)
	env.Options, env.DNS = []ifkit.Option{backend.Use(h)}, oneName{}
	env.Now = func() time.Time { return time.Date(2026, 1, 2, 3, 4, 5, 6000, time.UTC) }
	err = map[string]cli.Command{"arp": ARP, "ndp": NDP}[argv[0]](ctx, env, argv[1:])
	if exit, ok := errors.AsType[*cli.ExitError](err); ok {
		messages.WriteString(exit.Message)
	}
	_ = env.Out.Flush()
	return out.String(), messages.String(), err
}

func TestListingsOfLinuxData(t *testing.T) {
	addr := netip.MustParseAddr
	host := newTestHost(core.Linux,
		core.Neighbor{Addr: addr("192.0.2.7"), HardwareAddr: testMAC, State: core.NeighborReachable},
		core.Neighbor{Addr: addr("192.0.2.8"), State: core.NeighborFailed},
		core.Neighbor{Addr: addr("224.0.0.1"), HardwareAddr: testMAC, State: core.NeighborNoARP},
		core.Neighbor{Addr: addr("192.0.2.9"), Flags: core.NeighborProxy},
		core.Neighbor{Addr: addr("fe80::7"), HardwareAddr: testMAC, State: core.NeighborStale, Flags: core.NeighborRouter})
	const ndpRow = "fe80::7%em0                          02:00:00:00:00:0a    em0           S R\n"
	for line, want := range map[string]string{
		"arp -a": "printer.example (192.0.2.7) at 02:00:00:00:00:0a on em0 [ethernet]\n" +
			"? (192.0.2.8) at (incomplete) on em0 expired [ethernet]\n? (192.0.2.9) at (incomplete) on em0 permanent published [ethernet]\n",
		"arp -n printer.example": "? (192.0.2.7) at 02:00:00:00:00:0a on em0 [ethernet]\n",
		"arp -n 0300.0.0x207":    "? (192.0.2.7) at 02:00:00:00:00:0a on em0 [ethernet]\n",
		"ndp -a":                 ndpHeader + ndpRow,
		"ndp -t fe80::7%2":       "03:04:05.000006 " + ndpRow,
	} {
		if got, stderr, err := host.run(t.Context(), "", strings.Fields(line)...); got != want || err != nil {
			t.Errorf("%s: %v %s\n got %q\nwant %q", line, err, stderr, got, want)
		}
	}
}

func TestRepeatingStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
	defer cancel()
	got, _, err := newTestHost(core.FreeBSD).run(ctx, "", "ndp", "-A", "1")
	if !strings.HasPrefix(got, ndpHeader+"\n") || strings.Count(got, "Neighbor") != 1 || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFilesAsPeopleTypeThem(t *testing.T) {
	want := []string{"192.0.2.7 2 02:00:00:00:00:0a reachable proxy", "192.0.2.8 2 02:00:00:00:00:0a permanent"}
	for _, file := range []string{
		"192.0.2.7 2:0:0:0:0:a temp pub\n192.0.2.8 2:0:0:0:0:a\n",
		"\ufeff# hosts\r\n\r\n\tprinter.example\tAUTO  PUB Only TEMP # ours\r\n192.0.2.8\u00a002-00-00-00-00-0A",
	} {
		host := newTestHost(core.Linux)
		if _, stderr, err := host.run(t.Context(), file, "arp", "-f", "-"); err != nil || !slices.Equal(host.changes, want) {
			t.Errorf("%q: %v %s: made %q", file, err, stderr, host.changes)
		}
	}
}

func TestABadLineChangesNothing(t *testing.T) {
	good := map[string]string{"arp": "192.0.2.7 2:0:0:0:0:a\n\n", "ndp": "fe80::7%em0 2:0:0:0:0:a\n\n"}
	for _, test := range []struct{ tool, line, complaint string }{
		{"arp", "192.0.2.8", "bad line"},
		{"arp", "192.0.2.8 2:0:0:0:0", "invalid Ethernet address"},
		{"arp", "192.0.2.8 2:0:0:0:0:a soon", "Invalid parameter 'soon'"},
		{"arp", "192.0.2.010 2:0:0:0:0:a", "ambiguous address"},
		{"arp", "nobody.example 2:0:0:0:0:a", "nobody.example: Unknown host"},
		{"arp", "198.51.100.1 auto pub", "no interface found"},
		{"ndp", "fe80::8%em9 2:0:0:0:0:a", "fe80::8%em9: Name does not resolve"},
		{"ndp", "2001:db8::8 2:0:0:0:0:a soon", `"soon"`},
	} {
		host := newTestHost(core.FreeBSD)
		_, stderr, err := host.run(t.Context(), good[test.tool]+test.line, test.tool, "-f", "-")
		if err == nil || host.changes != nil || !strings.Contains(stderr, test.tool+": -:3: "+test.complaint) {
			t.Errorf("%s: %v %q: made %q", test.line, err, stderr, host.changes)
		}
	}
}

func TestWhatIsNotUnderstoodIsNotNative(t *testing.T) {
	for _, line := range []string{
		"arp --libxo html -an", "arp --libxo json,xml -an", "arp -an --libxo", "ndp -p", "ndp -r", "ndp -i em0", "ndp -I", "ndp -P",
		"ndp -A soon", "ndp -f - -a", "ndp --libxo json -c", "ndp -s fe80::1%em0 2:0:0:0:0:1 soon",
	} {
		host := newTestHost(core.FreeBSD)
		stdout, stderr, err := host.run(t.Context(), "", strings.Fields(line)...)
		if _, ok := errors.AsType[*cli.NotNativeError](err); !ok || stdout+stderr != "" || host.changes != nil {
			t.Errorf("%s: %v, after %q and %q", line, err, stdout+stderr, host.changes)
		}
	}
}

// slowNDPRow computes each column's width from those before it.
func slowNDPRow(addr, mac, link string, seconds int) string {
	addrWidth := max(len(addr), 36)
	macWidth := max(len(mac), 36+17-addrWidth)
	linkWidth := max(len(link), 36+17+6-addrWidth-macWidth)
	expiry := fmt.Sprintf("%dd%dh%dm%ds", seconds/86400, seconds/3600%24, seconds/60%60, seconds%60)
	for _, zero := range []string{"0d", "0h", "0m"} {
		var cut bool
		expiry, cut = strings.CutPrefix(expiry, zero)
		if !cut {
			break
		}
	}
	if seconds <= 0 {
		expiry = "expired"
	}
	return fmt.Sprintf("%-*s %-*s %*s %-9.9s R \n", addrWidth, addr, macWidth, mac, linkWidth, link, expiry)
}

func TestNDPRowsAgreeWithTheSlowFormatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		addr := netip.MustParseAddr(rapid.StringMatching(`(fe80|2001):(:[1-9a-f]{1,4}){1,5}`).Draw(t, "address"))
		link, seconds := rapid.StringMatching(`[a-z]{1,15}`).Draw(t, "link"), rapid.IntRange(-5, 2e9).Draw(t, "seconds")
		n := core.Neighbor{Addr: addr, LinkName: link, State: core.NeighborReachable, Expires: core.Some(time.Duration(seconds) * time.Second)}
		shown, mac := addr.String(), "(incomplete)"
		if addr.IsLinkLocalUnicast() {
			shown += "%" + link
		}
		if rapid.Bool().Draw(t, "complete") {
			n.HardwareAddr, mac = testMAC, net.HardwareAddr(testMAC).String()
		}
		got, _, _ := newTestHost(core.FreeBSD, n).run(t.Context(), "", "ndp", "-an")
		if want := ndpHeader + slowNDPRow(shown, mac, link, seconds); got != want {
			t.Fatalf("got\n%swant\n%s", got, want)
		}
	})
}

func TestAnyNameStaysInsideItsField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := string(rapid.SliceOfN(rapid.ByteRange(1, 255), 1, 15).Draw(t, "name"))
		host := newTestHost(core.FreeBSD, core.Neighbor{Addr: netip.MustParseAddr("192.0.2.7"), LinkName: name})
		var parsed struct {
			ARP struct {
				Rows []struct{ Interface string } `json:"arp-cache"`
			}
		}
		text, _, _ := host.run(t.Context(), "", "arp", "--libxo=json", "-an")
		if err := json.Unmarshal([]byte(text), &parsed); err != nil || parsed.ARP.Rows[0].Interface != string([]rune(name)) {
			t.Fatalf("%v: %s", err, text)
		}
		var document struct {
			Names []string `xml:"arp-cache>interface"`
		}
		text, _, _ = host.run(t.Context(), "", "arp", "--libxo=xml", "-an")
		if err := xml.Unmarshal([]byte(text), &document); err != nil || len(document.Names) != 1 {
			t.Fatalf("%v: %s", err, text)
		}
	})
}

func FuzzArgumentsAndFiles(f *testing.F) {
	for _, line := range []string{"-an", "--libxo json,pretty -i em0 -a", "-S 192.0.2.7 auto pub only temp", "-d -a", "-s fe80::7%em0 2:0:0:0:0:a proxy", "-ntA0", "-c"} {
		f.Add(line, "192.0.2.7 2:0:0:0:0:a temp\r\nfe80::7%em0 2:0:0:0:0:a # note\n")
	}
	f.Fuzz(func(t *testing.T, line, file string) {
		args := strings.Fields(line)
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.Contains(arg, "f") }) {
			args = nil // it would open any path
		}
		for _, tool := range []string{"arp", "ndp"} {
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond) // for ndp -A
			host := newTestHost(core.FreeBSD, core.Neighbor{Addr: netip.MustParseAddr("192.0.2.7")}, core.Neighbor{Addr: netip.MustParseAddr("fe80::7")})
			stdout, _, err := host.run(ctx, "", append([]string{tool}, args...)...)
			cancel()
			if _, notNative := errors.AsType[*cli.NotNativeError](err); notNative && (stdout != "" || host.changes != nil) {
				t.Errorf("%s %q is refused after %q and %q", tool, args, stdout, host.changes)
			}
			host.changes = nil
			if _, stderr, err := host.run(t.Context(), file, tool, "-f", "-"); err != nil && host.changes != nil {
				t.Errorf("%s made %q from a file that it refused: %s", tool, host.changes, stderr)
			}
		}
	})
}
