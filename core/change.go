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
	// Append and Prepend add a route after or before others to its destination
	// with its metric. They fail only if an equal route exists.
	Append
	Prepend
)

func (m PutMode) String() string {
	return words[PutMode]{{Create, "create"}, {Update, "update"}, {Replace, "replace"}, {Append, "append"}, {Prepend, "prepend"}}.spell(m)
}

// PutAddress adds or updates an address. No broadcast address is invented.
//
// Linux updates little more than the lifetimes and the metric of an address
// that exists. It keeps the rest, such as an IPv6 length or an IPv4 label.
type PutAddress struct {
	Mode    PutMode
	Address Address
	// Exact removes an existing address that differs in what Linux would keep,
	// and adds it anew. The routes that depend on it go with it.
	Exact bool
	// InferScope gives a loopback address [ScopeHost] in place of [ScopeGlobal].
	InferScope bool
}

// DeleteAddress removes an address.
type DeleteAddress struct {
	Address Address
	// AnyLength removes the IPv4 address whatever the length of its prefix.
	AnyLength bool
}

// PutNeighbor adds or updates a neighbour. On FreeBSD a LinkIndex of 0 means
// the link whose network holds the address. Linux keeps a hardware address only
// in a valid State, such as [NeighborPermanent].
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
	// InferScope replaces [ScopeGlobal], the zero value, by the scope that
	// "ip route add" would choose: [ScopeLink] for an IPv4 route with no gateway,
	// which a gateway can then be reached by, and [ScopeHost] for a local one.
	InferScope bool
}

// DeleteRoute removes the route that agrees with the fields that are set.
type DeleteRoute struct{ Route Route }

func (PutAddress) isChange()     {}
func (DeleteAddress) isChange()  {}
func (PutNeighbor) isChange()    {}
func (DeleteNeighbor) isChange() {}
func (PutRoute) isChange()       {}
func (DeleteRoute) isChange()    {}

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

func (c PutRoute) String() string    { return c.Mode.String() + " " + c.Route.describe() }
func (c DeleteRoute) String() string { return "delete " + c.Route.describe() }

func (r *Route) describe() string {
	text := phrase{"route", r.Destination.String()}.
		with(r.Source.IsValid(), "from", r.Source).
		with(r.Type != 0 && r.Type != RouteUnicast, r.Type).
		with(r.ID != 0, "next-hop object", r.ID)
	for hop := range r.Hops() {
		text = text.with(hop.Gateway.IsValid(), "via", hop.Gateway).with(hop.LinkIndex != 0, "on link", hop.LinkIndex)
	}
	return text.with(r.Table != 0, "table", r.Table).with(r.Metric.Valid, "metric", r.Metric.Value).String()
}
