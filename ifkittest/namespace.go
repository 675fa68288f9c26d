package ifkittest

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/kind"
	"github.com/ifkit/ifkit/internal/row"
)

const (
	loopbackIndex = 1

	defaultTable = 253
	mainTable    = 254
	localTable   = 255
)

// namespace is one network stack. Its machine's mutex guards it. Its rows hold
// the indexes of links, and a listing adds the names.
type namespace struct {
	machine *Machine
	id      int32
	name    string

	links     *table[core.Link]
	stacks    *table[core.Stack]
	addresses *table[core.Address]
	neighbors *table[core.Neighbor]
	nextHops  *table[core.NextHopObject]
	routes    *table[core.Route]
	rules     *table[core.Rule]
	entries   *table[core.ForwardingEntry]

	// indexes has the alternative names too.
	indexes   map[string]int
	lastIndex int
	// unplugged has the links of a snapshot that were up and had no carrier.
	unplugged     map[int]bool
	subscriptions map[*subscription]bool
}

func (m *Machine) addNamespace(file string) *namespace {
	// A snapshot's links may lead to namespaces with low IDs, which are not here.
	const firstID = 1 << 20
	m.serial++
	ns := &namespace{
		machine: m, id: firstID + int32(m.serial),
		indexes: map[string]int{}, unplugged: map[int]bool{}, subscriptions: map[*subscription]bool{},
	}
	if file != "" {
		ns.name = path.Base(file)
	}
	ns.links = newTable(kind.Links.Key, func(a backend.Action, r *core.Link) {
		ns.announce(core.LinkObjects, backend.Notice{Action: a, Link: r})
	})
	ns.stacks = newTable(kind.Stacks.Key, func(a backend.Action, r *core.Stack) {
		ns.announce(core.StackObjects, backend.Notice{Action: a, Stack: r})
	})
	ns.addresses = newTable(linkOfAddress, func(a backend.Action, r *core.Address) {
		ns.announce(core.AddressObjects, backend.Notice{Action: a, Address: r})
	})
	ns.neighbors = newTable(kind.Neighbors.Key, func(a backend.Action, r *core.Neighbor) {
		ns.announce(core.NeighborObjects, backend.Notice{Action: a, Neighbor: r})
	})
	ns.nextHops = newTable(kind.NextHopObjects.Key, func(a backend.Action, r *core.NextHopObject) {
		ns.announce(core.NextHopObjects, backend.Notice{Action: a, NextHopObject: r})
	})
	ns.routes = newTable(destinationOfRoute, func(a backend.Action, r *core.Route) {
		ns.announce(core.RouteObjects, backend.Notice{Action: a, Route: r})
	})
	ns.rules = newTable(kind.Rules.Key, func(a backend.Action, r *core.Rule) {
		ns.announce(core.RuleObjects, backend.Notice{Action: a, Rule: r})
	})
	ns.entries = newTable(addressOfEntry, func(a backend.Action, r *core.ForwardingEntry) {
		ns.announce(core.ForwardingObjects, backend.Notice{Action: a, ForwardingEntry: r})
	})
	m.namespaces[file] = ns
	return ns
}

func linkOfAddress(a *core.Address) row.Key { return row.Key{Scope: uint32(a.LinkIndex)} }

func destinationOfRoute(r *core.Route) row.Key {
	return row.Key{Scope: r.Table, Addr: r.Destination.Addr(), Bits: uint8(r.Destination.Bits())}
}

func addressOfEntry(e *core.ForwardingEntry) row.Key {
	return row.Key{Scope: uint32(cmp.Or(e.Master, e.LinkIndex)), Text: string(e.HardwareAddr), Metric: uint32(e.VLAN)}
}

// copyOf returns a row that shares no list with r.
func copyOf[T core.Row](r *T) T {
	copied := *r
	kind.For[T]().Renumber(&copied, func(index int) int { return index })
	return copied
}

// same reports whether two rows differ in nothing but counters and timers.
func same[T core.Row](a, b *T) bool { return core.Delta[T]{Old: a, New: b}.Fields() == nil }

// furnish makes what a new namespace has.
func (ns *namespace) furnish() {
	const zeros = "\x00\x00\x00\x00\x00\x00"
	lo := ns.newLink("")
	lo.Name, lo.Type, lo.Flags, lo.MTU, lo.HardwareAddr, lo.BroadcastAddr = "lo", core.LinkTypeLoopback, core.LinkLoopback, 65536, zeros, zeros
	ns.register(lo)
	ns.addStacks()
	ns.addKernelRules()
}

func (ns *namespace) addStacks() {
	ns.stacks.add(core.Stack{Family: core.IPv4})
	ns.stacks.add(core.Stack{Family: core.IPv6})
}

func (ns *namespace) addKernelRules() {
	add := func(family core.Family, priority, table uint32) {
		ns.rules.add(core.Rule{Family: family, Priority: core.Some(priority), Action: core.RuleActionLookup, Table: table, Protocol: core.ProtocolKernel})
	}
	add(core.IPv4, 0, localTable)
	add(core.IPv4, 32766, mainTable)
	add(core.IPv4, 32767, defaultTable)
	add(core.IPv6, 0, localTable)
	add(core.IPv6, 32766, mainTable)
}

func (ns *namespace) load(s *core.Snapshot) error {
	if s == nil {
		return errors.New("it is nil")
	}
	if s.System != "" && s.System != core.Linux {
		return fmt.Errorf("it is of %s, and the machine acts like Linux", s.System)
	}
	for i := range s.Links {
		link := copyOf(&s.Links[i])
		if link.Index <= 0 || link.Name == "" || ns.link(link.Index) != nil || ns.indexes[link.Name] != 0 {
			return fmt.Errorf("link %d needs a name and an index of its own", i)
		}
		link.Details = cmp.Or(link.Details, new(core.LinkDetails))
		link.ParentName, link.MasterName = "", ""
		ns.unplugged[link.Index] = isUp(&link) && (link.State == core.LinkStateDown || link.State == core.LinkStateLowerLayerDown)
		ns.register(link)
	}
	err := errors.Join(
		loadRows(ns, ns.stacks, s.Stacks), loadRows(ns, ns.addresses, s.Addresses), loadRows(ns, ns.neighbors, s.Neighbors),
		loadRows(ns, ns.nextHops, s.NextHopObjects), loadRows(ns, ns.routes, s.Routes), loadRows(ns, ns.rules, s.Rules),
		loadRows(ns, ns.entries, s.ForwardingEntries))
	if len(s.Stacks) == 0 {
		ns.addStacks()
	}
	if len(s.Rules) == 0 && !s.Contents.Has(core.RuleObjects) {
		ns.addKernelRules()
	}
	return err
}

func loadRows[T core.Row](ns *namespace, into *table[T], rows []T) error {
	for i := range rows {
		r := copyOf(&rows[i])
		if err := unname(ns, &r); err != nil {
			return fmt.Errorf("%s[%d] is on a link that the snapshot lacks", kind.For[T]().Plural, i)
		}
		into.add(r)
	}
	return nil
}

// unname clears the names of a row's links, and checks that they exist.
func unname[T core.Row](ns *namespace, r *T) (err error) {
	kind.For[T]().Links(r, func(index *int, name *string) {
		*name = ""
		if ns.link(*index) == nil {
			err = errNoDevice
		}
	})
	return err
}
