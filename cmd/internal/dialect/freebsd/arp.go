package freebsd

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/core"
)

const arpUsage = `usage: arp [-n] [-i interface] hostname
       arp [-n] [-i interface] -a
       arp -d hostname [pub]
       arp -d [-i interface] -a
       arp -s hostname ether_addr [temp] [reject | blackhole] [pub [only]]
       arp -S hostname ether_addr [temp] [reject | blackhole] [pub [only]]
       arp -f filename
`

func arpMisused(complaint string) error { return cli.Syntax(cli.Exitf(1, "%s%s", complaint, arpUsage)) }

// ARP is FreeBSD's arp.
func ARP(ctx context.Context, env *cli.Env, args []string) error {
	s := newSession(env, "arp", core.IPv4)
	return s.finish(s.arp(ctx, args))
}

func (s *session) arp(ctx context.Context, args []string) error {
	args, err := takeLibxo(args, &s.out.Libxo)
	if err != nil {
		return err
	}
	given, operands, complaint := options(s.tool, args, "andfsSi:")
	var (
		mode     byte
		all      bool
		linkName core.Optional[string]
	)
	for _, o := range given {
		switch {
		case o.Letter == 'a':
			all = true
		case o.Letter == 'n':
			s.numeric = true
		case o.Letter == 'i':
			linkName = core.Some(o.Value)
		case mode != 0:
			return arpMisused("")
		default:
			mode = o.Letter
		}
	}
	if complaint != "" {
		return arpMisused(complaint)
	}
	if err := s.openHost(); err != nil {
		return err
	}
	var link core.LinkRef
	if linkName.Valid {
		switch {
		case mode == 0, mode == 'd' && all, mode == 's' && s.out.Since(printer.Release15):
		case s.env.FreeBSD.Newer:
			return cli.NotNative("-i")
		default:
			return badInput("-i not applicable to this operation")
		}
		link, err = s.names.ByName(ctx, linkName.Value)
		if errors.Is(err, fs.ErrNotExist) {
			return badInputf("interface %s does not exist", linkName.Value)
		} else if err != nil {
			return err
		}
	}
	switch count := len(operands); {
	case mode == 0 && all && count == 0:
		return s.listARP(ctx, link, nil)
	case mode == 'd' && all && count == 0:
		s.numeric = true
		return s.deleteAll(ctx, link.Index)
	case mode == 'f' && count == 1:
		return s.loadARP(ctx, operands[0])
	case (mode == 's' || mode == 'S') && count >= 2 && count <= 6, (mode == 0 || mode == 'd') && !all && count == 1:
		return s.arpHost(ctx, mode, link, operands)
	}
	return arpMisused("")
}

// arpHost shows, deletes or sets one host's entry.
func (s *session) arpHost(ctx context.Context, mode byte, link core.LinkRef, operands []string) error {
	e := entry{host: operands[0]}
	if err := s.findHost(ctx, &e); err != nil {
		return err
	}
	switch mode {
	case 0:
		return s.listARP(ctx, link, &e)
	case 'd':
		s.delete(ctx, e)
		return nil
	}
	e.LinkIndex = link.Index
	entries := []entry{e}
	if err := parseARPEntry(&entries[0], operands[1:]); err != nil {
		return err
	}
	if err := s.useOwnHardwareAddrs(ctx, entries); err != nil {
		return err
	}
	if mode == 'S' {
		s.delete(ctx, e)
		s.failed = false // there need not have been an entry
	}
	s.set(ctx, entries...)
	return nil
}

func (s *session) loadARP(ctx context.Context, path string) error {
	entries, err := s.readEntries(ctx, path, parseARPEntry)
	if err == nil {
		err = s.useOwnHardwareAddrs(ctx, entries)
	}
	if err == nil {
		s.set(ctx, entries...)
	}
	return err
}

// parseARPEntry reads the words after the host.
func parseARPEntry(e *entry, words []string) error {
	e.State = core.NeighborPermanent
	previous, refusal := "", ""
	for _, word := range words[1:] {
		switch keyword := e.keyword(word); {
		case keyword == "temp":
			e.State = core.NeighborReachable
		case keyword == "pub":
			e.Flags |= core.NeighborProxy
		case keyword == "only" && previous == "pub":
		case keyword == "blackhole", keyword == "reject": // the kernel has long ignored both
			if refusal != "" && refusal != keyword {
				return badInput("Choose one of blackhole or reject, not both.")
			}
			refusal = keyword
		case e.place != "":
			return badInputf("Invalid parameter '%s'", word)
		default:
			return arpMisused("arp: Invalid parameter '" + word + "'\n")
		}
		previous = e.keyword(word)
	}
	e.ownHardwareAddr = e.Flags&core.NeighborProxy != 0 && e.keyword(words[0]) == "auto"
	if e.ownHardwareAddr {
		return nil
	}
	return e.parseHardwareAddr(words[0])
}

// useOwnHardwareAddrs gives each "auto" entry the address of the first working
// broadcast link on its network.
func (s *session) useOwnHardwareAddrs(ctx context.Context, entries []entry) error {
	var networks map[netip.Prefix]*candidate
	for i := range entries {
		e := &entries[i]
		if !e.ownHardwareAddr {
			continue
		}
		if networks == nil {
			var err error
			networks, err = s.broadcastNetworks(ctx)
			if err != nil {
				return err
			}
		}
		var first *candidate
		for bits := range e.Addr.BitLen() + 1 {
			if c := networks[netip.PrefixFrom(e.Addr, bits).Masked()]; c != nil && (first == nil || c.position < first.position) {
				first = c
			}
		}
		if first == nil {
			return badInputf("%sno interface found for %s", e.place, e.Addr.String())
		}
		e.HardwareAddr = first.hardwareAddr
		s.out.Str("using interface ")
		s.out.Name(first.name)
		s.out.Str(" for proxy with address " + e.HardwareAddr.String() + "\n")
	}
	return nil
}

type candidate struct {
	position     int
	name         string
	hardwareAddr core.HardwareAddr
}

func (s *session) broadcastNetworks(ctx context.Context) (map[netip.Prefix]*candidate, error) {
	const wanted, unwanted = core.LinkUp | core.LinkBroadcast, core.LinkPointToPoint | core.LinkLoopback | core.LinkNoARP
	networks := map[netip.Prefix]*candidate{}
	for link, err := range s.host.LinksWithAddresses(ctx, core.LinkFilter{}, core.AddressFilter{Family: core.IPv4}) {
		if err != nil {
			return networks, s.env.ListingError(err)
		}
		for _, address := range link.Addresses {
			if network := address.Prefix.Masked(); link.Flags&(wanted|unwanted) == wanted && networks[network] == nil {
				networks[network] = &candidate{len(networks), link.Name, link.HardwareAddr}
			}
		}
	}
	return networks, nil
}
