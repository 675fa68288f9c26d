package iproute2

import (
	"fmt"

	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/setting"
)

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
		family = p.family()
		if p.wildcard {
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
			q.Source = source.Addr()
			if !source.IsSingleIP() {
				a.notNative()
			}
		case a.like("iif"):
			q.inLink = core.Some(a.next())
		case a.like("mark"):
			q.Mark = uint32(a.number(32, "invalid mark value"))
		case a.like("oif"), a.is("dev"):
			q.outLink = core.Some(a.next())
		case a.like("vrf"):
			a.overrideName(q.vrf.Valid)
			q.vrf = core.Some(a.next())
			q.outLink = q.vrf
		case a.like("uid"):
			q.UID = core.Some(uint32(a.number(32, "invalid UID\n")))
		case a.like("fibmatch"):
			q.Entry = true
		case a.like("sport"):
			q.SourcePort = uint16(a.number(16, "invalid sport\n"))
		case a.like("dport"):
			q.DestinationPort = uint16(a.number(16, "invalid dport\n"))
		case a.like("ipproto"):
			q.IPProtocol = a.ipProtocol()
			if q.IPProtocol == 0 { // which a query takes for none
				a.notNative()
			}
		case a.like("notify", "connected"), a.is("as", "flowlabel"):
			a.notNative()
		default:
			a.is("to")
			destination := takePrefix()
			q.Destination = destination.Addr()
			if !destination.IsSingleIP() {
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
	if in, ok := route.Settings.Lookup(setting.RouteInLink.Name); ok {
		style.InLink.Index = int(in.Number)
		if ref, err := host.NewNames().ByIndex(s.ctx, style.InLink.Index); err == nil {
			style.InLink = ref
		}
	}
	if s.print.NeedsObject(&route) {
		style.Objects = map[uint32]*core.NextHopObject{}
		if err := s.readObjects(style.Objects, route.ID); err != nil {
			return err
		}
	}
	s.print.OpenList()
	s.print.Route(&route, &style)
	s.print.CloseList()
	return nil
}
