package freebsd

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/getopt"
	"github.com/ifkit/ifkit/core"
)

const ndpUsage = `usage: ndp [-nt] hostname
       ndp [-nt] -a | -c | -p | -r | -H | -P | -R
       ndp [-nt] -A wait
       ndp [-nt] -d hostname
       ndp [-nt] -f filename
       ndp [-nt] -i interface [flags...]
       ndp [-nt] -I [interface|delete]
       ndp [-nt] -s nodename etheraddr [temp] [proxy]
`

// ndpMisused prints the usage on stdout, as ndp does.
func (s *session) ndpMisused(complaint string) error {
	s.env.Warnf("%s", complaint)
	s.out.Str(ndpUsage)
	return cli.Exit(1)
}

// NDP is the neighbour table of FreeBSD's ndp.
func NDP(ctx context.Context, env *cli.Env, args []string) error {
	s := newSession(env, "ndp", core.IPv6)
	return s.finish(s.ndp(ctx, args))
}

func (s *session) ndp(ctx context.Context, args []string) error {
	args, err := takeLibxo(args, &s.out.Libxo)
	if err != nil {
		return err
	}
	given, operands, complaint := options(s.tool, args, "acd:f:Ii:nprstA:HPR")
	var mode getopt.Option
	modes, stamped := 0, false
	for _, o := range given {
		switch o.Letter {
		case 'n':
			s.numeric = true
		case 't':
			stamped = true
		case 'a', 'A', 'c', 'd', 's', 'f':
			modes++
			if mode.Letter != 'f' {
				mode = o
			}
		default: // prefixes, routers and interfaces
			return cli.NotNative("-" + string(o.Letter))
		}
	}
	count := len(operands)
	listing := mode.Letter == 0 || mode.Letter == 'a'
	switch {
	case mode.Letter == 'f' && (modes > 1 || count > 0 || complaint != ""): // ndp loads the file and ignores the rest
		return cli.NotNative("-f")
	case !s.out.IsText() && (stamped || !listing):
		return cli.NotNative("--libxo")
	case modes > 1:
		return s.ndpMisused("")
	case complaint != "":
		return s.ndpMisused(complaint)
	case mode.Letter == 0 && count != 1, mode.Letter == 's' && (count < 2 || count > 4), mode.Letter != 0 && mode.Letter != 's' && count != 0:
		return s.ndpMisused("")
	}
	if err := s.openHost(); err != nil {
		return err
	}
	switch mode.Letter {
	case 'a':
		return s.listNDP(ctx, stamped, nil, 0)
	case 'A':
		seconds, err := strconv.ParseUint(mode.Value, 10, 31)
		if err != nil {
			return cli.NotNative(mode.Value)
		}
		return s.listNDP(ctx, stamped, nil, time.Duration(seconds)*time.Second)
	case 'c':
		return s.deleteAll(ctx, 0)
	case 'f':
		entries, err := s.readEntries(ctx, mode.Value, parseNDPEntry)
		s.set(ctx, entries...)
		return err
	case 'd':
		operands = []string{mode.Value}
	}
	return s.ndpHost(ctx, mode.Letter, stamped, operands)
}

// ndpHost shows, deletes or sets one host's entry.
func (s *session) ndpHost(ctx context.Context, mode byte, stamped bool, operands []string) error {
	e := entry{host: operands[0]}
	err := s.findHost(ctx, &e)
	if unknown, ok := errors.AsType[badInput](err); ok && mode == 0 {
		return cli.Exitf(0, "ndp: %s\n", string(unknown))
	} else if err != nil {
		return err
	}
	switch mode {
	case 0:
		return s.listNDP(ctx, stamped, &e, 0)
	case 'd':
		s.delete(ctx, e)
		return nil
	}
	err = parseNDPEntry(&e, operands[1:])
	if err == nil {
		s.set(ctx, e)
	}
	return err
}

// parseNDPEntry reads the words after the host.
func parseNDPEntry(e *entry, words []string) error {
	e.State = core.NeighborPermanent
	for _, word := range words[1:] {
		switch keyword := e.keyword(word); {
		case strings.HasPrefix(keyword, "temp"):
			e.State = core.NeighborReachable
		case strings.HasPrefix(keyword, "proxy"):
			e.Flags |= core.NeighborProxy
		default:
			return cli.NotNative(word)
		}
	}
	return e.parseHardwareAddr(words[0])
}
