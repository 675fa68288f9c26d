package backend

import "github.com/ifkit/ifkit/core"

// Behavior is how a kernel acts, for the packages that must not ask which
// system they are on. Each backend declares its own in its package behavior,
// which builds everywhere: a snapshot of either system opens on any.
//
// The zero value is a kernel that announces every change with its whole row.
type Behavior struct {
	// RelativesNeed is the part without which a link comes with no parent and no
	// master, and DescriptionNeeds the same for its alias and permanent address.
	// 0 means that they are free.
	RelativesNeed, DescriptionNeeds core.LinkParts
	// PolicyRouting is set if rules choose among the routing tables.
	PolicyRouting bool
	// Writes returns what a plan must know. It is nil if the system cannot be changed.
	Writes func() *Writes

	// Lacks is those of addresses, neighbours and routes that the system never
	// lists. It lacks a further kind if that listing gives errors.ErrUnsupported.
	Lacks core.Objects
	// FiltersByLink is the kinds of which one link's rows cost much less than all.
	FiltersByLink core.Objects
	// OftenSilent is the kinds that change without a notice in everyday use. A
	// watch polls them five times as often as the rest.
	OftenSilent core.Objects
	// ShiftsSilently is the kinds of which a Pager may skip a row although nothing
	// was announced.
	ShiftsSilently core.Objects

	Links             Treatment[core.Link]
	Stacks            Treatment[core.Stack]
	Addresses         Treatment[core.Address]
	Neighbors         Treatment[core.Neighbor]
	NextHopObjects    Treatment[core.NextHopObject]
	Routes            Treatment[core.Route]
	Rules             Treatment[core.Rule]
	ForwardingEntries Treatment[core.ForwardingEntry]
}

// Treatment is what a kernel does to one kind of row beyond what its notices
// say, so that a copy of the table can do the same. Any function may be nil.
// Every kernel removes a row with its link, which needs no declaration.
type Treatment[T core.Row] struct {
	// Same reports whether two rows with one key are versions of each other.
	// Without it they always are.
	Same func(a, b *T) bool
	// Tags visits the tags by which the functions below look for the row, apart
	// from the LinkTag of each link that it refers to.
	Tags func(r *T, visit func(Tag))
	// LastingTag is a tag that every version of the row has, or 0. It spares a
	// search among thousands of rows with one key.
	LastingTag func(*T) Tag

	// Apply makes the change that a notice tells of, whose row is r. Without it,
	// routes follow apply.ByHop and other rows apply.Whole.
	Apply func(t Table[T], n *Notice, r *T)

	// These make the silent consequences of a change to another kind of row. The
	// old row is nil for one that is new, and the new row for one that is going.
	AfterLink          func(t Table[T], old, now *core.Link)
	AfterNextHopObject func(t Table[T], old, now *core.NextHopObject)
	AfterAddress       func(t Table[T], action Action, a *core.Address)
}

// Table is a copy of one of a kernel's tables, as a Treatment sees it. Its rows
// are shared, and must not be modified.
type Table[T core.Row] interface {
	// Find returns the first row of which r is a version, or NoRow.
	Find(r *T) RowID
	// WithKeyOf and Tagged return rows in the kernel's order.
	WithKeyOf(r *T) []RowID
	Tagged(Tag) []RowID
	HasTagged(Tag) bool
	Row(RowID) *T

	// Add puts r after the rows with its key, and AddFirst before them.
	Add(r *T)
	AddFirst(r *T)
	Set(id RowID, r *T)
	// Remove does nothing for NoRow.
	Remove(RowID)

	// Reread asks for the rows on a link, or on EveryLink, to be read again.
	Reread(link int, why Staleness)
	// AwaitsReread reports whether that was asked for the row, and is not yet done.
	AwaitsReread(RowID) bool
	// IsDump reports whether the table was just read, and so may be newer than a notice.
	IsDump() bool
	// Partial reports whether rows are left out for being on other links, so that
	// WithKeyOf may not give all that the kernel has.
	Partial() bool
	// With returns the parts that the copy's links have.
	With() core.LinkParts

	// Link and NextHopObject look in the copy's other tables, and may return nil.
	Link(index int) *core.Link
	NextHopObject(id uint32) *core.NextHopObject
	NextHopObjectsTagged(Tag) []*core.NextHopObject
	// HasAddress is false also if the copy leaves such addresses out.
	HasAddress(Tag) bool
}

// RowID names a row of a Table until that row is removed.
type RowID int32

// NoRow is the RowID of none.
const NoRow RowID = 0

// EveryLink stands for all links where an index says which rows to read.
const EveryLink = 0

// Tag is a label that a Table files rows under. Those below 1<<32 are links'.
type Tag uint64

// LinkTag is the tag of the rows that refer to a link.
func LinkTag(index int) Tag { return Tag(uint32(index)) }

// Staleness is how wrong the rows may be that are to be read again.
type Staleness uint8

const (
	// Outdated rows are as they were a moment ago.
	Outdated Staleness = iota + 1
	// Unreliable rows may contradict others, so a snapshot with them is not consistent.
	Unreliable
)
