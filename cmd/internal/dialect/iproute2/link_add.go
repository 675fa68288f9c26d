package iproute2

import (
	"cmp"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// newLink is what follows "link add".
type newLink struct {
	*linkWords
	*kindWords
}

func parseAddLink(a *args) (plan, error) {
	n := newLink{linkWords: parseNewLinkWords(a)}
	kind, ok := n.kind.Get()
	if !ok {
		a.fail(failf(statusFailed, "Not enough information: \"type\" argument is required\n"))
	}
	n.kindWords = parseKindWords(a, grammarOf(kind))
	return a.done(plan{warning: n.warning, change: n.resolve})
}

// grammarOf returns nil for a kind that only ip can make.
func grammarOf(kind string) *kindGrammar {
	switch kind {
	case "bareudp":
		return &bareUDPGrammar
	case "bond":
		return &bondGrammar
	case "bridge":
		return &bridgeGrammar
	case "dummy", "ifb", "nlmon", "vcan", "wireguard":
		return &emptyGrammar
	case "erspan":
		return &erspanGrammar
	case "geneve":
		return &geneveGrammar
	case "gre", "gretap":
		return &greGrammar
	case "ip6erspan":
		return &erspan6Grammar
	case "ip6gre", "ip6gretap":
		return &gre6Grammar
	case "ip6tnl":
		return &ip6tnlGrammar
	case "ipip":
		return &ipipGrammar
	case "ipvlan", "ipvtap":
		return &ipvlanGrammar
	case "macsec":
		return &macsecGrammar
	case "macvlan", "macvtap":
		return &macvlanGrammar
	case "netkit":
		return &netkitGrammar
	case "sit":
		return &sitGrammar
	case "veth":
		return &vethGrammar
	case "vlan":
		return &vlanGrammar
	case "vrf":
		return &vrfGrammar
	case "vti":
		return &vtiGrammar
	case "vti6":
		return &vti6Grammar
	case "vxlan":
		return &vxlanGrammar
	case "xfrm":
		return &xfrmGrammar
	}
	return nil
}

func parseNewLinkWords(a *args) *linkWords {
	w := parseLinkWords(a)
	switch {
	case w.device != "" && w.set.Name != "" && w.device != w.set.Name:
		a.fail(cli.Exitf(statusUsage, "both \"name\" and \"dev\" cannot be used when creating devices.\n"))
	case w.onlyForSet != "":
		a.fail(cli.NotNative(w.onlyForSet))
	case w.set.MTU == core.Some[uint32](0):
		a.fail(cli.NotNative("mtu"))
	}
	return w
}

func (n newLink) resolve(s *session) (core.Change, error) {
	add, err := n.resolveNew(s)
	if err != nil {
		return nil, err
	}
	add.Kind = n.kind.Value
	if !n.grammar.restsOnParent {
		add.Parent = 0 // the kernel ignores it, where the library would use or refuse it
	}
	add.Settings, err = n.resolveSettings(s)
	if err != nil || n.peer == nil {
		return *add, err
	}
	add.Peer, err = n.peer.resolveNew(s)
	if err != nil {
		return nil, err
	}
	add.Peer.Parent, add.Peer.Master = 0, 0 // and these
	return *add, nil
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
	add.Namespace, add.NamespacePID, err = w.resolveNamespace(s)
	if err == nil && w.parent.Valid {
		add.Parent, err = s.linkIndex(w.parent.Value)
	}
	return add, err
}
