package iproute2

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

func parseNextHop(a *args) (plan, error) {
	switch {
	case a.linkFamily:
		return plan{}, cli.NotNative("-0")
	case !a.more():
		return parseNextHopSelector(a, false)
	case a.verb("add"):
		return parseNextHopWrite(a, core.Create)
	case a.verb("replace"):
		return parseNextHopWrite(a, core.Replace)
	case a.verb("delete"):
		change := core.DeleteNextHopObject{ID: a.onlyObjectID()}
		return a.done(plan{change: func(*session) (core.Change, error) { return change, nil }})
	case a.verb("list", "show", "lst"):
		return parseNextHopSelector(a, false)
	case a.verb("get"):
		id := a.onlyObjectID()
		return a.done(plan{run: func(s *session) error { return s.showObject(id) }})
	case a.verb("flush"):
		return parseNextHopSelector(a, true)
	case a.verb("bucket"):
		return plan{}, cli.NotNative(a.last)
	}
	return a.unknownCommand("nexthop")
}

// objectID takes the ID of an object that exists, which is never 0.
func (a *args) objectID() uint32 {
	id := uint32(a.number(32, "invalid id value"))
	if id == 0 {
		a.notNative()
	}
	return id
}

// onlyObjectID takes "id ID" as the whole rest of the command.
func (a *args) onlyObjectID() (id uint32) {
	if a.is("id") {
		id = a.objectID()
	}
	if a.more() {
		a.next()
		id = 0
	}
	if id == 0 {
		a.notNative()
	}
	return id
}

func (s *session) showObject(id uint32) error {
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	for object, err := range host.NextHopObjects(s.ctx, core.NextHopObjectFilter{ID: id}) {
		if err != nil {
			return kernelError(err)
		}
		s.print.OpenList()
		s.print.NextHopObject(&object)
		s.print.CloseList()
		return nil
	}
	return kernelError(syscall.ENOENT)
}

// objectSelector is the words of "ip nexthop show" and "ip nexthop flush".
type objectSelector struct {
	family            core.Family
	link, master, vrf core.Optional[string]
	groups            bool
	protocol          uint64 // 0 is any
	// whole is set if no word narrows the selection.
	whole bool
}

func parseNextHopSelector(a *args, flushes bool) (plan, error) {
	sel := &objectSelector{family: a.family, whole: !a.more()}
	if a.peekKeyword() == "id" {
		id := a.onlyObjectID()
		if flushes {
			return a.done(plan{run: func(s *session) error { return s.flushObject(id) }})
		}
		return a.done(plan{run: func(s *session) error { return s.showObject(id) }})
	}
	var seen keywordSet
	for a.more() {
		switch {
		case a.like("dev"):
			a.unrepeated(&seen, routeDev)
			sel.link = core.Some(a.next())
		case a.like("groups"):
			sel.groups = true
		case a.like("master"):
			a.unrepeated(&seen, routeTable)
			sel.master = core.Some(a.next())
		case a.like("vrf"):
			a.unrepeated(&seen, routeTable)
			sel.vrf = core.Some(a.next())
			sel.master = sel.vrf
		case a.like("protocol"):
			sel.protocol = a.number(32, "invalid protocol value")
		default: // also "fdb", which ip leaves to the kernel, and only some kernels heed
			a.next()
			a.notNative()
		}
	}
	if flushes {
		return a.done(plan{run: sel.flush})
	}
	return a.done(plan{run: sel.show})
}

// links returns the links that an object may use, or nil for any.
func (sel *objectSelector) links(s *session) (map[int]bool, error) {
	var filter core.LinkFilter
	host, err := s.env.Host()
	if err == nil && sel.vrf.Valid {
		_, err = s.vrfTable(sel.vrf.Value)
	}
	if err == nil && sel.link.Valid {
		filter.Index, err = s.masterIndex(sel.link.Value)
	}
	if err == nil && sel.master.Valid {
		filter.Master.Valid = true
		filter.Master.Value, err = s.masterIndex(sel.master.Value)
	}
	if err != nil || !sel.link.Valid && !sel.master.Valid {
		return nil, err
	}
	links := map[int]bool{}
	for link, err := range host.Links(s.ctx, filter) {
		if err != nil {
			return links, s.env.ListingError(err)
		}
		links[link.Index] = true
	}
	return links, nil
}

func (sel *objectSelector) each(s *session, links map[int]bool, visit func(*core.NextHopObject) error) error {
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	var object core.NextHopObject // outside the loop, as it escapes
	for object, err = range host.NextHopObjects(s.ctx, core.NextHopObjectFilter{Family: sel.family}) {
		if err != nil {
			return s.dumpTerminated(err, statusRefused)
		}
		link := object.LinkIndex
		if object.Blackhole {
			link = 1 // the kernel keeps it on the loopback
		}
		if links != nil && !links[link] || sel.groups && len(object.Group) == 0 || differs(sel.protocol, uint64(object.Protocol)) {
			continue
		}
		if err := visit(&object); err != nil {
			return err
		}
	}
	return nil
}

func (sel *objectSelector) show(s *session) error {
	links, err := sel.links(s)
	if err != nil {
		return err
	}
	s.env.Hold() // a host with one encapsulation that ifkit lacks has many, too many to ask for singly
	s.print.OpenList()
	defer s.print.CloseList()
	return sel.each(s, links, func(object *core.NextHopObject) error {
		s.print.NextHopObject(object)
		return s.out.EndRow()
	})
}

func (sel *objectSelector) flush(s *session) error {
	links, err := sel.links(s)
	if err != nil {
		return err
	}
	// A group goes with its last member, so a whole flush takes the groups first.
	var groups, changes []core.Change
	err = sel.each(s, links, func(object *core.NextHopObject) error {
		if sel.whole && len(object.Group) > 0 {
			groups = append(groups, core.DeleteNextHopObject{ID: object.ID})
		} else {
			changes = append(changes, core.DeleteNextHopObject{ID: object.ID})
		}
		return nil
	})
	if err != nil {
		return err
	}
	changes = append(groups, changes...)
	count := len(changes)
	for _, failure := range s.env.ApplyAll(s.ctx, changes...) {
		if _, byKernel := errors.AsType[syscall.Errno](failure); !byKernel {
			return failure
		}
		s.env.Warnf("%s", refusalText(failure)) // ip goes on, and ends with status 0
		count--
	}
	if count == 0 {
		s.out.Str("Nothing to flush\n")
	} else {
		fmt.Fprintf(s.out, "Flushed %d nexthops\n", count)
	}
	return nil
}

// flushObject is "delete" with another status.
func (s *session) flushObject(id uint32) error {
	err := kernelError(s.env.Apply(s.ctx, core.DeleteNextHopObject{ID: id}))
	if failure, ok := errors.AsType[*commandFailure](err); ok {
		failure.exit.Status = statusFailed
	}
	return err
}
