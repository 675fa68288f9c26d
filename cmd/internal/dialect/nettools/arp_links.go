package nettools

import (
	"context"
	"errors"
	"io/fs"
	"net/netip"
	"syscall"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/cmd/internal/dialect/nettools/printer"
	"github.com/ifkit/ifkit/core"
)

// Linux's fixed numbers.
const (
	loopbackIndex = 1
	mainTable     = 254
	localTable    = 255
)

// linkFinder chooses an entry's link as Linux does for the ARP ioctls, which
// unlike netlink need not be told. What it reads, it reads once.
type linkFinder struct {
	host  *ifkit.Host
	names *core.Names
	// many says that one dump of the routes is cheaper than a query for each entry.
	many bool

	byName     map[string]core.Link
	byHardware map[typedHardwareAddr]int
	// onLink holds the routes without a gateway of the main and local tables.
	onLink      map[netip.Prefix]int
	lengths     [33]bool
	otherTables bool
}

type typedHardwareAddr struct {
	linkType core.LinkType
	addr     core.HardwareAddr
}

func newLinkFinder(env *cli.Env) (*linkFinder, error) {
	host, err := env.Host()
	if err != nil {
		return nil, err
	}
	return &linkFinder{host: host, names: host.NewNames(), byName: map[string]core.Link{}}, nil
}

// withHardwareAddr returns all of a link, where the cache of names has too little.
func (f *linkFinder) withHardwareAddr(ctx context.Context, name string) (core.Link, error) {
	if link, known := f.byName[name]; known {
		return link, nil
	}
	if name != "" {
		for link, err := range f.host.Links(ctx, core.LinkFilter{Name: name}) {
			if err == nil {
				f.byName[name] = link
			}
			return link, err
		}
	}
	return core.Link{}, fs.ErrNotExist
}

// linkFor returns the link that the entry names, or else the one that its
// address is on.
func (f *linkFinder) linkFor(ctx context.Context, e *arpEntry) (link core.LinkRef, err error) {
	if e.device != "" {
		link, err = f.names.ByName(ctx, e.device)
	} else {
		link.Index, err = f.neighborsLink(ctx, e.addr)
		if err == nil {
			link, err = f.names.ByIndex(ctx, link.Index)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = syscall.ENODEV
	}
	return link, err
}

// owner returns the first link that has the entry's hardware address.
func (f *linkFinder) owner(ctx context.Context, e *arpEntry) (int, error) {
	if f.byHardware == nil {
		owners := map[typedHardwareAddr]int{}
		for link, err := range f.host.Links(ctx, core.LinkFilter{}) {
			if err != nil && !errors.Is(err, core.ErrInterrupted) {
				return 0, err
			}
			if key := (typedHardwareAddr{link.Type, link.HardwareAddr}); owners[key] == 0 {
				owners[key] = link.Index
			}
		}
		f.byHardware = owners
	}
	if index := f.byHardware[typedHardwareAddr{e.linkType, e.hardwareAddr}]; index != 0 {
		return index, nil
	}
	return 0, syscall.ENODEV
}

// neighborsLink looks addr up among the routes that need no gateway.
func (f *linkFinder) neighborsLink(ctx context.Context, addr netip.Addr) (int, error) {
	if f.many {
		if err := f.readRoutes(ctx); err != nil {
			return 0, err
		}
	}
	if !f.many || f.otherTables || !addr.IsGlobalUnicast() {
		// A blackhole or a gateway may hide a shorter route that the ioctl would find.
		route, err := f.host.RouteTo(ctx, core.RouteQuery{Destination: addr, Entry: true})
		if err == nil && route.Scope >= core.ScopeLink {
			return exitLink(&route), nil
		}
	}
	if err := f.readRoutes(ctx); err != nil {
		return 0, err
	}
	for length := addr.BitLen(); length >= 0; length-- {
		if f.lengths[length] {
			if index, found := f.onLink[netip.PrefixFrom(addr, length).Masked()]; found {
				return index, nil
			}
		}
	}
	return 0, syscall.ENETUNREACH
}

func exitLink(r *core.Route) int {
	if r.Type == core.RouteLocal {
		return loopbackIndex
	}
	return printer.FirstHop(r).LinkIndex
}

func (f *linkFinder) readRoutes(ctx context.Context) error {
	if f.onLink != nil {
		return nil
	}
	onLink := map[netip.Prefix]int{}
	for route, err := range f.host.Routes(ctx, core.RouteFilter{Family: core.IPv4}) {
		if errors.Is(err, core.ErrInterrupted) {
			break
		} else if err != nil {
			return err
		}
		if route.Scope < core.ScopeLink || route.TOS != 0 || route.Flags&core.RouteDead != 0 {
			continue
		}
		if route.Table != f.host.MainTable() && route.Table != localTable {
			f.otherTables = true // Only the kernel knows the rules that lead there.
		} else if _, taken := onLink[route.Destination]; !taken || route.Table == localTable {
			onLink[route.Destination], f.lengths[route.Destination.Bits()] = exitLink(&route), true
		}
	}
	f.onLink = onLink
	return nil
}
