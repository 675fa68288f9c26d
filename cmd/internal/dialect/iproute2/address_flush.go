package iproute2

import (
	"errors"
	"fmt"
	"net/netip"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
)

// addressFlushRounds bounds a flush while something keeps adding addresses.
const addressFlushRounds = 10

func parseFlushAddresses(a *args) (plan, error) {
	switch {
	case !a.more():
		return plan{}, failf(statusFailed, "Flush requires arguments.\n")
	case a.linkFamily:
		return plan{}, failf(statusFailed, "Cannot flush link addresses.\n")
	}
	sel := parseSelector(a, a.family, false)
	// ip accepts these, ignores them, and so flushes links that they leave out.
	switch {
	case sel.master.keyword != "":
		a.fail(cli.NotNative(sel.master.keyword))
	case sel.group.Valid:
		a.fail(cli.NotNative("group"))
	case sel.kind.Valid || sel.portKind.Valid:
		a.fail(cli.NotNative("type"))
	case sel.up:
		a.fail(cli.NotNative("up"))
	case sel.origin.Valid: // ip applies it only to addresses that have one
		a.fail(cli.NotNative("proto"))
	case sel.down:
		a.fail(cli.NotNative("down"))
	}
	return a.done(plan{run: func(s *session) error { return s.flushAddresses(*sel) }})
}

func (s *session) flushAddresses(sel selector) error {
	if name, ok := sel.device.Get(); ok {
		link, err := s.findLink(name)
		if err != nil {
			return err
		}
		if link.Index == 0 {
			return noSuchDevice(name)
		}
		sel.addresses.LinkIndex = link.Index
	}
	sel.addresses.With = core.WithDetails
	// A second round would take the secondaries that the first has promoted.
	oneRound := sel.addresses.FlagsClear&core.AddressSecondary != 0
	for round := 0; round < addressFlushRounds; round++ {
		deleted, err := s.deleteSelected(&sel, round > 0)
		switch {
		case err != nil:
			return err
		case deleted == 0:
			s.reportAddressFlush(round)
			return nil
		case s.stats > 0:
			fmt.Fprintf(s.out, "\n*** Round %d, deleting %d addresses ***\n", round+1, deleted)
		}
		if oneRound {
			s.reportAddressFlush(1)
			return nil
		}
	}
	return failf(statusUsage, "*** Flush remains incomplete after %d rounds. ***\n", addressFlushRounds)
}

func (s *session) deleteSelected(sel *selector, again bool) (int, error) {
	host, err := s.env.Host()
	if err != nil {
		return 0, err
	}
	// ip lists what it deletes as text, whatever the options.
	restore := s.print.AsText()
	defer restore()

	var changes, retries []core.Change
	for address, err := range host.Addresses(s.ctx, sel.addresses) {
		if errors.Is(err, core.ErrInterrupted) {
			break // the next round finds what was skipped
		} else if err != nil {
			return 0, err
		}
		if sel.matchesAddress(&address) {
			changes = append(changes, core.DeleteAddress{Address: address})
			if s.stats > 1 {
				s.print.Address(&address, true)
			}
			// Linux lists a peer of 0.0.0.0 as none, but wants it named in a deletion.
			if again && address.Prefix.Addr().Is4() && !address.Peer.IsValid() {
				address.Peer = netip.IPv4Unspecified()
				retries = append(retries, core.DeleteAddress{Address: address})
			}
		}
	}
	for _, failure := range s.env.ApplyAll(s.ctx, append(changes, retries...)...) {
		// Secondaries go with their primary, and any address with its link.
		if !errors.Is(failure, syscall.EADDRNOTAVAIL) && !errors.Is(failure, syscall.ENODEV) {
			return 0, failf(statusUsage, "Failed to send flush request: %s\n", cli.Strerror(failure))
		}
	}
	return len(changes), nil
}

func (s *session) reportAddressFlush(rounds int) {
	switch {
	case s.stats == 0:
	case rounds == 0:
		s.out.Str("Nothing to flush.\n")
	case rounds == 1:
		s.out.Str("*** Flush is complete after 1 round ***\n")
	default:
		fmt.Fprintf(s.out, "*** Flush is complete after %d rounds ***\n", rounds)
	}
}
