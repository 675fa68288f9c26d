package freebsd

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit/backend_freebsd/internal/wire"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/bsdkernel"
	"github.com/ifkit/ifkit/internal/netlink"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/testkit/bsdreplay"
)

func TestEverySettingIsDefinedForFreeBSD(t *testing.T) {
	check := func(group setting.Group, list core.Settings) {
		for _, s := range list {
			d := group.FindOn(setting.FreeBSD, s.Name)
			if d == nil || group.OnlyOn(s.Name) == setting.Linux {
				t.Errorf("%+v: %q has no definition", group, s.Name)
			} else if isText := d.Type >= setting.Word; s.Text != "" && !isText || s.Number != 0 && isText {
				t.Errorf("%+v: got %+v, want a value of type %d", group, s, d.Type)
			}
		}
	}
	for _, name := range []string{"kinds", "firewall14"} {
		kernel := kernelOf(kindsHost(t, name))
		for _, link := range linksByName(t, kernel, core.LinkFilter{With: core.WithDetails}) {
			check(setting.Group{Place: setting.OfDevice}, link.Details.Device)
			check(setting.Group{Place: setting.OfKind, Kind: link.Kind}, link.Details.Kind)
			for _, member := range link.Details.Members {
				check(setting.Group{Place: setting.OfPort, Kind: link.Kind}, member.Settings)
			}
		}
		for route := range New(kernel).Routes(t.Context(), core.RouteFilter{}) {
			check(setting.Group{Place: setting.OfRoute}, route.Settings)
		}
	}
}

func TestCARPGroupsWithAndWithoutNetlink(t *testing.T) {
	const readCARP, idAt = 246, 4
	addr := netip.MustParseAddr
	want := []core.VirtualHost{
		{ID: 10, State: "init", AdvertBase: 1, AdvertSkew: 50, Peer: addr("192.0.2.2"), Peer6: addr("ff02::12")},
		{ID: 11, State: "init", AdvertBase: 3, Peer: addr("224.0.0.18"), Peer6: addr("ff02::12")},
	}
	recording, filter := kindsHost(t, "firewall14"), core.LinkFilter{With: core.WithDetails}
	if got := linksByName(t, kernelOf(recording), filter)["igb0"].Details.VirtualHosts; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}

	// That kernel answered a question about all groups with its last, and then with bytes of its stack.
	kernel := kernelOf(kindsHost(t, "stack14"))
	var asked []uint8
	got := linksByName(t, ioctlHook{kernel, func(call bsdkernel.Ioctl, number uint8, _ string) error {
		if number == readCARP {
			asked = append(asked, call.Buffer[idAt])
		}
		return kernel.Ioctl(call)
	}}, filter)["epair0a"].Details.VirtualHosts
	if want := []uint8{10, 11}; !slices.Equal(asked, want) {
		t.Errorf("asked for the groups %v, want %v", asked, want)
	}
	if want := []core.VirtualHost{{ID: 11, State: "backup", AdvertBase: 255, AdvertSkew: 100}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestABlackholeRouteHasNoGatewayThatItDoesNotUse(t *testing.T) {
	routes, err := gather(New(kernelOf(kindsHost(t, "stack14"))).Routes(t.Context(), core.RouteFilter{}))
	at := slices.IndexFunc(routes, func(r core.Route) bool { return r.Type == core.RouteBlackhole })
	if err != nil || at < 0 {
		t.Fatalf("got %d routes and %v, want a blackhole", len(routes), err)
	}
	if got := routes[at].Gateway; got.IsValid() {
		t.Errorf("got the gateway %v, want none", got)
	}
}

func TestNetlinkSparesTheIoctls(t *testing.T) {
	kernel := ioctlHook{kernelOf(kindsHost(t, "firewall14")), func(_ bsdkernel.Ioctl, number uint8, name string) error {
		t.Errorf("got ioctl %d for %s, want none", number, name)
		return bsdkernel.EINVAL
	}}
	vlan := linksByName(t, kernel, core.LinkFilter{With: core.WithAliases | core.WithParents})["igb0.100"]
	if got, want := vlan.Alias, "guests"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	var got []string
	for a, err := range New(kernel).Addresses(t.Context(), core.AddressFilter{Family: core.IPv6, With: core.WithDetails}) {
		if err != nil {
			t.Fatal(err)
		}
		if a.Granted != nil {
			got = append(got, fmt.Sprint(a.Prefix, " ", a.Flags, " ", *a.Granted, " ", a.ValidFor.Value.Round(time.Hour)))
		}
	}
	want := []string{"2001:db8::2/64 deprecated,permanent {none 0s} 0s", "2001:db8::3/64  {20h0m0s 10h0m0s} 20h0m0s"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// The recorded kernel tells no parent, so its answers are replaced by what its VLAN driver would add.
func TestAVLANsParentWhereNetlinkTellsIt(t *testing.T) {
	recording := kindsHost(t, "firewall14")
	if got := New(kernelOf(recording)).LackedParts(); got != core.WithParents {
		t.Errorf("14.3 lacks the parts %#x, want %#x", got, core.WithParents)
	}
	links := linksByName(t, kernelOf(recording), core.LinkFilter{})
	body := netlink.Builder{4: byte(links["igb0.100"].Index), 15: 0}
	body.String(3, "igb0.100")                  // IFLA_IFNAME
	body.Uint32(5, uint32(links["igb0"].Index)) // IFLA_LINK
	info := body.Begin(18)                      // IFLA_LINKINFO
	body.String(1, "vlan")                      // IFLA_INFO_KIND
	data := body.Begin(2)                       // IFLA_INFO_DATA
	body.Uint16(1, 100)                         // IFLA_VLAN_ID
	body.Uint16(5, 0x8100)                      // IFLA_VLAN_PROTOCOL
	body.End(data)
	body.End(info)
	own := body.Begin(64)         // IFLA_FREEBSD
	capabilities := body.Begin(3) // IFLAF_CAPS
	body.Uint64(4, 0)
	body.Uint64(5, 0)
	body.End(capabilities)
	body.End(own)
	reply := netlink.AppendMessage(nil, netlink.Message{Type: wire.NetlinkNewLink, Body: body})
	reply = netlink.AppendMessage(reply, netlink.Message{Type: netlink.TypeDone, Body: make([]byte, 4)})
	for i, recorded := range recording.Netlink {
		if recorded.Protocol == bsdkernel.NetlinkRoute && recorded.Replies[0][4] == wire.NetlinkNewLink {
			recording.Netlink[i].Replies = []bsdreplay.Bytes{reply}
		}
	}
	if got := linksByName(t, kernelOf(recording), core.LinkFilter{With: core.WithParents})["igb0.100"].ParentName; got != "igb0" {
		t.Errorf("got the parent %q, want igb0", got)
	}
	vlan := linksByName(t, kernelOf(recording), core.LinkFilter{Name: "igb0.100", With: core.WithDetails})["igb0.100"]
	if got, want := vlan.Details.Kind, (core.Settings{{Name: "protocol", Text: "802.1Q"}, {Name: "id", Number: 100}, {Name: "pcp"}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADamagedNetlinkReplyIsAnError(t *testing.T) {
	recording := kindsHost(t, "firewall14")
	for i := range recording.Netlink {
		const firstAttribute = 32
		if reply := recording.Netlink[i].Replies[0]; len(reply) > firstAttribute {
			reply[firstAttribute+1] = 0xff
		}
	}
	var err error
	for _, err = range New(kernelOf(recording)).Links(t.Context(), core.LinkFilter{With: core.WithAliases}) {
	}
	if !errors.Is(err, wire.ErrMalformed) {
		t.Errorf("got %v, want %v", err, wire.ErrMalformed)
	}
}

// bridgeOf15 gives the recorded bridge the answers that 15's header describes.
func bridgeOf15(t *testing.T, written *[]string) bsdkernel.Kernel {
	recording := kindsHost(t, "firewall14")
	recording.Info.Version = 1500068
	delete(recording.Sysctls, "kern.osreldate")
	kernel := kernelOf(recording)
	return ioctlHook{kernel, func(call bsdkernel.Ioctl, number uint8, _ string) error {
		const members, tagged, flags, untagged, firstMember = 6, 33, 34, 36, 16
		command := call.Arg[bsdkernel.NameSize]
		switch {
		case number != writeToDriver:
		case call.Request&bsdkernel.Out == 0:
			*written = append(*written, fmt.Sprintf("%d %x", command, bytes.Trim(call.Buffer[bsdkernel.NameSize:], "\x00")))
			return nil
		case command == members:
			err := kernel.Ioctl(call)
			copy(call.Buffer[firstMember+48:], "\x09\x00\x00\x81")
			return err
		case command == tagged && len(call.Buffer) == 536:
			call.Buffer[24], call.Buffer[535] = 0b1011_1110, 0b0100_0000
			return nil
		case command == flags, command == untagged:
			call.Buffer[0] = command - tagged
			return nil
		}
		return kernel.Ioctl(call)
	}}
}

func TestBridgeVLANsOf15(t *testing.T) {
	var written []string
	kernel := bridgeOf15(t, &written)
	links := linksByName(t, kernel, core.LinkFilter{With: core.WithDetails | core.WithBridgeVLANs})
	bridge := links["bridge0"].Details
	if got, want := bridge.Kind[len(bridge.Kind)-2:], (core.Settings{{Name: "bridge_flags", Number: 1}, {Name: "default_untagged", Number: 3}}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	port := links[bridge.Members[0].Name]
	want := []core.BridgeVLAN{{First: 9, Last: 9, Untagged: true, Default: true}, {First: 1, Last: 5}, {First: 7, Last: 7}, {First: 4094, Last: 4094}}
	if got := port.Details.VLANs; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	failed := New(kernel).Apply(t.Context(), []core.Change{
		core.PutBridgeVLAN{Index: port.Index, VLAN: core.BridgeVLAN{First: 2, Last: 3}},
		core.DeleteBridgeVLAN{Index: port.Index, VLAN: core.BridgeVLAN{First: 9, Last: 9}},
	}, false)
	if failed != nil {
		t.Fatal(failed)
	}
	if want := []string{"32 02000000000000000c", "32 03000000000000000002", "31 "}; !slices.Equal(written, want) {
		t.Errorf("got %q, want %q", written, want)
	}
}

func TestForwardingEntriesAndStacks(t *testing.T) {
	for _, name := range []string{"firewall", "firewall14"} {
		b := New(kernelOf(kindsHost(t, name)))
		var got []string
		for e, err := range b.ForwardingEntries(t.Context(), core.ForwardingFilter{}) {
			got = append(got, fmt.Sprint(e.HardwareAddr, " ", e.VLAN, " ", e.LinkName, " ", e.MasterName, " ", e.State, " ", err))
		}
		for stack, err := range b.Stacks(t.Context()) {
			got = append(got, fmt.Sprint(stack.Family == core.IPv4, " ", stack.Forwarding, " ", err))
		}
		want := []string{"02:00:00:00:01:01 0 epair1a bridge0 static <nil>", "true true <nil>", "false false <nil>"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", name, diff)
		}
	}
}

func TestApplyAllReportsEveryRefusal(t *testing.T) {
	changes := []core.Change{
		core.AddRule{}, core.DeleteRule{}, core.PutNextHopObject{}, core.DeleteNextHopObject{ID: 1}, core.AddAltName{Index: 2}, core.DeleteAltName{Index: 2},
		core.PutBridgeVLAN{Index: 2}, core.SetLink{Index: 2, FlagsOff: core.LinkMulticast}, core.SetLink{Index: 2, FlagsOn: core.LinkAllMulticast},
		core.SetLink{Index: 2, NamespacePID: 1}, core.SetLink{Index: 2, Group: core.Some[uint32](1)},
		core.PutForwardingEntry{Entry: core.ForwardingEntry{LinkIndex: 2, Remote: netip.IPv6Loopback()}},
		core.PutRoute{Mode: core.Append, Route: core.Route{Destination: netip.MustParsePrefix("10.9.0.0/16"), NextHop: core.NextHop{LinkIndex: 2}}},
	}
	log := &writeLog{Kernel: kernelOf(mixedHost(t))}
	failed := New(log).Apply(t.Context(), changes, true)
	if len(failed) != len(changes) {
		t.Fatalf("got %d failures, want %d", len(failed), len(changes))
	}
	for _, failure := range failed {
		if !errors.Is(failure, errors.ErrUnsupported) {
			t.Errorf("got %v, want it unsupported", failure)
		}
	}
	if log.writes != nil {
		t.Errorf("got the writes %q, want none", log.writes)
	}
}
