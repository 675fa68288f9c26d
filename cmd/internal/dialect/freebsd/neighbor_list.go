package freebsd

import (
	"context"
	"iter"
	"net/netip"
	"slices"
	"time"

	"github.com/ifkit/ifkit/cmd/internal/dialect/freebsd/printer"
	"github.com/ifkit/ifkit/cmd/internal/resolve"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/blocks"
	"github.com/ifkit/ifkit/internal/tuning"
)

// listARP prints the table, or the entries of one host.
func (s *session) listARP(ctx context.Context, link core.LinkRef, host *entry) error {
	filter := core.NeighborFilter{LinkIndex: link.Index}
	if host != nil {
		filter.Within = only(host.Addr)
	}
	if s.numeric {
		defer tuning.PauseCollector()()
	}
	s.out.BeginARP()
	found := false
	err := s.each(ctx, s.inListingOrder(s.entries(ctx, filter)), func(n *core.Neighbor, hostName string) error {
		found = true
		return s.out.ARPRow(n, hostName)
	})
	if err != nil {
		return err
	}
	if host != nil && !found {
		s.failed = true
		s.out.NoARPEntry(host.host, host.Addr, link.Name)
	}
	s.out.Finish()
	return nil
}

// listNDP prints the table, or one host's entry, and again after each interval.
func (s *session) listNDP(ctx context.Context, stamped bool, host *entry, interval time.Duration) error {
	var filter core.NeighborFilter
	if host != nil {
		filter.Within, filter.LinkIndex = only(host.Addr), host.LinkIndex
	}
	if s.numeric && interval == 0 {
		defer tuning.PauseCollector()()
	}
	s.out.BeginNDP(stamped)
	found := false
	row := func(n *core.Neighbor, hostName string) error {
		if host == nil && n.Addr.IsMulticast() || host != nil && printer.HasZone(n.Addr) && host.LinkIndex == 0 {
			return nil
		}
		if stamped {
			s.out.Stamp(s.env.Now())
		}
		found = true
		return s.out.NDPRow(n, hostName)
	}
	for {
		if err := s.each(ctx, s.inListingOrder(s.entries(ctx, filter)), row); err != nil {
			return err
		}
		if interval == 0 {
			break
		}
		s.out.Byte('\n')
		if err := s.out.Flush(); err != nil {
			return err
		}
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.out.Finish()
	if host != nil && !found {
		return badInputf("%s (%s) -- no entry", host.host, displayName(&host.Neighbor, s.hostName(ctx, host.Addr)))
	}
	return nil
}

type neighborRows = iter.Seq2[core.Neighbor, error]

func (s *session) entries(ctx context.Context, filter core.NeighborFilter) neighborRows {
	filter.Family = s.family
	return s.host.Neighbors(ctx, filter)
}

// inListingOrder turns the sysctl's order, which has the newest link first, into
// netlink's, which has it last. Within a link the two agree.
func (s *session) inListingOrder(rows neighborRows) neighborRows {
	if !s.out.Since(printer.Release14) {
		return rows
	}
	return func(yield func(core.Neighbor, error) bool) {
		var held blocks.Queue[core.Neighbor]
		var starts []int // of each link's entries
		var row core.Neighbor
		var err error
		for row, err = range rows {
			if err != nil {
				break
			}
			if held.Len() == 0 || held.At(held.Len()-1).LinkIndex != row.LinkIndex {
				starts = append(starts, held.Len())
			}
			held.Add(&row)
		}
		end := held.Len()
		for _, start := range slices.Backward(starts) {
			for i := start; i < end; i++ {
				if !yield(*held.At(i), nil) {
					return
				}
			}
			end = start
		}
		if err != nil {
			yield(core.Neighbor{}, err)
		}
	}
}

// each visits the entries, each with its host name if names are wanted and it has one.
func (s *session) each(ctx context.Context, rows neighborRows, visit func(n *core.Neighbor, hostName string) error) error {
	var addrsOf func([]netip.Addr, *core.Neighbor) []netip.Addr
	if !s.numeric {
		addrsOf = func(addrs []netip.Addr, n *core.Neighbor) []netip.Addr {
			if isStandIn(n) || !neighborMayHaveName(n.Addr) {
				return addrs
			}
			return append(addrs, n.Addr)
		}
	}
	return s.env.ListingError(resolve.Rows(ctx, s.env.DNS, rows, addrsOf, func(n *core.Neighbor, names resolve.HostNames) error {
		if isStandIn(n) {
			return nil
		}
		return visit(n, names[n.Addr])
	}))
}

// isStandIn knows Linux's entries for multicast and loopback addresses.
func isStandIn(n *core.Neighbor) bool { return n.State == core.NeighborNoARP }

// neighborMayHaveName is false for what getnameinfo never asks about.
func neighborMayHaveName(a netip.Addr) bool {
	return a.Is4() || !a.IsLinkLocalUnicast() && !a.IsMulticast()
}

func (s *session) hostName(ctx context.Context, addr netip.Addr) string {
	if s.numeric || !neighborMayHaveName(addr) {
		return ""
	}
	return resolve.Names(ctx, s.env.DNS, []netip.Addr{addr})[addr]
}

func only(addr netip.Addr) netip.Prefix { return netip.PrefixFrom(addr, addr.BitLen()) }
