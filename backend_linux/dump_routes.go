//go:build linux

package linux

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/netlink"
)

// A route with many next hops may not fit a page. A dump of one family then ends
// there as if it were complete. Only a dump of every family tells: with EMSGSIZE
// for IPv4, and with empty pages for IPv6. So that is asked for, and read as far
// as the wanted family goes. The kernel sends the families in order of number.

// mostPassedOver is how many IPv4 routes are worth reading to get at IPv6's.
const mostPassedOver = 1000

var errFamilyFarOff = errors.New("too many routes come first")

func (b *Backend) dumpRoutes(ctx context.Context, r *request, each bodyFunc) error {
	family := r.body[0]
	if family != unix.AF_INET && family != unix.AF_INET6 {
		return b.dumpBodies(ctx, r, each)
	}
	found, err := b.dumpFamilyAmongAll(ctx, r, mostPassedOver, each)
	switch {
	case err == errEmptyPages && family == unix.AF_INET:
		return nil
	case found > 0 && errors.Is(err, unix.EINVAL):
		return nil // a later family, such as MPLS, refuses the filter
	case found > 0, err == errEmptyPages, family == unix.AF_INET && errors.Is(err, unix.EMSGSIZE):
		return err
	case (err == nil || err == core.ErrInterrupted) && !namesOtherTable(r):
		return err
	case family == unix.AF_INET6:
		return b.dumpIPv6Routes(ctx, r, each)
	}
	// Only a family's own dump says that a table does not exist.
	return b.dumpBodies(ctx, r, each)
}

func (b *Backend) dumpFamilyAmongAll(ctx context.Context, r *request, mostBefore int, each bodyFunc) (found int, err error) {
	family, all := r.body[0], request{r.kind, r.flags, slices.Clone(r.body)}
	all.body[0] = unix.AF_UNSPEC
	err = b.dumpBodies(ctx, &all, func(body []byte) error {
		switch {
		case len(body) == 0 || body[0] == family:
			found++
			return each(body)
		case body[0] > family:
			return errComplete
		case mostBefore == 0:
			return errFamilyFarOff
		}
		mostBefore--
		return nil
	})
	return found, err
}

func namesOtherTable(r *request) bool {
	attrs := netlink.NativeOrder().Attrs(r.body[unix.SizeofRtMsg:])
	for attrs.Next() {
		if attrs.Type == unix.RTA_TABLE {
			return attrs.Uint32() != unix.RT_TABLE_MAIN
		}
	}
	return false
}

// dumpIPv6Routes is for a host with a large IPv4 table. It takes the slow way
// past that table only if the kernel counts enough unseen next hops to overflow
// a page, and then just to learn whether one does.
func (b *Backend) dumpIPv6Routes(ctx context.Context, r *request, each bodyFunc) error {
	const leastHopSize, hopsToOverflow = 28, 256
	seen := 0
	err := b.dumpBodies(ctx, r, func(body []byte) error {
		const plainRouteSize = 128
		seen += 1 + max(len(body)-plainRouteSize, 0)/leastHopSize
		return each(body)
	})
	if err != nil && err != core.ErrInterrupted || b.countIPv6Hops()-seen < hopsToOverflow {
		return err
	}
	const unlimited = -1
	if _, slowErr := b.dumpFamilyAmongAll(ctx, r, unlimited, func([]byte) error { return nil }); slowErr == errEmptyPages {
		return slowErr
	}
	return err
}

// countIPv6Hops returns the kernel's count over all tables, or 0 if it is hidden.
func (b *Backend) countIPv6Hops() int {
	if !b.isLive() {
		return 0
	}
	fd, err := b.within(func() (int, error) {
		return unix.Open("/proc/thread-self/net/rt6_stats", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	})
	if err != nil {
		return 0
	}
	defer func() { _ = unix.Close(fd) }()
	var line [128]byte
	size, _ := unix.Read(fd, line[:])
	const entriesField = 3 // fib_rt_entries
	fields := bytes.Fields(line[:max(size, 0)])
	if len(fields) <= entriesField {
		return 0
	}
	count, _ := strconv.ParseInt(string(fields[entriesField]), 16, 32)
	return int(count)
}
