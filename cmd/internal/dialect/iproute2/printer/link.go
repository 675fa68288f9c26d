package printer

import (
	"math/bits"

	"github.com/ifkit/ifkit/core"
)

// LinkStyle is how the command that prints a link changes its row.
type LinkStyle struct {
	LinkCommand bool // "ip link" shows the mode, the alias and more
	LinksOnly   bool // no addresses follow
	OneFamily   bool // IPv4 or IPv6 was asked for, so the hardware address is left out
	QueueLength bool
	NoFunctions bool // "novf"
}

// LinkParts is what the options make Link need, counters aside.
func (p *Printer) LinkParts() core.LinkParts {
	parts := core.WithParents
	if p.out.json || p.Details > 0 {
		parts |= core.WithXDPInfo
	}
	if !p.out.json {
		parts |= core.WithNamespaceNames
	}
	if p.Details > 0 {
		parts |= core.WithDetails | core.WithVirtualFunctions
	}
	return parts
}

// LinkEvent writes a link as "ip monitor" does.
func (p *Printer) LinkEvent(link *core.Link, deleted bool) {
	if deleted {
		p.out.literal("deleted", "true", "Deleted ")
	}
	p.Link(link, LinkStyle{})
}

// Link writes a link, without its addresses.
func (p *Printer) Link(link *core.Link, style LinkStyle) {
	if p.Brief {
		p.printBriefLink(link, style)
		return
	}
	e := &p.out
	if e.isPlain() {
		e.Int(int64(link.Index))
		e.Str(": ")
		e.nameAtParent(link)
		e.Str(": ")
	} else {
		e.int("ifindex", "", int64(link.Index), ": ")
		p.printName(link, 0, ": ")
	}
	withHardware := !style.OneFamily || p.Details > 0
	p.printHeading(link, style, withHardware)
	if withHardware {
		p.printHardware(link)
	}
	if link.ParentNamespaceID.Valid {
		p.printParentNamespace(link)
	}
	if link.ProtoDown || link.ProtoDownReasons != 0 {
		p.printProtoDown(link)
	}
	if p.Details > 0 && link.Details != nil {
		p.printOrReplayDetails(link, style)
	}
	full := style.LinkCommand || p.Details > 0
	if full && link.Alias != "" {
		e.breakLine()
		e.name("ifalias", "    alias ", link.Alias, "")
	}
	if full && link.XDPMode != "" {
		p.printXDPLines(link)
	}
	if style.LinkCommand && p.Stats > 0 {
		e.breakLine()
		p.Counters(link.Stats)
	}
	if full && !style.NoFunctions {
		p.printFunctions(link)
	}
	if len(link.AltNames) > 0 {
		e.openArray("altnames")
		for _, name := range link.AltNames {
			e.breakLine()
			e.name("", "    altname ", name, "")
		}
		e.closeArray()
	}
	e.text("\n")
}

// plainDetails is the details of a link that has no settings of its kind or
// port. Such links share one list of the others, which never changes.
type plainDetails struct {
	device           *core.Setting
	length           int
	linkCommand      bool
	kind, masterKind string
}

func (p *Printer) printOrReplayDetails(link *core.Link, style LinkStyle) {
	e, details := &p.out, link.Details
	if len(details.Device) == 0 || len(details.Kind)+len(details.Port) > 0 || details.Omitted != "" {
		p.printDetails(link, style)
		return
	}
	key := plainDetails{&details.Device[0], len(details.Device), style.LinkCommand, link.Kind, link.MasterKind}
	if p.plainDetails.replay(e, &key) {
		return
	}
	start, omissions := e.Mark(), p.omissions
	p.printDetails(link, style)
	if p.omissions == omissions {
		p.plainDetails.record(e, &key, start)
	}
}

func (p *Printer) printBriefLink(link *core.Link, style LinkStyle) {
	const nameWidth, stateWidth = 16, 14
	p.printName(link, nameWidth, " ")
	p.printState(link.State, "", stateWidth)
	if style.LinksOnly {
		if link.HardwareAddr != "" {
			p.out.hardwareAddr("address", "", link.HardwareAddr, link.Type, " ")
		}
		p.printLinkFlags(link.Flags, link.State, link.ParentDown)
		p.out.text("\n")
	}
}

func (p *Printer) printName(link *core.Link, width int, after string) {
	e := &p.out
	parent, hasParent := link.Parent.Get()
	if e.json {
		switch {
		case !hasParent:
		case parent == 0:
			e.literal("link", "null", "")
		case link.ParentNamespaceID.Valid:
			e.int("link_index", "", int64(parent), "")
		default:
			e.linkName("link", "", link.ParentName, parent, "")
		}
		e.name("ifname", "", link.Name, "")
		return
	}
	e.paint(colorLinks)
	start := e.Mark()
	e.nameAtParent(link)
	e.PadRight(start, width)
	e.Str(after)
	e.unpaint(colorLinks)
}

func (e *emitter) nameAtParent(link *core.Link) {
	e.Name(link.Name)
	switch {
	case !link.Parent.Valid:
	case link.Parent.Value == 0:
		e.Str("@NONE")
	case link.ParentName == "":
		e.Str("@if")
		e.Int(int64(link.Parent.Value))
	default:
		e.Byte('@')
		e.Name(link.ParentName)
	}
}

// farEnd is all that printBroadcast reads.
type farEnd struct {
	addr     core.HardwareAddr
	linkType core.LinkType
	isPeer   bool
}

// printHardware follows the link's type.
func (p *Printer) printHardware(link *core.Link) {
	e := &p.out
	if link.Type == core.LinkTypeEthernet && e.isPlain() {
		e.MAC(link.HardwareAddr)
	} else if link.HardwareAddr != "" {
		e.hardwareAddr("address", "", link.HardwareAddr, link.Type, "")
	}
	p.printBroadcast(link, link.BroadcastAddr)
	if link.PermanentAddr != "" && link.PermanentAddr != link.HardwareAddr {
		e.hardwareAddr("permaddr", " permaddr ", link.PermanentAddr, link.Type, "")
	}
}

func (p *Printer) printBroadcast(link *core.Link, addr core.HardwareAddr) {
	e, far := &p.out, farEnd{addr, link.Type, link.Flags&core.LinkPointToPoint != 0}
	if addr == "" || p.farEnds.replay(e, &far) {
		return
	}
	start := e.Mark()
	if far.isPeer {
		e.literal("link_pointtopoint", "true", " peer ")
	} else {
		e.text(" brd ")
	}
	e.hardwareAddr("broadcast", "", far.addr, far.linkType, "")
	p.farEnds.record(e, &far, start)
}

func (p *Printer) printParentNamespace(link *core.Link) {
	switch e, id := &p.out, link.ParentNamespaceID.Value; {
	case !e.json && link.ParentNamespace != "":
		e.name("", " link-netns ", link.ParentNamespace, "")
	case !e.json && id < 0:
		e.Str(" link-netnsid unknown")
	default:
		e.int("link_netnsid", " link-netnsid ", int64(id), "")
	}
}

func (p *Printer) printProtoDown(link *core.Link) {
	e := &p.out
	if link.ProtoDown {
		e.literal("proto_down", "true", " protodown on ")
	}
	// ip shows only the first eight reasons.
	reasons := uint8(link.ProtoDownReasons)
	if reasons == 0 {
		return
	}
	e.openArray("proto_down_reason")
	for before := "protodown_reason <"; reasons != 0; reasons, before = reasons&(reasons-1), "," {
		e.name("", before, p.names.ProtoDownReasons.Name(uint32(bits.TrailingZeros8(reasons))), "")
	}
	e.text(">")
	e.closeArray()
}
