// Package setting defines each named setting once: its type, and whether it is
// configuration, a report or a counter. core.Settings stays the stored form;
// decoders, printers and parsers take a name from its definition, so that a
// misspelling does not compile. The names are public: docs/settings.md lists them.
//
// It lies below core, whose Diff reads it.
package setting

import (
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

type groupAndName struct {
	Group
	name string
}

// byName is built on first use, as a listing never needs it.
var (
	byName     map[groupAndName]*Definition
	byNameOnce sync.Once
)

// Find returns the definition of a stored setting, or nil if it is of a later release.
func (g Group) Find(name string) *Definition {
	byNameOnce.Do(func() {
		byName = map[groupAndName]*Definition{}
		for _, table := range Tables() {
			for _, definition := range table.Settings {
				key := groupAndName{table.Group, definition.Name}
				// Where both systems have the name, the earlier wins, so that no change is hidden.
				known := byName[key]
				if known == nil || definition.Since < known.Since {
					byName[key] = definition
				}
			}
		}
	})
	return byName[groupAndName{g, name}]
}

// IsVolatile reports whether a stored setting is a counter or a timer. One of a
// later release is judged by its name.
func (g Group) IsVolatile(name string) bool {
	definition := g.Find(name)
	if definition == nil {
		return strings.HasSuffix(name, "_timer")
	}
	return definition.Role == Volatile
}
