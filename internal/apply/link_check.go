package apply

import (
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/vlanset"
)

const ethernetAddrLen = 6

// checkLink finds the mistakes that only a person makes.
func (r *resolver) checkLink(w *linkWish, l *core.Link, stated given) *fieldError {
	const leastMTU, longestAlias = 68, 255
	have := r.before.links[w.id]
	switch {
	case stated.has("state") && !stated.has("flags"):
		return mistake("state", `only the kernel sets it: write "flags": ["up"], or "flags": [] for down`)
	case stated.has("mtu") && l.MTU == 0 && (have == nil || have.MTU != 0):
		return mistake("mtu", "%w", errCannotClear)
	case stated.has("mac") && l.HardwareAddr == "":
		return mistake("mac", "%w", errCannotClear)
	case stated.has("queue_length") && !l.QueueLength.Valid:
		return mistake("queue_length", "%w", errCannotClear)
	case w.mtu.Valid && l.MTU < leastMTU:
		return mistake("mtu", "%d is less than %d", l.MTU, leastMTU)
	case w.mac != "" && len(w.mac) != ethernetAddrLen:
		return mistake("mac", "%v has %d bytes, not %d", w.mac, len(w.mac), ethernetAddrLen)
	case w.mac != "" && (w.mac[0]&1 != 0 || w.mac == zeroMAC):
		return mistake("mac", "%v is not a unicast address", w.mac)
	case strings.Contains(l.Alias, "\x00"):
		return mistake("alias", "it holds a NUL byte")
	case len(l.Alias) > longestAlias && (have == nil || have.Alias != l.Alias):
		return mistake("alias", "it is longer than %d bytes", longestAlias)
	}
	return nil
}

// checkCreation says why a link cannot be made.
func (r *resolver) checkCreation(w *linkWish) *fieldError {
	const longestName = 15
	id, hasID := w.ofKind.list.Lookup(setting.VLANID.Name)
	switch {
	case w.kind == "":
		return mistake("name", "the host has no link %.40q, and one without a kind cannot be made", w.name)
	case !slices.Contains(r.kernel.Kinds, w.kind):
		return mistake("kind", "ifkit cannot make %q, a link of kind %.40q", w.name, w.kind)
	case len(w.name) > longestName:
		return mistake("name", "%.40q is longer than %d bytes", w.name, longestName)
	case w.name == "." || w.name == ".." || strings.ContainsAny(w.name, r.kernel.NotInNames+"\x00"):
		return mistake("name", "%q is not a valid name", w.name)
	case w.foreign:
		return mistake("parent", "%q cannot be made, as it leads to another namespace", w.name)
	case w.parent.Value == 0 && w.kind == r.kernel.PeerKind:
		return mistake("parent", "a %s needs the name of its other end", w.kind)
	case w.parent.Value == 0 && slices.Contains(r.kernel.Stacked, w.kind):
		return mistake("parent", "a %s needs one", w.kind)
	case w.parent.Value != 0 && w.kind != r.kernel.PeerKind && !isTunnel(w.kind) && !slices.Contains(r.kernel.Stacked, w.kind):
		return mistake("parent", "a %s has none", w.kind)
	case w.kind == "vlan" && (!hasID || id.Number > vlanset.Last):
		return mistake("details.kind", `a VLAN needs {"name": "id", "number": N}, with N at most %d`, vlanset.Last)
	}
	return nil
}

// checkNames finds an alternative name that two links would have.
func (r *resolver) checkNames() error {
	const longestAltName = 127
	taken := map[string]bool{}
	for _, w := range r.links {
		for _, name := range w.altNames {
			if taken[name] || r.linkByID[r.ids.byName[name]] != nil || r.isKeptFrom(w, name) || name == "" || len(name) > longestAltName {
				return r.file.blame(kind.Links, w.position, mistake("alt_names", "%.40q is taken, or not a valid name", name))
			}
			taken[name] = true
		}
	}
	return nil
}

// isKeptFrom reports whether another link of the host has a name, and will go on having it.
func (r *resolver) isKeptFrom(w *linkWish, name string) bool {
	holder, isAlternative := r.altNames[name]
	if !isAlternative {
		holder = r.ids.byName[name]
	}
	other := r.linkByID[holder]
	return holder != w.id && r.before.links[holder] != nil && r.doomed[holder] == nil && (other == nil || !other.hasNames)
}

// warnOfUnwritable names the configuration in which the link will still differ.
func (r *resolver) warnOfUnwritable(want *core.Link, stated source) {
	have := r.before.links[r.idOf(want.Name)]
	isNew := have == nil
	if isNew {
		have = new(core.Link)
	}
	differs := func(field string, isStated, differs bool) {
		if isStated && differs {
			r.warn("link %q: ifkit cannot set %s", want.Name, field)
		}
	}
	differs("dormant_mode", stated.given.has("dormant_mode"), want.Dormant != have.Dormant)
	differs("proto_down", stated.given.has("proto_down"), want.ProtoDown != have.ProtoDown)
	differs("xdp_mode", stated.given.has("xdp_mode"), want.XDPMode != have.XDPMode)
	differs("metric", stated.given.has("metric"), want.Metric != have.Metric)
	isEthernet := have.Type == core.LinkTypeEthernet // a tunnel's addresses are its ends
	differs("broadcast_mac", isEthernet && want.BroadcastAddr != "", want.BroadcastAddr != have.BroadcastAddr)
	isDefault := func(qdisc string) bool { return qdisc == "" || qdisc == "noop" || qdisc == "noqueue" }
	differs("qdisc", stated.given.has("qdisc"), want.Qdisc != have.Qdisc && !isNew && isUp(want) && isUp(have) || isNew && !r.file.whole && !isDefault(want.Qdisc))
	if want.Details == nil {
		return
	}
	wanted, held := want.Details, detailsOf(have)
	sameHost := func(a, b core.VirtualHost) bool {
		return a.ID == b.ID && a.AdvertBase == b.AdvertBase && a.AdvertSkew == b.AdvertSkew
	}
	// A new link is in the group of its driver.
	differs("groups", stated.details.has("groups"), !isNew && !slices.Equal(wanted.Groups, held.Groups) || isNew && len(wanted.Groups) > 1)
	differs("enabled", stated.details.has("enabled"), !isNew && have.Kind == "" && wanted.Enabled != held.Enabled)
	differs("virtual_hosts", stated.details.has("virtual_hosts"), !slices.EqualFunc(wanted.VirtualHosts, held.VirtualHosts, sameHost))
	differs("media", wanted.Media != nil && held.Media != nil, wanted.Media != nil && held.Media != nil && wanted.Media.Selected.Subtype != held.Media.Selected.Subtype)
	differs("its "+wanted.Omitted, wanted.Omitted != "", isNew)
	differs("its keys and peers", want.Kind == "wireguard" || want.Kind == "macsec", isNew)
}
