package iproute2

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

func parseRoute(a *args) (plan, error) {
	switch {
	case !a.more():
		return parseRouteShow(a)
	case a.verb("add", "change", "replace", "prepend", "append", "test", "delete"), a.is("chg"):
	case a.verb("list", "show", "lst"):
		return parseRouteShow(a)
	case a.verb("get"):
		return parseRouteGet(a)
	case a.verb("flush", "save", "restore", "showdump"):
	default:
		return a.unknownCommand("route")
	}
	return plan{}, cli.NotNative(a.last)
}

func parseRouteShow(a *args) (plan, error) {
	if a.linkFamily {
		return plan{}, cli.NotNative("-0")
	}
	sel := parseRouteSelector(a)
	return a.done(plan{run: func(s *session) error {
		host, err := s.env.Host()
		if err != nil {
			return err
		}
		if err := sel.resolve(s, host); err != nil {
			return err
		}
		style := sel.style(host.MainTable())
		s.print.OpenList()
		defer s.print.CloseList()
		var route core.Route // outside the loop, as it escapes
		for route, err = range host.Routes(s.ctx, sel.filter) {
			if errors.Is(err, fs.ErrNotExist) {
				return failf(statusRefused, "%sDump terminated\n", refusalText(err))
			} else if err != nil {
				return s.env.ListingError(err)
			}
			if sel.match(&route) {
				s.print.Route(&route, &style)
				if err := s.out.EndRow(); err != nil {
					return err
				}
			}
		}
		return nil
	}})
}

func refusalText(err error) string {
	if exit, ok := errors.AsType[*cli.ExitError](kernelError(err)); ok {
		return exit.Message
	}
	return err.Error() + "\n"
}

// routeQuestion is the words of "ip route get".
type routeQuestion struct {
	core.RouteQuery
	inLink, outLink, vrf core.Optional[string]
}

func parseRouteGet(a *args) (plan, error) {
	q, family, warning := new(routeQuestion), a.family, ""
	takePrefix := func() prefix {
		if a.like("help") {
			a.notNative()
		}
		p := a.prefix(family)
		if family = p.family(); p.wildcard {
			a.notNative()
		}
		return p
	}
	for a.more() {
		switch {
		case a.is("tos"), a.like("dsfield"):
			q.TOS = uint8(a.named(&a.files.DSFields, "TOS value is invalid\n"))
		case a.like("from"):
			source := takePrefix()
			if q.Source = source.Addr(); !source.IsSingleIP() {
				a.notNative()
			}
		case a.like("iif"):
			q.inLink = core.Some(a.next())
		case a.like("mark"):
			q.Mark = uint32(a.number(32, "invalid mark value"))
		case a.like("oif"), a.is("dev"):
			q.outLink = core.Some(a.next())
		case a.like("vrf"):
			q.vrf = core.Some(a.next())
			q.outLink = q.vrf
		case a.like("uid"):
			q.UID = core.Some(uint32(a.number(32, "invalid UID\n")))
		case a.like("fibmatch"):
			q.Entry = true
		case a.like("notify", "connected", "sport", "dport", "ipproto"), a.is("as"):
			a.notNative()
		default:
			a.is("to")
			destination := takePrefix()
			if q.Destination = destination.Addr(); !destination.IsSingleIP() {
				warning += fmt.Sprintf("Warning: /%d as prefix is invalid, only /%d (or none) is supported.\n", destination.Bits(), q.Destination.BitLen())
			}
		}
	}
	if !q.Destination.IsValid() {
		a.fail(failf(statusFailed, "need at least a destination address\n"))
	}
	return a.done(plan{run: q.answer, warning: warning})
}

func (q *routeQuestion) answer(s *session) error {
	host, err := s.env.Host()
	if err == nil && q.vrf.Valid {
		_, err = s.vrfTable(q.vrf.Value)
	}
	if err == nil && q.inLink.Valid {
		q.InLink, err = s.linkIndex(q.inLink.Value)
	}
	if err == nil && q.outLink.Valid {
		q.OutLink, err = s.linkIndex(q.outLink.Value)
	}
	if err != nil {
		return err
	}
	q.Table = s.env.Table
	route, err := host.RouteTo(s.ctx, q.RouteQuery)
	if err != nil {
		return kernelError(err)
	}
	style := printer.RouteStyle{MainTable: host.MainTable()}
	if in, ok := route.Settings.Lookup("in_link_index"); ok {
		style.InLink.Index = int(in.Number)
		if ref, err := host.NewNames().ByIndex(s.ctx, style.InLink.Index); err == nil {
			style.InLink = ref
		}
	}
	s.print.OpenList()
	s.print.Route(&route, &style)
	s.print.CloseList()
	return nil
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
