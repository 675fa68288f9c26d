package iproute2

import (
	"cmp"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// newLink is what follows "link add".
type newLink struct {
	*linkWords
	peer     *linkWords
	settings core.Settings
	// underlay is the name of a VXLAN's "dev".
	underlay core.Optional[string]
	warning  string
}

func parseAddLink(a *args) (plan, error) {
	n := &newLink{linkWords: parseNewLinkWords(a)}
	switch kind, ok := n.kind.Get(); {
	case !ok:
		a.fail(failf(statusFailed, "Not enough information: \"type\" argument is required\n"))
	case kind == "veth":
		n.parseVeth(a)
	case kind == "bridge":
		n.parseBridge(a)
	case kind == "vlan":
		n.parseVLAN(a)
	case kind == "macvlan":
		n.parseMACVLAN(a)
	case kind == "vxlan":
		n.parseVXLAN(a)
	case kind != "dummy":
		a.notNative()
	}
	if a.more() {
		a.fail(cli.NotNative(a.peek()))
	}
	return a.done(plan{warning: n.warning, change: n.resolve})
}

func parseNewLinkWords(a *args) *linkWords {
	w := parseLinkWords(a)
	switch {
	case w.device != "" && w.set.Name != "" && w.device != w.set.Name:
		a.fail(cli.Exitf(statusUsage, "both \"name\" and \"dev\" cannot be used when creating devices.\n"))
	case w.set.Alias.Valid:
		a.fail(cli.NotNative("alias"))
	case w.set.MTU == core.Some[uint32](0):
		a.fail(cli.NotNative("mtu"))
	}
	return w
}

func (n *newLink) resolve(s *session) (core.Change, error) {
	add, err := n.resolveNew(s)
	if err != nil {
		return nil, err
	}
	add.Kind, add.Settings = n.kind.Value, n.settings
	if name, ok := n.underlay.Get(); ok {
		link, err := s.findLink(name)
		if err != nil {
			return nil, err
		}
		if link.Index == 0 {
			return nil, cli.Exitf(statusUsage, "Cannot find device \"%s\"\n", name)
		}
		add.Settings = append(slices.Clip(add.Settings), core.Setting{Name: "underlay_index", Number: uint64(link.Index)})
	}
	if n.peer != nil {
		add.Peer, err = n.peer.resolveNew(s)
	}
	return *add, err
}

func (w *linkWords) resolveNew(s *session) (*core.AddLink, error) {
	master, err := w.master.resolve(s)
	if err != nil {
		return nil, err
	}
	add := &core.AddLink{
		Name: cmp.Or(w.set.Name, w.device), Master: master.Value, Up: w.set.Up.Value,
		MTU: w.set.MTU.Value, QueueLength: w.set.QueueLength, HardwareAddr: w.set.HardwareAddr,
	}
	if add.Namespace, err = w.namespacePath(); err == nil && w.parent.Valid {
		add.Parent, err = s.linkIndex(w.parent.Value)
	}
	return add, err
}

// put sets a setting; as in ip, the last value counts.
func (n *newLink) put(setting core.Setting) {
	n.settings = slices.DeleteFunc(n.settings, func(old core.Setting) bool { return old.Name == setting.Name })
	n.settings = append(n.settings, setting)
}

func (n *newLink) putNumber(name string, number uint64) {
	n.put(core.Setting{Name: name, Number: number})
}

// putWord takes one of the words. Any other is left to ip, which knows more or
// has its own complaint.
func (n *newLink) putWord(a *args, name string, words ...string) {
	value := a.nextKeyword()
	if !slices.Contains(words, value) {
		a.notNative()
	}
	n.put(core.Setting{Name: name, Text: value})
}

func (n *newLink) putOnOff(a *args, name string) {
	value := slices.Index([]string{"off", "on"}, a.nextKeyword())
	if value < 0 {
		a.notNative()
	}
	n.putNumber(name, uint64(max(value, 0)))
}

func (n *newLink) putVLANProtocol(a *args, name string) {
	switch a.next() {
	case "802.1q", "802.1Q":
		n.put(core.Setting{Name: name, Text: "802.1Q"})
	case "802.1ad", "802.1AD":
		n.put(core.Setting{Name: name, Text: "802.1ad"})
	default:
		a.notNative()
	}
}

func (n *newLink) parseVeth(a *args) {
	if a.is("peer") {
		if n.peer = parseNewLinkWords(a); n.peer.kind.Valid {
			a.fail(cli.NotNative("type"))
		}
	}
}

func (n *newLink) parseVLAN(a *args) {
	for a.more() {
		switch {
		case a.like("protocol"):
			n.putVLANProtocol(a, "protocol")
		case a.like("id"):
			n.putNumber("id", a.number(16, "id is invalid"))
		case a.like("reorder_hdr"):
			n.putOnOff(a, "reorder_header")
		case a.like("gvrp"):
			n.putOnOff(a, "gvrp")
		case a.like("mvrp"):
			n.putOnOff(a, "mvrp")
		case a.like("loose_binding"):
			n.putOnOff(a, "loose_binding")
		case a.like("bridge_binding"):
			n.putOnOff(a, "bridge_binding")
		default:
			return
		}
	}
}

func (n *newLink) parseMACVLAN(a *args) {
	for a.more() {
		switch {
		case a.like("mode"):
			n.putWord(a, "mode", "private", "vepa", "bridge", "passthru", "source")
		case a.like("nopromisc"):
			n.putNumber("no_promiscuous", 1)
		case a.like("nodst"):
			n.putNumber("no_destination", 1)
		default:
			return
		}
	}
}

// bridgeOptions are spelled out in full, but for the first seven, which come
// first in ip too.
var bridgeOptions = [...]struct {
	keyword, setting string
	bitSize          int
}{
	{"forward_delay", "forward_delay", 32}, {"hello_time", "hello_time", 32}, {"max_age", "max_age", 32},
	{"ageing_time", "ageing_time", 32}, {"stp_state", "stp_state", 32}, {"priority", "priority", 16},
	{"vlan_filtering", "vlan_filtering", 8},
	{"group_fwd_mask", "group_forward_mask", 16}, {"vlan_default_pvid", "vlan_default_pvid", 16},
	{"vlan_stats_enabled", "vlan_stats", 8}, {"vlan_stats_per_port", "vlan_stats_per_port", 8},
	{"mcast_router", "multicast_router", 8}, {"mcast_snooping", "multicast_snooping", 8},
	{"mcast_querier", "multicast_querier", 8}, {"mcast_igmp_version", "igmp_version", 8},
	{"mcast_mld_version", "mld_version", 8}, {"nf_call_iptables", "call_iptables", 8},
	{"nf_call_ip6tables", "call_ip6tables", 8}, {"nf_call_arptables", "call_arptables", 8},
}

func (n *newLink) parseBridge(a *args) {
	for a.more() && n.takeBridgeOption(a) {
	}
}

func (n *newLink) takeBridgeOption(a *args) bool {
	const abbreviated = 7
	for i, option := range &bridgeOptions {
		if a.is(option.keyword) || i < abbreviated && a.like(option.keyword) {
			n.putNumber(option.setting, a.number(option.bitSize, "invalid "+option.keyword))
			return true
		}
	}
	if a.is("vlan_protocol") {
		n.putVLANProtocol(a, "vlan_protocol")
		return true
	}
	return false
}
