package mirror

import (
	"context"
	"iter"
	"slices"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
)

// kind is what differs between the four kinds of row. Its methods are exported
// because the "unused" linter cannot follow calls through a generic interface.
type kind[T row] interface {
	Key(*T) key
	// Same reports whether two rows with one key are versions of one object.
	Same(a, b *T) bool
	// SoleLink is a link that every version of the row refers to, or 0.
	SoleLink(*T) int
	// Links returns the links that a row refers to.
	Links(*T) []int
	// Named returns the row as it reads with the links that lookup finds: itself
	// or a copy. It returns nil if the row cannot exist without one it lacks.
	Named(r *T, lookup func(int) *core.Link) *T

	// LinkName is the name that the row came with for its SoleLink, if any.
	LinkName(*T) string

	// A table that comes in pages is read in sections, each of which is one dump.
	Sections() int
	Section(*T) int
	Dump(ctx context.Context, b backend.Backend, section, link int, with core.LinkParts) iter.Seq2[T, error]
}

const (
	maxSections  = 4
	everySection = -1
)

func familyOfSection(section int) core.Family {
	if section == everySection {
		return core.AnyFamily
	}
	return [...]core.Family{core.IPv4, core.IPv6}[section%2]
}

func sectionOfFamily(family core.Family) int {
	if family == core.IPv6 {
		return 1
	}
	return 0
}

func nonZero(links ...int) []int {
	return slices.DeleteFunc(links, func(link int) bool { return link == 0 })
}

// uniqueKeys is part of each kind whose rows have a key to themselves.
type uniqueKeys[T row] struct{}

func (uniqueKeys[T]) Same(_, _ *T) bool { return true }

type linkKind struct{ uniqueKeys[core.Link] }

func (linkKind) Key(l *core.Link) key       { return key{scope: uint32(l.Index)} }
func (linkKind) Links(l *core.Link) []int   { return nonZero(localParent(l), l.Master) }
func (linkKind) SoleLink(*core.Link) int    { return 0 }
func (linkKind) LinkName(*core.Link) string { return "" }
func (linkKind) Sections() int              { return 1 }
func (linkKind) Section(*core.Link) int     { return 0 }

func localParent(l *core.Link) int {
	if l.ParentNamespaceID.Valid {
		return 0
	}
	return l.Parent.Value
}

// Named keeps a link whose relative is missing: a tunnel outlives its parent.
func (linkKind) Named(l *core.Link, lookup func(int) *core.Link) *core.Link {
	parentName, parentDown, masterName := l.ParentName, l.ParentDown, l.MasterName
	if parent := lookup(localParent(l)); parent != nil {
		parentName, parentDown = parent.Name, parent.Flags&core.LinkUp == 0
	}
	if master := lookup(l.Master); master != nil {
		masterName = master.Name
	}
	if parentName == l.ParentName && parentDown == l.ParentDown && masterName == l.MasterName {
		return l
	}
	named := *l
	named.ParentName, named.ParentDown, named.MasterName = parentName, parentDown, masterName
	return &named
}

func (linkKind) Dump(ctx context.Context, b backend.Backend, _, link int, with core.LinkParts) iter.Seq2[core.Link, error] {
	return b.Links(ctx, core.LinkFilter{Index: link, With: with})
}

type addressKind struct{ uniqueKeys[core.Address] }

// Key has what tells two addresses of a link apart. An IPv4 address may be
// there with several lengths and peers.
func (addressKind) Key(a *core.Address) key {
	k := key{scope: uint32(a.LinkIndex), addr: a.Prefix.Addr()}
	if k.addr.Is4() {
		k.bits, k.other = uint8(a.Prefix.Bits()), a.Peer
	}
	return k
}

func (addressKind) Links(a *core.Address) []int     { return []int{a.LinkIndex} }
func (addressKind) SoleLink(a *core.Address) int    { return a.LinkIndex }
func (addressKind) LinkName(a *core.Address) string { return a.LinkName }
func (addressKind) Sections() int                   { return 2 }

func (addressKind) Section(a *core.Address) int {
	return sectionOfFamily(core.FamilyOf(a.Prefix.Addr()))
}

func (addressKind) Named(a *core.Address, lookup func(int) *core.Link) *core.Address {
	link := lookup(a.LinkIndex)
	if link == nil {
		return nil
	}
	if a.LinkName == link.Name {
		return a
	}
	named := *a
	named.LinkName = link.Name
	return &named
}

func (addressKind) Dump(ctx context.Context, b backend.Backend, section, link int, with core.LinkParts) iter.Seq2[core.Address, error] {
	return b.Addresses(ctx, core.AddressFilter{Family: familyOfSection(section), LinkIndex: link, With: with})
}

type neighborKind struct{ uniqueKeys[core.Neighbor] }

func (neighborKind) Key(n *core.Neighbor) key {
	k := key{scope: uint32(n.LinkIndex), addr: n.Addr}
	if n.Flags&core.NeighborProxy != 0 {
		k.variant = 1
	}
	return k
}

func (neighborKind) Links(n *core.Neighbor) []int     { return nonZero(n.LinkIndex) }
func (neighborKind) SoleLink(n *core.Neighbor) int    { return n.LinkIndex }
func (neighborKind) LinkName(n *core.Neighbor) string { return n.LinkName }
func (neighborKind) Sections() int                    { return 4 }

func (k neighborKind) Section(n *core.Neighbor) int {
	return 2*int(k.Key(n).variant) + sectionOfFamily(core.FamilyOf(n.Addr))
}

func (neighborKind) Named(n *core.Neighbor, lookup func(int) *core.Link) *core.Neighbor {
	if n.LinkIndex == 0 {
		return n
	}
	link := lookup(n.LinkIndex)
	if link == nil {
		return nil
	}
	if n.LinkName == link.Name && n.LinkType == link.Type {
		return n
	}
	named := *n
	named.LinkName, named.LinkType = link.Name, link.Type
	return &named
}

func (neighborKind) Dump(ctx context.Context, b backend.Backend, section, link int, _ core.LinkParts) iter.Seq2[core.Neighbor, error] {
	proxy := core.Optional[bool]{Value: section >= 2, Valid: section != everySection}
	return b.Neighbors(ctx, core.NeighborFilter{Family: familyOfSection(section), LinkIndex: link, Proxy: proxy})
}
