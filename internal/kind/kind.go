// Package kind is the table of the kinds of row. What each row type knows about
// itself is declared once, in core; code that treats all kinds alike loops over
// All, and generic code takes an Of[T].
package kind

import (
	"reflect"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/row"
)

// The kinds.
var (
	Links             = For[core.Link]()
	Stacks            = For[core.Stack]()
	Addresses         = For[core.Address]()
	Neighbors         = For[core.Neighbor]()
	NextHopObjects    = For[core.NextHopObject]()
	Routes            = For[core.Route]()
	Rules             = For[core.Rule]()
	ForwardingEntries = For[core.ForwardingEntry]()
)

// All lists every kind. A row comes after those that it may refer to.
var All = [...]Any{Links, Stacks, Addresses, Neighbors, NextHopObjects, Routes, Rules, ForwardingEntries}

// Default is what an Objects of 0 selects.
const Default = core.LinkObjects | core.AddressObjects | core.NeighborObjects | core.RouteObjects

// Any is a kind whose type of row does not matter.
type Any interface {
	Object() core.Objects
	// Names returns the row's member in the JSON of an event, and that of the
	// list in a snapshot.
	Names() (singular, plural string)
	Type() reflect.Type
	// List returns the snapshot's slice of rows, which can be set.
	List(*core.Snapshot) reflect.Value
	// RenumberAll is Renumber on every row of the snapshot, in place.
	RenumberAll(s *core.Snapshot, to func(index int) int)
}

// Of is the kind whose rows are of type T.
type Of[T core.Row] struct {
	*row.Kind[T, core.Snapshot, core.Event]
}

// For returns the kind of T.
func For[T core.Row]() Of[T] {
	for _, candidate := range row.Kinds {
		if k, ok := candidate.(*row.Kind[T, core.Snapshot, core.Event]); ok {
			return Of[T]{k}
		}
	}
	panic("core's table of kinds lacks " + reflect.TypeFor[T]().String())
}

func (k Of[T]) Object() core.Objects             { return core.Objects(k.Bit) }
func (k Of[T]) Names() (singular, plural string) { return k.Name, k.Plural }
func (Of[T]) Type() reflect.Type                 { return reflect.TypeFor[T]() }

func (k Of[T]) List(s *core.Snapshot) reflect.Value { return reflect.ValueOf(k.Rows(s)).Elem() }

func (k Of[T]) RenumberAll(s *core.Snapshot, to func(index int) int) {
	rows := *k.Rows(s)
	for i := range rows {
		k.Renumber(&rows[i], to)
	}
}

// Delta returns the event's rows, which are nil if it is about another kind.
func (k Of[T]) Delta(e *core.Event) core.Delta[T] {
	old, now := k.Sides(e)
	return core.Delta[T]{Old: *old, New: *now}
}

// Event returns an event about the rows.
func (k Of[T]) Event(eventType core.EventType, delta core.Delta[T]) core.Event {
	event := core.Event{Type: eventType}
	old, now := k.Sides(&event)
	*old, *now = delta.Old, delta.New
	return event
}
