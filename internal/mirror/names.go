package mirror

import "github.com/ifkit/ifkit/core"

// linkFinder holds links by index.
type linkFinder map[int]*core.Link

// namer gives rows the names of the links that they refer to.
type namer[T core.Row] struct {
	*source[T]
	// The visitors are made once, as a closure for each row would be garbage.
	check, write func(*int, *string)

	// The rest is about the row of the latest call.
	row   *T
	links linkFinder
	wrong bool
	// missing is a link that the row cannot exist without and that was not found,
	// and contradicted one that the row came with another name for.
	missing, contradicted int
}

func newNamer[T core.Row](s *source[T]) *namer[T] {
	n := &namer[T]{source: s}
	n.check = func(index *int, name *string) {
		switch link := n.links[*index]; {
		case link == nil && (n.outlives == nil || !n.outlives(n.row, *index)):
			n.missing = *index
		case link != nil && link.Name != *name:
			n.wrong = true
			if *name != "" {
				n.contradicted = *index
			}
		}
	}
	n.write = func(index *int, name *string) {
		if link := n.links[*index]; link != nil {
			*name = link.Name
		}
	}
	return n
}

// named returns r if its names are right, and otherwise a copy.
func (n *namer[T]) named(r *T, links linkFinder) *T {
	if n.isRight(r, links) {
		return r
	}
	r = new(*r)
	n.correct(r)
	return r
}

// name corrects a row that nobody else has.
func (n *namer[T]) name(r *T, links linkFinder) {
	if !n.isRight(r, links) {
		n.correct(r)
	}
}

func (n *namer[T]) isRight(r *T, links linkFinder) bool {
	n.row, n.links, n.wrong, n.missing, n.contradicted = r, links, false, 0, 0
	n.Links(r, n.check)
	return !n.wrong && (n.describe == nil || n.describe(r, links, false))
}

func (n *namer[T]) correct(r *T) {
	// Names may stand in a list that other rows share, and Renumber copies the lists.
	// A link has long lists, and no name in them.
	if n.Object() != core.LinkObjects {
		n.Renumber(r, func(index int) int { return index })
	}
	n.Links(r, n.write)
	if n.describe != nil {
		n.describe(r, n.links, true)
	}
}

// agree reports whether a field had the value, and sets it if write is set.
func agree[V comparable](field *V, value V, write bool) bool {
	was := *field == value
	if write {
		*field = value
	}
	return was
}
