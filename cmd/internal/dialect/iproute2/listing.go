package iproute2

import (
	"cmp"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	rows "github.com/ifkit/ifkit/internal/listing"
)

// listing is one run of "address show" or "link show".
type listing struct {
	*session
	sel *selector
	// style.LinksOnly is set for "link show" and for "-0 address show".
	style  printer.LinkStyle
	master core.Optional[int]
	// ipv6View is set when ip would read the kernel's short IPv6 link records.
	ipv6View bool
	// uncounted is set in that view of a link that has counters, but none of IPv6's own.
	uncounted bool
	// everyAddress is set when no word but the family selects among the addresses.
	everyAddress bool
	started      bool
	// row is the link being printed, and address is room for one of its addresses.
	row     *core.JoinedLink
	address core.Address
	// rowStart is where in the output its addresses start.
	rowStart int
	// visitAddress is printAddress, made once so that no row allocates it.
	visitAddress func(*core.Address)
}

func parseListing(a *args, linkCommand bool) (plan, error) {
	style := printer.LinkStyle{LinkCommand: linkCommand, LinksOnly: linkCommand || a.linkFamily, QueueLength: true}
	family := a.family
	if style.LinksOnly {
		family = core.AnyFamily
	}
	sel := parseSelector(a, family, style.LinksOnly)
	style.NoFunctions = sel.noVF
	style.OneFamily = sel.addresses.Family != core.AnyFamily
	return a.done(plan{run: func(s *session) error {
		l := &listing{session: s, sel: sel, style: style, ipv6View: family == core.IPv6 && !sel.device.Valid}
		return l.run(family)
	}})
}

func (l *listing) run(family core.Family) (err error) {
	l.master, err = l.sel.master.resolve(l.session)
	if err != nil {
		return err
	}
	l.everyAddress = !l.sel.label.Valid && !l.sel.origin.Valid && l.sel.addresses == core.AddressFilter{Family: l.sel.addresses.Family}
	filter := core.LinkFilter{With: l.parts()}
	if name, ok := l.sel.device.Get(); ok {
		err = l.listDevice(filter, name)
	} else {
		// ip has the kernel apply these two, but only to a dump of no family.
		// A link that ip drops by itself still leaves {} in JSON.
		if family == core.AnyFamily {
			filter.Master, filter.Kind = l.master, l.sel.kind.Value
		}
		err = l.list(filter)
		// A kernel ignores a kind that it lacks, and ip then tests each link only as it prints it.
		if err == nil && !l.started && filter.Kind != "" && (l.json || !l.printsLinks() || l.sel.label.Valid) && l.env.CanHandOver() {
			return cli.NotNative(filter.Kind)
		}
	}
	err = l.env.ListingError(err)
	if err == nil {
		l.start()
	}
	if l.started {
		l.print.CloseList()
	}
	return err
}

func (l *listing) parts() core.LinkParts {
	switch {
	case !l.printsLinks() || l.sel.label.Valid:
		return 0
	case l.ipv6View && l.stats > 0 && !l.brief:
		return core.WithParents | core.WithStats | core.WithDetails | core.WithIPv6Stats
	case l.ipv6View || l.brief:
		return core.WithParents
	}
	parts := l.print.LinkParts()
	if l.stats > 0 {
		parts |= core.WithStats
	}
	if l.style.LinkCommand {
		parts |= core.WithVirtualFunctions | core.WithAliases | core.WithXDPInfo
	}
	if l.sel.noVF {
		parts &^= core.WithVirtualFunctions
	}
	return parts
}

// printsLinks is false when each address names its link on its own line.
func (l *listing) printsLinks() bool { return l.style.LinksOnly || l.brief || !l.oneline }

func (l *listing) listDevice(filter core.LinkFilter, name string) error {
	if name != "" {
		filter.Name = name
		if err := l.list(filter); err != nil || l.started {
			return err
		}
	}
	if l.style.LinkCommand {
		return noSuchDevice(name)
	}
	ref, err := l.findLink(name) // which knows "eth0:1" and "if7"
	if err != nil {
		return err
	}
	if ref.Index != 0 {
		filter.Name, filter.Index = "", ref.Index
		if err := l.list(filter); err != nil || l.started {
			return err
		}
	}
	return noSuchDevice(name)
}

func noSuchDevice(name string) error {
	return failf(statusFailed, "Device \"%s\" does not exist.\n", name)
}

func (l *listing) list(filter core.LinkFilter) error {
	host, err := l.env.Host()
	if err != nil {
		return err
	}
	// A system may need the details to tell what matchesLink tests and the filter does not.
	if l.master != filter.Master || l.sel.portKind.Valid || l.sel.kind.Value != filter.Kind {
		filter.With |= core.WithDetails
	}
	var printErr error
	printRow := func(row *core.JoinedLink) bool {
		l.row = row
		printErr = l.printRow()
		return printErr == nil
	}
	if l.style.LinksOnly {
		var row core.JoinedLink
		err = rows.ScanLinks(l.ctx, backend.Of(host), filter)(func(link *core.Link) bool {
			row.Link = *link
			return printRow(&row)
		})
		return cmp.Or(printErr, err)
	}
	// Whether a link shows depends on the addresses that are not selected, too.
	addresses := core.AddressFilter{Family: l.sel.addresses.Family}
	if !l.brief || l.sel.addresses.FlagsSet|l.sel.addresses.FlagsClear != 0 {
		addresses.With = core.WithDetails
	}
	err = rows.ScanJoinedLinks(l.ctx, backend.Of(host), filter, addresses)(printRow)
	return cmp.Or(printErr, err)
}

func (l *listing) start() {
	if !l.started {
		l.started = true
		l.print.OpenList()
	}
}
