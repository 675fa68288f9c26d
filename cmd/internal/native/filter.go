package native

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/escape"
)

// linkChoice is the links that a command's patterns select on one host.
type linkChoice struct {
	all     bool
	indexes map[int]bool
	globs   []string
}

// chooseLinks takes a word for a name before it takes it for a pattern, since
// a name may hold any byte.
func chooseLinks(ctx context.Context, host *ifkit.Host, patterns []string, mustExist bool) (*linkChoice, error) {
	choice := &linkChoice{all: len(patterns) == 0, indexes: map[int]bool{}}
	names := host.NewNames()
	for _, pattern := range patterns {
		link, err := linkNamed(ctx, names, pattern)
		switch {
		case err == nil:
			choice.indexes[link.Index] = true
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case strings.ContainsAny(pattern, "*?["):
			glob, err := parseGlob(pattern)
			if err != nil {
				return nil, err
			}
			choice.globs = append(choice.globs, glob)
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

func parseGlob(pattern string) (string, error) {
	glob := strings.ReplaceAll(escape.Decode(pattern), "[!", "[^")
	if _, err := path.Match(glob, ""); err != nil {
		return "", usagef("invalid pattern %q", pattern)
	}
	return withoutSlashes(glob), nil
}

// withoutSlashes hides what path.Match would take for a separator. No name holds a NUL.
func withoutSlashes(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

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
	return c.all || c.indexes[index] || name != "" && slices.ContainsFunc(c.globs, func(glob string) bool {
		matched, _ := path.Match(glob, withoutSlashes(name)) // parseGlob has checked it
		return matched
	})
}

func (c *linkChoice) hasLink(l *core.Link) bool {
	return c.has(l.Index, l.Name) || slices.ContainsFunc(l.AltNames, func(name string) bool { return c.has(l.Index, name) })
}

func (c *linkChoice) hasRoute(r *core.Route) bool {
	return anyHop(r, func(hop *core.NextHop) bool { return c.has(hop.LinkIndex, hop.LinkName) })
}

// filter is the flags that several listings share.
type filter struct {
	ipv4, ipv6 bool
	prefixes   []netip.Prefix
	macs       []core.HardwareAddr
	states     []string
}

func (f *filter) addFamilyFlags(command *cobra.Command) {
	command.Flags().BoolVarP(&f.ipv4, "ipv4", "4", false, "only IPv4")
	command.Flags().BoolVarP(&f.ipv6, "ipv6", "6", false, "only IPv6")
}

func (f *filter) addPrefixFlag(command *cobra.Command, usage string) {
	command.Flags().Func("prefix", usage, listFlag(&f.prefixes, parsePrefix))
}

func (f *filter) addMACFlag(command *cobra.Command) {
	command.Flags().Func("mac", "only this `MAC`, in any common spelling, or those that start so", listFlag(&f.macs, core.ParseHardwareAddr))
}

func (f *filter) addStateFlag(command *cobra.Command, states ...string) {
	parse := func(text string) (string, error) { return oneOf(text, states...) }
	command.Flags().Func("state", "only this `STATE`: "+strings.Join(states, ", "), listFlag(&f.states, parse))
	completeFlag(command, "state", completeList(states))
}

// parsePrefix takes an address for the prefix that holds only it.
func parsePrefix(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil && addr.Zone() == "" {
		return netip.PrefixFrom(addr, addr.BitLen()), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return prefix, fmt.Errorf("%q is not an address or a prefix such as 192.0.2.0/24", text)
	}
	return prefix, nil
}

func (f *filter) family() core.Family {
	switch {
	case f.ipv4 == f.ipv6:
		return core.AnyFamily
	case f.ipv4:
		return core.IPv4
	}
	return core.IPv6
}

func (f *filter) hasAddr(addr netip.Addr) bool {
	return f.hasPrefix(netip.PrefixFrom(addr, addr.BitLen()))
}

func (f *filter) hasPrefix(inner netip.Prefix) bool {
	return len(f.prefixes) == 0 || slices.ContainsFunc(f.prefixes, func(outer netip.Prefix) bool {
		return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
	})
}

func (f *filter) hasMAC(mac core.HardwareAddr) bool {
	return len(f.macs) == 0 || slices.ContainsFunc(f.macs, func(start core.HardwareAddr) bool {
		return strings.HasPrefix(string(mac), string(start))
	})
}

func (f *filter) hasState(state string) bool { return admits(f.states, state) }

// admits reports whether a filter's values are none, or include this one.
func admits[T comparable](values []T, value T) bool {
	return len(values) == 0 || slices.Contains(values, value)
}
