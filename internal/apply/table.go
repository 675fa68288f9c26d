package apply

import (
	"reflect"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

// owner is who keeps a row.
type owner uint8

const (
	operator   owner = iota
	daemon           // or a lease: the row expires
	kernel           // it follows from other rows
	advertised       // by a router, which will do so again
	learned          // from traffic; a static row simply takes its place
)

func ownerOf(protocol core.Protocol, expires bool) owner {
	switch {
	case protocol == core.ProtocolKernel || protocol == core.ProtocolRedirect:
		return kernel
	case protocol == core.ProtocolRouterAdvert:
		return advertised
	case expires || protocol > core.ProtocolStatic:
		return daemon
	}
	return operator
}

// wish is a row as it should be.
type wish[T core.Row] struct {
	row   T
	given given
	owner owner
	// optional is set for a row of the host that the file does not mention, and
	// that is put back if the kernel drops it.
	optional bool
}

// treatment is what a plan knows about one kind of row. Rows hold IDs for indexes.
type treatment[T core.Row] interface {
	// Links visits every field that may refer to a link, by its name in JSON.
	Links(r *T, visit func(field string, index *int, name *string))
	// Complete checks a row of a file, and fills in what identifies it.
	Complete(*resolver, *wish[T]) *fieldError
	OwnerOf(r *T, link func(id int) *core.Link) owner
	// Slot is shared by the rows that may be versions of each other, and Family by
	// those that one write may change.
	Slot(*T) row.Key
	Family(*T) row.Key
	// Merge is overlay, for a kind whose fields depend on each other.
	Merge(have *T, w *wish[T]) T
	// Essence returns what can be configured of a row.
	Essence(*T) T
	// Succeeds reports whether a wish is for a new version of have. Closer versions
	// are looked for first.
	Succeeds(want, have *T, closely bool) bool
	// Prepare may overrule, before each comparison, what becomes of some rows.
	Prepare(*comparison, *table[T]) map[*T]verdict
	// AddOps adds the operations for one slot.
	AddOps(*slot[T])
	Describe(*T) string
}

// plain has the usual answers of a treatment.
type plain[T core.Row] struct{}

func (plain[T]) Links(*T, func(string, *int, *string))         {}
func (plain[T]) Merge(have *T, w *wish[T]) T                   { return overlay(have, w) }
func (plain[T]) Succeeds(_, _ *T, _ bool) bool                 { return true }
func (plain[T]) Prepare(*comparison, *table[T]) map[*T]verdict { return nil }

type verdict uint8

const (
	spared    verdict = iota + 1 // from pruning
	displaced                    // it is removed and added again
)

// table is one kind of row of a goal.
type table[T core.Row] struct {
	*goal
	kind kind.Of[T]
	treatment[T]
	wishes []wish[T]
	// removable says which rows without a wish should go.
	removable func(r *T, whose owner) bool
	// rewritten, if set, has the only families in which a row may be changed into quite another.
	rewritten *effects
	// unplanned has the rows that the last comparison left as they are, without a wish.
	unplanned []*T
	// candidate is room for the row that is being compared, which would otherwise be allocated.
	candidate    T
	isFixed      bool
	isComparable bool
}

func newTable[T core.Row](g *goal, t treatment[T]) *table[T] {
	return &table[T]{goal: g, kind: kind.For[T](), treatment: t, isComparable: reflect.TypeFor[T]().Comparable(), removable: func(*T, owner) bool { return false }}
}

// eachLink visits the links that a row is on.
func (t *table[T]) eachLink(r *T, visit func(id int)) {
	t.Links(r, func(field string, index *int, _ *string) {
		if *index != 0 && field == "link" {
			visit(*index)
		}
	})
}

func (t *table[T]) isOnAny(r *T, accept func(id int) bool) (found bool) {
	t.eachLink(r, func(id int) { found = found || accept(id) })
	return found
}

// mayBeDropped reports whether the effects may change a row that they do not write.
func (t *table[T]) mayBeDropped(r *T, by reached) bool {
	if route, isRoute := any(r).(*core.Route); isRoute && by.indirect && (route.PreferredSource.IsValid() || route.ID != 0) && route.Protocol <= core.ProtocolStatic {
		return true
	}
	if object, isObject := any(r).(*core.NextHopObject); isObject && by.indirect && len(object.Group) > 0 {
		return true
	}
	return by.touches(t.kind.Object(), t.Family(r)) || t.isOnAny(r, func(id int) bool { return by.rowsOf[id] })
}

// wasWritten accepts the rows that the effects may have made. An address that was
// written can look like one of the kernel's.
func (t *table[T]) wasWritten(e *effects) func(*T, owner) bool {
	written := e.rows[t.kind.Object()]
	return func(r *T, whose owner) bool {
		highest, touched := written[t.Family(r)]
		return touched && (whose <= highest || t.kind.Object() == core.AddressObjects && whose == kernel)
	}
}

func (t *table[T]) restore(before *view, done reached) {
	rows := *t.kind.Rows(before.Snapshot)
	// A row gets its old place only if its rivals are wished for too.
	families := map[row.Key]bool{}
	for i := range rows {
		if t.OwnerOf(&rows[i], before.link) <= daemon && t.mayBeDropped(&rows[i], done) {
			families[t.Family(&rows[i])] = true
		}
	}
	for i := range rows {
		if whose := t.OwnerOf(&rows[i], before.link); whose <= daemon && families[t.Family(&rows[i])] {
			t.wishes = append(t.wishes, wish[T]{row: rows[i], owner: whose})
		}
	}
	t.removable, t.rewritten = t.wasWritten(done.effects), done.effects
}

func (t *table[T]) fix(first *comparison, planned reached) {
	lost := 0
	for _, have := range t.unplanned {
		if !t.mayBeDropped(have, planned) {
			continue
		}
		t.wishes = append(t.wishes, wish[T]{row: *have, optional: true})
		isRouting := t.kind.Object()&(core.RouteObjects|core.NextHopObjects) != 0
		if t.isOnAny(have, func(id int) bool {
			return t.doomed[id] != nil && t.linkByID[id] == nil || isRouting && t.kernel.DownDropsRoutes && t.goesDown(id)
		}) {
			lost++
		}
	}
	if lost > 0 && t.forward == nil {
		t.warn("%s: the kernel drops %d with the links that go down or are deleted", t.kind.Plural, lost)
	}
	allowed, isPlanned := t.removable, t.wasWritten(&first.effects)
	t.removable = func(r *T, whose owner) bool { return allowed(r, whose) && isPlanned(r, whose) }
	t.isFixed, t.unplanned, t.rewritten = true, nil, &first.effects
}

func (t *table[T]) unlearned(before, now *view, done reached) (lost []string) {
	held := map[row.Key]bool{}
	rows := *t.kind.Rows(now.Snapshot)
	for i := range rows {
		if t.OwnerOf(&rows[i], now.link) == advertised {
			held[t.Slot(&rows[i])] = true
		}
	}
	for _, r := range *t.kind.Rows(before.Snapshot) {
		if t.OwnerOf(&r, before.link) == advertised && !held[t.Slot(&r)] && (t.mayBeDropped(&r, done) || len(done.rows[core.StackObjects]) > 0) {
			lost = append(lost, t.Describe(&r)+" is gone until a router advertises it again")
		}
	}
	return slices.Compact(lost)
}

func (t *table[T]) withoutNewIDs(e *core.Event) { hideNewIDs(t.kind, e) }
