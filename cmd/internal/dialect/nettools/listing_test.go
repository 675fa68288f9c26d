package nettools

import (
	"errors"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/core"
)

func TestListingsOfFreeBSDData(t *testing.T) {
	for line, want := range map[string]string{
		"arp -av": "gate\x1bway (10.0.0.2) at 02:00:00:00:00:02 [ether] on em0\n" +
			"? (10.0.0.3) at 02:00:00:00:00:03 [ether] PERM PUB on em0\n? (10.0.0.4) at <incomplete> on em0\nEntries: 3\tSkipped: 0\tFound: 3\n",
		"arp -n gateway": printer.ARPHeading + "10.0.0.2                 ether   02:00:00:00:00:02   C                     em0\n",
		"arp -ni gif0":   "arp: in 3 entries no match found.\n",
		"if_inet6":       "fe800000000000000000000000000001 12c 40 20 80     gif0\n",
		"ifconfig -a": `em0: flags=67<UP,BROADCAST,RUNNING>  mtu 1500
        inet 10.0.0.1  netmask 255.255.255.0  broadcast 10.0.0.255
        ether 02:00:00:00:00:01  (Ethernet)
        RX packets 3  bytes 1536 (1.5 KiB)
        RX errors 0  dropped 3  overruns 0  frame 4
        TX packets 0  bytes 0 (0.0 B)
        TX errors 0  dropped 0 overruns 0  carrier 5  collisions 0
        device interrupt 16  memory 0xf7c00000-f7c20000` + "  " + `

gif0: flags=0<  mtu 1280
        inet6 fe80::1  prefixlen 64  scopeid 0x20<link>
        unspec 00-00-00-00-00-00-00-00-00-00-00-00-00-00-00-00  (UNSPEC)

`,
		"netstat -i": `Kernel Interface table
Iface             MTU    RX-OK RX-ERR RX-DRP RX-OVR    TX-OK TX-ERR TX-DRP TX-OVR Flg
em0              1500        3      0      3 0             0      0      0      0 BRU
`,
		"route -n46": `Kernel IP routing table
Destination     Gateway         Genmask         Flags Metric Ref    Use Iface
0.0.0.0         10.0.0.2        0.0.0.0         UG    0      0        0 em0
10.0.0.0        0.0.0.0         255.255.255.0   U     0      0        0 em0
Kernel IPv6 routing table
Destination                    Next Hop                   Flag Met Ref  Use If
2001:db8::/64                  ::                         U    0   0      0 em0
`,
	} {
		var out strings.Builder
		env, _ := testEnv(freeBSDHost(), "", &out)
		if err := run(t, env, line); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		if diff := cmp.Diff(want, out.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestNamesAreEscapedOnlyOnATerminal(t *testing.T) {
	host := freeBSDHost()
	host.Links[0].Name, host.Links[1].Name = "e\x1b[2J", "g\x1b[2J"
	for _, line := range []string{"arp", "arp -a", "ifconfig", "ifconfig -s", "route", "route -ee", "route -6", "netstat -r", "if_inet6"} {
		for _, terminal := range []bool{false, true} {
			var out strings.Builder
			env, _ := testEnv(host, "", &out)
			env.Out.Terminal = terminal
			err := run(t, env, line)
			if err != nil || strings.Contains(out.String(), "\x1b") == terminal || strings.Contains(out.String(), `\x1b[2J`) != terminal {
				t.Errorf("%s, terminal %v: %v\n%q", line, terminal, err, out.String())
			}
		}
	}
}

func TestUnknownWordsAreRefusedBeforeAnyOutput(t *testing.T) {
	for line, word := range map[string]string{
		"arp -N": "-N", "arp --d": "--d", "arp --e": "--e", "arp --numeric=no": "--numeric=no", "arp a b": "b", "arp -s 10.0.0.9 2:0": "2:0",
		"arp -s 10.0.0.9 2:0:0:0:0:1 soon": "soon", "arp -H ax25 -s 10.0.0.9 N0CALL": "ax25", "arp -d 10.0.0.9 dev": "dev",
		"ifconfig em0 up": "up", "ifconfig -s em0 up": "up", "route add -net x": "add", "route -n flush": "flush", "route -C": "-C", "route -A ipx": "ipx",
		"netstat -ri": "-ri", "netstat -ic": "-ic", "netstat -i em0": "em0", "route -eee": "-eee", "if_inet6 em0": "em0",
	} {
		env, _ := testEnv(freeBSDHost(), "", io.Discard)
		err := run(t, env, line)
		if syntax, ok := errors.AsType[*cli.SyntaxError](err); ok && strings.Contains(syntax.Error(), word) {
			err = cli.NotNative(word)
		}
		if refusal, ok := errors.AsType[*cli.NotNativeError](err); !ok || refusal.Word != word || !env.Untouched() {
			t.Errorf("%s: %v, want %q refused", line, err, word)
		}
	}
}

func hostWithRows(count int) *core.Snapshot {
	host := freeBSDHost()
	for i := range count {
		addr := netip.AddrFrom4([4]byte{10, 1, byte(i >> 8), byte(i)})
		addr6 := netip.PrefixFrom(netip.AddrFrom16([16]byte{0x20, 0x01, byte(i >> 8), byte(i)}), 64)
		hop := core.NextHop{LinkIndex: 1}
		host.Neighbors = append(host.Neighbors, core.Neighbor{LinkIndex: 1, Addr: addr, HardwareAddr: "abcdef", State: core.NeighborPermanent})
		host.Routes = append(host.Routes, core.Route{Destination: netip.PrefixFrom(addr, 32), NextHop: hop}, core.Route{Destination: addr6, NextHop: hop})
	}
	return host
}

func TestStreamedRowsAllocateNothing(t *testing.T) {
	for _, line := range []string{"arp -an", "arp -n", "route -n", "netstat -rnee", "route -6n"} {
		allocations := func(rows int) float64 {
			host := hostWithRows(rows)
			return testing.AllocsPerRun(3, func() {
				env, _ := testEnv(host, "", io.Discard)
				if err := run(t, env, line); err != nil {
					t.Fatal(err)
				}
			})
		}
		// The race detector makes the count vary by a few.
		if few, many := allocations(2000), allocations(20000); many > few+10 {
			t.Errorf("%s: %v allocations for 2,000 rows, %v for 20,000", line, few, many)
		}
	}
}

func BenchmarkARP(b *testing.B) {
	const rows = 25000
	host := hostWithRows(rows)
	for b.Loop() {
		env, _ := testEnv(host, "", io.Discard)
		if err := run(b, env, "arp -an"); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/row")
}

func TestInterfaceOrder(t *testing.T) {
	want := []string{"9", "10", "eth", "eth0", "eth0:2", "eth0:10", "eth01", "eth1", "eth2", "eth10", "eth0.5", "eth0:x", "lo"}
	got := slices.Sorted(slices.Values(want))
	slices.SortFunc(got, func(a, b string) int {
		first, second := sortKeyOf(a), sortKeyOf(b)
		return first.compare(&second)
	})
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
