package behavior

import (
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

func objectTags(o *core.NextHopObject, visit func(backend.Tag)) {
	for _, member := range o.Group {
		visit(usesObject.tag(member.ID))
	}
}

// objectsAfterLink removes the next-hop objects of a link that goes down or loses its
// carrier, and takes them out of their groups. Linux announces none of this.
func objectsAfterLink(t backend.Table[core.NextHopObject], old, now *core.Link) {
	if old == nil {
		return
	}
	const carrier = core.LinkLowerUp | core.LinkRunning
	usable := now != nil && now.Flags&core.LinkUp != 0 && now.Flags&carrier != 0
	onLink := backend.LinkTag(old.Index)
	switch {
	case old.Flags&core.LinkLoopback != 0 && !usable && old.Flags&core.LinkUp != 0:
		t.Reread(backend.EveryLink, backend.Unreliable) // blackholes are its, but do not say so
	case !t.HasTagged(onLink):
		return
	case usable:
		t.Reread(old.Index, backend.Outdated) // the carrier may have been back before the notice was made
		return
	default:
		t.Reread(backend.EveryLink, backend.Outdated)
	}
	for _, id := range t.Tagged(onLink) {
		leaveGroups(t, t.Row(id).ID)
		t.Remove(id)
	}
}

func leaveGroups(t backend.Table[core.NextHopObject], member uint32) {
	for _, id := range t.Tagged(usesObject.tag(member)) {
		group := *t.Row(id)
		group.Group = slices.DeleteFunc(slices.Clone(group.Group), func(m core.NextHopMember) bool { return m.ID == member })
		if len(group.Group) == 0 {
			t.Remove(id)
		} else {
			t.Set(id, &group)
		}
	}
}
