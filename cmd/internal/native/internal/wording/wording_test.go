package wording

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
)

func TestEveryKindHasItsWords(t *testing.T) {
	for _, k := range kind.All {
		_, plural := k.Names()
		if !slices.ContainsFunc(Kinds(), func(words Kind) bool { return words.Object == k.Object() && slices.Contains(words.Spellings, plural) }) {
			t.Errorf("got no wording that is spelled %q, want one for each kind", plural)
		}
	}
}

func about[T core.Row](old, now *T) core.Event {
	return kind.For[T]().Event(core.EventChanged, core.Delta[T]{Old: old, New: now})
}

func TestLines(t *testing.T) {
	addr, prefix := netip.MustParseAddr("192.0.2.1"), netip.MustParsePrefix("10.0.0.0/8")
	labelled := func(label uint64) *core.Route {
		hop := core.NextHop{Gateway: addr, LinkName: "eth0", Encapsulation: core.NewEncapsulation("mpls", core.Settings{{Name: "label", Number: label}})}
		return &core.Route{Destination: prefix, Type: core.RouteUnicast, Table: 7, NextHop: hop}
	}
	bridge := func(ports ...core.LinkMember) *core.Link {
		return &core.Link{Name: "bridge0", Details: &core.LinkDetails{Members: ports}}
	}
	port := func(name string, cost uint64) core.LinkMember {
		return core.LinkMember{Name: name, Settings: core.Settings{{Name: "cost", Number: cost}}}
	}
	withMAC := func(mac core.HardwareAddr) *core.Link {
		return &core.Link{Name: "br0", HardwareAddr: mac, Details: &core.LinkDetails{Kind: core.Settings{{Name: "bridge_id", Text: "8000." + mac.String()}}}}
	}
	free := &core.Link{Name: "v0", Details: &core.LinkDetails{Device: core.Settings{{Name: "promiscuity"}}}}
	enslaved := &core.Link{Name: "v0", Master: 3, MasterName: "br0", MasterKind: "bridge", Details: &core.LinkDetails{
		Device: core.Settings{{Name: "promiscuity", Number: 1}}, Port: core.Settings{{Name: "cost", Number: 2}, {Name: "hairpin"}},
		VLANs: []core.BridgeVLAN{{First: 1, Last: 1, Default: true, Untagged: true}, {First: 10, Last: 20}},
	}}
	for want, event := range map[string]core.Event{
		"rule ipv4 100: not from 10.0.0.0/8 mark 0x1/0xff destination_port 80-90 lookup 52 suppress_prefix_length 0": about(nil, &core.Rule{
			Family: core.IPv4, Priority: core.Some[uint32](100), Invert: true, Source: prefix, Mark: core.Some[uint32](1), MarkMask: core.Some[uint32](255),
			DestinationPorts: core.Some(core.Range{First: 80, Last: 90}), Action: core.RuleActionLookup, Table: 52, SuppressPrefixLength: core.Some[uint32](0),
		}),
		"rule ipv6 0: all blackhole":       about(&core.Rule{Family: core.IPv6, Priority: core.Some[uint32](0), Action: core.RuleActionBlackhole}, nil),
		"nexthop 1: via 192.0.2.1 on eth0": about(nil, &core.NextHopObject{ID: 1, Gateway: addr, LinkName: "eth0"}),
		"nexthop 9: group +2,5 -2": about(&core.NextHopObject{ID: 9, Group: []core.NextHopMember{{ID: 1, Weight: 1}, {ID: 2, Weight: 1}}},
			&core.NextHopObject{ID: 9, Group: []core.NextHopMember{{ID: 1, Weight: 1}, {ID: 2, Weight: 5}}}),
		"fdb 02:05 on vx0: remote 192.0.2.1 static": about(nil, &core.ForwardingEntry{HardwareAddr: "\x02\x05", LinkName: "vx0", Remote: addr, State: core.ForwardingStateStatic}),
		"stack ipv4: forwarding true -> false":      about(&core.Stack{Family: core.IPv4, Forwarding: true}, &core.Stack{Family: core.IPv4}),

		"route 10.0.0.0/8 via 192.0.2.1 on eth0 table 7: encapsulation.label 100 -> 300": about(labelled(100), labelled(300)),
		"link br0: mac 02:01 -> 02:02": about(withMAC("\x02\x01"), withMAC("\x02\x02")),
		"link v7: vlan id 7 on eth0 up": about(nil, &core.Link{
			Name: "v7", Kind: "vlan", ParentName: "eth0", Flags: core.LinkUp, Details: &core.LinkDetails{Kind: core.Settings{{Name: "id", Number: 7}}},
		}),
		"link v0: master none -> br0, details.vlans +1/default/untagged +10-20": about(free, enslaved),
		"link bridge0: details.members +em1, details.members.em0.cost 1 -> 2":   about(bridge(port("em0", 1)), bridge(port("em0", 2), port("em1", 3))),
	} {
		word, text := new(Describer).Describe(&event)
		if got := word + " " + text; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
