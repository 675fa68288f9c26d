package iproute2

import (
	"github.com/ifkit/ifkit/core"
	rows "github.com/ifkit/ifkit/internal/listing"
)

func (l *listing) printRow() error {
	l.start()
	link := &l.row.Link
	if !l.hasSelectedAddress() || l.sel.group.Valid && l.since(617) && !l.inGroup(link) {
		return nil
	}
	if l.ipv6View {
		if err := l.reduceToIPv6View(link); err != nil {
			return err
		}
	}
	row := l.startRow()
	l.print.OpenRow()
	err := l.printMembers(link)
	l.print.CloseRow()
	if err != nil {
		return err
	}
	if l.env.NeedsAsking(row) {
		if command, ok := l.commandFor(link); ok {
			l.replaceRow(row, command...)
		}
	}
	return l.out.EndRow()
}

// commandFor returns the words for which ip prints the link's row and no other.
func (l *listing) commandFor(link *core.Link) ([]string, bool) {
	command := []string{"address", "show", "dev", link.Name}
	if l.style.LinkCommand {
		command[0] = "link"
	}
	if l.sel.noVF {
		command = append(command, "novf")
	}
	return command, l.style.LinksOnly || l.everyAddress && !l.ipv6View && l.sel.addresses.Family == l.family
}

// hasSelectedAddress also keeps a link with no address, unless a family was asked for.
func (l *listing) hasSelectedAddress() bool {
	if l.everyAddress && !l.style.OneFamily {
		return true
	}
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
	excluded := l.sel.excludesState(link)
	// A label selects addresses, and then their links are neither tested nor shown.
	shown := l.printsLinks() && !l.sel.label.Valid
	if l.printsLinks() && excluded || shown && !l.matchesLink(link) {
		return nil
	}
	if shown {
		if err := l.nameSettingLinks(link); err != nil {
			return err
		}
		l.print.Link(link, l.style)
	}
	if !l.style.LinksOnly {
		if excluded {
			*l.row = core.JoinedLink{Link: *link} // without its addresses
		}
		l.printAddresses()
	}
	if shown && l.stats > 0 && !l.brief && !l.style.LinkCommand && !l.uncounted {
		l.print.Counters(link.Stats)
		l.print.BreakLine()
	}
	return nil
}

// inGroup is true in the IPv6 view, whose records tell no group.
func (l *listing) inGroup(link *core.Link) bool {
	return !l.sel.group.Valid || l.ipv6View || l.sel.group.Value == link.Group.Value
}

func (l *listing) matchesLink(link *core.Link) bool {
	sel := l.sel
	return l.inGroup(link) &&
		(l.master.Value == 0 || l.master.Value == link.Master) &&
		(!sel.kind.Valid || sel.kind.Value == link.Kind) &&
		(!sel.portKind.Valid || sel.portKind.Value == link.MasterKind)
}

func (l *listing) printAddresses() {
	l.print.OpenAddresses()
	if l.visitAddress == nil {
		l.visitAddress = l.printAddress
	}
	l.rowStart = l.out.Mark()
	rows.EachAddress(l.row, &l.address, l.visitAddress)
	l.print.CloseAddresses()
	if l.env.IPRoute2.Faithful && !l.style.OneFamily && hasOtherFamily(l.row.Type) {
		l.env.Omit("the addresses of " + l.row.Name + " that are not IP")
	}
}

func (l *listing) printAddress(address *core.Address) {
	l.print.OpenRow()
	if l.everyAddress || l.sel.matchesAddress(address) && l.matchesOrigin(address) {
		l.print.Address(address, l.oneline)
	}
	l.print.CloseRow()
	// One link may have a great many. A row with few stays whole, so that it can be replaced.
	const longRow = 64 << 10
	if l.out.Mark()-l.rowStart > longRow {
		l.rowStart = 0
		_ = l.out.EndRow() // the error stays for printRow
	}
}

// matchesOrigin lets through an address that has none, as ip does.
func (l *listing) matchesOrigin(address *core.Address) bool {
	return !l.sel.origin.Valid || address.Origin == 0 || address.Origin == l.sel.origin.Value
}

// hasOtherFamily is true of the links whose addresses ip lists and the model lacks.
func hasOtherFamily(linkType core.LinkType) bool {
	const mctp, phonet, phonetPipe = 290, 820, 821 // ARPHRD_MCTP, ARPHRD_PHONET, ARPHRD_PHONET_PIPE
	return linkType == mctp || linkType == phonet || linkType == phonetPipe
}

// reduceToIPv6View keeps what "ip -6 address" knows of a link. That lacks the
// namespace of a peer, so ip takes the peer's index for one of its own links.
func (l *listing) reduceToIPv6View(link *core.Link) error {
	l.uncounted = link.Stats != nil && link.IPv6Stats == nil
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
