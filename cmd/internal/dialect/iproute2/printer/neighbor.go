package printer

import (
	"math/bits"
	"time"

	"github.com/ifkit/ifkit/core"
)

// neighborStateWords is in the order of the states' bits.
var neighborStateWords = [...]string{"INCOMPLETE", "REACHABLE", "STALE", "DELAY", "PROBE", "FAILED", "NOARP", "PERMANENT"}

var neighborFlagWords = [...]struct {
	flag core.NeighborFlags
	word string
}{
	{core.NeighborRouter, "router"}, {core.NeighborProxy, "proxy"}, {core.NeighborManaged, "managed"},
	{core.NeighborExternallyLearned, "extern_learn"}, {core.NeighborOffloaded, "offload"},
}

// Neighbor writes a neighbour, with its link if withLink is set.
func (p *Printer) Neighbor(n *core.Neighbor, withLink bool) {
	e := &p.out
	withLink = withLink && n.LinkIndex != 0
	e.openObject("")
	if p.Brief {
		e.briefNeighbor(n, withLink)
	} else {
		e.addr("dst", "", n.Addr, " ")
		if withLink {
			e.deviceField("dev", n.LinkName, n.LinkIndex)
		}
		if n.HardwareAddr != "" {
			e.hardwareAddr("lladdr", "lladdr ", n.HardwareAddr, n.LinkType, " ")
		}
		p.printNeighborStatus(n)
	}
	e.text("\n")
	e.closeObject()
}

// deviceField writes a key, and a link's name in colour.
func (e *emitter) deviceField(key, name string, index int) {
	if !e.json {
		e.Str(key)
		e.Byte(' ')
	}
	e.paint(colorLinks)
	e.linkName(key, "", name, index, " ")
	e.unpaint(colorLinks)
}

func (e *emitter) briefNeighbor(n *core.Neighbor, withLink bool) {
	endColumn := func(c color, start, width int) {
		if !e.json {
			e.PadRight(start, width)
			e.Byte(' ')
		}
		e.unpaint(c)
	}
	e.paint(familyColor(n.Addr))
	start := e.Mark()
	e.begin("dst", "")
	e.Addr(n.Addr)
	e.end("")
	endColumn(familyColor(n.Addr), start, 39)
	if withLink {
		e.paint(colorLinks)
		start = e.Mark()
		e.linkName("dev", "", n.LinkName, n.LinkIndex, "")
		endColumn(colorLinks, start, 16)
	}
	if n.HardwareAddr != "" {
		e.hardwareAddr("lladdr", "", n.HardwareAddr, n.LinkType, "")
	}
}

func (p *Printer) printNeighborStatus(n *core.Neighbor) {
	e := &p.out
	for _, f := range neighborFlagWords {
		if n.Flags&f.flag != 0 {
			e.literal(f.word, "null", f.word)
			e.text(" ")
		}
	}
	if p.Stats > 0 && n.Used.Valid {
		if n.References != 0 {
			e.uint("refcnt", " ref ", uint64(n.References), "")
		}
		e.int("used", " used ", int64(n.Used.Value/time.Second), "")
		e.int("confirmed", "/", int64(n.Confirmed.Value/time.Second), "")
		e.int("updated", "/", int64(n.Updated.Value/time.Second), "")
	}
	if p.Stats > 0 && n.Probes.Valid {
		e.uint("probes", "probes ", uint64(n.Probes.Value), " ")
	}
	if n.State != core.NeighborNone {
		e.openArray("state")
		for states := uint8(n.State); states != 0; states &= states - 1 {
			e.word("", "", neighborStateWords[bits.TrailingZeros8(states)], " ")
		}
		e.closeArray()
	}
	if n.Protocol != core.ProtocolUnspecified {
		e.name("protocol", "proto ", p.names.Protocols.Name(uint32(n.Protocol)), " ")
	}
}
