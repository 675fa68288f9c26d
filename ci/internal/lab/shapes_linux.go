package lab

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// The shapes of a Linux lab.
const (
	Links      Shape = "links"
	Links4     Shape = "links4"
	Links6     Shape = "links6"
	Uplinks    Shape = "uplinks"
	Dummies    Shape = "dummies"
	Dummies4   Shape = "dummies4"
	Dummies6   Shape = "dummies6"
	VLANs      Shape = "vlans"
	Addresses  Shape = "addresses"
	Routes     Shape = "routes"
	Rules      Shape = "rules"
	NextHops   Shape = "nexthops"
	Small      Shape = "small"
	Namespaces Shape = "namespaces"
)

const (
	maxLinks = 1 << 20
	// firstIndex leaves room for lo, the VLANs' trunks and the fallback
	// devices that tunnel modules put in every namespace.
	firstIndex    = 100
	firstTrunk    = 40
	vlansPerTrunk = 4000
)

var plans = map[Shape]plan{
	Links:      {"veths v0…, down, each with an IPv4 and an IPv6 address and a neighbour", maxLinks, true, veths(dual)},
	Links4:     {"the same, IPv4 only", maxLinks, true, veths(only4)},
	Links6:     {"the same, IPv6 only", maxLinks, true, veths(only6)},
	Uplinks:    {"like links4, but up, so each has a route", maxLinks, true, uplinks},
	Dummies:    {"like links, but dummy links d0…", maxLinks, true, dummies(dual)},
	Dummies4:   {"the same, IPv4 only", maxLinks, true, dummies(only4)},
	Dummies6:   {"the same, IPv6 only", maxLinks, true, dummies(only6)},
	VLANs:      {"like links, but VLANs vlan0…, up, on veth trunks", vlansPerTrunk * (firstIndex - firstTrunk) / 2, true, vlans},
	Addresses:  {"a small host with SIZE more IPv4 addresses on v0", 1 << 22, false, addresses},
	Routes:     {"a small host with SIZE more IPv4 routes through v0", 1 << 24, false, routes},
	Rules:      {"a small host with SIZE more IPv4 rules", 30000, false, rules},
	NextHops:   {"a small host with SIZE next-hop objects on v0", 1 << 20, false, nextHops},
	Small:      {"lo and the veths v0 and v1, up, with addresses; SIZE is 3", 3, false, small},
	Namespaces: {"named namespaces ns0…, each with a veth eth0 to v0… in the lab", 10000, true, namespaces},
}

func numbered(prefix string, i int) link { return link{firstIndex + i, fmt.Sprint(prefix, i)} }

// furnish gives item i its addresses and its one neighbour.
func (b *batch) furnish(l link, i int, f families) {
	neighbour := subnet6(i).Addr().Next()
	if f.v4 {
		b.address(l, subnet4(i, 1))
		neighbour = subnet4(i, 2).Addr()
	}
	if f.v6 {
		b.address(l, subnet6(i))
	}
	b.neighbour(l, neighbour)
}

// addLinks is inBatch for requests that make links.
func addLinks(f families, fill func(*batch)) error {
	settings := map[string]string{"addr_gen_mode": "1", "accept_dad": "0", "router_solicitations": "0"}
	if !f.v6 {
		settings["disable_ipv6"] = "1"
	}
	for name, value := range settings {
		if err := os.WriteFile("/proc/sys/net/ipv6/conf/default/"+name, []byte(value), 0); err != nil {
			return err
		}
	}
	return inBatch(fill)
}

// veths leaves the links down: each link that comes up makes the kernel walk
// the whole IPv6 route table, and adds to it. What stays quadratic is that each
// new IPv6 address makes it walk all the others (addrconf_verify_rtnl).
// An odd size leaves the last veth's peer bare.
func veths(f families) func(from, to int) error {
	return func(from, to int) error {
		return addLinks(f, func(b *batch) {
			for i := from; i < to; i++ {
				if i%2 == 0 {
					b.veth(numbered("v", i), numbered("v", i+1))
				}
				b.furnish(numbered("v", i), i, f)
			}
		})
	}
}

func uplinks(from, to int) error {
	if err := veths(only4)(from, to); err != nil {
		return err
	}
	return inBatch(func(b *batch) {
		for i := from; i < to; i++ {
			b.up(numbered("v", i))
		}
	})
}

func dummies(f families) func(from, to int) error {
	return func(from, to int) error {
		return addLinks(f, func(b *batch) {
			for i := from; i < to; i++ {
				b.link(numbered("d", i), "dummy", nil)
				b.furnish(numbered("d", i), i, f)
			}
		})
	}
}

func vlans(from, to int) error {
	return addLinks(dual, func(b *batch) {
		for i := from; i < to; i++ {
			n := i / vlansPerTrunk
			trunk := link{firstTrunk + 2*n, fmt.Sprint("trunk", n)}
			if i%vlansPerTrunk == 0 {
				peer := link{trunk.index + 1, fmt.Sprint("switch", n)}
				b.veth(trunk, peer)
				b.up(trunk)
				b.up(peer)
			}
			l := numbered("vlan", i)
			b.vlan(l, trunk, 1+i%vlansPerTrunk)
			b.up(l)
			b.furnish(l, i, dual)
		}
	})
}

func small(from, _ int) error {
	if from > 0 {
		return nil
	}
	return addLinks(dual, func(b *batch) {
		b.veth(numbered("v", 0), numbered("v", 1))
		for i := range 2 {
			b.up(numbered("v", i))
			b.furnish(numbered("v", i), i, dual)
		}
	})
}

// onSmallHost queues one request for each item, on v0 of a small host.
func onSmallHost(from, to int, add func(b *batch, v0 link, i int)) error {
	if err := small(from, to); err != nil {
		return err
	}
	return inBatch(func(b *batch) {
		for i := from; i < to; i++ {
			add(b, numbered("v", 0), i)
		}
	})
}

func addresses(from, to int) error {
	return onSmallHost(from, to, func(b *batch, v0 link, i int) {
		b.address(v0, netip.PrefixFrom(offset4(100, 1<<22+i), 32))
	})
}

func routes(from, to int) error {
	return onSmallHost(from, to, func(b *batch, v0 link, i int) {
		b.route(netip.PrefixFrom(offset4(240, i), 32), subnet4(0, 2).Addr(), v0)
	})
}

func rules(from, to int) error {
	return onSmallHost(from, to, func(b *batch, _ link, i int) { b.rule(1+i, offset4(100, i)) })
}

func nextHops(from, to int) error {
	return onSmallHost(from, to, func(b *batch, v0 link, i int) { b.nextHop(1+i, subnet4(0, 2).Addr(), v0) })
}

func namespaces(from, to int) error {
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return err
	}
	defer func() { _ = home.Close() }()
	for i := from; i < to; i++ {
		outer, inner := numbered("v", i), link{firstTrunk, "eth0"}
		if err := enterNewNamespace(fmt.Sprint("ns", i)); err != nil {
			return err
		}
		err := addLinks(dual, func(b *batch) {
			b.veth(inner, outer, uint32Attr(unix.IFLA_NET_NS_FD, int(home.Fd())))
			b.up(link{index: 1})
			b.up(inner)
			b.furnish(inner, i, dual)
		})
		if err != nil {
			return err
		}
	}
	if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
		return os.NewSyscallError("setns", err)
	}
	return inBatch(func(b *batch) {
		for i := from; i < to; i++ {
			b.up(numbered("v", i))
			b.address(numbered("v", i), subnet4(i, 2))
		}
	})
}

// enterNewNamespace moves this thread to a network namespace that `ip netns` knows by name.
func enterNewNamespace(name string) error {
	path := filepath.Join(namedNamespaces, name)
	if err := os.WriteFile(path, nil, 0o444); err != nil {
		return err
	}
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return os.NewSyscallError("unshare", err)
	}
	return os.NewSyscallError("mount", unix.Mount("/proc/thread-self/ns/net", path, "", unix.MS_BIND, ""))
}
