package core

import (
	"slices"

	"github.com/ifkit/ifkit/internal/setting"
)

// Setting is one named parameter of a driver or a route. Each kernel release
// adds some, so they are a list and not the fields of a struct. A parameter is
// either a number (a switch is 0 or 1) or a text (an address is in its usual
// spelling).
type Setting struct {
	Name   string `json:"name"`
	Number uint64 `json:"number,omitzero"`
	Text   string `json:"text,omitzero"`
}

// Settings is a list of parameters. A name may repeat.
type Settings []Setting

// Lookup returns the first parameter with the name.
func (s Settings) Lookup(name string) (Setting, bool) {
	for i := range s {
		if s[i].Name == name {
			return s[i], true
		}
	}
	return Setting{}, false
}

// without returns the list less the settings that dropped accepts. It
// never changes s, and gives nil for an empty list.
func (s Settings) without(dropped func(Setting) bool) Settings {
	if slices.ContainsFunc(s, dropped) {
		s = slices.DeleteFunc(slices.Clone(s), dropped)
	}
	if len(s) == 0 {
		return nil
	}
	return s
}

// steady leaves out the counters and timers.
func (s Settings) steady(group setting.Group) Settings {
	return s.without(func(entry Setting) bool { return group.IsVolatile(entry.Name) })
}

// knownTo leaves out what the model gained after that revision.
func (s Settings) knownTo(group setting.Group, revision int) Settings {
	system := s.system(group)
	return s.without(func(entry Setting) bool {
		definition := group.FindOn(system, entry.Name)
		return definition != nil && definition.Since > revision
	})
}

// renumbered returns a copy with each index of a link replaced.
func (s Settings) renumbered(group setting.Group, to func(int) int) Settings {
	s, system := slices.Clone(s), s.system(group)
	for i := range s {
		definition := group.FindOn(system, s[i].Name)
		if definition != nil && definition.Type == setting.LinkIndex && s[i].Number != 0 {
			s[i].Number = uint64(to(int(s[i].Number)))
		}
	}
	return s
}

// system tells by the names which system the list is from, as a few names mean
// one thing on Linux and another on FreeBSD.
func (s Settings) system(group setting.Group) setting.System {
	for i := range s {
		if system := group.OnlyOn(s[i].Name); system != "" {
			return system
		}
	}
	return setting.Linux
}
