package iproute2

import (
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func parseNeighbor(a *args) (plan, error) {
	switch {
	case !a.more():
		return parseNeighborShow(a)
	case a.verb("add"):
		return parseNeighborWrite(a, core.Some(core.Create))
	case a.verb("change"), a.is("chg"):
		return parseNeighborWrite(a, core.Some(core.Update))
	case a.verb("replace"):
		return parseNeighborWrite(a, core.Some(core.Replace))
	case a.verb("delete"):
		return parseNeighborWrite(a, core.Optional[core.PutMode]{})
	case a.verb("get"):
		return parseNeighborGet(a)
	case a.verb("show", "lst", "list"):
		return parseNeighborShow(a)
	case a.verb("flush"):
		return parseNeighborFlush(a)
	}
	return a.unknownCommand("neigh")
}

// neighborState takes the value of "nud".
func (a *args) neighborState() core.NeighborState {
	switch {
	case a.verb("permanent"):
		return core.NeighborPermanent
	case a.verb("reachable"):
		return core.NeighborReachable
	case a.verb("failed"):
		return core.NeighborFailed
	}
	word := a.nextKeyword()
	for state := core.NeighborIncomplete; state != 0; state <<= 1 {
		if word == state.String() {
			return state
		}
	}
	number, ok := parseNumber(word, 8)
	if word != "none" && (!ok || number&(number-1) != 0) {
		a.wrong("nud state is bad")
	}
	return core.NeighborState(number)
}

// neighborKey is the words that name one entry.
type neighborKey struct {
	addr   netip.Addr
	device core.Optional[string]
	proxy  bool
}

// take reads one part of the key. Any word that is no keyword is the address.
func (k *neighborKey) take(a *args) {
	switch {
	case a.is("dev"):
		k.device = core.Some(a.next())
	case a.like("proxy"):
		k.proxy = true
		k.takeAddr(a, "address", a.once)
	default:
		a.is("to")
		k.takeAddr(a, "to", a.onceBare)
	}
}

func (k *neighborKey) takeAddr(a *args, key string, once func(string, bool)) {
	switch {
	case a.like("help"):
		a.notNative()
	case k.addr.IsValid():
		a.next()
		once(key, true)
	default:
		k.addr = a.addr(a.family)
	}
}

func (k *neighborKey) complete() bool { return k.addr.IsValid() && (k.device.Valid || k.proxy) }

// linkIndex is 0 for a proxy entry on every link.
func (k *neighborKey) linkIndex(s *session) (int, error) {
	if !k.device.Valid {
		return 0, nil
	}
	return s.linkIndex(k.device.Value)
}

// neighborWrite is kept small, as a batch holds one for each line.
type neighborWrite struct {
	neighborKey
	hardwareAddr core.HardwareAddr
	flags        core.NeighborFlags
	state        core.NeighborState
	protocol     core.Protocol
	mode         core.Optional[core.PutMode] // absent to delete
}

func parseNeighborWrite(a *args, mode core.Optional[core.PutMode]) (plan, error) {
	w := &neighborWrite{state: core.NeighborPermanent, mode: mode}
	hasHardwareAddr := false
	for a.more() {
		switch {
		case a.like("lladdr"):
			if hasHardwareAddr {
				a.next()
				a.once("lladdr", true)
			} else if !a.is("null") {
				w.hardwareAddr = a.hardwareAddr()
			}
			hasHardwareAddr = true
		case a.is("nud"):
			w.state = a.neighborState()
		case a.is("router"):
			w.flags |= core.NeighborRouter
		case a.since(516) && a.is("managed"):
			w.flags, w.state = w.flags|core.NeighborManaged, core.NeighborNone
		case a.since(516) && a.is("use"):
			a.notNative()
		case a.since(617) && a.is("extern_valid"):
			w.flags |= core.NeighborExternallyValid
		case a.like("extern_learn"):
			w.flags |= core.NeighborExternallyLearned
		case !abbreviates(a.peek(), "proxy") && a.like("protocol"):
			w.protocol = core.Protocol(a.named(&a.files.Protocols, "\"protocol\" value is invalid\n"))
		default:
			w.take(a)
		}
	}
	if !w.complete() {
		a.fail(cli.Exitf(statusUsage, "Device and destination are required arguments.\n"))
	}
	return a.done(plan{change: w.change})
}

func (w *neighborWrite) change(s *session) (core.Change, error) {
	index, err := w.linkIndex(s)
	n := core.Neighbor{Addr: w.addr, HardwareAddr: w.hardwareAddr, LinkIndex: index, State: w.state, Flags: w.flags, Protocol: w.protocol}
	if w.proxy {
		n.Flags |= core.NeighborProxy
	}
	if mode, put := w.mode.Get(); put {
		return core.PutNeighbor{Mode: mode, Neighbor: n}, err
	}
	return core.DeleteNeighbor{Neighbor: n}, err
}

func parseNeighborGet(a *args) (plan, error) {
	var key neighborKey
	for a.more() {
		key.take(a)
	}
	if !key.complete() {
		a.fail(failf(statusFailed, "Device and address are required arguments.\n"))
	}
	return a.done(plan{run: key.show})
}

func (k *neighborKey) show(s *session) error {
	index, err := k.linkIndex(s)
	if err != nil {
		return err
	}
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	filter := core.NeighborFilter{LinkIndex: index, Within: netip.PrefixFrom(k.addr, k.addr.BitLen()), Proxy: core.Some(k.proxy)}
	for n, err := range host.Neighbors(s.ctx, filter) {
		if err != nil {
			return err
		}
		if n.LinkIndex == index {
			s.printOneNeighbor(&n)
			return nil
		}
	}
	if k.proxy {
		return failf(statusRefused, "Error: Proxy neighbour entry not found.\n")
	}
	return failf(statusRefused, "Error: Neighbour entry not found.\n")
}

func (s *session) printOneNeighbor(n *core.Neighbor) {
	if s.env.IPRoute2.Faithful && !s.since(602) {
		restore := s.print.AsText() // "neigh get" ignored -json
		defer restore()
	}
	if n.Flags&core.NeighborProxy == 0 {
		n.References++ // ip counts the one that its own lookup holds
	}
	s.print.OpenList()
	s.print.Neighbor(n, true)
	s.print.CloseList()
}
