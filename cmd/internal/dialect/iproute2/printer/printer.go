// Package printer writes rows as ip does. It gets rows, a writer and a profile,
// and cannot reach a kernel: whatever a row refers to is named beforehand.
package printer

import (
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/cmd/internal/profile"
	"github.com/ifkit/ifkit/cmd/internal/rtnames"
	"github.com/ifkit/ifkit/core"
)

// Options are those of ip's options that shape its output.
type Options struct {
	Stats, Details               int // how often each was given
	Oneline, Brief, JSON, Pretty bool
	HumanReadable, BinaryUnits   bool
	Color                        bool
	// TerminalColors is the value of COLORFGBG.
	TerminalColors string
}

// Printer writes the rows of one run of ip. Printing a row allocates nothing.
type Printer struct {
	Options
	// LinkNames has the names of the links that a link's settings refer to.
	LinkNames map[int]string

	profile profile.Profile
	names   *rtnames.Files
	out     emitter
	// omit is told what the real tool would print and the printer cannot.
	omit      func(what string)
	omissions int

	headings       memo[heading]
	farEnds        memo[farEnd]
	addressTraits  memo[addressTraits]
	neighborTraits memo[neighborTraits]
	plainDetails   memo[plainDetails]
	statsHeadings  memo[statsHeading]
	// rowDetails is here so that no row allocates one.
	rowDetails detailPrinter
}

// New returns a printer that words its rows as the profile's release does.
func New(w *output.Writer, o Options, release profile.Profile, names *rtnames.Files, omit func(what string)) *Printer {
	p := &Printer{Options: o, profile: release, names: names, out: newEmitter(w, &o, release)}
	p.omit = func(what string) {
		p.omissions++
		omit(what)
	}
	return p
}

// from reports whether the release is that one, or a later one.
func (p *Printer) from(release profile.Version) bool { return p.profile.Version >= release }

// These frame the rows in JSON, and write nothing in text.

func (p *Printer) OpenList()  { p.out.openList() }
func (p *Printer) CloseList() { p.out.closeList() }
func (p *Printer) OpenRow()   { p.out.openObject("") }
func (p *Printer) CloseRow()  { p.out.closeObject() }

// OpenAddresses starts the addresses of a link.
func (p *Printer) OpenAddresses() { p.out.openArray("addr_info") }

// CloseAddresses ends them, and with them a brief row.
func (p *Printer) CloseAddresses() {
	p.out.closeArray()
	if p.Brief {
		p.out.text("\n")
	}
}

// BreakLine goes on with the row on another line.
func (p *Printer) BreakLine() { p.out.breakLine() }

// AsText prints text whatever the options say, until restore is called.
func (p *Printer) AsText() (restore func()) {
	p.out.json = false
	return func() { p.out.json = p.JSON }
}

// FamilyName is ip's word for a family that is not AnyFamily.
func FamilyName(family core.Family) string {
	if family == core.IPv6 {
		return "inet6"
	}
	return "inet"
}
