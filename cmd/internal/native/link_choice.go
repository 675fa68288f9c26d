package native

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
	"github.com/ifkit/ifkit/internal/kind"
)

// namePatterns selects links by name alone, so they need not exist.
type namePatterns struct {
	names map[string]bool
	globs []string
}

// parseNamePatterns takes each word as a name, and as a pattern too.
func parseNamePatterns(words []string) (*namePatterns, error) {
	p := &namePatterns{names: map[string]bool{}}
	for _, word := range words {
		p.names[word], p.names[escape.Decode(word)] = true, true
		if err := p.addGlob(word); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func isGlob(word string) bool { return strings.ContainsAny(word, "*?[") }

func (p *namePatterns) addGlob(pattern string) error {
	if !isGlob(pattern) {
		return nil
	}
	glob := strings.ReplaceAll(escape.Decode(pattern), "[!", "[^")
	if _, err := path.Match(glob, ""); err != nil {
		return usagef("invalid pattern %q", pattern)
	}
	p.globs = append(p.globs, withoutSlashes(glob))
	return nil
}

// withoutSlashes hides what path.Match would take for a separator. No name holds a NUL.
func withoutSlashes(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

func (p *namePatterns) hasName(name string) bool {
	return name != "" && (p.names[name] || slices.ContainsFunc(p.globs, func(glob string) bool {
		matched, _ := path.Match(glob, withoutSlashes(name)) // addGlob has checked it
		return matched
	}))
}

func (p *namePatterns) hasAny(name string, altNames []string) bool {
	return p.hasName(name) || slices.ContainsFunc(altNames, p.hasName)
}

// concerns reports whether an event is about a selected link, or about another
// kind of row that refers to one. With no pattern, every event is.
func (p *namePatterns) concerns(e *core.Event, altNames func(index int) []string) bool {
	if len(p.names) == 0 {
		return true
	}
	if e.Object() == core.LinkObjects {
		return eitherSide(e.Link, func(l *core.Link) bool { return p.hasAny(l.Name, l.AltNames) })
	}
	found := eitherSide(e.Rule, func(r *core.Rule) bool { return p.hasName(r.InLink) || p.hasName(r.OutLink) })
	kind.VisitEventLinks(e, func(index int, name string) { found = found || p.hasAny(name, altNames(index)) })
	return found
}

func eitherSide[T core.Row](d core.Delta[T], match func(*T) bool) bool {
	return d.Old != nil && match(d.Old) || d.New != nil && match(d.New)
}

// linkChoice is the links that a command's patterns select on one host.
type linkChoice struct {
	namePatterns
	all     bool
	indexes map[int]bool
	// among, unless it is nil, holds the only links that may be chosen.
	among map[int]bool
}

// chooseLinks takes a word for a name before it takes it for a pattern, since
// a name may hold any byte.
func chooseLinks(ctx context.Context, host *ifkit.Host, patterns []string, mustExist bool) (*linkChoice, error) {
	choice := &linkChoice{namePatterns: namePatterns{names: map[string]bool{}}, all: len(patterns) == 0, indexes: map[int]bool{}}
	names := host.NewNames()
	for _, pattern := range patterns {
		link, err := linkNamed(ctx, names, pattern)
		switch {
		case err == nil:
			choice.indexes[link.Index], choice.names[link.Name], choice.names[pattern] = true, true, true
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case isGlob(pattern):
			if err := choice.addGlob(pattern); err != nil {
				return nil, err
			}
		case mustExist:
			return nil, noSuchLink(pattern)
		}
	}
	return choice, nil
}

// linkNamed accepts a name as it is, or as ifkit prints it.
func linkNamed(ctx context.Context, names *core.Names, name string) (core.LinkRef, error) {
	decoded := escape.Decode(name)
	link, err := names.ByName(ctx, decoded)
	if decoded != name && errors.Is(err, fs.ErrNotExist) {
		return names.ByName(ctx, name)
	}
	return link, err
}

func noSuchLink(name string) error {
	hint := ""
	if _, err := parsePrefix(name); err == nil {
		hint = `; for an address, use --prefix or "ifkit find"`
	}
	return cli.Exitf(statusNo, "ifkit: no link named %q%s\n", name, hint)
}

// only returns the index of the one link that is chosen, for the kernel to filter by, or 0.
func (c *linkChoice) only() int {
	if len(c.indexes) == 1 && len(c.globs) == 0 {
		for index := range c.indexes {
			return index
		}
	}
	return 0
}

func (c *linkChoice) has(index int, name string) bool {
	return (c.among == nil || c.among[index]) && (c.all || c.indexes[index] || c.hasName(name))
}

func (c *linkChoice) hasLink(l *core.Link) bool {
	return c.has(l.Index, l.Name) || slices.ContainsFunc(l.AltNames, func(name string) bool { return c.has(l.Index, name) })
}

func (c *linkChoice) hasRoute(r *core.Route) bool {
	return anyHop(r, func(hop *core.NextHop) bool { return c.has(hop.LinkIndex, hop.LinkName) })
}
