package mirror

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// These hold Linux's declared behaviour to what that kernel does in silence.

func TestRouteGoesWithItsSourceAddress(t *testing.T) {
	k, r := newFakeKernel(1), defaultRoute
	source := k.tables.Addresses[1] // on another link than the route
	r.PreferredSource = source.Prefix.Addr()
	k.tables.Routes = []core.Route{r}
	expectEvents(t, k, core.WatchOptions{Objects: core.RouteObjects}, func() {
		k.tables.Routes = nil
		k.announce(backend.Notice{Action: backend.Delete, Address: &source})
	}, "removed 0.0.0.0/0 stable7 (inferred)")
}

func TestDeadHopRevivesWithAnAddress(t *testing.T) {
	k := newFakeKernel(1)
	withFlags := func(flags core.RouteFlags) []core.Route {
		return []core.Route{{Destination: defaultRoute.Destination, Multipath: []core.NextHop{{LinkIndex: uplink, Flags: flags}, {LinkIndex: otherLink}}}}
	}
	k.tables.Routes = withFlags(core.RouteDead)
	expectEvents(t, k, core.WatchOptions{Objects: core.RouteObjects}, func() {
		k.tables.Routes = withFlags(0)
		k.announce(backend.Notice{Address: new(k.tables.Addresses[0])})
	}, "changed 0.0.0.0/0 stable7 (inferred)")
}

func TestIPv6RouteGainsAndLosesSingleHops(t *testing.T) {
	k := newFakeKernel(1)
	through := func(link int) *core.Route {
		return &core.Route{Destination: netip.MustParsePrefix("::/0"), NextHop: core.NextHop{LinkIndex: link, Gateway: netip.MustParseAddr("fe80::1")}}
	}
	both := &core.Route{Destination: through(0).Destination, Multipath: []core.NextHop{through(otherLink).NextHop, through(uplink).NextHop}}
	k.tables.Routes = []core.Route{*through(uplink)}
	expectEvents(t, k, core.WatchOptions{Objects: core.RouteObjects}, func() {
		k.tables.Routes = []core.Route{*through(otherLink)}
		k.announce(backend.Notice{Created: true, Route: both})
		k.announce(backend.Notice{Action: backend.Delete, Route: through(uplink)})
	}, "changed ::/0 stable7", "changed ::/0 stable8")
}

func TestRuleIsFlaggedWhenItsLinkIsRenamed(t *testing.T) {
	k := newFakeKernel(1)
	k.tables.Rules[0].InLink = k.tables.Links[0].Name
	expectEvents(t, k, core.WatchOptions{Objects: core.RuleObjects}, func() {
		k.tables.Links[0].Name, k.tables.Rules[0].Flags = "other", core.RuleFlagsInLinkMissing
		k.announce(backend.Notice{Link: new(k.tables.Links[0])})
	}, "changed rules (inferred)")
}

func TestVXLANEntryLosesRemotesThatNoNoticeNames(t *testing.T) {
	entry := func(mac core.HardwareAddr, remote int) core.ForwardingEntry {
		return core.ForwardingEntry{HardwareAddr: mac, LinkIndex: uplink, Remote: fakePrefix(1, remote).Addr(), State: core.ForwardingStatePermanent}
	}
	const unicast, unknown = "\x02abcde", "\x00\x00\x00\x00\x00\x00"
	k := newFakeKernel(1)
	k.tables.ForwardingEntries = []core.ForwardingEntry{entry(unicast, 1), entry(unknown, 1), entry(unknown, 2)}
	expectEvents(t, k, core.WatchOptions{Objects: core.ForwardingObjects}, func() {
		k.tables.ForwardingEntries = []core.ForwardingEntry{entry(unicast, 2)}
		k.announce(backend.Notice{ForwardingEntry: new(entry(unicast, 2))})
		k.announce(backend.Notice{Action: backend.Delete, ForwardingEntry: new(entry(unknown, 1))})
	}, "removed forwarding_entries (inferred)", "added forwarding_entries", "removed forwarding_entries", "removed forwarding_entries (inferred)")
}

func TestLinkKeepsThePartsThatANoticeLacks(t *testing.T) {
	k := newFakeKernel(1)
	port := &k.tables.Links[0]
	port.Master, port.MasterKind, port.Details = otherLink, "bridge", new(core.LinkDetails)
	announced := *port
	port.VirtualFunctions, port.Details = 2, &core.LinkDetails{VLANs: []core.BridgeVLAN{{First: 5, Last: 5}}}
	expectEvents(t, k, core.WatchOptions{With: core.WithDetails | core.WithBridgeVLANs}, func() {
		k.announce(backend.Notice{Link: &announced})
		k.announce(backend.Notice{Action: backend.Amend, LinkIndex: uplink, Edit: func(l *core.Link) { l.Alias = "amended" }})
	}, "changed links")
}

func TestOverflowGivesANewNextHopAsAChange(t *testing.T) {
	k, moved := newFakeKernel(1), defaultRoute
	moved.LinkIndex = otherLink
	k.tables.Routes, k.room = []core.Route{defaultRoute}, 1
	expectEvents(t, k, core.WatchOptions{}, func() {
		k.tables.Routes, k.tables.Neighbors = []core.Route{moved}, slices.Delete(k.tables.Neighbors, 0, 1)
		k.announce(backend.Notice{Action: backend.Replace, Route: &moved})
		k.announce(backend.Notice{Action: backend.Replace, Route: &moved})
	}, "overflow ", "removed neighbors (inferred)", "changed 0.0.0.0/0 stable8 (inferred)")
}
