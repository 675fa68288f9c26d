package apply

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/row"
)

// resolver turns a file into a goal.
type resolver struct {
	*goal
	file     *File
	options  Options
	behavior *backend.Behavior
	// filed has the file's links by their indexes there.
	filed map[int]*core.Link
	// altNames leads from the host's alternative names to IDs.
	altNames map[string]int
	// matched has the links that the patterns match, and named those that the file
	// has rows of. needed has all that it refers to.
	matched, named, needed map[int]bool
	// objects has the IDs of the next-hop objects of the host and the file, once needed.
	objects map[uint32]bool
	// routeKeys has those of the host, once needed.
	routeKeys map[row.Key]bool
	// joinedRoutes has those of the file's routes that the kernel would add a further gateway to.
	joinedRoutes map[row.Key]bool
}

func (p *Plan) resolve(file *File, behavior *backend.Behavior, options Options) (*goal, error) {
	r := &resolver{
		goal: p.newGoal(), file: file, options: options, behavior: behavior, filed: map[int]*core.Link{},
		altNames: map[string]int{}, matched: map[int]bool{},
		named: make(map[int]bool, len(file.rows.Links)), needed: make(map[int]bool, len(file.rows.Links)),
	}
	r.ordered, r.managed = options.Prune, options.Managed
	switch {
	case options.PruneRules && !options.Prune:
		return nil, invalid{"rules are pruned only together with other rows"}
	case len(options.Links) > 0 && !file.whole && !options.Prune:
		return nil, file.errorf("a file that is not a snapshot is applied whole, and links are named beside it only to prune them")
	}
	for id, link := range p.before.links {
		for _, name := range link.AltNames {
			r.altNames[name] = id
		}
	}
	for i := range file.rows.Links {
		if link := &file.rows.Links[i]; link.Index != 0 {
			r.filed[link.Index] = link
		}
	}
	if err := r.match(); err != nil {
		return nil, err
	}
	for _, t := range r.tables {
		if err := t.resolve(r); err != nil {
			return nil, err
		}
	}
	r.warnOfDefaultRules()
	return r.goal, r.doomLinks()
}

// match finds the links, of the host or the file, that the patterns name.
func (r *resolver) match() error {
	for _, pattern := range r.options.Links {
		if _, err := path.Match(pattern, ""); err != nil {
			return invalid{fmt.Sprintf("%q is not a valid pattern", pattern)}
		}
		found := false
		matches := func(name string) bool {
			matched, _ := path.Match(pattern, name)
			return matched || name == pattern
		}
		for _, links := range [...][]core.Link{r.before.Links, r.file.rows.Links} {
			for i := range links {
				if matches(links[i].Name) || slices.Contains(links[i].AltNames, pattern) {
					r.matched[r.ids.of(links[i].Name)], found = true, true
				}
			}
		}
		if !found {
			r.warn("no link matches %q", pattern)
		}
	}
	return nil
}

// isNarrowed reports whether only some links of a snapshot are applied.
func (r *resolver) isNarrowed() bool { return r.file.whole && len(r.options.Links) > 0 }

// prunesAll reports whether rows may be removed wherever they are.
func (r *resolver) prunesAll() bool { return r.options.Prune && r.file.whole && !r.isNarrowed() }

func (r *resolver) prunesOn(id int) bool {
	return r.prunesAll() || r.options.Prune && (r.matched[id] || !r.file.whole && r.named[id])
}

// idOf takes an alternative name too, from a person.
func (r *resolver) idOf(name string) int {
	if id, isAlternative := r.altNames[name]; isAlternative && !r.file.whole {
		return id
	}
	return r.ids.of(name)
}

// linkID resolves a reference to a link, which must be in the file or on the host.
func (r *resolver) linkID(index int, name string) (int, error) {
	if filed := r.filed[index]; name == "" && filed != nil {
		name = filed.Name
	}
	if name == "" {
		return 0, errors.New("links are known by name, and no link of the file has that index")
	}
	id := r.idOf(name)
	if r.linkByID[id] == nil && r.before.links[id] == nil {
		return 0, fmt.Errorf("the host has no link %.40q, and none is made", name)
	}
	r.needed[id] = true
	return id, nil
}

// staysDown reports whether a link is down once the plan has run.
func (g *goal) staysDown(id int) bool {
	w, have := g.linkByID[id], g.before.links[id]
	if w != nil && (w.on|w.off)&core.LinkUp != 0 {
		return w.off&core.LinkUp != 0
	}
	return have == nil || !isUp(have)
}

// goesDown is staysDown that knows that a VLAN follows its parent.
func (g *goal) goesDown(id int) bool {
	have := g.before.links[id]
	return g.staysDown(id) || have != nil && have.Kind == "vlan" && localParent(have) != 0 && g.goesDown(localParent(have))
}

// masterOf returns the master that a link has once the plan has run.
func (g *goal) masterOf(id int) int {
	if w := g.linkByID[id]; w != nil && w.master.Valid {
		return w.master.Value
	}
	if have := g.before.links[id]; have != nil {
		return have.Master
	}
	return 0
}

// kindOf returns the kind that a link has once the plan has run.
func (g *goal) kindOf(id int) string {
	if w := g.linkByID[id]; w != nil {
		return w.kind
	}
	if have := g.before.links[id]; have != nil {
		return have.Kind
	}
	return ""
}
