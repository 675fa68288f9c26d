package core

import "fmt"

// Change is one write to a host. It is a plain value, so a list of them can be
// logged with String and checked with Validate before any is applied. Only
// this package's types are changes.
type Change interface {
	fmt.Stringer
	// Validate reports what is wrong with the change whatever the host.
	Validate() error
	isChange()
}

// PutMode says whether a write needs its object to exist.
type PutMode uint8

// The modes.
const (
	Create  PutMode = iota // fails if the object exists
	Update                 // fails if it does not
	Replace                // creates or updates
)

func (m PutMode) String() string {
	return words[PutMode]{{Create, "create"}, {Update, "update"}, {Replace, "replace"}}.spell(m)
}

// AddLink creates a virtual link.
type AddLink struct {
	Name         string // empty lets the kernel choose
	Kind         string
	Parent       int
	Master       int
	MTU          uint32
	QueueLength  Optional[uint32]
	HardwareAddr HardwareAddr
	Up           bool
	// Namespace is the path of the network namespace to create the link in.
	Namespace string
	// Settings has the names of [LinkDetails.Kind].
	Settings Settings
	// Peer describes the other end of a veth. Its Kind is ignored.
	Peer *AddLink
}

// SetLink changes the attributes of a link that are present.
type SetLink struct {
	Index        int
	Up           Optional[bool]
	Name         string
	MTU          Optional[uint32]
	QueueLength  Optional[uint32]
	HardwareAddr HardwareAddr
	Alias        Optional[string]
	Master       Optional[int] // 0 releases the link
	// Namespace is the path of the network namespace to move the link to.
	Namespace string
}

// DeleteLink destroys a virtual link.
type DeleteLink struct{ Index int }

// PutAddress adds or updates an address. No broadcast address is invented.
type PutAddress struct {
	Mode    PutMode
	Address Address
}

// DeleteAddress removes an address.
type DeleteAddress struct {
	Address Address
	// AnyLength removes the IPv4 address whatever the length of its prefix.
	AnyLength bool
}

// PutNeighbor adds or updates a neighbour. On FreeBSD a LinkIndex of 0 means
// the link whose network holds the address.
type PutNeighbor struct {
	Mode     PutMode
	Neighbor Neighbor
}

// DeleteNeighbor removes the neighbour with that Addr, LinkIndex and
// [NeighborProxy] flag.
type DeleteNeighbor struct{ Neighbor Neighbor }

// PutRoute adds or updates a route. A Type of 0 means [RouteUnicast], and a
// Table of 0 the main table.
type PutRoute struct {
	Mode  PutMode
	Route Route
}

// DeleteRoute removes the route that agrees with the fields that are set.
type DeleteRoute struct{ Route Route }

func (AddLink) isChange()        {}
func (SetLink) isChange()        {}
func (DeleteLink) isChange()     {}
func (PutAddress) isChange()     {}
func (DeleteAddress) isChange()  {}
func (PutNeighbor) isChange()    {}
func (DeleteNeighbor) isChange() {}
func (PutRoute) isChange()       {}
func (DeleteRoute) isChange()    {}

func (c AddLink) String() string    { return fmt.Sprintf("create %s link %q", c.Kind, c.Name) }
func (c SetLink) String() string    { return fmt.Sprintf("update link %d", c.Index) }
func (c DeleteLink) String() string { return fmt.Sprintf("delete link %d", c.Index) }

func (c PutAddress) String() string {
	return fmt.Sprintf("%v address %v on link %d", c.Mode, c.Address.Prefix, c.Address.LinkIndex)
}

func (c DeleteAddress) String() string {
	return fmt.Sprintf("delete address %v on link %d", c.Address.Prefix, c.Address.LinkIndex)
}

func (c PutNeighbor) String() string {
	return fmt.Sprintf("%v neighbour %v on link %d", c.Mode, c.Neighbor.Addr, c.Neighbor.LinkIndex)
}

func (c DeleteNeighbor) String() string {
	return fmt.Sprintf("delete neighbour %v on link %d", c.Neighbor.Addr, c.Neighbor.LinkIndex)
}

func (c PutRoute) String() string    { return fmt.Sprintf("%v route %v", c.Mode, c.Route.Destination) }
func (c DeleteRoute) String() string { return fmt.Sprintf("delete route %v", c.Route.Destination) }
