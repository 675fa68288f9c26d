package health

import "github.com/ifkit/ifkit/core"

// IsDown reports whether a link is switched off or has no carrier. Linux updates
// the state up to a second after the carrier has come.
func IsDown(link *core.Link) bool {
	stateIsDown := link.State == core.LinkStateDown || link.State == core.LinkStateLowerLayerDown
	return link.Flags&core.LinkUp == 0 || stateIsDown && link.Flags&core.LinkLowerUp == 0
}

// blame traces a link that is down to the one beneath it that took it along.
type blame struct {
	links    map[int]*core.Link
	ports    map[int][]*core.Link
	culprits map[int]*core.Link
}

func newBlame(links map[int]*core.Link) *blame {
	b := &blame{links, map[int][]*core.Link{}, map[int]*core.Link{}}
	for _, link := range links {
		if link.Master != 0 {
			b.ports[link.Master] = append(b.ports[link.Master], link)
		}
	}
	return b
}

func (b *blame) culprit(link *core.Link) *core.Link {
	if known := b.culprits[link.Index]; known != nil {
		return known
	}
	b.culprits[link.Index] = link // an edited snapshot may hold a loop
	var common *core.Link
	for _, lower := range b.beneath(link) {
		if !IsDown(lower) {
			return link
		}
		culprit := b.culprit(lower)
		if common != nil && culprit != common {
			return link
		}
		common = culprit
	}
	if common != nil {
		b.culprits[link.Index] = common
	}
	return b.culprits[link.Index]
}

// beneath returns the links that a link's carrier depends on: its ports, or its
// parent. The parent of a veth is its peer, which is beside it.
func (b *blame) beneath(link *core.Link) []*core.Link {
	parent := b.links[link.Parent.Value]
	switch {
	case link.Flags&core.LinkUp == 0:
		return nil
	case parent == nil, link.ParentNamespaceID.Valid, parent.Parent.Value == link.Index && !parent.ParentNamespaceID.Valid:
		return b.ports[link.Index]
	}
	return []*core.Link{parent}
}
