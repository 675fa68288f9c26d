// Package resolve finds the host names of many addresses at once.
package resolve

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"
)

// Resolver is the part of net.Resolver that ifkit uses.
type Resolver interface {
	LookupAddr(ctx context.Context, addr string) ([]string, error)
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// System returns the resolver that reads the hosts file and asks the host's
// name servers.
func System() Resolver { return net.DefaultResolver }

const (
	concurrentLookups = 64
	// A dead name server must not stall a listing, however long that is.
	lookupWait = 2 * time.Second
	totalWait  = 5 * time.Second
)

// Names returns the host name of each address that has one, asking once for
// each. An address that is not answered in time has none.
func Names(ctx context.Context, resolver Resolver, addrs []netip.Addr) map[netip.Addr]string {
	ctx, cancel := context.WithTimeout(ctx, totalWait)
	defer cancel()
	var (
		mu      sync.Mutex
		names   = map[netip.Addr]string{}
		asked   = make(map[netip.Addr]bool, len(addrs))
		queue   = make(chan netip.Addr)
		workers sync.WaitGroup
	)
	for range min(concurrentLookups, len(addrs)) {
		workers.Go(func() {
			// Past the deadline a lookup still finds what the hosts file has.
			for addr := range queue {
				if name := lookup(ctx, resolver, addr); name != "" {
					mu.Lock()
					names[addr] = name
					mu.Unlock()
				}
			}
		})
	}
	for _, addr := range addrs {
		if !asked[addr] {
			asked[addr] = true
			queue <- addr
		}
	}
	close(queue)
	workers.Wait()
	return names
}

func lookup(ctx context.Context, resolver Resolver, addr netip.Addr) string {
	ctx, cancel := context.WithTimeout(ctx, lookupWait)
	defer cancel()
	// Every failure means the same here: the row shows no name.
	names, _ := resolver.LookupAddr(ctx, addr.String())
	if len(names) == 0 {
		return ""
	}
	return strings.TrimSuffix(names[0], ".")
}

// Addrs returns the addresses of a host name. The network is "ip4", "ip6" or "ip".
func Addrs(ctx context.Context, resolver Resolver, network, host string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, totalWait)
	defer cancel()
	addrs, err := resolver.LookupNetIP(ctx, network, host)
	for i := range addrs {
		addrs[i] = addrs[i].Unmap()
	}
	return addrs, err
}
