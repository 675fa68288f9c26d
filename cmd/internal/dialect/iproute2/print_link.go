package iproute2

import (
	"math/bits"

	"github.com/ifkit/ifkit/core"
)

// linkStyle is how the command that prints a link changes its row.
type linkStyle struct {
	linkCommand bool // "ip link" shows the mode, the alias and more
	linksOnly   bool // no addresses follow
	oneFamily   bool // IPv4 or IPv6 was asked for, so the hardware address is left out
	queueLength bool
}

// linkParts is what the options make printLink need, counters aside.
func (s *session) linkParts() core.LinkParts {
	var parts core.LinkParts
	if !s.json {
		parts |= core.WithNamespaceNames
	}
	if s.details > 0 {
		parts |= core.WithDetails | core.WithVirtualFunctions
	}
	return parts
}

// printLinkEvent writes a link as "ip monitor" does.
func (s *session) printLinkEvent(link *core.Link, deleted bool) error {
	if deleted {
		s.out.literal("deleted", "true", "Deleted ")
	}
	return s.printLink(link, linkStyle{})
}

func (s *session) printLink(link *core.Link, style linkStyle) error {
	if s.brief {
		s.printBriefLink(link, style)
		return nil
	}
	e := &s.out
	s.printHeading(link, style)
	if !style.oneFamily || s.details > 0 {
		s.printHardware(link)
	}
	if link.ParentNamespaceID.Valid {
		s.printParentNamespace(link)
	}
	if link.ProtoDown || link.ProtoDownReasons != 0 {
		s.printProtoDown(link)
	}
	if s.details > 0 && link.Details != nil {
		if err := s.printDetails(link, style); err != nil {
			return err
		}
	}
	full := style.linkCommand || s.details > 0
	if full && link.Alias != "" {
		e.breakLine()
		e.name("ifalias", "    alias ", link.Alias, "")
	}
	if link.XDPMode != "" && (full || e.json) {
		s.env.Omit("the XDP program of " + link.Name)
	}
	if style.linkCommand && s.stats > 0 {
		e.breakLine()
		s.printStats(link.Stats)
	}
	if full && link.VirtualFunctions > 0 {
		s.env.Omit("the virtual functions of " + link.Name)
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
	return nil
}

func (s *session) printBriefLink(link *core.Link, style linkStyle) {
	const nameWidth, stateWidth = 16, 14
	s.printName(link, nameWidth, " ")
	s.printState(link.State, "", stateWidth)
	if style.linksOnly {
		if link.HardwareAddr != "" {
			s.out.hardwareAddr("address", "", link.HardwareAddr, link.Type, " ")
		}
		s.printLinkFlags(link)
		s.out.text("\n")
	}
}

func (s *session) printHeading(link *core.Link, style linkStyle) {
	e := &s.out
	e.int("ifindex", "", int64(link.Index), ": ")
	s.printName(link, 0, ": ")
	s.printLinkFlags(link)
	e.uint("mtu", "mtu ", uint64(link.MTU), " ")
	if link.XDPMode != "" && !e.json {
		s.printXDPMode(link, style)
	}
	if link.Qdisc != "" {
		e.name("qdisc", "qdisc ", link.Qdisc, " ")
	}
	if link.Master != 0 {
		e.linkName("master", "master ", link.MasterName, link.Master, " ")
	}
	s.printState(link.State, "state ", 0)
	if style.linkCommand {
		mode := "DEFAULT"
		if link.Dormant {
			mode = "DORMANT"
		}
		e.word("linkmode", "mode ", mode, " ")
	}
	if group, ok := link.Group.Get(); ok {
		e.name("group", "group ", s.groups.name(group), " ")
	}
	if style.queueLength && link.QueueLength.Value != 0 {
		e.int("txqlen", "qlen ", int64(int32(link.QueueLength.Value)), "")
	}
}

func (s *session) printName(link *core.Link, width int, after string) {
	e := &s.out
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
	e.Name(link.Name)
	if parent != 0 {
		e.linkName("", "@", link.ParentName, parent, "")
	} else if hasParent {
		e.Str("@NONE")
	}
	e.PadRight(start, width)
	e.Str(after)
	e.unpaint(colorLinks)
}

func (s *session) printXDPMode(link *core.Link, style linkStyle) {
	e := &s.out
	e.Str("xdp")
	if link.XDPMode != "driver" {
		e.Name(link.XDPMode)
	}
	if link.XDPProgram != 0 && !style.linkCommand {
		e.uint("", "/id:", uint64(link.XDPProgram), "")
	}
	e.Byte(' ')
}

func (s *session) printHardware(link *core.Link) {
	e := &s.out
	e.breakLine()
	e.begin("link_type", "    link/")
	if word := link.Type.String(); word[0] > '9' || word == "6lowpan" {
		e.Str(word)
	} else {
		e.Buf = append(append(append(e.Buf, '['), word...), ']')
	}
	e.end(" ")
	if link.HardwareAddr != "" {
		e.hardwareAddr("address", "", link.HardwareAddr, link.Type, "")
	}
	if link.BroadcastAddr != "" {
		if link.Flags&core.LinkPointToPoint != 0 {
			e.literal("link_pointtopoint", "true", " peer ")
		} else {
			e.text(" brd ")
		}
		e.hardwareAddr("broadcast", "", link.BroadcastAddr, link.Type, "")
	}
	if link.PermanentAddr != "" && link.PermanentAddr != link.HardwareAddr {
		e.hardwareAddr("permaddr", " permaddr ", link.PermanentAddr, link.Type, "")
	}
}

func (s *session) printParentNamespace(link *core.Link) {
	switch e, id := &s.out, link.ParentNamespaceID.Value; {
	case !e.json && link.ParentNamespace != "":
		e.name("", " link-netns ", link.ParentNamespace, "")
	case !e.json && id < 0:
		e.Str(" link-netnsid unknown")
	default:
		e.int("link_netnsid", " link-netnsid ", int64(id), "")
	}
}

func (s *session) printProtoDown(link *core.Link) {
	e := &s.out
	if link.ProtoDown {
		e.literal("proto_down", "true", " protodown on ")
	}
	// ip 6.1 shows only the first eight reasons.
	reasons := uint8(link.ProtoDownReasons)
	if reasons == 0 {
		return
	}
	e.openArray("proto_down_reason")
	for before := "protodown_reason <"; reasons != 0; reasons, before = reasons&(reasons-1), "," {
		e.name("", before, s.protoDownReasons.name(uint32(bits.TrailingZeros8(reasons))), "")
	}
	e.text(">")
	e.closeArray()
}
