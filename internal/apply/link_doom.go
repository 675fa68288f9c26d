package apply

import (
	"fmt"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
)

// doom is the decision to delete a link. It is taken once, from the first reading.
type doom struct {
	// index is the kernel's, so that another link of that name is safe.
	index int
	// inTheWay is set if the deletion cannot wait until the end.
	inTheWay bool
}

// isPermanent reports whether a link is physical, or the kernel's own.
func (g *goal) isPermanent(l *core.Link) bool {
	_, hasDevice := detailsOf(l).Device.Lookup(setting.DeviceParentDevice.Name)
	return l.Kind == "" || hasDevice || slices.Contains(g.kernel.HardwareKinds, l.Kind) || slices.Contains(g.kernel.OwnLinks, l.Name)
}

func (g *goal) hasUnknownPeer(l *core.Link) bool {
	return l.Kind == g.kernel.PeerKind && l.Parent.Value == 0 && !l.ParentNamespaceID.Valid
}

// whyAnew returns the field in which a link can change only by being made anew, or "".
func (g *goal) whyAnew(w *linkWish, have *core.Link) string {
	_, fixed := w.ofKind.differences(detailsOf(have).Kind, g.group(setting.OfKind, have.Kind))
	switch {
	case w.kind != have.Kind:
		return "kind"
	case w.parent.Valid && !isTunnel(w.kind) && (w.parent.Value != localParent(have) || w.foreign != have.ParentNamespaceID.Valid):
		return "parent"
	case fixed != "":
		return "details.kind." + fixed
	}
	return ""
}

func (r *resolver) doomLinks() error {
	above := r.before.dependents()
	if r.file.has&core.LinkObjects != 0 {
		for i := range r.before.Links {
			link, id := &r.before.Links[i], r.before.Links[i].Index
			switch {
			case !r.prunesOn(id) || r.needed[id] || r.isPermanent(link):
			case r.hasUnknownPeer(link):
				r.warn("link %q is not removed, as its other end is not known", link.Name)
			default:
				r.doomed[id] = &doom{index: id}
			}
		}
	}
	for _, w := range r.links {
		have := r.before.links[w.id]
		if have == nil {
			continue
		}
		if field := r.whyAnew(w, have); field != "" {
			if err := r.clearAway(w.id, above); err != nil {
				return r.file.blame(kind.Links, w.position, mistake(field, "to change it, %q must be made anew, %w", w.name, err))
			}
		}
	}
	r.spareNeeded(above)
	if err := r.clearRivals(above); err != nil {
		return err
	}
	for _, w := range r.links {
		if r.before.links[w.id] != nil && r.doomed[w.id] == nil {
			continue
		}
		if err := r.checkCreation(w); err != nil {
			return r.file.blame(kind.Links, w.position, err)
		}
	}
	r.sortLinks()
	return r.checkNames()
}

// clearAway has a link deleted at the start, with those that the kernel deletes
// along with it. Each of them must be in the file, or pruned anyway.
func (r *resolver) clearAway(id int, above map[int][]int) error {
	have, w, d := r.before.links[id], r.linkByID[id], r.doomed[id]
	switch {
	case d != nil && d.inTheWay:
		return nil
	case r.isPermanent(have):
		return fmt.Errorf("and %q is physical, or the kernel's own", have.Name)
	case r.hasUnknownPeer(have):
		return fmt.Errorf("and the other end of %q is not known", have.Name)
	case !r.options.Prune:
		return fmt.Errorf("which deletes %q and so needs --prune", have.Name)
	case w == nil && d == nil:
		return fmt.Errorf("which would delete %q, a link that is neither applied nor pruned", have.Name)
	}
	r.doomed[id] = &doom{index: id, inTheWay: true}
	if w != nil {
		w.inherit(r.wishOf(r.before, have))
	}
	for _, upper := range above[id] {
		if err := r.clearAway(upper, above); err != nil {
			return err
		}
	}
	return nil
}

// spareNeeded keeps a link whose deletion would take along one that stays.
func (r *resolver) spareNeeded(above map[int][]int) {
	stays := func(lower int) func(int) bool {
		return func(upper int) bool {
			w := r.linkByID[upper]
			if w == nil || r.doomed[upper] != nil {
				return r.doomed[upper] == nil
			}
			underlay, isStated := underlayIn(w.ofKind.list)
			return !isTunnel(w.kind) || !isStated && !w.ofKind.exact || underlay == lower
		}
	}
	for again := true; again; {
		again = false
		for i := range r.before.Links {
			link := &r.before.Links[i]
			if d := r.doomed[link.Index]; d == nil || d.inTheWay {
				continue
			}
			if at := slices.IndexFunc(above[link.Index], stays(link.Index)); at >= 0 {
				r.warn("link %q is not removed, as %q would go with it", link.Name, r.ids.names[above[link.Index][at]])
				delete(r.doomed, link.Index)
				again = true
			}
		}
	}
}

// clearRivals finds the pruned links that hold what another needs, such as a VLAN's ID or a name.
func (r *resolver) clearRivals(above map[int][]int) error {
	claim := func(kind string, parent int, settings core.Settings) string {
		if len(r.kernel.Exclusive[kind]) == 0 {
			return ""
		}
		if isTunnel(kind) {
			parent = 0
		}
		text, settings := fmt.Sprint(kind, parent), mergeSettings(r.kernel.Defaults[kind], settings)
		for _, name := range r.kernel.Exclusive[kind] {
			text += fmt.Sprint(valuesOf(settings, name))
		}
		return text
	}
	if len(r.doomed) == 0 {
		return nil
	}
	holders, names := map[string]int{}, map[string]int{}
	for id := range r.doomed {
		link := r.before.links[id]
		holders[claim(link.Kind, localParent(link), detailsOf(link).Kind)] = id
		for _, name := range append([]string{link.Name}, link.AltNames...) {
			names[name] = id
		}
	}
	delete(holders, "")
	for _, w := range r.links {
		rivals := []int{names[w.name], holders[claim(w.kind, w.parent.Value, w.ofKind.list)]}
		for _, name := range w.altNames {
			rivals = append(rivals, names[name])
		}
		for _, rival := range rivals {
			if rival == 0 {
				continue
			}
			if err := r.clearAway(rival, above); err != nil {
				return r.file.blame(kind.Links, w.position, mistake("name", "%q is in the way of %q, %w", r.ids.names[rival], w.name, err))
			}
		}
	}
	return nil
}

func lossOf(l *core.Link) string {
	switch {
	case l.ParentNamespaceID.Valid && (l.Kind == "veth" || l.Kind == "epair"):
		return "its far end in another namespace, and what the model lacks, such as tc"
	case l.Kind == "wireguard" || l.Kind == "macsec" || l.Kind == "wg":
		return "its keys, and what else the model lacks, such as tc"
	}
	return "what the model lacks, such as tc"
}
