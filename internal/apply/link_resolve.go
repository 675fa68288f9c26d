package apply

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
	"github.com/ifkit/ifkit/internal/vlanset"
)

func (f *File) statesVLANs(position int) bool {
	if f.whole {
		return f.rows.Contents.With&core.WithBridgeVLANs != 0
	}
	return f.source(kind.Links, position).details.has("vlans")
}

// resolve names every link first, as one may refer to a later one.
func (linkTable) resolve(r *resolver) error {
	links := r.file.rows.Links
	if r.file.whole {
		links = slices.Clone(links) // the snapshot is the caller's
		r.pairEnds(links)
	}
	for _, pass := range []func(int, *core.Link) *fieldError{r.declareLink, r.relateLink, r.describeLink} {
		for i := range links {
			if err := pass(i, &links[i]); err != nil {
				return r.file.blame(kind.Links, i, err)
			}
		}
	}
	if w := r.sortLinks(); w != nil {
		return r.file.blame(kind.Links, w.position, mistake("parent", "%q rests on itself", w.name))
	}
	return nil
}

func (g *goal) addLinkWish(w *linkWish) {
	g.links = append(g.links, w)
	g.linkByID[w.id] = w
}

func (r *resolver) declareLink(position int, l *core.Link) *fieldError {
	if l.Name == "" {
		return mistake("name", "a link needs one")
	}
	id := r.idOf(l.Name)
	have := r.before.links[id]
	switch {
	case r.linkByID[id] != nil:
		return mistake("name", "%.40q is in the file twice", l.Name)
	case r.isNarrowed() && !r.matched[id]:
		return nil
	case have == nil && slices.Contains(r.kernel.OwnLinks, l.Name):
		r.warn("link %q is not made, as only the kernel makes it", l.Name)
		return nil
	}
	w := &linkWish{id: id, name: r.ids.names[id], kind: strings.ToLower(strings.TrimSpace(l.Kind)), position: position}
	w.kind = cmp.Or(r.kernel.KindAliases[w.kind], w.kind)
	// A snapshot without details may not tell the kind.
	if have != nil && (!r.file.source(kind.Links, position).given.has("kind") || r.file.whole && w.kind == "" && l.Details == nil) {
		w.kind = have.Kind
	}
	if have == nil && w.kind != "" && !slices.Contains(r.kernel.Kinds, w.kind) {
		return r.checkCreation(w) // before another row is blamed for what this link is not
	}
	r.addLinkWish(w)
	r.named[id], r.needed[id] = true, true
	return nil
}

// wishAt returns the wish that a row of the file has become, if any.
func (r *resolver) wishAt(position int, l *core.Link) (*linkWish, source) {
	return r.linkByID[r.idOf(l.Name)], r.file.source(kind.Links, position)
}

func (r *resolver) relateLink(position int, l *core.Link) *fieldError {
	w, stated := r.wishAt(position, l)
	if w == nil || r.file.whole && r.behavior.RelativesNeed != 0 && l.Details == nil {
		return nil
	}
	relate := func(field string, into *core.Optional[int], index int, name string) *fieldError {
		*into = core.Optional[int]{Valid: stated.given.has(field, field+"_index")}
		if index == 0 && name == "" {
			return nil
		}
		id, err := r.linkID(index, name)
		if err != nil {
			return mistake(field, "%w", err)
		}
		if id == w.id {
			return mistake(field, "it is the link itself")
		}
		into.Value = id
		return nil
	}
	w.foreign = l.ParentNamespaceID.Valid
	if w.kind == r.kernel.PeerKind && (localParent(l) != 0 || l.ParentName != "") {
		r.implyPeer(w, l)
	}
	if err := cmp.Or(relate("parent", &w.parent, localParent(l), l.ParentName), relate("master", &w.master, l.Master, l.MasterName)); err != nil {
		return err
	}
	if w.kind == r.kernel.PeerKind && w.parent.Value == 0 && !w.foreign {
		w.parent.Valid = false // the first release did not tell the ends of an epair
	}
	if peer := r.linkByID[w.parent.Value]; w.kind == r.kernel.PeerKind && peer != nil {
		if peer.kind != w.kind || peer.parent.Or(w.id) != w.id {
			return mistake("parent", "%q is not a %s whose parent is this link", peer.name, w.kind)
		}
	}
	if _, takesPorts := r.kernel.Masters[r.kindOf(w.master.Value)]; w.master.Value != 0 && !takesPorts && !r.file.whole {
		if have := r.before.links[w.id]; have == nil || have.Master != w.master.Value {
			return mistake("master", "%q takes no ports", r.ids.names[w.master.Value])
		}
	}
	return nil
}

// implyPeer makes a wish for the other end of a veth, if it has no row of its own.
func (r *resolver) implyPeer(w *linkWish, l *core.Link) {
	name := l.ParentName
	if filed := r.filed[l.Parent.Value]; name == "" && filed != nil {
		name = filed.Name
	}
	if id := r.idOf(name); name != "" && r.linkByID[id] == nil && r.before.links[id] == nil {
		r.addLinkWish(&linkWish{id: id, name: name, kind: w.kind, position: w.position, parent: core.Some(w.id)})
	}
}

func (r *resolver) describeLink(position int, l *core.Link) *fieldError {
	w, stated := r.wishAt(position, l)
	if w == nil {
		return nil
	}
	if peer := r.linkByID[w.parent.Value]; w.kind == r.kernel.PeerKind && peer != nil {
		if peer.parent.Or(w.id) != w.id {
			return mistake("parent", "%q is the other end of another link", peer.name)
		}
		peer.parent = core.Some(w.id)
	}
	described := !r.file.whole || r.behavior.DescriptionNeeds == 0 || l.Details != nil
	w.mtu, w.queue, w.group = differing(core.Some(l.MTU), 0), l.QueueLength, l.Group
	w.alias = core.Optional[string]{Value: l.Alias, Valid: stated.given.has("alias") && described}
	w.altNames, w.hasNames, w.mac = l.AltNames, stated.given.has("alt_names"), l.HardwareAddr
	if stated.given.has("type") {
		w.mac = r.settableAddress(l)
	}
	if stated.given.has("flags") {
		w.on, w.off = r.statedFlags(l.Flags)
	}
	if !r.file.whole {
		w.group.Valid = stated.given.has("group")
		if err := r.checkLink(w, l, stated.given); err != nil {
			return err
		}
	}
	r.warnOfUnwritable(l, stated)
	if l.Details == nil {
		return nil
	}
	return r.describeDetails(w, l.Details, stated.details)
}

// statedFlags leaves a driver's own modes alone, unless the list is a whole one.
func (r *resolver) statedFlags(flags core.LinkFlags) (on, off core.LinkFlags) {
	modes := r.kernel.Modes | core.LinkUp
	on, off = flags&modes, modes&^flags
	if !r.file.whole && flags&(core.LinkBroadcast|core.LinkPointToPoint|core.LinkLoopback) == 0 {
		off &^= core.LinkMulticast | core.LinkNoARP
	}
	return on, off
}

func (r *resolver) describeDetails(w *linkWish, d *core.LinkDetails, stated given) *fieldError {
	for _, list := range []struct {
		field string
		from  core.Settings
		into  *settingsWish
		group settingGroup
	}{
		{"device", d.Device, &w.device, r.group(setting.OfDevice, "")},
		{"kind", d.Kind, &w.ofKind, r.group(setting.OfKind, w.kind)},
		{"port", d.Port, &w.port, r.group(setting.OfPort, r.kindOf(r.masterOf(w.id)))},
	} {
		switch {
		case !r.file.whole && stated.has(list.field) && list.from == nil:
			return mistake("details."+list.field, "the list cannot be cleared: name the settings, or leave it out")
		case len(list.from) > 0 && list.group.Group == setting.Group{Place: setting.OfPort}:
			return mistake("details.port", "the link has no master")
		case w.foreign && list.field == "kind": // whose indexes are of another namespace
			continue
		}
		resolved, err := r.resolveSettings(list.from, list.group)
		if err == nil && !r.file.whole && r.kernel.CheckSettings != nil {
			if refusal := r.kernel.CheckSettings(list.group.Group, resolved); refusal != nil {
				err = &fieldError{err: refusal}
			}
		}
		if err != nil {
			return err.inside(".details." + list.field)
		}
		*list.into = settingsWish{list: resolved, exact: r.file.whole && len(list.from) > 0, revision: r.file.rows.Contents.Revision}
	}
	if !r.file.statesVLANs(w.position) {
		return nil
	}
	vlans := slices.Clone(d.VLANs)
	for i := range vlans {
		vlans[i].Last = cmp.Or(vlans[i].Last, vlans[i].First)
		if err := (core.PutBridgeVLAN{Index: w.id, VLAN: vlans[i]}).Validate(); err != nil {
			return mistake("details.vlans", "%w", err)
		}
	}
	if len(vlans) > 0 && w.kind != "bridge" && r.kindOf(r.masterOf(w.id)) != "bridge" {
		return mistake("details.vlans", "the link is neither a bridge nor a port of one")
	}
	w.hasVLANs = true
	if len(vlans) > 0 {
		w.vlans = vlanset.Of(vlans...).Ranges()
	}
	return nil
}

// sortLinks returns a link that rests on itself, if there is one.
func (g *goal) sortLinks() *linkWish {
	const deepest = 16 // Linux allows 8
	for _, w := range g.links {
		w.depth = 0
		for lower := g.linkByID[g.lower(w)]; lower != nil; lower = g.linkByID[g.lower(lower)] {
			w.depth++
			if w.depth > deepest {
				return w
			}
		}
	}
	slices.SortStableFunc(g.links, func(a, b *linkWish) int { return a.depth - b.depth })
	return nil
}
