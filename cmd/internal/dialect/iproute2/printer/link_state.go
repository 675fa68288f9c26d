package printer

import (
	"math"

	"github.com/ifkit/ifkit/core"
)

// heading is a link from its flags to its type, which is all that follows its
// name until its hardware address.
type heading struct {
	flags                                     core.LinkFlags
	master                                    int
	mtu, queueLength                          uint32
	group                                     uint32
	linkType                                  core.LinkType
	state                                     core.LinkState
	mode                                      uint8
	parentDown, withMode, withGroup, withType bool
	qdisc, masterName                         string
}

func (p *Printer) printHeading(link *core.Link, style LinkStyle, withType bool) {
	e := &p.out
	h := heading{
		flags: link.Flags, master: link.Master, mtu: link.MTU, group: link.Group.Value, linkType: link.Type, state: link.State,
		mode: link.OtherMode, parentDown: link.ParentDown, withMode: style.LinkCommand, withGroup: link.Group.Valid,
		withType: withType, qdisc: link.Qdisc, masterName: link.MasterName,
	}
	if link.Dormant {
		h.mode = 1
	}
	if style.QueueLength {
		h.queueLength = link.QueueLength.Value
	}
	if link.XDPMode == "" && p.headings.replay(e, &h) {
		return
	}
	start := e.Mark()
	p.printLinkFlags(h.flags, h.state, h.parentDown)
	e.uint("mtu", "mtu ", uint64(h.mtu), " ")
	if link.XDPMode != "" {
		p.printXDPMode(link, style)
	}
	p.printHeadingEnd(&h)
	if link.XDPMode == "" {
		p.headings.record(e, &h, start)
	}
}

func (p *Printer) printHeadingEnd(h *heading) {
	e := &p.out
	if h.qdisc != "" {
		e.name("qdisc", "qdisc ", h.qdisc, " ")
	}
	if h.master != 0 {
		e.linkName("master", "master ", h.masterName, h.master, " ")
	}
	p.printState(h.state, "state ", 0)
	if modes := [...]string{"DEFAULT", "DORMANT"}; h.withMode && int(h.mode) < len(modes) {
		e.word("linkmode", "mode ", modes[h.mode], " ")
	} else if h.withMode {
		e.uint("linkmode_index", "mode ", uint64(h.mode), " ")
	}
	if h.withGroup {
		e.name("group", "group ", p.names.Groups.Name(h.group), " ")
	}
	if h.queueLength != 0 {
		e.int("txqlen", "qlen ", int64(int32(h.queueLength)), "")
	}
	if h.withType {
		e.breakLine()
		p.printLinkType(h.linkType)
	}
}

func (p *Printer) printLinkType(linkType core.LinkType) {
	word := linkType.String()
	if word[0] <= '9' && word != "6lowpan" {
		word = "[" + word + "]"
	}
	p.out.word("link_type", "    link/", word, " ")
}

var linkFlagWords = []bitWord{
	{uint64(core.LinkLoopback), "LOOPBACK"}, {uint64(core.LinkBroadcast), "BROADCAST"},
	{uint64(core.LinkPointToPoint), "POINTOPOINT"}, {uint64(core.LinkMulticast), "MULTICAST"},
	{uint64(core.LinkNoARP), "NOARP"}, {uint64(core.LinkAllMulticast), "ALLMULTI"},
	{uint64(core.LinkPromiscuous), "PROMISC"}, {uint64(core.LinkMaster), "MASTER"},
	{uint64(core.LinkSlave), "SLAVE"}, {uint64(core.LinkDebug), "DEBUG"},
	{uint64(core.LinkDynamic), "DYNAMIC"}, {uint64(core.LinkAutoMedia), "AUTOMEDIA"},
	{uint64(core.LinkPortSelect), "PORTSEL"}, {uint64(core.LinkNoTrailers), "NOTRAILERS"},
	{uint64(core.LinkUp), "UP"}, {uint64(core.LinkLowerUp), "LOWER_UP"},
	{uint64(core.LinkDormant), "DORMANT"}, {uint64(core.LinkEcho), "ECHO"},
}

func (p *Printer) printLinkFlags(flags core.LinkFlags, state core.LinkState, parentDown bool) {
	e := &p.out
	e.openArray("flags")
	e.text("<")
	// FreeBSD's links are "running" with no carrier too, so the state counts as well.
	if flags&core.LinkUp != 0 && (flags&core.LinkRunning == 0 || state == core.LinkStateDown) {
		e.word("", "", "NO-CARRIER", ",")
	}
	// Flags above 32 bits are not Linux's.
	e.bitWords(uint64(flags&^core.LinkRunning&math.MaxUint32), linkFlagWords)
	if parentDown {
		e.word("", ",", "M-DOWN", "")
	}
	e.text("> ")
	e.closeArray()
}

var stateWords = [...]string{
	core.LinkStateUnknown: "UNKNOWN", core.LinkStateNotPresent: "NOTPRESENT", core.LinkStateDown: "DOWN",
	core.LinkStateLowerLayerDown: "LOWERLAYERDOWN", core.LinkStateTesting: "TESTING",
	core.LinkStateDormant: "DORMANT", core.LinkStateUp: "UP",
}

func (p *Printer) printState(state core.LinkState, before string, width int) {
	e := &p.out
	switch {
	case int(state) >= len(stateWords) && e.json:
		e.uint("operstate_index", "", uint64(state), "")
	case int(state) >= len(stateWords):
		e.hex("", "state ", uint64(state), "")
	case e.json:
		e.word("operstate", "", stateWords[state], "")
	default:
		c := [len(stateWords)]color{core.LinkStateUp: colorUp, core.LinkStateDown: colorDown}[state]
		e.Str(before)
		e.paint(c)
		start := e.Mark()
		e.Str(stateWords[state])
		e.PadRight(start, width)
		e.Byte(' ')
		e.unpaint(c)
	}
}
