// Package setting defines each named setting once: its type, and whether it is
// configuration, a report or a counter. core.Settings stays the stored form;
// decoders, printers and parsers take a name from its definition, so that a
// misspelling does not compile. The names are public: docs/settings.md lists them.
//
// It lies below core, whose Diff reads it.
package setting

import (
	"cmp"
	"strings"
	"sync"
)

// Revision is core.Contents.Revision of this release. Raise it with the first
// field or setting that is added after a release.
const Revision = 1

// Definition is one setting.
type Definition struct {
	Name string
	Type Type
	Role Role
	// Repeats is set if a list may hold the name several times.
	Repeats bool
	// Since is the Revision that first read it. An older snapshot lacks it, which
	// is no difference.
	Since int
}

// Type is what a setting's value means.
type Type uint8

// The first three are stored as a number, and the rest as a text.
const (
	Number    Type = iota
	Switch         // 0 or 1
	LinkIndex      // changes when a reboot renumbers the links
	Word           // of a fixed set; a value that has no word is stored as its number
	Text
	Address
	MAC
)

// Role is who changes a setting.
type Role uint8

const (
	// Configured is set by the operator, and can be changed on an existing row.
	Configured Role = iota
	// Fixed is set when the row is made, and cannot be changed later.
	Fixed
	// Reported is the kernel's own. A change is a difference, but it cannot be written.
	Reported
	// Volatile is a counter or a timer, and never a difference.
	Volatile
)

// Place is the list of the model that a setting stands in.
type Place uint8

// The places.
const (
	OfDevice Place = iota
	OfKind
	OfPort // also of a member, as its bridge or lagg lists it
	OfRoute
	OfRule
	OfNextHopObject
	OfEncapsulation
)

// Group names the settings that may stand in one list.
type Group struct {
	Place Place
	// Kind is that of the link, of a port's master, or of the encapsulation.
	Kind string
}

// Table is some of a group's settings. Each system has its own.
type Table struct {
	Group
	Settings []*Definition
}

// Tables returns every table.
func Tables() []Table {
	return append(append(linuxLinkTables(), linuxRoutingTables()...), freebsdTables()...)
}

// System is a core.System, which this package cannot name.
type System string

// The systems.
const (
	Linux   System = "linux"
	FreeBSD System = "freebsd"
)

type groupAndName struct {
	Group
	name string
}

// meanings is what a name stands for on each system. Either may be nil.
type meanings struct{ linux, freebsd *Definition }

// byName is built on first use, as a listing never needs it.
var (
	byName     map[groupAndName]meanings
	byNameOnce sync.Once
)

func (g Group) meaningsOf(name string) meanings {
	byNameOnce.Do(func() {
		byName = map[groupAndName]meanings{}
		for _, table := range append(linuxLinkTables(), linuxRoutingTables()...) {
			for _, definition := range table.Settings {
				byName[groupAndName{table.Group, definition.Name}] = meanings{linux: definition}
			}
		}
		for _, table := range freebsdTables() {
			for _, definition := range table.Settings {
				key := groupAndName{table.Group, definition.Name}
				byName[key] = meanings{byName[key].linux, definition}
			}
		}
	})
	return byName[groupAndName{g, name}]
}

// Find returns the definition of a stored setting, or nil if it is of a later
// release. Where both systems have the name, it is Linux's.
func (g Group) Find(name string) *Definition { return g.FindOn(Linux, name) }

// FindOn is Find that prefers that system's definition.
func (g Group) FindOn(system System, name string) *Definition {
	found := g.meaningsOf(name)
	if system == FreeBSD {
		return cmp.Or(found.freebsd, found.linux)
	}
	return cmp.Or(found.linux, found.freebsd)
}

// OnlyOn returns the one system that has the name, and otherwise "". A row does
// not say which system it is from, but a list of its settings does in this way.
func (g Group) OnlyOn(name string) System {
	switch found := g.meaningsOf(name); {
	case found.linux != nil && found.freebsd == nil:
		return Linux
	case found.linux == nil && found.freebsd != nil:
		return FreeBSD
	}
	return ""
}

// IsVolatile reports whether a stored setting is a counter or a timer on either
// system. One of a later release is judged by its name.
func (g Group) IsVolatile(name string) bool {
	found := g.meaningsOf(name)
	if found == (meanings{}) {
		return strings.HasSuffix(name, "_timer")
	}
	return found.linux != nil && found.linux.Role == Volatile || found.freebsd != nil && found.freebsd.Role == Volatile
}
