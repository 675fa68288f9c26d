package iproute2

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

func parseRoute(a *args) (plan, error) {
	switch {
	case !a.more():
		return parseRouteShow(a)
	case a.verb("add"):
		return parseRouteWrite(a, core.Some(core.Create))
	case a.verb("change"), a.is("chg"):
		return parseRouteWrite(a, core.Some(core.Update))
	case a.verb("replace"):
		return parseRouteWrite(a, core.Some(core.Replace))
	case a.verb("prepend"):
		return parseRouteWrite(a, core.Some(core.Prepend))
	case a.verb("append"):
		return parseRouteWrite(a, core.Some(core.Append))
	case a.verb("delete"):
		return parseRouteWrite(a, core.Optional[core.PutMode]{})
	case a.verb("list", "show", "lst"):
		return parseRouteShow(a)
	case a.verb("get"):
		return parseRouteGet(a)
	case a.verb("flush"):
		return parseRouteFlush(a)
	case a.verb("test", "save", "restore", "showdump"):
		return plan{}, cli.NotNative(a.last)
	}
	return a.unknownCommand("route")
}

func parseRouteShow(a *args) (plan, error) {
	command := slices.Concat([]string{"route", "show"}, a.words)
	sel := parseRouteSelector(a)
	return a.done(plan{run: func(s *session) error { return sel.show(s, command) }})
}

func (sel *routeSelector) show(s *session, command []string) (err error) {
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	if err := sel.resolve(s, host); err != nil {
		return err
	}
	if !sel.filter.Table.Valid {
		// MPLS and multicast routes come last, and systemRoutes knows only one table.
		s.env.Hold()
	}
	style, system := sel.style(host.MainTable()), systemRoutes{session: s, command: command}
	canAsk := s.env.CanAsk() && sel.filter.Table.Valid
	s.print.OpenList()
	defer func() { s.closeListing(err) }()
	var route core.Route // outside the loop, as it escapes
	for route, err = range host.Routes(s.ctx, sel.filter) {
		if err != nil {
			return s.routeDumpError(err, "Dump")
		}
		if !sel.match(&route) {
			continue
		}
		row := s.startRow()
		if err := s.printRoute(&route, &style); err != nil {
			return err
		}
		if canAsk {
			system.follow(&route, row)
		}
		if err := s.out.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

// closeListing ends a JSON list, which before 6.4 ip leaves open after a failure.
func (s *session) closeListing(err error) {
	if _, failed := errors.AsType[*commandFailure](err); !failed || s.since(604) || !s.env.IPRoute2.Faithful {
		s.print.CloseList()
	}
}

// routeDumpError words the end of a listing or a flush whose table was never used.
func (s *session) routeDumpError(err error, activity string) error {
	if errors.Is(err, fs.ErrNotExist) {
		return failf(statusRefused, "%s%s terminated\n", refusalText(err), activity)
	}
	return s.env.ListingError(err)
}

// printRoute first reads the next-hop objects, if the row is the first to need them.
func (s *session) printRoute(route *core.Route, style *printer.RouteStyle) (err error) {
	if s.print.NeedsObject(route) {
		if style.Objects == nil {
			style.Objects = map[uint32]*core.NextHopObject{}
			err = s.readObjects(style.Objects, 0)
		}
		if _, known := style.Objects[route.ID]; !known && err == nil {
			err = s.readObjects(style.Objects, route.ID)
		}
	}
	if err == nil {
		s.print.Route(route, style)
	}
	return err
}

// readObjects adds one next-hop object, as nil if it has gone, or with an id of
// 0 all of them. It adds none from a snapshot that lacks the kind.
func (s *session) readObjects(objects map[uint32]*core.NextHopObject, id uint32) error {
	host, err := s.env.Host()
	if err != nil {
		return err
	}
	var last *core.NextHopObject
	for object, err := range host.NextHopObjects(s.ctx, core.NextHopObjectFilter{ID: id}) {
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, core.ErrInterrupted) {
			return nil
		} else if err != nil {
			return err
		}
		objects[object.ID], last = &object, &object
	}
	if id != 0 {
		objects[id] = last
	}
	return nil
}

func refusalText(err error) string {
	if exit, ok := errors.AsType[*cli.ExitError](kernelError(err)); ok {
		return exit.Message
	}
	return err.Error() + "\n"
}

func (s *session) vrfTable(name string) (uint32, error) {
	vrf, err := s.vrf(name)
	if _, notVRF := errors.AsType[*cli.ExitError](err); notVRF {
		return 0, wrongArgument(name, "Invalid VRF\n")
	} else if err != nil {
		return 0, err
	}
	if vrf.Details != nil {
		if table, ok := vrf.Details.Kind.Lookup("table"); ok {
			return uint32(table.Number), nil
		}
	}
	return 0, fmt.Errorf("the table of VRF %q is not known", name)
}
