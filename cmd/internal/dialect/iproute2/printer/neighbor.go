package printer

import (
	"math/bits"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/core"
)

// neighborStateWords is in the order of the states' bits.
var neighborStateWords = [...]string{"INCOMPLETE", "REACHABLE", "STALE", "DELAY", "PROBE", "FAILED", "NOARP", "PERMANENT"}

var neighborFlagWords = [...]struct {
	flag  core.NeighborFlags
	word  string
	since profile.Version
}{
	{core.NeighborRouter, "router", 0}, {core.NeighborProxy, "proxy", 0}, {core.NeighborManaged, "managed", 516},
	{core.NeighborExternallyLearned, "extern_learn", 0}, {core.NeighborOffloaded, "offload", 0},
	{core.NeighborExternallyValid, "extern_valid", 617},
}

// laterNeighborFlags are the bits of NDA_FLAGS_EXT that no known release has a word for.
const laterNeighborFlags core.NeighborFlags = 0xfff800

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
			_, after := p.neighborBlanks()
			e.hardwareAddr("lladdr", "lladdr ", n.HardwareAddr, n.LinkType, after)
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
	if e.isPlain() && name != "" {
		e.Name(name)
		e.Byte(' ')
		return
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

// neighborBlanks go around the words of a neighbour's status. The blank moved
// from before each to after it in 5.16.
func (p *Printer) neighborBlanks() (before, after string) {
	if p.from(516) {
		return "", " "
	}
	return " ", ""
}

// neighborTraits is a neighbour's status, when no timers are shown.
type neighborTraits struct {
	flags    core.NeighborFlags
	state    core.NeighborState
	protocol core.Protocol
}

func (p *Printer) printNeighborStatus(n *core.Neighbor) {
	e, traits := &p.out, neighborTraits{n.Flags, n.State, n.Protocol}
	if n.Flags&laterNeighborFlags != 0 && p.profile.Newer {
		p.omit("a flag of neighbour " + n.Addr.String())
	}
	if p.Stats == 0 && p.neighborTraits.replay(e, &traits) {
		return
	}
	start := e.Mark()
	before, after := p.neighborBlanks()
	for _, f := range neighborFlagWords {
		if n.Flags&f.flag == 0 || !p.from(f.since) {
			continue
		}
		e.text(before)
		e.literal(f.word, "null", f.word)
		if f.flag == core.NeighborExternallyLearned {
			e.text(" ")
		} else {
			e.text(after)
		}
	}
	if p.Stats > 0 {
		p.printNeighborTimers(n)
	}
	if n.State != core.NeighborNone {
		e.openArray("state")
		for states := uint8(n.State); states != 0; states &= states - 1 {
			e.word("", before, neighborStateWords[bits.TrailingZeros8(states)], after)
		}
		e.closeArray()
	}
	if n.Protocol != core.ProtocolUnspecified {
		e.text(before)
		e.name("protocol", "proto ", p.names.Protocols.Name(uint32(n.Protocol)), " ")
	}
	if p.Stats == 0 {
		p.neighborTraits.record(e, &traits, start)
	}
}

func (p *Printer) printNeighborTimers(n *core.Neighbor) {
	e := &p.out
	if n.Used.Valid {
		if n.References != 0 {
			e.uint("refcnt", " ref ", uint64(n.References), "")
		}
		e.int("used", " used ", int64(n.Used.Value/time.Second), "")
		e.int("confirmed", "/", int64(n.Confirmed.Value/time.Second), "")
		e.int("updated", "/", int64(n.Updated.Value/time.Second), "")
	}
	if n.Probes.Valid {
		before, after := p.neighborBlanks()
		e.text(before)
		e.uint("probes", "probes ", uint64(n.Probes.Value), after)
	}
}
