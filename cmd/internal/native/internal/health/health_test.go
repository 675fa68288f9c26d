package health

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/ifkit/ifkit/core"
)

func soundHost() *Host {
	h := &Host{Tables: []Table{{core.NeighborTable{Family: core.IPv4, Entries: 79, Limit: core.Some(100)}, 79}}}
	for i, name := range []string{"eth0", "q\"\\\xff"} {
		h.Links = append(h.Links, &core.Link{Index: i + 1, Name: name, Flags: core.LinkUp, State: core.LinkStateUp, HardwareAddr: core.HardwareAddr(name)})
		for _, prefix := range []string{fmt.Sprintf("10.0.%d.2/24", i), "fe80::1/64", "192.0.2.1/32"} {
			h.Addresses = append(h.Addresses, &core.Address{LinkIndex: i + 1, LinkName: name, Prefix: netip.MustParsePrefix(prefix)})
		}
	}
	gateway := netip.MustParseAddr("10.0.0.1")
	h.Neighbors = []*core.Neighbor{{Addr: gateway, LinkIndex: 1, HardwareAddr: "other", State: core.NeighborStale}}
	h.Gateways.Add(&core.Route{Destination: netip.MustParsePrefix("0.0.0.0/0"), Type: core.RouteUnicast, NextHop: core.NextHop{Gateway: gateway, LinkIndex: 1, LinkName: "eth0"}})
	return h
}

func TestChecks(t *testing.T) {
	repeat := func(h *Host) { h.Addresses[3].Prefix = h.Addresses[0].Prefix }
	claim := func(h *Host) { h.Neighbors[0].Addr = h.Addresses[0].Prefix.Addr() }
	for _, c := range []struct {
		name   string
		change func(*Host)
		want   string
	}{
		{"sound", func(*Host) {}, "ok"},
		{"table near its limit", func(h *Host) { h.Tables[0].Learned = 80 }, "warning neighbor_table"},
		{"table at its limit", func(h *Host) { h.Tables[0].Learned = 95 }, "critical neighbor_table"},
		{"permanent entries", func(h *Host) {
			h.Tables[0].Learned = 80
			Exempt(h.Tables, &core.Neighbor{Addr: netip.IPv4Unspecified(), State: core.NeighborPermanent})
		}, "ok"},
		{"table without a limit", func(h *Host) { h.Tables[0].Limit = core.Optional[int]{} }, "ok"},
		{"address on two links", repeat, "warning duplicate_address"},
		{"address in two VRFs", func(h *Host) { repeat(h); h.Links[1].Master, h.Links[1].MasterKind = 7, "vrf" }, "ok"},
		{"address on a link that is off", func(h *Host) { repeat(h); h.Links[1].Flags = 0 }, "ok"},
		{"address once claimed", claim, "warning duplicate_address"},
		{"address claimed now", func(h *Host) { claim(h); h.Neighbors[0].State = core.NeighborReachable }, "critical duplicate_address"},
		{"address claimed by an own link", func(h *Host) { claim(h); h.Neighbors[0].HardwareAddr = h.Links[1].HardwareAddr }, "ok"},
		{"failed detection", func(h *Host) { repeat(h); h.Addresses[1].Flags = core.AddressDADFailed }, "critical dad_failed duplicate_address"},
		{"silent gateway", func(h *Host) { h.Neighbors[0].State = core.NeighborFailed }, "critical unreachable_gateway"},
		{"unused gateway", func(h *Host) { h.Neighbors = nil }, "ok"},
		{"no carrier", func(h *Host) { h.Links[0].State = core.LinkStateDown }, "critical unreachable_gateway"},
	} {
		h := soundHost()
		c.change(h)
		report := Check(h, Limits{80, 95})
		got := report.Status.String()
		for _, p := range report.Problems {
			if got += " " + p.Check; p.Remedy == "" {
				t.Errorf("%s: no remedy", c.name)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMetrics(t *testing.T) {
	h := soundHost()
	h.Addresses[4].Flags = core.AddressDADFailed
	var samples string
	for line := range strings.Lines(string(Check(h, Limits{80, 95}).Metrics())) {
		if line[0] != '#' {
			samples += line
		}
	}
	const want = `ifkit_check_status 2
ifkit_check_problems{check="neighbor_table"} 0
ifkit_check_problems{check="duplicate_address"} 0
ifkit_check_problems{check="dad_failed"} 1
ifkit_check_problems{check="unreachable_gateway"} 0
ifkit_check_problem_severity{check="dad_failed",family="ipv6",address="fe80::1",link="q\"\\\\xff"} 2
ifkit_check_addresses 6
ifkit_check_gateways 1
ifkit_neighbor_table_entries{family="ipv4"} 79
ifkit_neighbor_table_learned_entries{family="ipv4"} 79
ifkit_neighbor_table_limit{family="ipv4"} 100
`
	if samples != want {
		t.Errorf("got\n%s", samples)
	}
}
