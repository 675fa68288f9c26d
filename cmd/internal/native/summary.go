package native

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/changes"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

type summary struct {
	Netns         string       `json:"netns,omitzero"`
	System        core.System  `json:"system"`
	Links         int          `json:"link_count"`
	LinksUp       int          `json:"link_up_count"`
	Addresses     familyCounts `json:"address_count"`
	Neighbors     familyCounts `json:"neighbor_count"`
	Routes        familyCounts `json:"route_count"`
	DefaultRoutes []core.Route `json:"default_routes"`

	kinds map[string]int
	// busiest is the working links that have an address, those of default routes first.
	busiest []*linkRow
}

type familyCounts struct {
	IPv4 int `json:"ipv4"`
	IPv6 int `json:"ipv6"`
}

func (c *familyCounts) add(isIPv4 bool) {
	if isIPv4 {
		c.IPv4++
	} else {
		c.IPv6++
	}
}

func (c familyCounts) String() string {
	return fmt.Sprintf("%d (%d IPv4, %d IPv6)", c.IPv4+c.IPv6, c.IPv4, c.IPv6)
}

func (a *app) summarize(command *cobra.Command, _ []string) error {
	if asked, _ := command.Flags().GetBool("version"); asked {
		return a.printVersion(command, nil)
	}
	var interrupted atomic.Bool
	read := func(ctx context.Context, p place) (*summary, error) { return a.readSummary(ctx, p, &interrupted) }
	return visitPlaces(command.Context(), a, read, func(visits []visit[*summary]) error {
		defer a.warnIf(&interrupted)
		all := make([]*summary, len(visits))
		for i, v := range visits {
			all[i] = v.result
		}
		switch {
		case a.json && a.allNetns:
			return printJSONArray(a.env.Out, all)
		case a.json:
			return printJSON(a.env.Out, all[0])
		case a.allNetns:
			return table.Print(a.env.Out, summaryColumns(), all, table.Style{Header: true, Color: a.colored()})
		}
		return a.printSummary(all[0])
	})
}

// restarting calls reset each time that the stream starts.
func restarting[R any](reset func(), stream iter.Seq2[R, error]) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		reset()
		stream(yield)
	}
}

func (a *app) readSummary(ctx context.Context, p place, interrupted *atomic.Bool) (*summary, error) {
	s := &summary{Netns: p.Name, System: p.host.System(), kinds: map[string]int{}}
	mainTable := core.RouteFilter{Table: core.Some(a.env.MainTable(p.host))}
	defaults, err := collect(restarting(func() { s.Routes = familyCounts{} }, routeRows(ctx, p, mainTable, func(r *routeRow) bool {
		s.Routes.add(r.Destination.Addr().Is4())
		return r.Destination.Bits() == 0
	})), interrupted)
	if err != nil {
		return nil, err
	}
	_, err = collect(restarting(func() { s.Neighbors = familyCounts{} }, neighborRows(ctx, p, core.NeighborFilter{}, func(r *neighborRow) bool {
		if !changes.IsBookkeeping(&r.Neighbor) {
			s.Neighbors.add(r.Addr.Is4())
		}
		return false
	})), interrupted)
	if err != nil {
		return nil, err
	}
	links, err := collect(p.host.LinksWithAddresses(ctx, core.LinkFilter{}, core.AddressFilter{}), interrupted)
	if err != nil {
		return nil, err
	}

	uplinks := map[int]bool{}
	for _, r := range defaults {
		s.DefaultRoutes = append(s.DefaultRoutes, r.Route)
		anyHop(&r.Route, func(hop *core.NextHop) bool { uplinks[hop.LinkIndex] = true; return false })
	}
	slices.SortFunc(links, func(x, y *core.Interface) int { return table.Natural(x.Name, y.Name) })
	var others []*linkRow
	for _, link := range links {
		s.count(link)
		if row := (&linkRow{Link: link.Link, Addresses: link.Addresses}); uplinks[link.Index] {
			s.busiest = append(s.busiest, row)
		} else if isWorking(&link.Link) && len(link.Addresses) > 0 {
			others = append(others, row)
		}
	}
	s.busiest = append(s.busiest, others...)
	return s, nil
}

func (s *summary) count(link *core.Interface) {
	s.Links++
	s.kinds[linkKind(&link.Link)]++
	if isWorking(&link.Link) {
		s.LinksUp++
	}
	for i := range link.Addresses {
		s.Addresses.add(link.Addresses[i].Prefix.Addr().Is4())
	}
}

func summaryColumns() []table.Column[summary] {
	count := func(name string, get func(*summary) int) table.Column[summary] {
		return table.Number(name, func(s *summary) (int, bool) { return get(s), true })
	}
	return []table.Column[summary]{
		table.Text(netnsColumn, func(s *summary) string { return s.Netns }),
		count("links", func(s *summary) int { return s.Links }),
		count("up", func(s *summary) int { return s.LinksUp }),
		count("addresses", func(s *summary) int { return s.Addresses.IPv4 + s.Addresses.IPv6 }),
		count("neighbors", func(s *summary) int { return s.Neighbors.IPv4 + s.Neighbors.IPv6 }),
		count("routes", func(s *summary) int { return s.Routes.IPv4 + s.Routes.IPv6 }),
	}
}

func (a *app) printSummary(s *summary) error {
	const mostDefaults, mostLinks, mostAddresses = 4, 8, 2
	out := a.env.Out
	line := func(label, text string) {
		a.paint(table.Bold, fmt.Sprintf("%-12s", label))
		out.Str(escape.Text(text) + "\n")
	}
	kinds := slices.Sorted(maps.Keys(s.kinds))
	slices.SortStableFunc(kinds, func(x, y string) int { return s.kinds[y] - s.kinds[x] })
	for i, kind := range kinds {
		kinds[i] = fmt.Sprint(s.kinds[kind], " ", kind)
	}
	line("Links", fmt.Sprintf("%d (%d up): %s", s.Links, s.LinksUp, strings.Join(kinds, ", ")))
	line("Addresses", s.Addresses.String())
	line("Neighbours", s.Neighbors.String())
	line("Routes", s.Routes.String())
	for i := range min(len(s.DefaultRoutes), mostDefaults) {
		line("Default", changes.Way(&s.DefaultRoutes[i]))
	}
	if len(s.DefaultRoutes) == 0 {
		line("Default", "no route")
	}
	if len(s.busiest) == 0 {
		return nil
	}

	columns, err := table.Pick(linkView().columns, []string{"name", "state", "mac", "addresses"})
	if err != nil {
		return err
	}
	addresses := columns[3].Append
	columns[3].Readable = func(b []byte, r *linkRow) []byte {
		if more := len(r.Addresses) - mostAddresses; more > 0 {
			return fmt.Appendf(addresses(b, &linkRow{Addresses: r.Addresses[:mostAddresses]}), " and %d more", more)
		}
		return addresses(b, r)
	}
	out.Byte('\n')
	shown := s.busiest[:min(len(s.busiest), mostLinks)]
	err = table.Print(out, columns, shown, table.Style{Header: true, Color: a.colored()})
	if more := s.Links - len(shown); more > 0 {
		a.paint(table.Faint, fmt.Sprintf(`and %d more: see "ifkit links", and "ifkit --help"`, more))
		out.Byte('\n')
	}
	return err
}
