package behavior

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/mirror/follow"
	"github.com/ifkit/ifkit/internal/setting"
)

func applyLink(t backend.Table[core.Link], n *backend.Notice, announced *core.Link) {
	if n.Action == backend.Delete {
		follow.Whole(t, n, announced)
		return
	}
	l, old := *announced, linkIn(t, announced.Index)
	if old == nil {
		old = new(core.Link)
	}
	if !keepUnannouncedParts(&l, old, t.With()) {
		t.Reread(l.Index, backend.Outdated)
	}
	follow.Whole(t, n, &l)
	if t.With()&core.WithBridgeVLANs != 0 && old.Index != 0 && defaultVLAN(old) != defaultVLAN(&l) {
		t.Reread(backend.EveryLink, backend.Outdated) // the bridge's ports have moved to it
	}

	parent := l.Parent.Value
	if l.ParentNamespaceID.Valid {
		parent = 0
	}
	for _, relative := range [...]int{parent, l.Master} {
		if relative != 0 && t.Link(relative) == nil && linkIn(t, relative) == nil {
			t.Reread(l.Index, backend.Unreliable)
		}
	}
	if l.Kind == "veth" {
		pairVeth(t, &l, linkIn(t, parent))
	}
}

func defaultVLAN(l *core.Link) uint64 {
	if l.Kind != "bridge" || l.Details == nil {
		return 0
	}
	vlan, _ := l.Details.Kind.Lookup(setting.BridgeDefaultPVID.Name)
	return vlan.Number
}

func linkIn(t backend.Table[core.Link], index int) *core.Link {
	if id := t.Find(&core.Link{Index: index}); id != backend.NoRow {
		return t.Row(id)
	}
	return nil
}

// keepUnannouncedParts copies from the old row the parts that no notice has, and
// reports whether they are still sure to be right.
func keepUnannouncedParts(l, old *core.Link, with core.LinkParts) (sure bool) {
	l.VirtualFunctions, l.Functions, l.FunctionsUnlisted = old.VirtualFunctions, old.Functions, old.FunctionsUnlisted
	sure = len(old.Functions) == 0 // a change to one of them looks like a notice of nothing

	if old.ParentNamespaceID == l.ParentNamespaceID {
		l.ParentNamespace = old.ParentNamespace
	} else if l.ParentNamespaceID.Valid && with&core.WithNamespaceNames != 0 {
		sure = false
	}

	sameProgram := func(a, b core.XDPProgram) bool { return a.Mode == b.Mode && a.ID == b.ID }
	if slices.EqualFunc(l.XDPPrograms, old.XDPPrograms, sameProgram) {
		l.XDPPrograms = old.XDPPrograms
	} else if len(l.XDPPrograms) > 0 && with&core.WithXDPInfo != 0 {
		sure = false
	}

	if with&core.WithBridgeVLANs == 0 || l.Details == nil || l.Kind != "bridge" && l.MasterKind != "bridge" {
		return sure
	}
	if old.Details == nil || old.Master != l.Master && l.Kind != "bridge" {
		return false
	}
	details := *l.Details
	details.VLANs, l.Details = old.Details.VLANs, &details
	return sure
}

// pairVeth makes up for Linux announcing a veth's first end before it has a peer,
// and not again.
func pairVeth(t backend.Table[core.Link], l, peer *core.Link) {
	switch {
	case peer != nil && peer.Kind == "veth" && peer.Parent.Value == 0:
		paired := *peer
		paired.Parent = core.Some(l.Index)
		t.Set(t.Find(peer), &paired)
	case l.Parent.Value == 0:
		t.Reread(l.Index, backend.Outdated)
	}
}

func addressTags(a *core.Address, visit func(backend.Tag)) {
	if a.Prefix.Addr().Is4() {
		visit(ipv4OnLink.onLink(a.LinkIndex))
	}
}
