package freebsd

import (
	"context"
	"iter"
	"path"
	"slices"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/core"
)

// ifconfigListing is one run of ifconfig.
type ifconfigListing struct {
	ifconfigRequest
	host *ifkit.Host
	out  printer.Ifconfig
	// laggPorts is set where the wording leaves them out of the family "ether".
	laggPorts map[int]bool
}

// Ifconfig lists interfaces.
func Ifconfig(ctx context.Context, env *cli.Env, args []string) error {
	if env.FreeBSD.Newer && env.CanHandOver() {
		return cli.NotNative("the ifconfig of this release")
	}
	p := newPrinter(env)
	request, err := parseIfconfig(env, p, args)
	if err != nil {
		return err
	}
	host, err := env.Host()
	if err != nil {
		return err
	}
	l := ifconfigListing{ifconfigRequest: request, host: host, out: printer.Ifconfig{Printer: p, IfconfigOptions: request.IfconfigOptions}}
	if group, asked := request.members.Get(); asked {
		return l.listMembers(ctx, group)
	}
	if request.name == core.Some("") {
		return l.noSuchInterface()
	}
	if err := l.findLaggPorts(ctx); err != nil {
		return err
	}
	env.Hold() // the last interface may be wireless, which only the real tool shows
	return l.list(ctx, env)
}

func (l *ifconfigListing) listMembers(ctx context.Context, group string) error {
	members, err := l.host.GroupMembers(ctx, group)
	for _, name := range members {
		l.out.Name(name)
		l.out.Byte('\n')
	}
	return err
}

func (l *ifconfigListing) list(ctx context.Context, env *cli.Env) error {
	found, shown := false, false
	for row, err := range l.interfaces(ctx) {
		if err != nil {
			err = env.ListingError(err)
			if err != nil {
				return err
			}
			break
		}
		found = true
		if !l.selects(&row) {
			continue
		}
		if l.namesOnly {
			if shown {
				l.out.Byte(' ')
			}
			l.out.Name(row.Name)
		} else {
			l.out.Status(&row)
		}
		shown = true
		if err := l.out.EndRow(); err != nil || env.Abandoned() {
			return err
		}
	}
	if l.namesOnly {
		l.out.Byte('\n')
	}
	if l.name.Valid && !found {
		return l.noSuchInterface()
	}
	return nil
}

func (l *ifconfigListing) noSuchInterface() error {
	err := cli.Exitf(1, "ifconfig: interface %s does not exist\n", l.name.Value)
	if l.noLoad {
		return err
	}
	return cli.Syntax(err) // the real tool may bring it about
}

func (l *ifconfigListing) findLaggPorts(ctx context.Context) error {
	if l.Family != printer.FamilyEther || !l.out.Since(printer.Release14) || l.out.Since(printer.Release15) {
		return nil
	}
	l.laggPorts = map[int]bool{}
	for link, err := range l.host.Links(ctx, core.LinkFilter{Name: l.name.Value, MasterKind: "lagg"}) {
		if err != nil {
			return err
		}
		l.laggPorts[link.Index] = true
	}
	return nil
}

// interfaces asks for no more than the output needs.
func (l *ifconfigListing) interfaces(ctx context.Context) iter.Seq2[core.Interface, error] {
	// A named interface that is down exists all the same.
	links := core.LinkFilter{Name: l.name.Value, Up: l.upOnly && !l.name.Valid}
	addresses := core.AddressFilter{Family: l.Family.IP()}
	if !l.namesOnly {
		// From 14 on the first line depends on the medium, and lifetimes are always shown.
		netlinked := l.out.Since(printer.Release14)
		links.With, addresses.With = core.WithBriefDetails, core.WithBriefDetails
		if l.Family == printer.AllFamilies || netlinked || l.inGroup.Valid || l.notInGroup.Valid {
			links.With = core.WithDetails
		}
		if l.Lifetimes || netlinked {
			addresses.With = core.WithDetails
		}
		if l.Verbose {
			links.With |= core.WithTransceiver
		}
	}
	if l.Family.ShowsIP() && (!l.namesOnly || l.Family != printer.AllFamilies) {
		return l.host.LinksWithAddresses(ctx, links, addresses)
	}
	return func(yield func(core.Interface, error) bool) {
		for link, err := range l.host.Links(ctx, links) {
			if !yield(core.Interface{Link: link}, err) {
				return
			}
		}
	}
}

func (l *ifconfigListing) selects(row *core.Interface) bool {
	up := row.Flags&core.LinkUp != 0
	switch {
	case row.Flags&core.LinkUnconfigurable != 0, l.upOnly && !up, l.downOnly && up:
		return false
	case l.inGroup.Valid && !inGroup(&row.Link, l.inGroup.Value), l.notInGroup.Valid && inGroup(&row.Link, l.notInGroup.Value):
		return false
	// Before 14 a family selects interfaces only in a list of names.
	case l.Family == printer.AllFamilies, !l.namesOnly && !l.out.Since(printer.Release14):
		return true
	case l.Family == printer.FamilyEther:
		return printer.IsEthernet(&row.Link) && !l.laggPorts[row.Index]
	case l.Family != printer.FamilyLink:
		return len(row.Addresses) > 0
	case l.out.Since(printer.Release15):
		return row.HardwareAddr != ""
	}
	return !l.out.Since(printer.Release14) // 14 looks for a link's address among its IP addresses
}

func inGroup(link *core.Link, pattern string) bool {
	matches := func(group string) bool {
		matched, _ := path.Match(pattern, withoutSlashes(group)) // setGroup has checked the pattern
		return matched
	}
	return matches("all") || link.Details != nil && slices.ContainsFunc(link.Details.Groups, matches)
}
