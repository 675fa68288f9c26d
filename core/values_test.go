package core

import (
	"encoding/json"
	"net/netip"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseHardwareAddr(t *testing.T) {
	for _, text := range []string{"00:1b:21:0c:4d:5e", "0:1B:21:c:4D:5E", "00-1B-21-0C-4D-5E", "001b.210c.4d5e", "001b-210c-4d5e", "001B210C4D5E"} {
		if got, err := ParseHardwareAddr(text); err != nil || got.String() != "00:1b:21:0c:4d:5e" {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "zz", "00:", "00::11", "001:2", "10.11.12.13", "00:11-22", "2001:0db8", "00-1122"} {
		if got, err := ParseHardwareAddr(text); err == nil {
			t.Errorf("%q read as %v", text, got)
		}
	}
}

func TestValuesSurviveJSON(t *testing.T) {
	type values struct {
		MAC      HardwareAddr
		Flags    LinkFlags
		Type     LinkType
		Scope    Scope
		Route    RouteFlags
		Lifetime Optional[time.Duration]
		Metric   Optional[uint32]
	}
	rapid.Check(t, func(t *rapid.T) {
		want := values{
			MAC:   HardwareAddr(rapid.SliceOfN(rapid.Byte(), 0, 32).Draw(t, "mac")),
			Flags: LinkFlags(rapid.Uint64().Draw(t, "flags")), Type: LinkType(rapid.Uint16().Draw(t, "type")),
			Scope: Scope(rapid.Uint8().Draw(t, "scope")), Route: RouteFlags(rapid.Uint64().Draw(t, "route")),
		}
		if rapid.Bool().Draw(t, "present") {
			want.Lifetime = Some(time.Duration(rapid.Int64Range(-1e9, 1<<32*1000).Draw(t, "ms")) * time.Millisecond)
			want.Metric = Some(rapid.Uint32().Draw(t, "metric"))
		}
		var got values
		data, err := json.Marshal(want)
		if err == nil {
			err = json.Unmarshal(data, &got)
		}
		if err != nil || got != want {
			t.Fatalf("%s read as %+v, %v; want %+v", data, got, err, want)
		}
	})
}

func TestValidateRefusesWhatAKernelWouldMisread(t *testing.T) {
	prefix := netip.MustParsePrefix("10.0.0.1/24")
	for _, change := range []Change{
		AddLink{Name: "e0"}, AddLink{Name: "e0\x00x", Kind: "veth"}, SetLink{}, SetLink{Index: 1, Alias: Some("a\x00")}, DeleteLink{Index: -1},
		PutAddress{Address: Address{Prefix: prefix}}, PutAddress{Address: Address{LinkIndex: 1}},
		DeleteAddress{Address: Address{LinkIndex: 1, Prefix: prefix, Peer: netip.IPv6Loopback()}},
		PutNeighbor{}, DeleteNeighbor{}, PutRoute{}, PutRoute{Route: Route{Destination: prefix, Omitted: "MPLS encapsulation"}},
	} {
		if change.Validate() == nil {
			t.Errorf("%#v passed", change)
		}
	}
	if err := (PutAddress{Address: Address{LinkIndex: 1, Prefix: prefix}}).Validate(); err != nil {
		t.Error(err)
	}
}
