package apply

import (
	"context"
	"errors"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/setting"
)

// ids numbers links by name. A link's index changes when it is made anew, and
// one that is still to be made has none, so rows hold IDs in place of indexes.
// A link of the first reading has its index as its ID.
type ids struct {
	byName map[string]int
	names  map[int]string
	last   int
}

const firstNewID = 1 << 30

func (n *ids) of(name string) int {
	for n.byName[name] == 0 {
		n.last++
		if id := firstNewID + n.last; n.names[id] == "" {
			n.byName[name], n.names[id] = id, name
		}
	}
	return n.byName[name]
}

// view is one reading of the host, with IDs for indexes.
type view struct {
	*core.Snapshot
	asked   core.SnapshotOptions
	links   map[int]*core.Link
	indexes map[int]int
}

func (p *Plan) read(ctx context.Context, options core.SnapshotOptions) (*view, error) {
	const attempts = 3
	for range attempts {
		s, err := p.host.Snapshot(ctx, options)
		if err != nil {
			return nil, err
		}
		if s.Consistent {
			return p.newView(s, options), nil
		}
	}
	return nil, &core.Error{Op: "read the host", Err: errors.New("it changes too fast, or refuses to list a table")}
}

func (p *Plan) newView(s *core.Snapshot, asked core.SnapshotOptions) *view {
	isFirst := p.ids == nil
	if isFirst {
		p.ids = &ids{byName: make(map[string]int, len(s.Links)), names: make(map[int]string, len(s.Links))}
	}
	v := &view{Snapshot: s, asked: asked, links: make(map[int]*core.Link, len(s.Links)), indexes: make(map[int]int, len(s.Links))}
	moved := map[int]int{}
	for i := range s.Links {
		link := &s.Links[i]
		if isFirst {
			p.ids.byName[link.Name], p.ids.names[link.Index] = link.Index, link.Name
		}
		id := p.ids.of(link.Name)
		v.links[id], v.indexes[id] = link, link.Index
		if id != link.Index {
			moved[link.Index] = id
		}
	}
	for i := 0; i < len(kind.All) && len(moved) > 0; i++ {
		kind.All[i].RenumberAll(s, func(index int) int {
			if id, ok := moved[index]; ok {
				return id
			}
			return index
		})
	}
	p.pairEnds(s.Links)
	return v
}

// pairEnds makes the ends of each pair the other's parent, where the kernel only
// gives them a setting in common. An end that is left over leads elsewhere.
func (p *Plan) pairEnds(links []core.Link) {
	if p.kernel.PairedBy == "" {
		return
	}
	marked := map[string][]*core.Link{}
	for i := range links {
		end := &links[i]
		if mark, isMarked := detailsOf(end).Device.Lookup(p.kernel.PairedBy); isMarked && end.Kind == p.kernel.PeerKind && end.ParentName == "" {
			marked[mark.Text] = append(marked[mark.Text], end)
		}
	}
	// Ends that came from other jails may share a mark. Then none has a known peer.
	for _, ends := range marked {
		switch a, b := ends[0], ends[len(ends)-1]; len(ends) {
		case 1:
			a.ParentNamespaceID.Valid = true
		case 2:
			a.Parent, a.ParentName, b.Parent, b.ParentName = core.Some(b.Index), b.Name, core.Some(a.Index), a.Name
		}
	}
}

var noDetails core.LinkDetails

func detailsOf(l *core.Link) *core.LinkDetails {
	if l.Details == nil {
		return &noDetails
	}
	return l.Details
}

func isUp(l *core.Link) bool { return l.Flags&core.LinkUp != 0 }

// localParent is 0 for a parent in another namespace.
func localParent(l *core.Link) int {
	if l.ParentNamespaceID.Valid {
		return 0
	}
	return l.Parent.Value
}

// underlayIn returns the link that a tunnel's settings bind it to, if they say.
func underlayIn(settings core.Settings) (id int, stated bool) {
	underlay, stated := settings.Lookup(setting.VXLANUnderlay.Name)
	return int(underlay.Number), stated
}

// dependents maps each link to those that the kernel removes with it.
func (v *view) dependents() map[int][]int {
	above := map[int][]int{}
	for i := range v.Links {
		link := &v.Links[i]
		lower := localParent(link)
		if underlay, _ := underlayIn(detailsOf(link).Kind); lower == 0 && !link.ParentNamespaceID.Valid {
			lower = underlay
		}
		if lower != 0 && lower != link.Index {
			above[lower] = append(above[lower], link.Index)
		}
	}
	return above
}

// reach returns the links with all others that a change to them may change:
// their ports, and then whatever rests on these or has them as a port.
func (v *view) reach(changed map[int]bool) map[int]bool {
	reached := map[int]bool{}
	if len(changed) == 0 {
		return reached
	}
	above := v.dependents()
	var visit func(id int)
	visit = func(id int) {
		if link := v.links[id]; link != nil && !reached[id] {
			reached[id] = true
			visit(link.Master)
			for _, upper := range above[id] {
				visit(upper)
			}
		}
	}
	for id, link := range v.links {
		if changed[id] || changed[link.Master] {
			visit(id)
		}
	}
	return reached
}

func (v *view) link(id int) *core.Link { return v.links[id] }
