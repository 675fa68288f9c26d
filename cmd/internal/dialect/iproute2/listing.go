package iproute2

import (
	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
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
	// uncounted is set in that view of FreeBSD, which counts no IPv6 bytes by link.
	uncounted bool
	started   bool
	row       core.JoinedLink // here, so that no row is allocated
}

func parseListing(a *args, linkCommand bool) (plan, error) {
	style := printer.LinkStyle{LinkCommand: linkCommand, LinksOnly: linkCommand || a.linkFamily, QueueLength: true}
	family := a.family
	if style.LinksOnly {
		family = core.AnyFamily
	}
	sel := parseSelector(a, family, style.LinksOnly)
	style.OneFamily = sel.addresses.Family != core.AnyFamily
	return a.done(plan{run: func(s *session) error {
		l := &listing{session: s, sel: sel, style: style, ipv6View: family == core.IPv6 && !sel.device.Valid}
		return l.run(family)
	}})
}

func (l *listing) run(family core.Family) (err error) {
	if l.master, err = l.sel.master.resolve(l.session); err != nil {
		return err
	}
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
	}
	if err = l.env.ListingError(err); err == nil {
		l.start()
	}
	if l.started {
		l.print.CloseList()
	}
	return err
}

func (l *listing) parts() core.LinkParts {
	if !l.printsLinks() || l.brief || l.sel.label.Valid {
		return 0
	}
	if l.ipv6View {
		if l.stats > 0 {
			return core.WithStats | core.WithDetails | core.WithIPv6Stats
		}
		return 0
	}
	parts := l.print.LinkParts()
	if l.stats > 0 {
		parts |= core.WithStats
	}
	if l.style.LinkCommand {
		parts |= core.WithVirtualFunctions | core.WithBriefDetails // FreeBSD's aliases
	}
	return parts
}

// printsLinks is false when each address names its link on its own line.
func (l *listing) printsLinks() bool { return l.style.LinksOnly || l.brief || !l.oneline }

func (l *listing) listDevice(filter core.LinkFilter, name string) error {
	if filter.Name = name; name != "" {
		if err := l.list(filter); err != nil || l.started {
			return err
		}
	}
	if filter.Name, filter.Index = "", indexInName(name); filter.Index != 0 && !l.style.LinkCommand {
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
	if host.System() == core.FreeBSD {
		l.uncounted = l.ipv6View
		if l.master.Valid || l.sel.portKind.Valid || l.sel.kind.Value != filter.Kind {
			filter.With |= core.WithDetails // for matchesLink
		}
	}
	if l.style.LinksOnly {
		for l.row.Link, err = range host.Links(l.ctx, filter) {
			if err != nil {
				return err
			}
			if err := l.printRow(); err != nil {
				return err
			}
		}
		return nil
	}
	// Whether a link shows depends on the addresses that are not selected, too.
	addresses := core.AddressFilter{Family: l.sel.addresses.Family}
	if !l.brief || l.sel.addresses.FlagsSet|l.sel.addresses.FlagsClear != 0 {
		addresses.With = core.WithDetails
	}
	for l.row, err = range host.JoinedLinks(l.ctx, filter, addresses) {
		if err != nil {
			return err
		}
		if err := l.printRow(); err != nil {
			return err
		}
	}
	return nil
}

func (l *listing) start() {
	if !l.started {
		l.started = true
		l.print.OpenList()
	}
}

func (l *listing) printRow() error {
	l.start()
	if !l.hasSelectedAddress() {
		return nil
	}
	if l.ipv6View {
		if err := l.reduceToIPv6View(&l.row.Link); err != nil {
			return err
		}
	}
	l.print.OpenRow()
	err := l.printMembers(&l.row.Link)
	l.print.CloseRow()
	if err != nil {
		return err
	}
	return l.out.EndRow()
}

// hasSelectedAddress also keeps a link with no address, unless a family was asked for.
func (l *listing) hasSelectedAddress() bool {
	bare := true
	for address := range l.row.Addresses() {
		if l.sel.matchesAddress(&address) {
			return true
		}
		bare = false
	}
	return bare && !l.style.OneFamily
}

func (l *listing) printMembers(link *core.Link) error {
	switchedOff := l.sel.up && link.Flags&core.LinkUp == 0
	// A label selects addresses, and then their links are neither tested nor shown.
	shown := l.printsLinks() && !l.sel.label.Valid
	if l.printsLinks() && switchedOff || shown && !l.matchesLink(link) {
		return nil
	}
	if shown {
		if err := l.nameSettingLinks(link); err != nil {
			return err
		}
		l.print.Link(link, l.style)
	}
	if !l.style.LinksOnly {
		if switchedOff {
			l.row = core.JoinedLink{Link: *link} // without its addresses
		}
		l.printAddresses()
	}
	if shown && l.stats > 0 && !l.brief && !l.style.LinkCommand && !l.uncounted {
		l.print.Counters(link.Stats)
		l.print.BreakLine()
	}
	return nil
}

func (l *listing) matchesLink(link *core.Link) bool {
	sel := l.sel
	return (!sel.group.Valid || l.ipv6View || sel.group.Value == link.Group.Value) &&
		(l.master.Value == 0 || l.master.Value == link.Master) &&
		(!sel.kind.Valid || sel.kind.Value == link.Kind) &&
		(!sel.portKind.Valid || sel.portKind.Value == link.MasterKind)
}

func (l *listing) printAddresses() {
	l.print.OpenAddresses()
	for address := range l.row.Addresses() {
		l.print.OpenRow()
		if l.sel.matchesAddress(&address) {
			l.print.Address(&address, l.oneline)
		}
		l.print.CloseRow()
		_ = l.out.EndRow() // one link may have a great many; the error stays for printRow
	}
	l.print.CloseAddresses()
}

// reduceToIPv6View keeps what "ip -6 address" knows of a link. That lacks the
// namespace of a peer, so ip takes the peer's index for one of its own links.
func (l *listing) reduceToIPv6View(link *core.Link) error {
	*link = core.Link{
		Index: link.Index, Name: link.Name, Flags: link.Flags, State: link.State, Type: link.Type, MTU: link.MTU,
		HardwareAddr: link.HardwareAddr, QueueLength: link.QueueLength, Stats: link.IPv6Stats,
		Parent: link.Parent, ParentName: link.ParentName, ParentDown: link.ParentDown,
	}
	if link.Parent.Value == link.Index {
		link.Parent = core.Optional[int]{}
	}
	if link.Parent.Value == 0 || link.ParentName != "" || !l.printsLinks() {
		return nil
	}
	parent, err := l.linkAt(link.Parent.Value)
	link.ParentName, link.ParentDown = parent.Name, parent.Name != "" && !parent.Up
	return err
}
