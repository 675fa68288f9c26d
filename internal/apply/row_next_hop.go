package apply

import (
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
	"github.com/ifkit/ifkit/internal/setting"
)

var objectSettings = settingGroup{Group: setting.Group{Place: setting.OfNextHopObject}}

type nextHops struct{ plain[core.NextHopObject] }

func (nextHops) Links(o *core.NextHopObject, visit func(string, *int, *string)) {
	if o.Blackhole { // which the kernel puts on the loopback link
		o.LinkIndex, o.LinkName = 0, ""
	}
	visit("link", &o.LinkIndex, &o.LinkName)
}

// hasObject reports whether a next-hop object is on the host, or will be.
func (r *resolver) hasObject(id uint32) bool {
	if r.objects == nil {
		r.objects = map[uint32]bool{}
		for _, o := range slices.Concat(r.before.NextHopObjects, r.file.rows.NextHopObjects) {
			r.objects[o.ID] = true
		}
	}
	return r.objects[id]
}

func (nextHops) Complete(r *resolver, w *wish[core.NextHopObject]) *fieldError {
	o := &w.row
	switch {
	case o.ID == 0:
		return mistake("id", "a next-hop object needs one")
	case o.LinkIndex != 0 && r.staysDown(o.LinkIndex):
		return mistake("link", "%q is down", o.LinkName)
	}
	o.Group = slices.Clone(o.Group)
	for i, member := range o.Group {
		if !r.hasObject(member.ID) {
			return mistake("group", "there is no next-hop object %d", member.ID)
		}
		o.Group[i].Weight = max(member.Weight, 1)
	}
	switch {
	case w.given.has("family") || len(o.Group) > 0:
	case o.Gateway.IsValid():
		o.Family, w.given = core.FamilyOf(o.Gateway), w.given.with("family")
	default:
		o.Family = core.IPv4
	}
	var err *fieldError
	o.Settings, err = r.resolveSettings(o.Settings, objectSettings)
	if err != nil {
		return err.inside(".settings")
	}
	return checkAddr("gateway", o.Gateway, core.AnyFamily)
}

func (nextHops) OwnerOf(o *core.NextHopObject, _ func(int) *core.Link) owner {
	return ownerOf(o.Protocol, false)
}

func (nextHops) Slot(o *core.NextHopObject) row.Key   { return kind.NextHopObjects.Key(o) }
func (nextHops) Family(o *core.NextHopObject) row.Key { return kind.NextHopObjects.Key(o) }

// Merge keeps nothing of an object that becomes another sort.
func (nextHops) Merge(have *core.NextHopObject, w *wish[core.NextHopObject]) core.NextHopObject {
	want := &w.row
	leadsOut := want.LinkIndex != 0 || want.Gateway.IsValid()
	if len(want.Group) > 0 && len(have.Group) == 0 || want.Blackhole && !have.Blackhole || leadsOut && (have.Blackhole || len(have.Group) > 0) {
		return *want
	}
	merged := overlay(have, w)
	if want.LinkIndex != 0 {
		merged.LinkIndex, merged.LinkName = want.LinkIndex, want.LinkName
	}
	return merged
}

func (nextHops) Essence(o *core.NextHopObject) core.NextHopObject {
	e := *o
	e.Scope, e.Flags, e.Settings = 0, e.Flags&core.RouteOnLink, comparableSettings(e.Settings, objectSettings)
	if e.Blackhole {
		e.LinkIndex, e.LinkName = 0, ""
	}
	return e
}

// Prepare spares an object that a row which stays refers to, as the kernel would remove that row too.
func (t nextHops) Prepare(c *comparison, all *table[core.NextHopObject]) map[*core.NextHopObject]verdict {
	isWished, verdicts := map[uint32]bool{}, map[*core.NextHopObject]verdict{}
	needMembers := func(group *core.NextHopObject) {
		for _, member := range group.Group {
			c.neededObjects[member.ID] = true
		}
	}
	for i := range all.wishes {
		isWished[all.wishes[i].row.ID] = true
		needMembers(&all.wishes[i].row)
	}
	for _, groups := range [...]bool{true, false} {
		for i := range c.view.NextHopObjects {
			o := &c.view.NextHopObjects[i]
			if len(o.Group) > 0 != groups || isWished[o.ID] {
				continue
			}
			isRemovable := all.removable(o, t.OwnerOf(o, nil))
			if isRemovable && c.neededObjects[o.ID] {
				verdicts[o] = spared
				c.spared = append(c.spared, t.Describe(o)+" is not removed, as a row that stays refers to it")
			}
			if !isRemovable || c.neededObjects[o.ID] {
				needMembers(o)
			}
		}
	}
	return verdicts
}

func (t nextHops) AddOps(s *slot[core.NextHopObject]) {
	remove := func(at stage, step *Step, h *held[core.NextHopObject]) {
		o := s.remove(at, step, h, func(o core.NextHopObject) core.Change { return core.DeleteNextHopObject{ID: o.ID} })
		o.effect.drops, o.effect.link = true, 0
		s.add(o.losing(h.row.Omitted))
	}
	for i := range s.pairs {
		p := &s.pairs[i]
		if p.target == nil || s.isTaken(p) {
			continue
		}
		step, at := s.stepOf(p), stageNextHops
		if len(p.target.Group) > 0 {
			at = stageGroups
		}
		if p.partner >= 0 {
			have, want := t.Essence(s.rows[p.partner].row), t.Essence(p.target)
			step.Loses = loss(have.Omitted)
			step.Anew = len(have.Group) > 0 != (len(want.Group) > 0) || have.ForForwarding != want.ForForwarding ||
				have.Family != want.Family || !slices.Equal(have.Settings, want.Settings)
			if step.Anew {
				remove(stageNextHopsInTheWay, step, &s.rows[p.partner])
			}
		}
		o := s.put(at, step, p, func(o core.NextHopObject) core.Change {
			return core.PutNextHopObject{Mode: core.Replace, Object: t.Essence(&o)}
		})
		link := s.link(p.target.LinkIndex)
		o.awaits = link != nil && link.Flags&core.LinkLowerUp == 0
		s.add(o)
	}
	for i := range s.rows {
		switch h := &s.rows[i]; {
		case h.isSurplus && len(h.row.Group) > 0:
			remove(stageOldGroups, nil, h)
		case h.isSurplus:
			remove(stageOldNextHops, nil, h)
		}
	}
}

func (nextHops) Describe(o *core.NextHopObject) string { return fmt.Sprint("next-hop object ", o.ID) }
