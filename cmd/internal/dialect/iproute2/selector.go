package iproute2

import (
	"strings"

	"github.com/ifkit/ifkit/cmd/internal/dialect/iproute2/printer"
	"github.com/ifkit/ifkit/core"
)

// selector is the words after "address show", "address flush" and "link show".
type selector struct {
	device, label core.Optional[string]
	addresses     core.AddressFilter

	up, down bool
	origin   core.Optional[core.AddressOrigin]
	// noVF leaves out the virtual functions.
	noVF           bool
	group          core.Optional[uint32]
	kind, portKind core.Optional[string]
	master         masterChoice
}

// masterChoice is the last of "master NAME", "vrf NAME" and "nomaster".
type masterChoice struct {
	keyword, name string
}

func (a *args) masterChoice(keyword string) masterChoice {
	choice := a.noMaster()
	choice.keyword, choice.name, a.namedMaster = keyword, a.next(), true
	return choice
}

func (a *args) noMaster() masterChoice {
	a.overrideName(a.namedMaster)
	return masterChoice{keyword: "nomaster"}
}

// overrideName hands over a command that overrides a master's name: ip looks up
// each name as it reads it, and so fails for one that ifkit would never use.
func (a *args) overrideName(wasGiven bool) {
	if wasGiven && a.env.CanHandOver() {
		a.notNative()
	}
}

// resolve gives 0 for "nomaster", and nothing if no choice was made.
func (m masterChoice) resolve(s *session) (core.Optional[int], error) {
	switch m.keyword {
	case "master":
		index, err := s.masterIndex(m.name)
		return core.Some(index), err
	case "vrf":
		link, err := s.vrf(m.name)
		return core.Some(link.Index), err
	}
	return core.Optional[int]{Valid: m.keyword == "nomaster"}, nil
}

func parseSelector(a *args, family core.Family, linksOnly bool) *selector {
	sel := &selector{addresses: core.AddressFilter{Family: family}}
	for a.more() {
		switch {
		case a.is("to"):
			if linksOnly {
				a.next()
				a.misplacedPrefix()
			} else if p := a.prefix(sel.addresses.Family); p.IsValid() {
				sel.addresses.Family, sel.addresses.Within = p.family(), p.Prefix
			}
		case a.is("scope"):
			sel.addresses.Scope = core.Optional[core.Scope]{}
			if !a.is("all") {
				sel.addresses.Scope = core.Some(core.Scope(a.named(&a.files.Scopes, "invalid \"scope\"\n")))
			}
		case a.is("up"):
			sel.up = true
		case a.since(613) && a.is("down"):
			sel.down = true
		case a.since(610) && a.is("novf"):
			sel.noVF = true
		case a.since(604) && a.is("proto"):
			sel.origin = core.Some(core.AddressOrigin(a.number(8, "\"proto\" value is invalid\n")))
		case sel.takeFlag(a):
		case a.is("label"):
			sel.label = core.Some(a.next())
			if !isPlainPattern(a.last) {
				a.notNative()
			}
		case a.is("group"):
			sel.group = core.Some(a.named(&a.files.Groups, "Invalid \"group\" value\n"))
		case a.is("master"):
			sel.master = a.masterChoice("master")
		case a.is("vrf"):
			sel.master = a.masterChoice("vrf")
		case a.since(516) && a.is("nomaster"):
			sel.master = a.noMaster()
		case a.is("type"):
			sel.takeKind(a)
		case a.like("help"):
			a.notNative()
		default:
			a.is("dev")
			name := a.next()
			a.onceBare("dev", sel.device.Valid)
			sel.device = core.Some(name)
		}
	}
	return sel
}

// excludesState reports whether "up" or "down" leaves the link out.
func (sel *selector) excludesState(link *core.Link) bool {
	if link.Flags&core.LinkUp != 0 {
		return sel.down
	}
	return sel.up
}

func (sel *selector) takeKind(a *args) {
	kind := a.next()
	if a.batch.Valid {
		kind = strings.ToLower(kind) // in capitals it would select nothing, silently
	}
	if master, isPort := strings.CutSuffix(kind, "_slave"); isPort {
		sel.portKind = core.Some(master)
	} else {
		sel.kind = core.Some(kind)
	}
	if kind == "" || kind == "_slave" {
		a.notNative()
	}
}

func (sel *selector) takeFlag(a *args) bool {
	word, negated := strings.CutPrefix(a.peekKeyword(), "-")
	switch word {
	case "dynamic":
		word, negated = "permanent", !negated
	case "primary":
		word, negated = "secondary", !negated
	}
	flag, ok := printer.AddressFlagNamed(word)
	if !ok {
		return false
	}
	a.next()
	add, remove := &sel.addresses.FlagsSet, &sel.addresses.FlagsClear
	if negated {
		add, remove = remove, add
	}
	*add |= flag.Bit
	*remove &^= flag.Bit
	return true
}

func (sel *selector) matchesAddress(address *core.Address) bool {
	if !sel.addresses.Match(address) {
		return false
	}
	if !sel.label.Valid {
		return true
	}
	if address.Label != "" {
		return matchPattern(sel.label.Value, address.Label)
	}
	return matchPattern(sel.label.Value, address.LinkName)
}
