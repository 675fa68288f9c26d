package freebsd

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// realTool stands for an installed tool, which these tests never run.
type realTool struct{ cli.SystemTool }

// runAs runs a command as a link does on that release.
func runAs(release profile.Version, b backend.Backend, line string) (stdout, stderr string, handedOver bool, err error) {
	var out, messages strings.Builder
	env := cli.NewEnv(strings.NewReader(""), &out, &messages)
	env.Options, env.FreeBSD, env.Getenv = []ifkit.Option{backend.Use(b)}, profile.FreeBSD(release), func(string) string { return "" }
	env.StandInFor(realTool{})
	argv := strings.Fields(line)
	err = map[string]cli.Command{"arp": ARP, "ndp": NDP, "ifconfig": Ifconfig, "netstat": Netstat, "route": Route}[argv[0]](context.Background(), env, argv[1:])
	handedOver = env.WantsHandOver(err)
	env.Release()
	_ = env.Out.Flush() // it fails only after a hand-over
	return out.String(), messages.String(), handedOver, err
}

func hostWith(links ...core.Link) *testHost {
	host := newTestHost(core.FreeBSD)
	host.Snapshot.Links = append(host.Snapshot.Links, links...)
	return host
}

func TestBridgeAndVRRPLinesOf15(t *testing.T) {
	host := hostWith(core.Link{Index: 3, Name: "bridge0", Kind: "bridge", Details: &core.LinkDetails{
		Enabled: 1<<34 | 1<<17,
		Kind:    core.Settings{{Name: "max_addresses"}, {Name: "bridge_flags", Number: 1}, {Name: "default_untagged", Number: 4}},
		Members: []core.LinkMember{{Name: "em0", Settings: core.Settings{
			{Name: "flags", Number: 0x1001}, {Name: "vlan_protocol", Text: "802.1Q"}, {Name: "untagged", Number: 9}, {Name: "tagged", Text: "1-5,7"},
		}}},
		VirtualHosts: []core.VirtualHost{{ID: 5, State: "master", VRRP: true, Priority: 100, Interval: 300}},
	}})
	got, _, _, _ := runAs(1500, host, "ifconfig bridge0")
	for _, want := range []string{
		"bridge0: flags=0 metric 0", "\toptions=20000<NV,IPSEC>\n", "\tbridge flags=1<VLANFILTER> defuntagged=4\n",
		"\tmember: em0 flags=1001<LEARNING,QINQ>\n\t        port 0 priority 0 path cost 0 vlan protocol 802.1q untagged 9 tagged 1-5,7\n",
		"\tvrrp: MASTER vrid 5 prio 100 interval 300\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got:\n%swant in it: %q", got, want)
		}
	}
}

func TestListingsThatDifferByRelease(t *testing.T) {
	host := hostWith(core.Link{Index: 3, Name: "mce0", Type: core.LinkTypeEthernet, HardwareAddr: testMAC, MasterKind: "lagg", Details: &core.LinkDetails{
		Capabilities: 1<<33 | 1<<32 | 1<<17 | 1, Enabled: 1<<32 | 1<<17 | 1,
	}})
	for _, c := range []struct {
		release    profile.Version
		line, want string
	}{
		{1300, "ifconfig -l ether", "em0 mce0\n"}, {1403, "ifconfig -l ether", "em0\n"}, {1500, "ifconfig -l ether", "em0 mce0\n"},
		{1300, "ifconfig -l link", "em0 mce0\n"}, {1403, "ifconfig -l link", "\n"}, {1500, "ifconfig -l link", "em0 mce0\n"},
		{1300, "ifconfig -m mce0 inet", "mce0: flags=0<> metric 0 mtu 0\n\toptions RXCSUM,RXTLS4\n\tcapabilities RXCSUM,RXTLS4,RXTLS6\n"},
		{1403, "ifconfig -m mce0 inet", ""},
	} {
		if got, _, _, _ := runAs(c.release, host, c.line); got != c.want {
			t.Errorf("%v: %s: got %q, want %q", c.release, c.line, got, c.want)
		}
	}
}

func TestWhatALinkHandsOver(t *testing.T) {
	host := hostWith(core.Link{Index: 3, Name: "wlan0", Details: &core.LinkDetails{Device: core.Settings{{Name: "driver"}}, Omitted: "wireless settings"}})
	for _, c := range []struct {
		release profile.Version
		line    string
		want    bool
	}{
		{1403, "ifconfig -n wlan0", true}, {1403, "ifconfig -Lmv", true}, {1403, "ifconfig em0", false}, {1403, "ifconfig -l", false},
		{1403, "ifconfig em9", true}, {1403, "ifconfig -n em9", false}, {1300, "ifconfig -D em0", true}, {1600, "ifconfig -l", true},
		{1403, "netstat -rnn", false}, {1500, "netstat -rnn", true}, {1600, "netstat -rnW", true}, {1600, "netstat -rn", false}, {1600, "arp -an", false},
	} {
		if stdout, _, got, _ := runAs(c.release, host, c.line); got != c.want || got && stdout != "" {
			t.Errorf("%v: %s: handed over: %v after %q, want %v", c.release, c.line, got, stdout, c.want)
		}
	}
}

func TestARPSetsOnANamedLinkFrom15(t *testing.T) {
	for release, want := range map[profile.Version][]string{1403: nil, 1500: {"198.51.100.1 2 02:00:00:00:00:0a permanent"}} {
		host := hostWith()
		_, _, _, _ = runAs(release, host, "arp -i em0 -s 198.51.100.1 2:0:0:0:0:a")
		if !slices.Equal(host.changes, want) {
			t.Errorf("%v: got %q, want %q", release, host.changes, want)
		}
	}
}

func TestASnapshotRefusesEveryDeletion(t *testing.T) {
	stored := newTestHost(core.FreeBSD, core.Neighbor{Addr: netip.MustParseAddr("192.0.2.7")}, core.Neighbor{Addr: netip.MustParseAddr("192.0.2.8")}).Backend
	for _, release := range []profile.Version{1300, 1403} {
		stdout, stderr, _, err := runAs(release, stored, "arp -d -a")
		if stdout != "" {
			t.Errorf("%v: got %q, want no deletion confirmed", release, stdout)
		}
		if got := strings.Count(stderr, "\n"); got != 2 {
			t.Errorf("%v: got %q, want a failure for each entry", release, stderr)
		}
		if err == nil {
			t.Errorf("%v: got success, want a failure", release)
		}
	}
}

func TestCountersWidenTheirColumnsFrom14(t *testing.T) {
	host := hostWith()
	host.Snapshot.Links[0].Stats = &core.LinkStats{RxPackets: 1099999999, RxErrors: 110000, TxErrors: 123456789, RxBytes: 12345678901}
	const want = "Name    Mtu Network   Address                Ipkts   Ierrs   Idrop       Ibytes      Opkts   Oerrs       Obytes    Coll\n" +
		"em0       - <Link#2>  02:00:00:00:00:0a 1099999999  110000       0  12345678901          0 123456789            0       0\n"
	if got, _, _, _ := runAs(1403, host, "netstat -inb -f link"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
