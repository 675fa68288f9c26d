package kind

import "github.com/ifkit/ifkit/core"

// eventKind is what every Of does with an event about its rows.
type eventKind interface {
	visitEventLinks(*core.Event, func(index int, name string))
	renumberOld(*core.Event, func(int) int)
}

func ofEvent(e *core.Event) (eventKind, bool) {
	object := e.Object()
	for _, k := range &All {
		if k.Object() == object {
			return k.(eventKind), true
		}
	}
	return nil, false
}

// VisitEventLinks visits each link that the event's old or new row refers to.
func VisitEventLinks(e *core.Event, visit func(index int, name string)) {
	if k, ok := ofEvent(e); ok {
		k.visitEventLinks(e, visit)
	}
}

// RenumberOld replaces the event's old row with a renumbered copy.
func RenumberOld(e *core.Event, to func(index int) int) {
	if k, ok := ofEvent(e); ok {
		k.renumberOld(e, to)
	}
}

func (k Of[T]) visitEventLinks(e *core.Event, visit func(int, string)) {
	old, now := k.Sides(e)
	for _, side := range [...]*T{*old, *now} {
		if side != nil {
			k.Links(side, func(index *int, name *string) { visit(*index, *name) })
		}
	}
}

func (k Of[T]) renumberOld(e *core.Event, to func(int) int) {
	old, _ := k.Sides(e)
	if *old != nil {
		*old = new(**old)
		k.Renumber(*old, to)
	}
}
