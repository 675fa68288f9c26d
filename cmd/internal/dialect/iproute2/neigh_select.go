package iproute2

import (
	"github.com/ifkit/ifkit/core"
)

// stateSet has each neighbour state's own bit, and one more for "none".
type stateSet uint16

const (
	stateNone stateSet = 1 << 8
	allStates          = stateNone<<1 - 1
)

func stateBit(state core.NeighborState) stateSet {
	if state == core.NeighborNone {
		return stateNone
	}
	return stateSet(state)
}

// neighborSelector is the words of "show" and "flush".
type neighborSelector struct {
	filter   core.NeighborFilter
	device   core.Optional[string]
	states   stateSet
	protocol core.Protocol
	unused   bool
	master   masterChoice
	// ports is the links that master selects.
	ports map[int]bool
	// nothing is set by -0: no neighbour is of the link family.
	nothing bool
}

func parseNeighborSelector(a *args, byDefault, all stateSet) *neighborSelector {
	sel := &neighborSelector{filter: core.NeighborFilter{Family: a.family, Proxy: core.Some(false)}, nothing: a.linkFamily}
	for a.more() {
		switch {
		case a.is("dev"):
			name := a.next()
			a.once("dev", sel.device.Valid)
			sel.device = core.Some(name)
		case a.is("master"):
			sel.master = a.masterChoice("master")
		case a.is("vrf"):
			sel.master = a.masterChoice("vrf")
		case a.since(516) && a.is("nomaster"):
			sel.master = a.noMaster()
		case a.is("unused"):
			sel.unused = true
		case a.is("nud"):
			if a.is("all") {
				sel.states |= all
			} else {
				sel.states |= stateBit(a.neighborState())
			}
		case a.is("proxy"):
			sel.filter.Proxy = core.Some(true)
		case a.like("protocol"):
			sel.protocol = 0
			if !a.is("all") {
				sel.protocol = core.Protocol(a.named(&a.files.Protocols, "invalid \"protocol\"\n"))
			}
		default:
			a.is("to")
			if a.like("help") {
				a.notNative()
			}
			p := a.prefix(sel.filter.Family)
			sel.filter.Within, sel.filter.Family = p.Prefix, p.family()
		}
	}
	if sel.states == 0 {
		sel.states = byDefault
	}
	return sel
}

// resolve looks up the links that the selector names.
func (sel *neighborSelector) resolve(s *session) error {
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	choice, err := sel.master.resolve(s)
	if err != nil {
		return err
	}
	if master, chosen := choice.Get(); chosen {
		sel.ports = map[int]bool{0: master == 0}
		for link, err := range host.Links(s.ctx, core.LinkFilter{Master: core.Some(master)}) {
			if err == nil {
				sel.ports[link.Index] = true
			} else if err := s.env.ListingError(err); err != nil {
				return err
			}
		}
	}
	if name, ok := sel.device.Get(); ok {
		sel.filter.LinkIndex, err = s.linkIndex(name)
	}
	return err
}

func (sel *neighborSelector) match(n *core.Neighbor) bool {
	return (sel.states&stateBit(n.State) != 0 || n.Flags&(core.NeighborProxy|core.NeighborExternallyLearned) != 0) &&
		(sel.protocol == 0 || sel.protocol == n.Protocol) &&
		(!sel.unused || n.References == 0) &&
		(sel.ports == nil || sel.ports[n.LinkIndex])
}

// each visits the selected neighbours.
func (sel *neighborSelector) each(s *session, visit func(*core.Neighbor) error) error {
	host, err := s.env.Host()
	if err != nil || sel.nothing {
		return err
	}
	var n core.Neighbor // outside the loop, as it escapes
	for n, err = range host.Neighbors(s.ctx, sel.filter) {
		if err != nil {
			return s.env.ListingError(err)
		}
		if sel.match(&n) {
			if err := visit(&n); err != nil {
				return err
			}
		}
	}
	return nil
}

func parseNeighborShow(a *args) (plan, error) {
	sel := parseNeighborSelector(a, allStates&^(stateNone|stateBit(core.NeighborNoARP)), allStates)
	return a.done(plan{run: func(s *session) error {
		if err := sel.resolve(s); err != nil {
			return err
		}
		s.print.OpenList()
		defer s.print.CloseList()
		return sel.each(s, func(n *core.Neighbor) error {
			row := s.startRow()
			s.print.Neighbor(n, !sel.device.Valid)
			if s.env.NeedsAsking(row) {
				s.replaceRow(row, sel.commandFor(n)...)
			}
			return s.out.EndRow()
		})
	}})
}

// commandFor is the command that prints one row of the listing.
func (sel *neighborSelector) commandFor(n *core.Neighbor) []string {
	command := []string{"neigh", "get", "dev", n.LinkName}
	if sel.device.Valid {
		command = []string{"neigh", "show", "nud", "all", "dev", n.LinkName} // this leaves the link out
	}
	if n.Flags&core.NeighborProxy != 0 {
		command = append(command, "proxy")
	}
	return append(command, n.Addr.String())
}
