package namespaces

import (
	"context"
	"slices"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

// A link knows a parent in another namespace only by an index there, and by a
// number for that namespace which means nothing anywhere else. The kernel
// tells the number of a given namespace, one request at a time.

// NameParents sets ParentNamespace and ParentName in those of one host's links
// whose parent is elsewhere. What the caller may not see stays empty.
func NameParents(ctx context.Context, host *ifkit.Host, links []*core.Link) error {
	wanted := map[int32][]*core.Link{}
	for _, link := range links {
		if id, foreign := link.ParentNamespaceID.Get(); foreign {
			wanted[id] = append(wanted[id], link)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	all, _ := All() // without /proc there is nothing to name them by
	for _, namespace := range all {
		id, err := host.NamespaceID(ctx, namespace.path())
		if err == nil && id.Valid && wanted[id.Value] != nil {
			nameParentsIn(ctx, namespace, wanted[id.Value])
			delete(wanted, id.Value)
		}
		if len(wanted) == 0 {
			break
		}
	}
	return ctx.Err()
}

func nameParentsIn(ctx context.Context, namespace *Namespace, links []*core.Link) {
	for _, link := range links {
		link.ParentNamespace = namespace.Netns
	}
	host, err := namespace.Open()
	if err != nil {
		return
	}
	defer host.Close()
	names := host.NewNames()
	for _, link := range links {
		if parent, err := names.ByIndex(ctx, link.Parent.Value); err == nil {
			link.ParentName = parent.Name
		}
	}
}

// Listed is a namespace with all its links.
type Listed struct {
	*Namespace
	Links []*core.Link
}

// numberFunc returns the number by which one namespace knows another.
type numberFunc func(ctx context.Context, here, there *Namespace) (core.Optional[int32], error)

// NameAllParents is NameParents for many namespaces. It asks only about those
// that hold a link which fits: for a veth, one that points back at it.
func NameAllParents(ctx context.Context, all []Listed) error {
	var open asker
	defer open.close()
	return nameAllParents(ctx, all, open.number)
}

// asker keeps one namespace open at a time, as there may be more of them than descriptors.
type asker struct {
	in   *Namespace
	host *ifkit.Host
	err  error
}

func (a *asker) number(ctx context.Context, here, there *Namespace) (core.Optional[int32], error) {
	if a.in != here {
		a.close()
		a.in = here
		a.host, a.err = here.Open()
	}
	if a.err != nil {
		return core.Optional[int32]{}, a.err
	}
	return a.host.NamespaceID(ctx, there.path())
}

func (a *asker) close() {
	if a.host != nil {
		_ = a.host.Close() // it was only read
	}
}

func nameAllParents(ctx context.Context, all []Listed, number numberFunc) error {
	g := newGraph(all, number)
	for _, veths := range []bool{true, false} { // a veth's answer is cheap, and may serve the rest
		for here := range all {
			for _, link := range all[here].Links {
				if link.ParentNamespaceID.Valid && (link.Kind == "veth") == veths {
					g.nameParent(ctx, here, link)
				}
			}
		}
	}
	return ctx.Err()
}

// graph refers to a namespace by its position in all.
type graph struct {
	all    []Listed
	number numberFunc
	links  map[[2]int]*core.Link // by namespace and index
	// fitting lists the namespaces that have a veth with that index and peer,
	// or under a peer of 0, any link with that index.
	fitting map[[2]int][]int
	targets map[numbered]int
	asked   map[[2]int]bool
}

// numbered is the number that a namespace has for another.
type numbered struct {
	in int
	id int32
}

func newGraph(all []Listed, number numberFunc) *graph {
	g := &graph{all, number, map[[2]int]*core.Link{}, map[[2]int][]int{}, map[numbered]int{}, map[[2]int]bool{}}
	for here := range all {
		for _, link := range all[here].Links {
			g.links[[2]int{here, link.Index}] = link
			key := [2]int{link.Index, 0}
			g.fitting[key] = append(g.fitting[key], here)
			if link.Kind == "veth" && link.ParentNamespaceID.Valid {
				key[1] = link.Parent.Value
				g.fitting[key] = append(g.fitting[key], here)
			}
		}
	}
	return g
}

func (g *graph) nameParent(ctx context.Context, here int, link *core.Link) {
	there, found := g.target(ctx, here, link)
	if !found {
		return
	}
	link.ParentNamespace = g.all[there].Netns
	if parent := g.links[[2]int{there, link.Parent.Value}]; parent != nil {
		link.ParentName = parent.Name
		if link.Kind == "veth" && parent.Parent.Value == link.Index && parent.ParentNamespaceID.Valid {
			g.targets[numbered{there, parent.ParentNamespaceID.Value}] = here
		}
	}
}

// target finds the namespace that the link leads to.
func (g *graph) target(ctx context.Context, here int, link *core.Link) (int, bool) {
	number := numbered{here, link.ParentNamespaceID.Value}
	if there, known := g.targets[number]; known {
		return there, true
	}
	key := [2]int{link.Parent.Value, 0}
	if link.Kind == "veth" {
		key[1] = link.Index
	} else if key[0] == 0 { // a tunnel bound to no link; every namespace has a loopback
		key[0] = 1
	}
	candidates := g.fitting[key]
	for i, there := range candidates {
		if there == here || g.asked[[2]int{here, there}] {
			continue
		}
		if link.Kind == "veth" && g.links[[2]int{there, key[0]}].ParentNamespace != "" {
			continue // paired already
		}
		g.asked[[2]int{here, there}] = true
		id, err := g.number(ctx, g.all[here].Namespace, g.all[there].Namespace)
		if err != nil || !id.Valid {
			continue
		}
		g.targets[numbered{here, id.Value}] = there
		if id.Value == number.id {
			// Many links rest on one parent, so the next search starts with it.
			slices.Reverse(candidates[:i])
			slices.Reverse(candidates[:i+1])
			return there, true
		}
	}
	return 0, false
}
