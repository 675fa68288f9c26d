package bsdneigh

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime/debug"
	"slices"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
)

// session is one run of arp or ndp.
type session struct {
	tool    string
	family  core.Family
	env     *cli.Env
	host    *ifkit.Host
	names   *core.Names
	out     printer
	numeric bool
	failed  bool
}

func newSession(env *cli.Env, tool string, family core.Family) *session {
	return &session{tool: tool, family: family, env: env, out: printer{Writer: env.Out}}
}

func (s *session) openHost() (err error) {
	if s.host, err = s.env.Host(); err == nil {
		s.names = s.host.NewNames()
	}
	return err
}

// complain reports a failure that does not stop the command.
func (s *session) complain(message string) {
	s.env.Warnf("%s: %s\n", s.tool, message)
	s.failed = true
}

// finish turns a run's end into the tool's message and status.
func (s *session) finish(err error) error {
	if bad, ok := errors.AsType[badInput](err); ok {
		return cli.Exitf(1, "%s: %s\n", s.tool, string(bad))
	}
	if err == nil && s.failed {
		return cli.Exit(1)
	}
	return err
}

// badInput is the real tool's complaint about an argument.
type badInput string

func (b badInput) Error() string { return string(b) }

func badInputf(format string, words ...string) error {
	args := make([]any, len(words))
	for i, word := range words {
		args[i] = word
	}
	return badInput(fmt.Sprintf(format, args...))
}

// each visits the entries that the filter selects, each with its host name if
// names are wanted and it has one. Only then does it hold the rows back.
func (s *session) each(ctx context.Context, filter core.NeighborFilter, visit func(n *core.Neighbor, hostName string) error) error {
	filter.Family = s.family
	var held []core.Neighbor
	var row core.Neighbor
	var err error
	for row, err = range s.host.Neighbors(ctx, filter) {
		switch {
		case err != nil, row.State == core.NeighborNoARP: // Linux's stand-ins for multicast and loopback addresses
		case !s.numeric:
			held = append(held, row)
		default:
			if err := visit(&row, ""); err != nil {
				return err
			}
		}
	}
	addrs := make([]netip.Addr, len(held))
	for i := range held {
		addrs[i] = held[i].Addr
	}
	names := s.hostNames(ctx, addrs...)
	for i := range held {
		if err := visit(&held[i], names[held[i].Addr]); err != nil {
			return err
		}
	}
	return s.env.ListingError(err)
}

func (s *session) hostNames(ctx context.Context, addrs ...netip.Addr) map[netip.Addr]string {
	if s.numeric {
		return nil
	}
	// getnameinfo asks about neither kind.
	addrs = slices.DeleteFunc(addrs, func(a netip.Addr) bool { return a.Is6() && (a.IsLinkLocalUnicast() || a.IsMulticast()) })
	return resolve.Names(ctx, s.env.DNS, addrs)
}

// pauseCollector spares one numeric listing the garbage collection that its
// dumps would start. That could free nothing, as rows allocate nothing.
func (s *session) pauseCollector() (resume func()) {
	if s.numeric {
		if percent := debug.SetGCPercent(-1); percent >= 0 {
			return func() { debug.SetGCPercent(percent) }
		}
	}
	return func() {}
}

func only(addr netip.Addr) netip.Prefix { return netip.PrefixFrom(addr, addr.BitLen()) }

// lasting reports whether an entry never expires. Linux's proxy entries have no state.
func lasting(n *core.Neighbor) bool {
	return n.State == core.NeighborPermanent || n.Flags&core.NeighborProxy != 0 && !n.Expires.Valid
}
