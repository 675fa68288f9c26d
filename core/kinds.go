package core

import "github.com/ifkit/ifkit/internal/row"

// Row is the types of the rows that a host has. Later releases may add to it.
type Row interface {
	Link | Address | Neighbor | Route | Rule | NextHopObject | ForwardingEntry | Stack
}

// kind says once what only a row type knows. Each has a file kind_*.go.
type kind[T Row] struct {
	// shared is the part that ifkit's other packages read too.
	shared row.Kind[T, Snapshot, Event]

	// trim clears what a snapshot of these contents could not have held.
	trim func(r *T, held Contents)
	// identities tell Diff which rows are versions of each other, best first.
	// The first must tell nearly all rows apart.
	identities []func(*T) identity
	// competes is true of a row whose place among those with its key decides
	// which of them the kernel uses.
	competes func(*T) bool
	// transient is true of a row that comes and goes by itself, and so is no
	// difference.
	transient func(*T) bool
}

// anyKind is a kind whose type of row does not matter.
type anyKind interface {
	object() Objects
	isAbout(*Event) bool
	diff(before, after *Snapshot) (removed, rest []Event)
}

// kinds is the table of kinds. A row comes after those that it may refer to.
var kinds = [...]anyKind{&linkKind, &stackKind, &addressKind, &neighborKind, &nextHopObjectKind, &routeKind, &ruleKind, &forwardingKind}

func init() {
	row.Kinds = []any{
		&linkKind.shared, &stackKind.shared, &addressKind.shared, &neighborKind.shared,
		&nextHopObjectKind.shared, &routeKind.shared, &ruleKind.shared, &forwardingKind.shared,
	}
}

func kindOf[T Row]() *kind[T] {
	for _, candidate := range &kinds {
		if k, ok := candidate.(*kind[T]); ok {
			return k
		}
	}
	panic("a type of Row is missing from the table of kinds")
}

func (k *kind[T]) object() Objects { return Objects(k.shared.Bit) }

func (k *kind[T]) isAbout(e *Event) bool {
	old, now := k.shared.Sides(e)
	return *old != nil || *now != nil
}

// visitLink passes over the index of no link.
func visitLink(index *int, name *string, visit func(*int, *string)) {
	if *index != 0 {
		visit(index, name)
	}
}

// renumberBy is the Renumber of a kind whose indexes are all among its links.
func renumberBy[T Row](r *T, links func(*T, func(*int, *string)), to func(int) int) {
	links(r, func(index *int, _ *string) { *index = to(*index) })
}
