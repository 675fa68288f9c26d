package native

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

const mostSummaryLinks = 8

func (a *app) summarize(command *cobra.Command, _ []string) error {
	if asked, _ := command.Flags().GetBool("version"); asked {
		return a.printVersion()
	}
	return visitPlaces(command.Context(), a, readSummary, func(visits []visit[*summary]) error {
		all := make([]*summary, len(visits))
		for i, v := range visits {
			all[i] = v.result
		}
		switch v := summaryView(); {
		case a.json && a.allNetns:
			return printJSONArray(a.env.Out, all)
		case a.json:
			return printJSON(a.env.Out, all[0])
		case a.allNetns:
			return printFitted(a, v.pick(v.usual(a)...), all, v.style(a))
		}
		return a.printSummary(all[0])
	})
}

func summaryView() view[summary] {
	count := func(name string, object core.Objects, get func(*summary) int) table.Column[summary] {
		return table.Number(name, func(s *summary) (int, bool) { return get(s), s.refusals[object] == nil })
	}
	return view[summary]{
		shown: []string{"links", "up", "addresses", "neighbors", "routes"},
		spare: []string{"neighbors", "up", "routes"},
		columns: labelled(func(s *summary) *namespaces.Label { return &s.Label },
			count("links", core.LinkObjects, func(s *summary) int { return s.Links }),
			count("up", core.LinkObjects, func(s *summary) int { return s.LinksUp }),
			count("addresses", core.AddressObjects, func(s *summary) int { return s.Addresses.IPv4 + s.Addresses.IPv6 }),
			count("neighbors", core.NeighborObjects, func(s *summary) int { return s.Neighbors.IPv4 + s.Neighbors.IPv6 }),
			count("routes", core.RouteObjects, func(s *summary) int { return s.Routes.IPv4 + s.Routes.IPv6 }),
		),
	}
}

func (a *app) printSummary(s *summary) error {
	const mostDefaults, labelWidth = 4, 12
	width, _ := a.screen()
	line := func(label, text string) {
		a.paint(table.Bold, fmt.Sprintf("%-*s", labelWidth, label))
		text = escape.Text(text)
		if indent := strings.Repeat(" ", labelWidth); width > 0 {
			text = fold(indent+text, indent, width)[labelWidth:]
		}
		a.env.Out.Str(text + "\n")
	}
	counted := func(label string, object core.Objects, counts familyCounts) {
		if refusal := s.refusals[object]; refusal != nil {
			line(label, "missing: "+refusal.Error())
		} else {
			line(label, counts.String())
		}
	}
	kinds := slices.Sorted(maps.Keys(s.kinds))
	slices.SortStableFunc(kinds, func(x, y string) int { return s.kinds[y] - s.kinds[x] })
	for i, kind := range kinds {
		kinds[i] = fmt.Sprint(s.kinds[kind], " ", kind)
	}
	line("Links", fmt.Sprintf("%d (%d up): %s", s.Links, s.LinksUp, strings.Join(kinds, ", ")))
	counted("Addresses", core.AddressObjects, s.Addresses)
	counted("Neighbours", core.NeighborObjects, s.Neighbors)
	counted("Routes", core.RouteObjects, s.Routes)
	for i := range min(len(s.DefaultRoutes), mostDefaults) {
		line("Default", s.way(&s.DefaultRoutes[i]))
	}
	if len(s.DefaultRoutes) == 0 && s.refusals[core.RouteObjects] == nil {
		line("Default", "no route")
	}
	for _, why := range s.blocked {
		line("Blocked", why)
	}
	return a.printBusiest(s)
}

func (s *summary) way(r *core.Route) string {
	way := wording.Way(r)
	if r.Source.IsValid() {
		way += " from " + r.Source.String()
	}
	if r.Destination.Bits() > 0 || r.Table != s.mainTable {
		way += fmt.Sprintf(" (route %s, table %d)", r.Destination, r.Table)
	}
	return way
}

func (a *app) printBusiest(s *summary) error {
	const mostAddresses = 2
	if len(s.busiest) == 0 {
		return nil
	}
	v := linkView()
	columns := v.pick("name", "state", "mac", "addresses")
	addresses := columns[3].Append
	columns[3].Readable = func(b []byte, r *linkRow) []byte {
		if more := len(r.Addresses) - mostAddresses; more > 0 {
			return fmt.Appendf(addresses(b, &linkRow{Addresses: r.Addresses[:mostAddresses]}), " and %d more", more)
		}
		return addresses(b, r)
	}
	out := a.env.Out
	out.Byte('\n')
	shown := s.busiest[:min(len(s.busiest), mostSummaryLinks)]
	err := table.Print(out, columns, shown, v.style(a))
	if more := s.Links - len(shown); more > 0 {
		a.paint(table.Faint, fmt.Sprintf(`and %d more: see "ifkit links", and "ifkit --help"`, more))
		out.Byte('\n')
	}
	return err
}
