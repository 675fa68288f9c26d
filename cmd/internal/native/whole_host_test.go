package native

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/testkit/schematest"
)

func TestListingsOfARouter(t *testing.T) {
	for line, want := range map[string]string{
		"rules":                              "ipv4 0 all lookup 255 unspec - ipv4 1000 all lookup - unspec vrf ipv4 32766 all lookup 254 unspec - ipv4 32767 all lookup 201 unspec -",
		"rules --table local -o priority":    "0",
		"rules -6":                           "",
		"nexthops":                           "1 unicast 192.0.2.1 eth0 - unspec - 9 group - - 1,3 unspec -",
		"nexthops enp0s3 -o id":              "1",
		"fdb br0":                            "02:00:00:00:00:01 vlan7 br0 7 learned - -",
		"fdb --state static -o mac,remote":   "02:00:00:00:00:05 192.0.2.5",
		"fdb --vlan 8":                       "",
		"routes --vrf red -o destination":    "198.51.100.0/24",
		"routes --table default":             "",
		"routes --protocol eigrp":            "",
		"addrs --vrf red -o address":         "198.51.100.2",
		"neighbors --vrf red -o address":     "198.51.100.9",
		"neighbors enp0s3 -4 -o address":     "192.0.2.1",
		"links --vrf red -o name":            "eth1",
		"links v* -o name,vlan_id,vni --csv": "vlan7,7, vx0,,5000",
	} {
		got := runOnSnapshot(t, router(), line+" -H")
		if got.words() != want {
			t.Errorf("%s:\n got %s\nwant %s", line, got.words(), want)
		}
	}
	for line, definition := range map[string]string{
		"rules -j": "rule", "nexthops -j": "nexthop", "fdb -j": "forwarding_entry", "find 192.0.2.1 -j": "findings", "find 198.51.100.9 -j": "findings",
	} {
		if err := schematest.Check(definition, runOnSnapshot(t, router(), line).stdout); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestAnswersAboutARouter(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		text   string
	}{
		{"", 0, "Default via 192.0.2.1 on eth0 (route 0.0.0.0/0, table 201)"},
		{"check", 0, "OK: 0 problems (2 addresses, 1 gateway)"},
		{"find 203.0.113.1", 0, "203.0.113.1: via 192.0.2.1 on eth0 (route 0.0.0.0/0, table 201)"},
		{"find 0200.0000.0001", 0, "Bridge ports MAC LINK MASTER VLAN STATE 02:00:00:00:00:01 vlan7 br0 7 learned"},
		{"find 198.51.100.9", 0, "on eth1 (route 198.51.100.0/24, table 10), in VRF red"},
		{"find 198.51.100.77 --vrf red", 0, "table 10), in VRF red"},
		{"find fe80::1%enp0s3", 0, "02:00:00:00:00:03"},
		{"find fe80::1%2", 0, "02:00:00:00:00:03"},
		{"find fe80::1%eth9", 1, "nothing is known"},
		{"find 192.0.2.0/24", 0, "192.0.2.2/24 global preferred Neighbours ADDRESS MAC LINK STATE 192.0.2.1"},
		{"routes --vrf eth0", 2, `"eth0" is not a VRF`},
		{"routes --vrf blue", 1, `no link named "blue"`},
		{"routes --vrf red --table 7", 2, "exclude each other"},
		{"routes --table no-such-table", 2, "nor a name in rt_tables"},
		{"fdb --vlan 4096", 2, "from 0 to 4095"},
		{"--from " + linuxFile + " rules", 2, "the snapshot does not hold them"},
	} {
		runOnSnapshot(t, router(), c.line).expect(t, c.line, c.status, c.text)
	}
}

func TestADefaultRouteForOneSourceIsFound(t *testing.T) {
	s := router()
	source := netip.MustParsePrefix("2001:db8:1::2/64")
	s.Rules = append(s.Rules, core.Rule{Family: core.IPv6, Priority: core.Some[uint32](32766), Action: core.RuleActionLookup, Table: mainTable})
	s.Addresses = append(s.Addresses, core.Address{LinkIndex: 2, LinkName: "eth0", Prefix: source, Flags: core.AddressNoPrefixRoute})
	s.Routes = append(s.Routes, core.Route{
		Destination: netip.MustParsePrefix("::/0"), Source: source.Masked(), Table: mainTable, Type: core.RouteUnicast,
		NextHop: core.NextHop{Gateway: netip.MustParseAddr("fe80::1"), LinkIndex: 2, LinkName: "eth0"},
	})
	for line, want := range map[string]string{
		"find 2001:db8:ffff::1": "via fe80::1 on eth0 (route ::/0, table 254), from 2001:db8:1::2",
		"":                      "Default via fe80::1 on eth0 from 2001:db8:1::/64",
		"routes -6":             "STATE SOURCE ::/0 fe80::1 eth0 unicast unspec - up 2001:db8:1::/64",
	} {
		runOnSnapshot(t, s, line).expect(t, line, 0, want)
	}
}

func TestTheSummaryShowsADefaultRouteThatARuleBlocks(t *testing.T) {
	s := router()
	s.Routes[1].Table, s.Rules[1] = mainTable, core.Rule{Family: core.IPv4, Priority: core.Some[uint32](1), Action: core.RuleActionProhibit}
	runOnSnapshot(t, s, "").expect(t, "summary", 0, "Default no route Blocked via 192.0.2.1 on eth0 is not taken: a route or rule prohibits it")
}

func TestDiffOfARouter(t *testing.T) {
	changed := router()
	changed.Links[0].MTU = 9000
	changed.Neighbors[0].HardwareAddr = "\x02\x00\x00\x00\x00\x98"
	changed.Routes = changed.Routes[:2]
	changed.Rules = changed.Rules[:3]
	changed.NextHopObjects[0].Gateway = netip.MustParseAddr("192.0.2.7")
	changed.ForwardingEntries = nil
	changed.Stacks[0].Forwarding = false
	old := router()
	old.Contents, old.Rules, old.NextHopObjects, old.ForwardingEntries, old.Stacks = core.Contents{}, nil, nil, nil, nil
	before, firstRelease := store(t, router()), store(t, old)

	for line, want := range map[string]string{
		"--only rules":     "- rule ipv4 32767: all lookup 201",
		"--only nexthops":  "~ nexthop 1: gateway 192.0.2.1 -> 192.0.2.7",
		"--only fdb":       "- fdb 02:00:00:00:00:05 on vx0: remote 192.0.2.5 static",
		"--only stacks":    "~ stack ipv4: forwarding true -> false",
		"--only neighbors": "~ neighbor 192.0.2.1 on eth0: mac 02:00:00:00:00:01 -> 02:00:00:00:00:98",
		"eth1":             "- route 198.51.100.0/24 on eth1 table 10: protocol unspec",
		"--link enp* -s":   "KIND ADDED REMOVED CHANGED links 0 0 1 neighbors 0 0 1 nexthops 0 0 1",
	} {
		got := runOnSnapshot(t, changed, "diff "+before+" "+line)
		got.expect(t, line, 1, want)
		if got.words() != want {
			t.Errorf("%s:\n got %s\nwant only %s", line, got.words(), want)
		}
	}
	runOnSnapshot(t, changed, "diff "+before+" br0").expect(t, "an unchanged link", 0, "")
	runOnSnapshot(t, changed, "diff "+before+" afterwards").expect(t, "a mistyped file", 2, "afterwards: no such file, and no such link")
	runOnSnapshot(t, router(), "diff "+firstRelease).expect(t, "an old file", 0, "")
	old.Contents = core.Contents{Objects: kind.Default, With: core.WithDetails, Revision: setting.Revision}
	runOnSnapshot(t, router(), "diff "+store(t, old)).expect(t, "a partial file", 0, "does not hold them: rules, nexthops, fdb, stacks")
	runOnSnapshot(t, router(), "diff --only rules "+firstRelease).expect(t, "rules of an old file", 2, "cannot compare rules")
}

func TestAPartialSnapshotDoesNotPassForAnEmptyHost(t *testing.T) {
	partial := runOnSnapshot(t, router(), "snapshot --only addrs").stdout
	for _, c := range []struct {
		line   string
		status int
		text   string
	}{
		{"addrs -H -o address", 0, "192.0.2.2 198.51.100.2"},
		{"routes", 2, "the snapshot does not hold them"},
		{"check", 3, "the snapshot does not hold them"},
		{"find 203.0.113.1", 2, "not searched"},
		{"", 0, "Routes missing:"},
	} {
		withInput := func(env *cli.Env) { env.Stdin = strings.NewReader(partial) }
		stage(t, router()).run(t, withInput, "--from - "+c.line).expect(t, c.line, c.status, c.text)
	}
}

func TestCommandsSurviveARefusedTable(t *testing.T) {
	host := stage(t, router())
	host.refusesNeighbors = true
	for _, c := range []struct {
		line   string
		status int
		text   string
	}{
		{"", 0, "Neighbours missing: list neighbours: unsupported operation Routes 1"},
		{"--json", 0, `"missing":["neighbors"]`},
		{"find 192.0.2.2", 0, "not searched, as they cannot be listed: neighbors"},
		{"find 02:00:00:00:00:77", 2, "not searched"},
		{"check", 3, "UNKNOWN: 0 problems"},
		{"metrics", 0, "node_arp_entries is missing"},
		{"snapshot", 0, "the kernel refused to list neighbors"},
		{"neighbors", 2, "unsupported"},
	} {
		host.run(t, nil, c.line).expect(t, c.line, c.status, c.text)
	}
}

func TestWorkGrowsWithTheHostAndNoFaster(t *testing.T) {
	// Each link has a neighbour with the one MAC, no carrier, and a route for its own source.
	crowded := func(size int) *core.Snapshot {
		s := router()
		for n := range size {
			index, name, addr := 100+n, fmt.Sprint("v", n), netip.AddrFrom4([4]byte{10, byte(n >> 8), byte(n), 1})
			s.Links = append(s.Links, core.Link{Index: index, Name: name, Flags: core.LinkUp, State: core.LinkStateDown})
			s.Addresses = append(s.Addresses, core.Address{LinkIndex: index, LinkName: name, Prefix: netip.PrefixFrom(addr.Next(), 24)})
			s.Neighbors = append(s.Neighbors, core.Neighbor{Addr: addr, HardwareAddr: gatewayMAC, LinkIndex: index, LinkName: name, State: core.NeighborStale})
			s.Routes = append(s.Routes, core.Route{
				Destination: netip.PrefixFrom(netip.AddrFrom4([4]byte{11, byte(n >> 8), byte(n)}), 24), Table: mainTable, Type: core.RouteUnicast,
				NextHop: core.NextHop{Gateway: addr, LinkIndex: index, LinkName: name},
			})
		}
		s.Rules = s.Rules[:3] // so that no lookup of a neighbour finds a route
		return s
	}
	for _, line := range []string{"find 02:00:00:00:00:01", "find 10.0.0.0/8", "check", "", "metrics"} {
		work := func(size int) (asked int64, allocations float64) {
			host := stage(t, crowded(size))
			allocations = testing.AllocsPerRun(1, func() { host.run(t, nil, line) })
			return host.work.Load(), allocations
		}
		small, smallAllocations := work(200)
		large, largeAllocations := work(800)
		if large > 4*small || large < 3*small {
			t.Errorf("%q: got %d and then %d rows and lookups, want about 4 times as many", line, small, large)
		}
		if largeAllocations > 5*smallAllocations {
			t.Errorf("%q: got %.0f and then %.0f allocations, want at most 5 times as many", line, smallAllocations, largeAllocations)
		}
	}
}
