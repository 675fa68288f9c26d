package printer

import (
	"math"

	"github.com/ifkit/ifkit/core"
)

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

func (p *Printer) printLinkFlags(link *core.Link) {
	e := &p.out
	e.openArray("flags")
	e.text("<")
	// FreeBSD's links are "running" with no carrier too, so the state counts as well.
	if link.Flags&core.LinkUp != 0 && (link.Flags&core.LinkRunning == 0 || link.State == core.LinkStateDown) {
		e.word("", "", "NO-CARRIER", ",")
	}
	// Flags above 32 bits are not Linux's.
	e.bitWords(uint64(link.Flags&^core.LinkRunning&math.MaxUint32), linkFlagWords)
	if link.ParentDown {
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
