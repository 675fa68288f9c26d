package live

import (
	"errors"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

// The indexes of kindBases.
const baseU0, baseU1, baseU2 = 100, 101, 102

// linkLab is a host, and the library opened on it.
type linkLab struct {
	*host
	library *ifkit.Host
}

func newLinkLab(t *testing.T, lines ...string) linkLab {
	t.Helper()
	h := newHost(t)
	h.sh(t, quietHost)
	h.batch(t, slices.Concat(kindBases, lines)...)
	library, err := ifkit.Open(ifkit.InNamespace(h.path()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = library.Close() })
	return linkLab{h, library}
}

func (l linkLab) apply(t *testing.T, changes ...core.Change) {
	t.Helper()
	if err := l.library.Apply(t.Context(), changes...); err != nil {
		t.Fatal(err)
	}
}

func (l linkLab) refuses(t *testing.T, change core.Change, want error) {
	t.Helper()
	if err := l.library.Apply(t.Context(), change); !errors.Is(err, want) {
		t.Errorf("%v: got %v, want %v", change, err, want)
	}
}

func (l linkLab) link(t *testing.T, name string) core.Link {
	t.Helper()
	link, err := l.library.LinkByName(t.Context(), name, core.WithDetails|core.WithBridgeVLANs)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

// shows checks the real tool's view against each of the phrases.
func (l linkLab) shows(t *testing.T, script string, phrases ...string) {
	t.Helper()
	got := l.sh(t, script)
	for _, want := range phrases {
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q in it", script, got, want)
		}
	}
}

func writableSettings(l *core.Link) core.Settings {
	group := setting.Group{Place: setting.OfKind, Kind: l.Kind}
	return slices.DeleteFunc(slices.Clone(l.Details.Kind), func(s core.Setting) bool { return group.Find(s.Name).Role >= setting.Reported })
}

// copyLinks makes each of the links again from what was read, in an empty host,
// and writes what was read back to the original.
func copyLinks(t *testing.T, from linkLab, names []string) {
	to := newLinkLab(t)
	for _, line := range names {
		name, _, _ := strings.Cut(line, " ")
		l := from.link(t, name)
		if l.Details.Omitted != "" {
			t.Logf("%s: this kernel has %s that are not read", name, l.Details.Omitted)
		}
		err := errors.Join(
			to.library.Apply(t.Context(), core.AddLink{Name: name, Kind: l.Kind, Parent: l.Parent.Value, Settings: l.Details.Kind}),
			from.library.Apply(t.Context(), core.ConfigureLink{Index: l.Index, Device: l.Details.Device, Kind: l.Details.Kind, Port: l.Details.Port}),
		)
		if err != nil {
			t.Error(err)
			continue
		}
		for what, got := range map[string]core.Link{"copy": to.link(t, name), "rewritten link": from.link(t, name)} {
			if diff := cmp.Diff(writableSettings(&l), writableSettings(&got)); diff != "" {
				t.Errorf("the %s of %s (-want +got):\n%s", what, name, diff)
			}
		}
	}
}

func TestLinkSettingsCanBeWrittenBack(t *testing.T) {
	t.Parallel()
	from := newLinkLab(t, append(linkAdditions(kindsEverywhere), "link set ifb0 master br0",
		"link set mv0 type macvlan macaddr add 02:00:00:00:01:01", "tuntap add tap0 mode tap multi_queue vnet_hdr", "tuntap add tun0 mode tun pi user 7 group 8")...)
	copyLinks(t, from, append([]string{"tap0", "tun0"}, kindsEverywhere...))
}

func TestLinkSettingsCanBeWrittenBackInVM(t *testing.T) {
	t.Parallel()
	needTunnelDrivers(t)
	links := append([]string{"vl2 link u0 type vlan id 6 ingress-qos-map 1:2 egress-qos-map 3:4", "bond6 type bond mode broadcast"}, kindsInVM...)
	for _, later := range kindsSince {
		links = append(links, later.line)
	}
	copyLinks(t, newLinkLab(t, append(linkAdditions(links), "link set dum1 master bond1")...), links)
}

// changeOne checks that ConfigureLink changes the settings of the kind that it lists, and no other.
func (l linkLab) changeOne(t *testing.T, name string, changed ...core.Setting) {
	t.Helper()
	before := l.link(t, name)
	l.apply(t, core.ConfigureLink{Index: before.Index, Kind: changed})
	after := l.link(t, name)
	isChanged := func(s core.Setting) bool { return s.Name == changed[0].Name }
	if diff := cmp.Diff(slices.DeleteFunc(writableSettings(&before), isChanged), slices.DeleteFunc(writableSettings(&after), isChanged)); diff != "" {
		t.Errorf("%s's other settings (-want +got):\n%s", name, diff)
	}
	isOther := func(s core.Setting) bool { return !isChanged(s) || s == core.Setting{Name: s.Name} }
	got, want := slices.DeleteFunc(writableSettings(&after), isOther), slices.DeleteFunc(changed, isOther)
	if !slices.Equal(got, core.Settings(want)) {
		t.Errorf("%s: got %+v, want %+v", name, got, want)
	}
}

func TestConfigureLink(t *testing.T) {
	t.Parallel()
	l := newLinkLab(t, append(linkAdditions(kindsEverywhere), "link set u2 master br0")...)
	l.changeOne(t, "br0", core.Setting{Name: "no_link_local_learning", Number: 1})
	l.changeOne(t, "vx1", core.Setting{Name: "ttl", Number: 3})
	l.changeOne(t, "mv0", core.Setting{Name: "source_mac", Text: "02:00:00:00:01:01"})
	l.changeOne(t, "mv0", core.Setting{Name: "source_mac", Text: "02:00:00:00:01:02"})
	l.changeOne(t, "mv0", core.Setting{Name: "source_mac"})

	l.apply(t, core.ConfigureLink{Index: baseU2, Port: core.Settings{{Name: "hairpin", Number: 1}}, Device: core.Settings{
		{Name: "ipv4_forwarding", Number: 1}, {Name: "ipv6_forwarding", Number: 1}, {Name: "gso_max_size", Number: 9000}, {Name: "ipv6_addr_gen_mode", Text: "eui64"},
	}})
	l.shows(t, "ip -d link show u2", "hairpin on", "gso_max_size 9000", "addrgenmode eui64")
	l.shows(t, "cd /proc/sys/net; cat ipv4/conf/u2/forwarding ipv6/conf/u2/forwarding ipv6/conf/u3/forwarding", "1\n1\n0\n")
	if got, _ := l.link(t, "u2").Details.Device.Lookup("ipv6_forwarding"); got.Number != 1 {
		t.Errorf("ipv6_forwarding: got %d, want 1", got.Number)
	}

	l.refuses(t, core.ConfigureLink{Index: baseU0, Port: core.Settings{{Name: "hairpin", Number: 1}}}, fs.ErrInvalid)
	l.refuses(t, core.ConfigureLink{Index: baseU2, Port: core.Settings{{Name: "hair_pin", Number: 1}}}, errors.ErrUnsupported)
	l.refuses(t, core.ConfigureLink{Index: l.link(t, "vx1").Index, Kind: core.Settings{{Name: "id", Number: 9}}}, errors.ErrUnsupported)
	l.refuses(t, core.ConfigureLink{Index: 9999}, fs.ErrNotExist)
}

func TestConfigureLinkInVM(t *testing.T) {
	t.Parallel()
	needTunnelDrivers(t)
	l := newLinkLab(t, append(linkAdditions(kindsInVM), "link set dum1 master bond3")...)
	for _, name := range []string{"ipip0", "sit3", "gre1", "ers2", "gre61", "tap61", "ers61", "tnl2", "gen1"} {
		l.changeOne(t, name, core.Setting{Name: "ttl", Number: 77})
	}
	l.changeOne(t, "gre1", core.Setting{Name: "output_key", Number: 77})
	l.changeOne(t, "gre1", core.Setting{Name: "local"})
	l.changeOne(t, "gre1", core.Setting{Name: "underlay_index"})
	l.changeOne(t, "vti1", core.Setting{Name: "input_key", Number: 77})
	l.changeOne(t, "vti61", core.Setting{Name: "mark", Number: 77})
	l.changeOne(t, "xf1", core.Setting{Name: "id", Number: 77})
	l.changeOne(t, "gen2", core.Setting{Name: "ttl_inherit"})
	l.changeOne(t, "sec2", core.Setting{Name: "window", Number: 77})
	l.changeOne(t, "ipv1", core.Setting{Name: "isolation", Text: "vepa"})
	l.changeOne(t, "vl1", core.Setting{Name: "egress_qos", Text: "1:2"})
	l.changeOne(t, "vl1", core.Setting{Name: "egress_qos", Text: "3:4"})
	l.changeOne(t, "bond3", core.Setting{Name: "arp_target", Text: "192.0.2.9"})
	l.apply(t, core.ConfigureLink{Index: l.link(t, "dum1").Index, Port: core.Settings{{Name: "queue_id", Number: 2}}})
	l.shows(t, "ip -d link show dum1", "queue_id 2")
}

func TestBridgeVLANsInVM(t *testing.T) {
	t.Parallel()
	needLinkType(t, "vlan")
	l := newLinkLab(t, "link add br0 type bridge vlan_filtering 1", "link set u0 master br0", "link set u2 master br0")
	ranged, native := core.BridgeVLAN{First: 10, Last: 20}, core.BridgeVLAN{First: 30, Last: 30, Untagged: true, Default: true}
	first := core.BridgeVLAN{First: 1, Last: 1, Untagged: true, Default: true}
	l.apply(t,
		core.PutBridgeVLAN{Index: baseU0, VLAN: ranged}, core.PutBridgeVLAN{Index: baseU0, VLAN: native},
		core.DeleteBridgeVLAN{Index: baseU0, VLAN: first}, core.DeleteBridgeVLAN{Index: baseU0, VLAN: core.BridgeVLAN{First: 12, Last: 18}},
		core.PutBridgeVLAN{Index: l.link(t, "br0").Index, VLAN: ranged},
	)
	l.shows(t, "bridge -compressvlans vlan show dev u0", "10-11", "19-20", "30 PVID Egress Untagged")
	want := map[string][]core.BridgeVLAN{"u0": {{First: 10, Last: 11}, {First: 19, Last: 20}, native}, "u2": {first}, "br0": {first, ranged}}
	for link, err := range l.library.Links(t.Context(), core.LinkFilter{With: core.WithDetails | core.WithBridgeVLANs}) {
		if err != nil {
			t.Fatal(err)
		}
		for how, got := range map[string]core.Link{"listed": link, "alone": l.link(t, link.Name)} {
			if diff := cmp.Diff(want[link.Name], got.Details.VLANs); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", link.Name, how, diff)
			}
		}
	}
	l.refuses(t, core.PutBridgeVLAN{Index: baseU1, VLAN: ranged}, syscall.EINVAL)
}

func TestAddLinkIgnoresNoField(t *testing.T) {
	t.Parallel()
	l, far := newLinkLab(t, "link add br0 index 50 type bridge"), newLinkLab(t, "link add br1 index 60 type bridge")
	l.apply(t,
		core.AddLink{Kind: "veth", Name: "v0", Peer: &core.AddLink{Name: "v1", Master: 50}},
		core.AddLink{Kind: "veth", Name: "v2", Peer: &core.AddLink{Up: true}},
		core.AddLink{Kind: "veth", Name: "v3", Up: true, Peer: &core.AddLink{Name: "v3", Master: 60, Up: true, Namespace: far.path()}},
		core.AddLink{Kind: "vxlan", Name: "vx0", Parent: baseU0, Settings: core.Settings{{Name: "id", Number: 2}}},
		core.AddLink{Kind: "tun", Name: "tap0", MTU: 1300, Master: 50, Up: true, Settings: core.Settings{{Name: "type", Text: "tap"}}},
		core.AddLink{Kind: "tun", Name: "v0", Namespace: far.path()},
	)
	l.shows(t, "ip link show v1", "master br0")
	l.shows(t, "ip link show up", "@v2")
	l.shows(t, "ip -d link show vx0", "dev u0")
	l.shows(t, "ip -d link show up dev tap0", "mtu 1300", "master br0", "type tap pi off", "persist on")
	far.shows(t, "ip link show up dev v3", "master br1")
	far.shows(t, "ip -d link show v0", "type tun")

	before := l.sh(t, "ip -br link | cut -d' ' -f1")
	l.refuses(t, core.AddLink{Kind: "veth", Name: "x0", Peer: &core.AddLink{Name: "x1", Master: baseU0}}, errors.ErrUnsupported)
	l.refuses(t, core.AddLink{Kind: "tun", Name: "x0", MTU: 1}, syscall.EINVAL)
	l.refuses(t, core.AddLink{Kind: "tun", Name: "tap0", Settings: core.Settings{{Name: "type", Text: "tap"}}}, fs.ErrExist)
	l.refuses(t, core.AddLink{Kind: "bridge", Parent: baseU0}, fs.ErrInvalid)
	l.refuses(t, core.AddLink{Kind: "veth", Peer: &core.AddLink{Parent: baseU0}}, fs.ErrInvalid)
	l.refuses(t, core.AddLink{Kind: "ifb", HardwareAddr: "02:42:ac:11:00:02"}, fs.ErrInvalid)
	if after := l.sh(t, "ip -br link | cut -d' ' -f1"); after != before {
		t.Errorf("after the refusals: got links %q, want %q", after, before)
	}
}

func TestSetLinkModesNamesAndProcess(t *testing.T) {
	t.Parallel()
	l := newLinkLab(t)
	l.apply(t,
		core.SetLink{Index: baseU0, Group: core.Some[uint32](77), FlagsOn: core.LinkPromiscuous | core.LinkAllMulticast, FlagsOff: core.LinkMulticast},
		core.AddAltName{Index: baseU0, Name: "one"}, core.AddAltName{Index: baseU0, Name: "two"}, core.DeleteAltName{Index: baseU0, Name: "one"},
	)
	l.shows(t, "ip -o link show two", "<BROADCAST,ALLMULTI,PROMISC", "group 77")
	l.refuses(t, core.DeleteAltName{Index: baseU0, Name: "one"}, fs.ErrNotExist)
	l.refuses(t, core.AddAltName{Index: baseU1, Name: "two"}, fs.ErrExist)
	l.refuses(t, core.SetLink{Index: baseU0, FlagsOn: core.LinkLoopback}, errors.ErrUnsupported)

	far, process := newHost(t), exec.CommandContext(t.Context(), "sleep", "600")
	far.do(t, process.Start)
	t.Cleanup(func() { _ = process.Wait() })
	l.apply(t, core.SetLink{Index: baseU2, NamespacePID: process.Process.Pid}, core.AddLink{Kind: "bridge", Name: "made", NamespacePID: process.Process.Pid})
	linkLab{host: far}.shows(t, "ip link", "u2", "made")
}
