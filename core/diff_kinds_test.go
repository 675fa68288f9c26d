package core

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/internal/setting"
)

var everything = Contents{Objects: AllObjects, With: firstParts | WithBridgeVLANs, Revision: setting.Revision}

func wordEvents(events []Event) []string {
	var words []string
	for _, e := range events {
		fields := slices.Concat(e.Link.Fields(), e.Address.Fields(), e.Route.Fields(), e.Rule.Fields(), e.ForwardingEntry.Fields(), e.Stack.Fields())
		words = append(words, fmt.Sprint(e.Type, " ", e.Object(), " ", fields))
	}
	return words
}

func defaultVia(gateway string) Route {
	return Route{Destination: netip.MustParsePrefix("0.0.0.0/0"), Type: RouteUnicast, NextHop: NextHop{LinkIndex: 1, Gateway: netip.MustParseAddr(gateway)}}
}

func linkWith(kind string, details LinkDetails) []Link {
	return []Link{{Index: 1, Name: "a", Kind: kind, Details: &details}}
}

func TestDiffComparesWhatBothSidesHold(t *testing.T) {
	a, b, c := defaultVia("10.0.0.1"), defaultVia("10.0.0.2"), defaultVia("10.0.0.3")
	labelled := func(label uint64) Route {
		r := a
		r.Encapsulation = NewEncapsulation("mpls", Settings{{Name: "label", Number: label}})
		return r
	}
	unread, byObject, bareObject := a, a, Route{Destination: a.Destination, Type: RouteUnicast, NextHop: NextHop{ID: 4}}
	unread.Omitted, byObject.ID = "MPLS encapsulation", 4
	rule := func(mark uint32) Rule {
		return Rule{Family: IPv4, Priority: Some[uint32](5), Mark: Some(mark), Table: 9}
	}
	entry := func(port int, state ForwardingState) []ForwardingEntry {
		return []ForwardingEntry{{HardwareAddr: "\x02\x00\x00\x00\x00\x01", LinkIndex: port, Master: 9, State: state}}
	}
	learned := func(count uint64) []Link {
		return linkWith("vxlan", LinkDetails{Kind: Settings{{Name: "fdb_n_learned", Number: count}}})
	}
	newer := Settings{{Name: setting.DeviceIPv4Forwarding.Name, Number: 1}}

	for name, c := range map[string]struct {
		before, after Snapshot
		want          []string
	}{
		"a counter among the settings": {Snapshot{Links: learned(1)}, Snapshot{Links: learned(2)}, nil},
		"settings that the first release omitted": {
			Snapshot{Links: linkWith("gre", LinkDetails{Omitted: "gre settings"})},
			Snapshot{Contents: everything, Links: linkWith("gre", LinkDetails{Kind: Settings{{Name: "ttl", Number: 5}}})}, nil,
		},
		"a setting, a field and a kind that it did not know": {
			Snapshot{Links: linkWith("", LinkDetails{}), Addresses: []Address{{LinkIndex: 1}}},
			Snapshot{
				Contents: everything, Links: linkWith("", LinkDetails{Device: newer, VLANs: []BridgeVLAN{{First: 1, Last: 1}}}),
				Addresses: []Address{{LinkIndex: 1, Origin: AddressOriginLinkLocal}}, Rules: []Rule{rule(1)},
			}, nil,
		},
		"a real change beside them": {
			Snapshot{Links: linkWith("", LinkDetails{})},
			Snapshot{Contents: everything, Links: []Link{{Index: 1, Name: "b", Details: &LinkDetails{Device: newer}}}},
			[]string{"changed links [name]"},
		},
		"that setting, when both know it": {
			Snapshot{Contents: everything, Links: linkWith("", LinkDetails{})},
			Snapshot{Contents: everything, Links: linkWith("", LinkDetails{Device: newer})}, []string{"changed links [details]"},
		},
		"a kind that one side did not read": {
			Snapshot{Contents: everything, Routes: []Route{a}}, Snapshot{Contents: Contents{Objects: LinkObjects}}, nil,
		},
		"an encapsulation that was omitted":  {Snapshot{Routes: []Route{unread}}, Snapshot{Routes: []Route{labelled(100)}}, nil},
		"one that was omitted, and has gone": {Snapshot{Routes: []Route{unread}}, Snapshot{Routes: []Route{a}}, []string{"changed routes [omitted]"}},
		"another label":                      {Snapshot{Routes: []Route{labelled(100)}}, Snapshot{Routes: []Route{labelled(300)}}, []string{"changed routes [encapsulation]"}},
		"the way behind a next-hop object":   {Snapshot{Routes: []Route{bareObject}}, Snapshot{Routes: []Route{byObject}}, nil},
		"the last of three defaults comes first": {
			Snapshot{Routes: []Route{a, b, c}}, Snapshot{Routes: []Route{c, a, b}}, []string{"removed routes []", "added routes []"},
		},
		"two rules of one priority swap": {
			Snapshot{Contents: everything, Rules: []Rule{rule(1), rule(2)}}, Snapshot{Contents: everything, Rules: []Rule{rule(2), rule(1)}},
			[]string{"removed rules []", "added rules []"},
		},
		"a learned entry moves": {
			Snapshot{Contents: everything, ForwardingEntries: entry(1, ForwardingStateLearned)},
			Snapshot{Contents: everything, ForwardingEntries: entry(2, ForwardingStateLearned)}, nil,
		},
		"a static entry moves": {
			Snapshot{Contents: everything, ForwardingEntries: entry(1, ForwardingStateStatic)},
			Snapshot{Contents: everything, ForwardingEntries: entry(2, ForwardingStateStatic)}, []string{"changed forwarding_entries [link_index]"},
		},
		"a static entry is only learned now": {
			Snapshot{Contents: everything, ForwardingEntries: entry(1, ForwardingStateStatic)},
			Snapshot{Contents: everything, ForwardingEntries: entry(1, ForwardingStateLearned)}, []string{"removed forwarding_entries []"},
		},
	} {
		if got := wordEvents(Diff(&c.before, &c.after)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// On FreeBSD the VLANs of one card share a MAC, and so a link-local address.
// Their routes to it differ only in the zone.
func TestDiffIsLinearOnVLANsThatShareAMAC(t *testing.T) {
	comparisons, counting := 0, routeKind
	counting.shared.Align = func(a, b *Route) {
		comparisons++
		a.alignWith(b)
	}
	for _, vlans := range []int{300, 3000} {
		before := new(Snapshot)
		for zone := range uint64(vlans) {
			before.Routes = append(before.Routes, Route{
				Destination: netip.MustParsePrefix("fe80::1/128"), NextHop: NextHop{LinkIndex: 1},
				Settings: Settings{{Name: setting.RouteZone.Name, Number: 2 + zone}},
			})
		}
		after := &Snapshot{Routes: slices.Clone(before.Routes)}
		slices.Reverse(after.Routes)
		comparisons = 0
		removed, rest := counting.diff(before, after)
		if len(removed)+len(rest) != 0 {
			t.Errorf("%d VLANs: got %d events, want none", vlans, len(removed)+len(rest))
		}
		if comparisons != vlans {
			t.Errorf("%d VLANs: got %d comparisons, want one each", vlans, comparisons)
		}
	}
}
