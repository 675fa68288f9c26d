package native

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/ifkit/ifkit/cmd/internal/native/internal/namespaces"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/table"
	"github.com/ifkit/ifkit/cmd/internal/native/internal/wording"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

type findings struct {
	Query     string         `json:"query"`
	Links     []*linkRow     `json:"links"`
	Addresses []*addressRow  `json:"addresses"`
	Neighbors []*neighborRow `json:"neighbors"`
	// Forwarding says on which port of a bridge each MAC is.
	Forwarding []*forwardingRow `json:"forwarding_entries,omitzero"`
	// Routes is those that lead through what was found.
	Routes []*routeRow  `json:"routes"`
	Paths  []packetPath `json:"paths"`
	// Missing names the tables that could not be searched.
	Missing []string `json:"missing,omitzero"`

	// allLinks names the parents of Links that are in other namespaces.
	allLinks []*core.Link
}

// packetPath is the route that a packet would take, or why there is none.
type packetPath struct {
	namespaces.Label
	To     netip.Addr  `json:"to"`
	VRF    string      `json:"vrf,omitzero"`
	Source netip.Addr  `json:"from,omitzero"`
	Route  *core.Route `json:"route,omitzero"`
	Error  string      `json:"error,omitzero"`
	// Undecided is why the route cannot be told, as from some snapshots.
	Undecided string `json:"undecided,omitzero"`
}

func (f *findings) hasRows() bool {
	return len(f.Links)+len(f.Addresses)+len(f.Neighbors)+len(f.Forwarding)+len(f.Routes) > 0
}

func (f *findings) empty() bool {
	return !f.hasRows() && !slices.ContainsFunc(f.Paths, func(p packetPath) bool { return p.Route != nil })
}

// sure reports whether finding nothing means that there is nothing.
func (f *findings) sure() bool {
	return len(f.Missing) == 0 && !slices.ContainsFunc(f.Paths, func(p packetPath) bool { return p.Undecided != "" })
}

// mergeFindings keeps the paths of the first place, and of those that know more.
func mergeFindings(word string, visits []visit[*findings]) *findings {
	all := &findings{Query: word}
	for i, v := range visits {
		f := v.result
		all.Missing = appendMissing(all.Missing, f.Missing...)
		if i == 0 || f.hasRows() {
			all.Links, all.Addresses = append(all.Links, f.Links...), append(all.Addresses, f.Addresses...)
			all.Neighbors, all.Routes = append(all.Neighbors, f.Neighbors...), append(all.Routes, f.Routes...)
			all.Forwarding, all.Paths = append(all.Forwarding, f.Forwarding...), append(all.Paths, f.Paths...)
		}
	}
	return all
}

func (a *app) printFindings(f *findings, isNetwork bool) error {
	sections := 0
	title := func(text string) {
		if sections > 0 {
			a.env.Out.Byte('\n')
		}
		sections++
		a.paint(table.Bold, text)
		a.env.Out.Byte('\n')
	}
	routes := "Routes through it"
	if isNetwork {
		routes = "Routes into it or through it"
	}
	err := errors.Join(
		printSection(a, title, "Links", linkView(), f.Links, "parent", "parent_netns", "master", "vendor", "alias"),
		printSection(a, title, "Addresses", addressView(), f.Addresses, "peer", "label"),
		printSection(a, title, "Neighbours", neighborView(), f.Neighbors, "hostname", "vendor"),
		printSection(a, title, "Bridge ports", forwardingView(), f.Forwarding, "vendor"),
		printSection(a, title, routes, routeView(), f.Routes, "table"),
	)
	for i, p := range f.Paths {
		if i == 0 {
			title("Route taken")
		}
		a.env.Out.Str("  " + escape.Text(p.To.String()+": "+p.String()) + "\n")
	}
	return err
}

func (p *packetPath) String() string {
	text := "no route: " + p.Error
	if p.Undecided != "" {
		text = "cannot tell: " + p.Undecided
	}
	if r := p.Route; r != nil {
		text = fmt.Sprintf("%s (route %s, table %d)", cmp.Or(wording.Way(r), "direct"), r.Destination, r.Table)
		if p.Source.IsValid() {
			text += ", from " + p.Source.String()
		}
	}
	if p.VRF != "" {
		text += ", in VRF " + p.VRF
	}
	if p.Netns != "" {
		text += ", in " + p.Netns
	}
	return text
}

// printSection leaves out the columns that are empty in every row.
func printSection[R any](a *app, title func(string), name string, v view[R], rows []*R, extra ...string) error {
	if len(rows) == 0 {
		return nil
	}
	title(name)
	style := v.style(a)
	style.Indent = "  "
	return printFitted(a, table.Filled(v.pick(appendMissing(append(v.usual(a), extra...), v.whenFilled...)...), rows), rows, style)
}
