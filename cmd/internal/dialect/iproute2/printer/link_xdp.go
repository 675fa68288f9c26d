package printer

import (
	"strconv"

	"github.com/ifkit/ifkit/core"
)

// xdpMode is how ip tells of a mode.
type xdpMode struct {
	number uint64
	// heading follows "xdp" in a link's first line, and listed does so before
	// each of several programs.
	heading, listed string
}

func xdpModeOf(mode string) xdpMode {
	switch mode {
	case "driver":
		return xdpMode{1, "", "drv"}
	case "generic":
		return xdpMode{2, mode, mode}
	case "offload":
		return xdpMode{3, mode, mode}
	case "multi":
		return xdpMode{4, mode, ""}
	}
	number, _ := strconv.ParseUint(mode, 10, 8) // a later kernel's mode is a number
	return xdpMode{number, "[" + mode + "]", ""}
}

// eachXDPProgram goes in ip's order.
func eachXDPProgram(link *core.Link, visit func(*core.XDPProgram)) {
	for _, generic := range [...]bool{true, false} {
		for i := range link.XDPPrograms {
			if program := &link.XDPPrograms[i]; (program.Mode == "generic") == generic {
				visit(program)
			}
		}
	}
}

// printXDPMode writes the part of a link's first line, or all of the JSON.
func (p *Printer) printXDPMode(link *core.Link, style LinkStyle) {
	e, mode := &p.out, xdpModeOf(link.XDPMode)
	if !e.json {
		e.name("", "xdp", mode.heading, "")
		if link.XDPProgram != 0 && !style.LinkCommand {
			e.uint("", "/id:", uint64(link.XDPProgram), "")
		}
		e.Byte(' ')
		return
	}
	if !p.knowsXDPPrograms(link) {
		return
	}
	e.openObject("xdp")
	e.uint("mode", "", mode.number, "")
	if link.XDPProgram != 0 {
		p.printXDPProgram(&link.XDPPrograms[0])
	}
	e.openArray("attached")
	eachXDPProgram(link, func(program *core.XDPProgram) {
		e.openObject("")
		e.uint("mode", "", xdpModeOf(program.Mode).number, "")
		p.printXDPProgram(program)
		e.closeObject()
	})
	e.closeArray()
	e.closeObject()
}

// knowsXDPPrograms is false for a snapshot that holds only the mode.
func (p *Printer) knowsXDPPrograms(link *core.Link) bool {
	if len(link.XDPPrograms) == 0 {
		p.omit("the XDP program of " + link.Name)
	}
	return len(link.XDPPrograms) > 0
}

// printXDPLines writes a line of text for each program.
func (p *Printer) printXDPLines(link *core.Link) {
	if p.out.json || !p.knowsXDPPrograms(link) {
		return
	}
	eachXDPProgram(link, func(program *core.XDPProgram) {
		which := ""
		if link.XDPProgram == 0 {
			which = xdpModeOf(program.Mode).listed
		}
		p.out.breakLine()
		p.out.name("", "    prog/xdp", which, " ")
		p.printXDPProgram(program)
	})
}

func (p *Printer) printXDPProgram(program *core.XDPProgram) {
	e, info := &p.out, program.Info
	e.openObject("prog")
	defer e.closeObject()
	e.uint("id", "id ", uint64(program.ID), " ")
	if info == nil {
		return
	}
	if p.from(516) {
		e.name("name", "name ", info.Name, " ")
	}
	e.name("tag", "tag ", info.Tag, " ")
	if info.Compiled {
		e.literal("jited", "1", "jited ")
	} else {
		e.literal("jited", "0", "")
	}
	if p.Details == 0 || !p.from(516) {
		return
	}
	if info.LoadedAfter != 0 {
		e.uint("load_time", "load_time ", info.LoadedAfter, " ")
		e.uint("created_by_uid", "created_by_uid ", uint64(info.UID), " ")
	}
	if info.BTFID != 0 {
		e.uint("btf_id", "btf_id ", uint64(info.BTFID), " ")
	}
}
