// Package row describes what a kind of row is. It lies below core, which fills
// in the table: core.Diff needs it, and core exports nothing for ifkit's own
// use. Everything above core reads the table through package kind.
package row

import (
	"errors"
	"net/netip"
)

// ErrUnintended marks a change that a kernel would accept, but that a program
// hardly ever means. A classic tool sends it as it was typed.
var ErrUnintended = errors.New("probably a mistake")

// Key is what a kernel files a row under. Only routes and rules share one.
type Key struct {
	Addr, Other     netip.Addr
	Text            string // a hardware address
	Scope, Metric   uint32 // Scope is a link, a routing table or an ID
	Bits, OtherBits uint8
	Variant         uint8 // a family, a route's TOS, or 1 for a proxy neighbour
}

// Kind is what only the row type T knows. Snapshot and Event are core's types.
type Kind[T, Snapshot, Event any] struct {
	// Bit is the kind's bit in core.Objects.
	Bit uint8
	// Name is the row's member in the JSON of an event, and Plural that of the
	// list in a snapshot.
	Name, Plural string

	// Rows returns the snapshot's list, and Sides the event's old and new row.
	Rows  func(*Snapshot) *[]T
	Sides func(*Event) (old, new **T)

	Key func(*T) Key
	// Links visits each link that the row refers to, with the field that holds
	// its name. It passes over an index of 0 and one in another namespace.
	Links func(row *T, visit func(index *int, name *string))
	// Align makes two versions of a row agree in what is no difference, such as
	// counters. It may replace their lists, but changes none in place. It is nil
	// if every field counts.
	Align func(a, b *T)
	// Renumber replaces every index of a link: the row's own, those of Links and
	// those inside settings. It copies each list that it changes, so that it can
	// be used on a copy of a shared row.
	Renumber func(row *T, to func(index int) int)
}

// Kinds holds a *Kind for each type of row. A row comes after those that it
// may refer to.
var Kinds []any
