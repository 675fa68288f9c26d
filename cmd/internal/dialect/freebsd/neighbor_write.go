package freebsd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"syscall"

	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/output"
	"github.com/ifkit/ifkit/core"
)

// locate finds the link of an entry that has none. FreeBSD's backend does that
// itself, as it has the kernel's help for published entries. For one of those, and
// for a deletion, it looks past a gateway, which the arp of 14 no longer does.
func (s *session) locate(ctx context.Context, e *entry, deleting bool) error {
	backendLocates := s.host.System() == core.FreeBSD
	gatewayStops := s.out.Since(printer.Release14) && (deleting || e.Flags&core.NeighborProxy != 0)
	if e.LinkIndex != 0 || backendLocates && !gatewayStops {
		return nil
	}
	route, err := s.host.RouteTo(ctx, core.RouteQuery{Destination: e.Addr})
	if backendLocates && !route.Gateway.IsValid() {
		return nil
	}
	if errors.Is(err, syscall.ENETUNREACH) {
		return syscall.ESRCH
	} else if err == nil && (route.Gateway.IsValid() || route.Type != core.RouteUnicast) {
		return syscall.ENETUNREACH
	}
	e.LinkIndex = route.LinkIndex
	return err
}

// apply sets or deletes each entry, and returns the error of each.
func (s *session) apply(ctx context.Context, entries []entry, deleting bool) []error {
	change := put
	if deleting {
		change = remove
	}
	errs := make([]error, len(entries))
	var changes []core.Change
	var sources []int
	for i := range entries {
		errs[i] = s.locate(ctx, &entries[i], deleting)
		if errs[i] == nil {
			changes, sources = append(changes, change(entries[i].Neighbor)), append(sources, i)
		}
	}
	for _, failure := range s.env.ApplyAll(ctx, changes...) {
		errs[sources[failure.Position]] = failure.Err
	}
	return errs
}

func put(n core.Neighbor) core.Change    { return core.PutNeighbor{Mode: core.Replace, Neighbor: n} }
func remove(n core.Neighbor) core.Change { return core.DeleteNeighbor{Neighbor: n} }

func (s *session) set(ctx context.Context, entries ...entry) {
	for i, err := range s.apply(ctx, entries, false) {
		switch e := &entries[i]; {
		case err != nil && s.out.Since(printer.Release14):
			s.refusedByNetlink("set", e, err)
		case errors.Is(err, syscall.ENETUNREACH):
			s.complain(e.place + "cannot intuit interface index and type for " + e.host)
		case errors.Is(err, syscall.EHOSTUNREACH):
			s.complain(e.place + "cannot configure a new entry")
		case err != nil:
			s.refused(e, err)
		}
	}
}

func (s *session) refused(e *entry, err error) {
	if errors.Is(err, errors.ErrUnsupported) {
		s.complain(e.place + err.Error())
		return
	}
	s.complain(e.place + "writing to routing socket: " + cli.Strerror(err))
	if s.family == core.IPv4 && errors.Is(err, syscall.ESRCH) && e.place == "" {
		s.complain(e.host + ": " + cli.Strerror(err))
	}
}

// refusedByNetlink words a failure as the tools of 14 and later do. Where they
// find no link they exit with 0, which is not copied.
func (s *session) refusedByNetlink(verb string, e *entry, err error) {
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		s.complain(e.place + err.Error())
	case !errors.Is(err, syscall.ENETUNREACH) && !errors.Is(err, syscall.EHOSTUNREACH) && !errors.Is(err, syscall.ESRCH):
		s.complain(e.place + verb + " " + e.host + ": " + cli.Strerror(err))
	case s.family == core.IPv4 && s.out.Since(printer.Release15):
		s.complain(e.place + verb + ": cannot locate " + e.host)
	default:
		s.complain(e.place + "delete: cannot locate " + e.host)
	}
}

func (s *session) delete(ctx context.Context, e entry) {
	entries := []entry{e}
	err := s.apply(ctx, entries, true)[0]
	if errors.Is(err, syscall.ENOENT) && s.host.System() == core.Linux {
		entries[0].Flags |= core.NeighborProxy // Linux keeps those in another table
		err = s.apply(ctx, entries, true)[0]
	}
	var hostName string
	if err == nil && s.family == core.IPv6 {
		hostName = s.hostName(ctx, e.Addr)
	}
	s.reportDeletion(&e, hostName, err)
}

func (s *session) reportDeletion(e *entry, hostName string, err error) {
	switch {
	case err == nil:
		s.out.Deleted(e.host, displayName(&e.Neighbor, hostName))
	case s.out.Since(printer.Release14):
		s.refusedByNetlink("delete", e, err)
	case errors.Is(err, syscall.ENETUNREACH) && s.family == core.IPv4:
		s.complain("delete: cannot locate " + e.host)
	case errors.Is(err, syscall.ENETUNREACH):
		s.complain("cannot locate " + e.host)
	case errors.Is(err, syscall.EHOSTUNREACH):
		s.complain("delete: cannot delete non-NDP entry")
	default:
		s.refused(e, err)
	}
}

// deleteAll spares the host's own addresses. It deletes each entry on the link
// that it is on, which need not be where its address routes to.
func (s *session) deleteAll(ctx context.Context, linkIndex int) error {
	rows := s.entries(ctx, core.NeighborFilter{LinkIndex: linkIndex})
	// From 14 on ndp finds them through netlink, and arp still through the sysctl.
	byNetlink := s.family == core.IPv6 && s.out.Since(printer.Release14)
	if byNetlink {
		rows = s.inListingOrder(rows)
	}
	var entries []entry
	var found []string
	err := s.each(ctx, rows, func(n *core.Neighbor, hostName string) error {
		if n.Flags&core.NeighborOwn != 0 || n.Addr.Is6() && n.Addr.IsMulticast() {
			return nil
		}
		e := entry{Neighbor: *n, host: displayName(n, hostName)}
		if byNetlink {
			e.host = displayName(&core.Neighbor{Addr: n.Addr}, "")
		}
		entries, found = append(entries, e), append(found, cmp.Or(hostName, e.host))
		return nil
	})
	if err != nil {
		return err
	}
	for i, err := range s.apply(ctx, entries, true) {
		if !errors.Is(err, fs.ErrNotExist) { // it has expired meanwhile
			s.reportDeletion(&entries[i], found[i], err)
		}
		if err := s.out.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

// displayName is what getnameinfo makes of the address.
func displayName(n *core.Neighbor, hostName string) string {
	if hostName != "" {
		return hostName
	}
	text := string(output.AppendAddr(nil, n.Addr))
	if printer.HasZone(n.Addr) && n.LinkName != "" {
		text += "%" + n.LinkName
	}
	return text
}
