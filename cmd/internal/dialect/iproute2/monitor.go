package iproute2

import (
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

// monitor is the words of "ip monitor".
type monitor struct {
	objects  core.Objects
	labelled bool
	device   core.Optional[string]

	linkIndex int
	routes    printer.RouteStyle
}

func parseMonitor(a *args) (plan, error) {
	if a.env.CanHandOver() {
		// ip prints each announcement, and a watch only what it changes.
		return plan{}, cli.NotNative("monitor")
	}
	m := new(monitor)
	for a.more() {
		switch {
		case a.like("label"), a.is("all"):
			m.labelled = true
		case a.like("link"):
			m.objects |= core.LinkObjects
		case a.like("address"):
			m.objects |= core.AddressObjects
		case a.like("route"):
			m.objects |= core.RouteObjects
		case a.like("neigh"):
			m.objects |= core.NeighborObjects
		case a.is("dev"):
			m.device = core.Some(a.next())
		default:
			a.next()
			a.notNative()
		}
	}
	// With no object ip also reports rules, next hops and settings.
	if m.objects == 0 || a.json || a.brief || a.linkFamily || a.stats > 0 || a.batch.Valid {
		a.fail(cli.NotNative("monitor"))
	}
	return a.done(plan{run: m.run})
}

func (m *monitor) run(s *session) error {
	host, err := s.env.Host()
	if err == nil && m.device.Valid {
		m.linkIndex, err = s.masterIndex(m.device.Value)
	}
	if err != nil {
		return err
	}
	m.routes = printer.RouteStyle{Link: m.device.Valid, MainTable: host.MainTable()}
	options := core.WatchOptions{Objects: m.objects, With: s.print.LinkParts(), Family: s.family, LinkIndex: m.linkIndex, ChangesOnly: true}
	for event, err := range host.Watch(s.ctx, options) {
		switch {
		case err != nil:
			return err
		case event.Type == core.EventOverflow:
			s.env.Warnf("Changes were lost; their net effect follows.\n")
		case event.Type != core.EventPresent:
			if err := m.print(s, &event); err != nil {
				return err
			}
		}
		if err := s.out.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (m *monitor) print(s *session, event *core.Event) error {
	deleted := event.Type == core.EventRemoved
	// begin reports whether the row is to be printed, and if so labels it.
	begin := func(label string, linkIndex int, family core.Family, fields func() []string) bool {
		if m.device.Valid && linkIndex != m.linkIndex || s.family != core.AnyFamily && family != s.family ||
			event.Inferred && event.Type == core.EventChanged && !slices.ContainsFunc(fields(), isOwnField) {
			return false
		}
		if m.labelled {
			s.out.Str(label)
		}
		return true
	}
	switch event.Object() {
	case core.LinkObjects:
		if link := event.Link.Row(); begin("[LINK]", link.Index, s.family, event.Link.Fields) {
			if err := s.nameSettingLinks(link); err != nil {
				return err
			}
			s.print.LinkEvent(link, deleted)
		}
	case core.AddressObjects:
		if address := event.Address.Row(); begin("[ADDR]", address.LinkIndex, core.FamilyOf(address.Prefix.Addr()), event.Address.Fields) {
			s.print.AddressEvent(address, deleted)
		}
	case core.NeighborObjects:
		if neighbor := event.Neighbor.Row(); begin("[NEIGH]", neighbor.LinkIndex, core.FamilyOf(neighbor.Addr), event.Neighbor.Fields) {
			s.markDeleted(deleted)
			s.print.Neighbor(neighbor, !m.device.Valid)
		}
	case core.RouteObjects:
		if route := event.Route.Row(); begin("[ROUTE]", route.LinkIndex, core.FamilyOf(route.Destination.Addr()), event.Route.Fields) {
			s.markDeleted(deleted)
			s.print.Route(route, &m.routes)
		}
	}
	return nil
}

// isOwnField is false for a field that only repeats another link's news.
func isOwnField(field string) bool {
	return field != "link" && field != "parent" && field != "parent_down" && field != "master"
}

func (s *session) markDeleted(deleted bool) {
	if deleted {
		s.out.Str("Deleted ")
	}
}
